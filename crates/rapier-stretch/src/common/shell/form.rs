//! The pull of a soft body back to the form that it was built in.
//!
//! A skin around a fixed volume is at rest as a ball. Any other form would round off, and could stay
//! dented or folded. So each particle is also on a spring to its place in the form as built, moved
//! and turned to fit the body best.

use super::super::rapier::*;
use super::super::space;
use super::super::swarm::Swarm;

#[derive(Clone, Debug)]
pub(super) struct Form {
    /// From the centre of mass to each particle, as built.
    arms: Vec<Vector>,
    rotation: Rotation,
    /// Of one particle on its spring, in rad/s.
    pub frequency: f32,
}

impl Form {
    pub fn new(swarm: &Swarm, frequency: f32) -> Self {
        let center = weighted_mean(swarm, |slot| swarm.local(slot));
        let arms = (0..swarm.masses.len()).map(|slot| swarm.local(slot) - center).collect();
        Self { arms, rotation: Rotation::IDENTITY, frequency }
    }

    /// Draws the particles towards the form, enlarged by `scale`.
    ///
    /// ```text
    /// x ← x + (goal − x)·(ω·h)² / (1 + (ω·h)²)
    /// ```
    ///
    /// The fit is one Newton step from the previous one. The part of the pulls that would still turn
    /// the body is then taken out, so they keep both momenta exactly.
    pub fn solve(&mut self, swarm: &mut Swarm, scale: f32, h: f32) {
        let center = weighted_mean(swarm, |slot| swarm.local(slot));
        let arm = |swarm: &Swarm, slot| swarm.local(slot) - center;
        let goal = |rotation: Rotation, slot: usize| rotation * self.arms[slot] * scale;

        let turn = weighted_spin(swarm, |slot| (goal(self.rotation, slot), arm(swarm, slot)));
        let rotation = space::turned(self.rotation, turn);
        let twist = weighted_spin(swarm, |slot| (arm(swarm, slot), goal(rotation, slot)));

        let stiffness = self.frequency * self.frequency * h * h;
        for slot in 0..self.arms.len() {
            let arm = arm(swarm, slot);
            let pull = goal(rotation, slot) - arm - space::swing(twist, arm);
            let x = swarm.local(slot) + pull * (stiffness / (1.0 + stiffness));
            swarm.particles.set_position(slot, x.into());
        }
        self.rotation = rotation;
    }
}

/// The mean of what `of` gives for each slot, by mass.
pub(super) fn weighted_mean(swarm: &Swarm, of: impl Fn(usize) -> Vector) -> Vector {
    let sum: Vector = swarm.masses.iter().enumerate().map(|(slot, &mass)| of(slot) * mass).sum();
    sum / swarm.masses.iter().sum::<f32>()
}

/// The spin of the particles as a rigid body, where `of` gives each slot's arm and velocity.
pub(super) fn weighted_spin(swarm: &Swarm, of: impl Fn(usize) -> (Vector, Vector)) -> AngVector {
    let masses = swarm.masses.iter().enumerate().map(|(slot, &mass)| (of(slot), mass));
    let moments = masses.clone().map(|((arm, velocity), mass)| space::moment(arm, velocity * mass));
    space::spin_for(masses.map(|((arm, _), mass)| (arm, mass)), moments.sum())
}
