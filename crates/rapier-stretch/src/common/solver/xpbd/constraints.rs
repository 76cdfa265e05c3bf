//! The constraints that have two sides: contacts of faces, and contacts and pins on dynamic bodies.

use super::common::coupling::XpbdSolverBody;
use super::common::rapier::*;
use crate::numerics::particles::{Particles, Plane};

/// A point among `N` particles that must stay outside a moving plane.
#[derive(Clone, Copy, Debug)]
pub struct ContactConstraint<const N: usize> {
    pub slots: [usize; N],
    /// The point's share of each particle. They add up to 1.
    pub weights: [f32; N],
    /// As if its body had no correction.
    pub plane: Plane<DIM>,
    /// Where on the plane the point sticks, as that will be at the end of the step. Contacts on one body
    /// undo a little of each other's friction, and without this memory the body would creep.
    pub friction_anchor: Vector,
    pub friction: f32,
    pub solver_body: Option<usize>,
    /// From its body's centre of mass to the point, if that was fixed along with the plane.
    pub arm: Option<Vector>,
    /// The place among the step's [`Push`]es that its own add up in.
    pub tally: usize,
}

/// The weighted sum of what `of` gives for each slot.
pub fn blend<const N: usize>(
    slots: [usize; N],
    weights: [f32; N],
    of: impl Fn(usize) -> [f32; DIM],
) -> Vector {
    slots.into_iter().zip(weights).map(|(slot, weight)| Vector::from(of(slot)) * weight).sum()
}

impl<const N: usize> ContactConstraint<N> {
    /// The law of [`Particles::solve_contacts`], with each move shared by inverse mass. Returns the push
    /// on the point, as a mass times a distance.
    ///
    /// ```text
    /// w = Σ bᵢ²·wᵢ + w_body        λ_normal = depth / w        λ_slip = min(|slip| / w, μ·λ_normal)
    /// ```
    pub fn solve(
        &mut self,
        particles: &mut Particles<DIM>,
        solver_bodies: &mut [XpbdSolverBody],
        remaining: f32,
        h: f32,
    ) -> Vector {
        let normal = Vector::from(self.plane.normal);
        let x = blend(self.slots, self.weights, |slot| particles.position(slot));
        let solver_body = self.solver_body.map(|solver_body| &mut solver_bodies[solver_body]);
        let arm =
            self.arm.or_else(|| Some(solver_body.as_ref()?.arm(x, remaining))).unwrap_or_default();
        let offset =
            solver_body.as_ref().map_or(Vector::ZERO, |solver_body| solver_body.offset.at(arm));
        let place = x - offset + Vector::from(self.plane.velocity) * remaining;
        let depth = self.plane.offset - normal.dot(place);
        if depth <= 0.0 {
            self.friction_anchor = place;
            return Vector::ZERO;
        }

        let shares = self.slots.into_iter().zip(self.weights);
        let own: f32 = shares.clone().map(|(slot, b)| b * b * particles.inv_mass(slot)).sum();
        let mobility = |along| own + solver_body.as_ref().map_or(0.0, |p| p.mobility(arm, along));
        let pressure = depth / mobility(normal);
        let slip = (place - self.friction_anchor).reject_from_normalized(normal);
        let mut push = normal * pressure;
        if let Some(along) = slip.try_normalize() {
            let held = slip.length().min(self.friction * pressure * mobility(along));
            push -= along * (held / mobility(along));
            self.friction_anchor += slip - along * held;
        }
        if !push.is_finite() {
            return Vector::ZERO;
        }

        for (slot, weight) in shares {
            particles.push(slot, (push * weight).into());
        }
        if let Some(solver_body) = solver_body {
            solver_body.push(arm, -push, h);
        }
        push
    }
}

/// A particle that is pinned to a dynamic body. It keeps its mass, and so pulls the body.
#[derive(Clone, Copy, Debug)]
pub struct BodyPin {
    pub slot: usize,
    pub solver_body: usize,
    /// Where Rapier left the anchor, and the velocity that takes the particle there.
    pub target: Vector,
    pub velocity: Vector,
    /// The sum of this step's impulses on the body.
    pub impulse: Vector,
}

impl BodyPin {
    pub fn solve(
        &mut self,
        particles: &mut Particles<DIM>,
        solver_bodies: &mut [XpbdSolverBody],
        remaining: f32,
        h: f32,
    ) {
        let solver_body = &mut solver_bodies[self.solver_body];
        let on_path = self.target - self.velocity * remaining;
        let arm = solver_body.arm(on_path + solver_body.offset.linear, remaining);
        let error =
            on_path + solver_body.offset.at(arm) - Vector::from(particles.position(self.slot));
        if let Some(along) = error.try_normalize() {
            let push = error / (particles.inv_mass(self.slot) + solver_body.mobility(arm, along));
            particles.push(self.slot, push.into());
            solver_body.push(arm, -push, h);
            self.impulse -= push / h;
        }
    }
}
