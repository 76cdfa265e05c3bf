//! The constraints that have two sides: contacts of faces, and contacts and pins on dynamic bodies.

use super::common::collision::{FrictionAnchor, Pushed};
use super::common::rapier::*;
use super::met_bodies::MetBody;
use super::pressed::{Pressed, PressedKey};
use super::report::Push;
use super::rigid_bodies::RigidCopy;
use crate::numerics::particles::{Particles, Plane};

/// A point that is deep in a body and resists is pushed out at this share of the usual speed. It would else jack
/// the body up.
const STUCK_RECOVERY: f32 = 0.1;

/// Next to a pin, a contact would lever the other particles away. So it needs this share of free ones.
pub const LEAST_FREE: f32 = 0.25;

/// A point among `N` particles that must stay outside a moving plane.
#[derive(Clone, Copy, Debug)]
pub struct ContactConstraint<const N: usize> {
    pub slots: [usize; N],
    /// The point's share of each particle. They add up to 1.
    pub weights: [f32; N],
    /// As if its body had no correction.
    pub plane: Plane<DIM>,
    /// Where on the plane the point sticks, as that will be at the end of the step.
    pub friction_anchor: FrictionAnchor,
    pub friction: f32,
    /// Its place among the [`MetBodies`], if it is on a body that moves.
    pub body: Option<usize>,
    pub pushed: Pushed,
    /// From its body's centre of mass to the point whose velocity the plane has. The body is pushed there, also if
    /// the particles slide on, so that it pays for just the work that the plane does.
    pub arm: Vector,
    /// The place among the step's [`Push`]es that its own add up in.
    pub tally: usize,
}

/// The weighted sum of what `of` gives for each slot.
#[inline(always)]
pub fn blend<const N: usize>(
    slots: [usize; N],
    weights: [f32; N],
    of: impl Fn(usize) -> [f32; DIM],
) -> Vector {
    let mut sum = Vector::from(of(slots[0])) * weights[0];
    for corner in 1..N {
        sum += Vector::from(of(slots[corner])) * weights[corner];
    }
    sum
}

impl<const N: usize> ContactConstraint<N> {
    /// Allows for a correction that the body starts the step with, and for an overlap.
    ///
    /// Lifting the point out would cost the body nothing, and the body would sink through. So the plane starts no
    /// more than `kept` in front of the point, and moves out by up to `recovered` in the step of `dt`.
    pub fn begin_step(
        &mut self,
        particles: &Particles<DIM>,
        (met, copies): (&[MetBody], &[RigidCopy]),
        [kept, recovered]: [f32; 2],
        dt: f32,
    ) {
        let (normal, velocity) =
            (Vector::from(self.plane.normal), Vector::from(self.plane.velocity));
        let x = blend(self.slots, self.weights, |slot| particles.position(slot));
        let copy = self.body.and_then(|body| met[body].copy);
        let offset = copy.map_or(Vector::ZERO, |copy| copies[copy].offset.at(self.arm));
        let excess = (self.plane.offset - normal.dot(x - offset + velocity * dt) - kept).max(0.0);
        let stuck = kept > 0.0 && excess > 2.0 * recovered;
        let recovered = excess.min(if stuck { STUCK_RECOVERY * recovered } else { recovered });
        self.plane.offset -= excess - recovered;
        self.plane.velocity = (velocity + normal * (recovered / dt)).into();
        self.friction_anchor.place -= offset;
    }

