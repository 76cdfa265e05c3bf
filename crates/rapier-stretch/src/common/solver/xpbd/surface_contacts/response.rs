//! Pushing two surfaces apart, with friction.

use super::common::collision::{FrictionAnchor, GRAZING, SurfacePair, Surfaces, Weights, between};
use super::common::rapier::*;
use super::common::solver::xpbd::constraints::LEAST_FREE;
use super::common::solver::xpbd::island::XpbdSubstep;
use super::motion::SubstepMotion;
use super::untangle::Ratchet;
use crate::base::operations::MOVING_CONTACT;

/// The most that a contact wins back in a substep of what others have taken from it, as a share of its distance. In 2D
/// that would push along the threads, and tear them.
const MOST_REGAINED: f32 = if DIM == 2 { 0.0 } else { 0.5 };

impl SurfacePair {
    /// The law of a contact with a solid, shared among all the corners. Returns the work that it took.
    ///
    /// ```text
    /// depth = distance − n·apart        push = (n·depth − slip·min(1, μ·depth/|slip|)) / Σ weight²·w
    /// ```
    #[inline]
    pub fn solve(
        &mut self,
        motion: &mut SubstepMotion,
        surfaces: &Surfaces,
        substep: &XpbdSubstep,
    ) -> u64 {
        let (corners, friction_anchor) = (self.corners, self.friction_anchor.take());
        let contact = self.approach(&motion.start);
        let Some(normal) = self.way_out(&contact, &motion.start, surfaces) else {
            return MOVING_CONTACT;
        };
        let (apart, weights) = (contact.apart(), contact.weights);
        self.normal = normal;

        // Beside a pin, the other corners would be levered far to open a small gap.
        let shares = corners.as_flattened().iter().zip(weights.as_flattened());
        let free: f32 = shares
            .filter(|&(&it, _)| surfaces.inv_masses[it as usize] > 0.0)
            .map(|(_, share)| share)
            .sum();
        if free < LEAST_FREE {
            return MOVING_CONTACT;
        }
        // An overlap is worked off over a step, so that it does not shoot the two apart.
        let recovery = free.min(1.0) * self.distance * substep.h / substep.dt;
        // What later contacts undid in the substep before is no overlap. Let stand, it would sink the foot of a pile.
        let lost = friction_anchor.map_or(0.0, |it| (it.place - apart).dot(normal));
        let regained = lost.max(0.0).min(MOST_REGAINED * self.distance);
        let wanted = self.distance.min(apart.dot(normal) + regained + recovery);
        let now = between(corners, weights, &motion.now);
        let depth = wanted - now.dot(normal);
        if depth <= 0.0 {
            self.friction_anchor = friction_anchor.filter(|_| -depth < GRAZING * self.distance);
            return MOVING_CONTACT;
        }
        if friction_anchor.is_none() && self.are_neighbours(surfaces) {
            self.due = f32::INFINITY;
            return 2 * MOVING_CONTACT;
        }

        let slipped = friction_anchor
            .map_or(Vector::ZERO, |it| between(corners, it.weights, &motion.start) - it.place);
        let anchor =
            self.friction_anchor.insert(FrictionAnchor { weights, place: apart - slipped });
        let held =
            anchor.hold(now, normal, surfaces.friction(corners[0][0], corners[1][0]) * depth);
        anchor.place = now + normal * depth - held;
        push(normal * depth - held, (corners, weights), motion, &surfaces.inv_masses);
        MOVING_CONTACT
    }
}

impl Ratchet {
    pub fn solve(&self, motion: &mut SubstepMotion, surfaces: &Surfaces) {
        let Self { corners, weights, direction } = *self;
        let back = (between(corners, weights, &motion.start)
            - between(corners, weights, &motion.now))
        .dot(direction);
        if back > 0.0 {
            push(direction * back, (corners, weights), motion, &surfaces.inv_masses);
        }
    }
}

/// Moves two points against each other by `change`, and keeps their momentum.
#[inline]
fn push(
    change: Vector,
    (corners, weights): ([[u32; DIM]; 2], Weights),
    motion: &mut SubstepMotion,
    inv_masses: &[f32],
) {
    let shares = corners.as_flattened().iter().zip(weights.as_flattened());
    let mobility: f32 = shares.map(|(&i, weight)| inv_masses[i as usize] * weight * weight).sum();
    if mobility > 0.0 {
        let push = change / mobility;
        for (side, push) in [push, -push].into_iter().enumerate() {
            for (&i, &weight) in corners[side].iter().zip(&weights[side]) {
                if weight != 0.0 {
                    motion.shift(i as usize, push * (weight * inv_masses[i as usize]));
                }
            }
        }
    }
}
