//! Pushing two surfaces apart, with friction.

use super::common::collision::{FrictionAnchor, GRAZING, SurfacePair, Surfaces, Weights, between};
use super::common::rapier::*;
use super::common::solver::xpbd::constraints::LEAST_FREE;
use super::common::solver::xpbd::island::XpbdSubstep;
use super::motion::SubstepMotion;

impl SurfacePair {
    /// The law of a contact with a solid, shared among all the corners.
    ///
    /// ```text
    /// depth = distance − n·apart        push = (n·depth − slip·min(1, μ·depth/|slip|)) / Σ weight²·w
    /// ```
    pub fn solve(
        &mut self,
        motion: &mut SubstepMotion,
        surfaces: &Surfaces,
        substep: &XpbdSubstep,
    ) {
        let (corners, friction_anchor) = (self.corners, self.friction_anchor.take());
        let (apart, weights) = self.kind.separation(corners, &motion.start);
        let Some(normal) = self.way_out(apart, weights[1], &motion.start, surfaces) else { return };
        self.normal = normal;

        // Beside a pin, the other corners would be levered far to open a small gap.
        let shares = corners.as_flattened().iter().zip(weights.as_flattened());
        let free: f32 = shares
            .filter(|&(&it, _)| surfaces.inv_masses[it as usize] > 0.0)
            .map(|(_, share)| share)
            .sum();
        if free < LEAST_FREE {
            return;
        }
        // An overlap is worked off over a step, so that it does not shoot the two apart.
        let recovery = free.min(1.0) * self.distance * substep.h / substep.dt;
        let wanted = self.distance.min(apart.dot(normal) + recovery);
        let now = between(corners, weights, &motion.now);
        let depth = wanted - now.dot(normal);
        if depth <= 0.0 {
            self.friction_anchor = friction_anchor.filter(|_| -depth < GRAZING * self.distance);
            return;
        }
        if friction_anchor.is_none() && self.are_neighbours(surfaces) {
            self.due = f32::INFINITY;
            return;
        }

        let slipped = friction_anchor
            .map_or(Vector::ZERO, |it| between(corners, it.weights, &motion.start) - it.apart);
        let slip = (slipped + now - apart).reject_from_normalized(normal);
        let held = slip.clamp_length_max(surfaces.friction(corners[0][0], corners[1][0]) * depth);
        self.friction_anchor = Some(FrictionAnchor { weights, apart: now - held });
        self.push(normal * depth - held, weights, motion, &surfaces.inv_masses);
    }

    /// Moves the two points against each other by `change`, and keeps their momentum.
    fn push(
        &self,
        change: Vector,
        weights: Weights,
        motion: &mut SubstepMotion,
        inv_masses: &[f32],
    ) {
        let shares = self.corners.as_flattened().iter().zip(weights.as_flattened());
        let mobility: f32 =
            shares.map(|(&i, weight)| inv_masses[i as usize] * weight * weight).sum();
        if mobility > 0.0 {
            let push = change / mobility;
            for (side, push) in [push, -push].into_iter().enumerate() {
                for (&i, &weight) in self.corners[side].iter().zip(&weights[side]) {
                    if weight != 0.0 {
                        motion.shift(i as usize, push * (weight * inv_masses[i as usize]));
                    }
                }
            }
        }
    }
}