    /// The law of [`Particles::solve_contacts`], with each move shared by inverse mass. Returns the push
    /// on the point, as a mass times a distance.
    ///
    /// ```text
    /// w = Σ bᵢ²·wᵢ + w_body        λ_normal = depth / w        λ_slip = min(|slip| / w, μ·λ_normal)
    /// ```
    #[inline(always)]
    pub fn solve(
        &mut self,
        particles: &mut Particles<DIM>,
        (met, copies): (&[MetBody], &mut [RigidCopy]),
        remaining: f32,
        h: f32,
    ) -> Vector {
        let normal = Vector::from(self.plane.normal);
        let x = blend(self.slots, self.weights, |slot| particles.position(slot));
        let body = self.body.and_then(|body| Some((&met[body], &mut copies[met[body].copy?])));
        let arm = self.arm;
        let offset =
            body.as_ref().map_or(Vector::ZERO, |(met, copy)| met.deviation_at(arm, normal, copy));
        let body = body.map(|(_, copy)| copy);
        let place = x - offset + Vector::from(self.plane.velocity) * remaining;
        let depth = self.plane.offset - normal.dot(place);
        if depth <= 0.0 {
            self.friction_anchor.place = place;
            return Vector::ZERO;
        }

        let (corners, weights) = (0..if self.pushed == Pushed::Body { 0 } else { N }, self.weights);
        let own = corners
            .clone()
            .fold(0.0, |sum, i| sum + weights[i] * weights[i] * particles.inv_mass(self.slots[i]));
        let mobility = |along| own + body.as_ref().map_or(0.0, |copy| copy.mobility(arm, along));
        let pressure = depth / mobility(normal);
        let mut push = normal * pressure;
        if let Some(along) = self.friction_anchor.slip(place, normal).try_normalize() {
            let mobility = mobility(along);
            push -= self.friction_anchor.hold(place, normal, self.friction * pressure * mobility)
                / mobility;
        }
        if !push.is_finite() {
            return Vector::ZERO;
        }

        for corner in corners {
            particles.push(self.slots[corner], (push * weights[corner]).into());
        }
        if let Some(copy) = body {
            copy.push(arm, -push, depth, h);
        }
        push
    }

    /// At the end of the step: what is left of it, if it has pushed on a body. No more than `deepest` is kept.
    pub fn pressed(
        &self,
        particles: &Particles<DIM>,
        (met, copies): (&[MetBody], &[RigidCopy]),
        push: &Push,
        deepest: f32,
    ) -> Option<(PressedKey, Pressed)> {
        let collider = push.source.key().filter(|_| push.has_pushed())?;
        let met = &met[self.body?];
        let (copy, x) =
            (&copies[met.copy?], blend(self.slots, self.weights, |slot| particles.position(slot)));
        let place = x - copy.deviation().at(self.arm);
        let normal = Vector::from(self.plane.normal);
        let (depth, slip) =
            (self.plane.offset - normal.dot(place), self.friction_anchor.slip(place, normal));
        let slots = std::array::from_fn(|corner| self.slots[corner.min(N - 1)]);
        let anchor = FrictionAnchor::new(-slip.clamp_length_max(deepest));
        (depth > -deepest && slip.is_finite())
            .then(|| ((collider, slots), Pressed { depth: depth.clamp(0.0, deepest), anchor }))
    }
}

/// A particle that is pinned to a dynamic body. It keeps its mass, and so pulls the body.
#[derive(Clone, Copy, Debug)]
pub struct BodyPin {
    pub slot: usize,
    /// Its place among the [`MetBodies`].
    pub body: usize,
    /// Where the particle is to end the step if the body has no correction, and the velocity that takes it there.
    pub target: Vector,
    pub velocity: Vector,
    /// From the anchor to the particle, while the two are drawn together.
    pub gap: Vector,
    /// The sum of this step's impulses on the body.
    pub impulse: Vector,
}

impl BodyPin {
    /// Allows for a correction that the body starts the step with. The particle has that already.
    pub fn begin_step(&mut self, (met, copies): (&[MetBody], &[RigidCopy]), dt: f32) {
        if let Some(copy) = met[self.body].copy.map(|copy| &copies[copy]) {
            self.velocity += copy.offset.at(self.arm(&met[self.body], copy, 0.0)) / dt;
        }
    }

    pub fn solve(
        &mut self,
        particles: &mut Particles<DIM>,
        (met, copies): (&[MetBody], &mut [RigidCopy]),
        remaining: f32,
        h: f32,
    ) {
        let Some(copy) = met[self.body].copy.map(|copy| &mut copies[copy]) else { return };
        let arm = self.arm(&met[self.body], copy, remaining);
        let goal = self.target - self.velocity * remaining + copy.deviation().at(arm);
        let error = goal - Vector::from(particles.position(self.slot));
        if let Some(along) = error.try_normalize() {
            let push = error / (particles.inv_mass(self.slot) + copy.mobility(arm, along));
            particles.push(self.slot, push.into());
            copy.push(arm, -push, error.length(), h);
            self.impulse -= push / h;
        }
    }

    fn arm(&self, met: &MetBody, copy: &RigidCopy, remaining: f32) -> Vector {
        let anchor = self.target - self.gap - self.velocity * remaining;
        met.arm(anchor + copy.deviation().linear, copy, remaining)
    }
}
