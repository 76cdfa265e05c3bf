//! The constraints that have two sides: contacts of faces, and contacts and pins on dynamic bodies.

use super::super::rapier::*;
use super::partner::Partner;
use crate::particles::{Particles, Plane};

/// A point among `N` particles that must stay outside a moving plane.
#[derive(Clone, Copy, Debug)]
pub struct Press<const N: usize> {
    pub slots: [usize; N],
    /// The point's share of each particle. They add up to 1.
    pub weights: [f32; N],
    /// As if its body had no correction.
    pub plane: Plane<DIM>,
    /// Where on the plane the point sticks, as that will be at the end of the step. Contacts on one body
    /// undo a little of each other's friction, and without this memory the body would creep.
    pub foothold: Vector,
    pub friction: f32,
    pub partner: Option<usize>,
    /// From its body's centre of mass to the point, if that was fixed along with the plane.
    pub arm: Option<Vector>,
}

/// The weighted sum of what `of` gives for each slot.
pub fn blend<const N: usize>(
    slots: [usize; N],
    weights: [f32; N],
    of: impl Fn(usize) -> [f32; DIM],
) -> Vector {
    slots.into_iter().zip(weights).map(|(slot, weight)| Vector::from(of(slot)) * weight).sum()
}

impl<const N: usize> Press<N> {
    /// The law of [`Particles::solve_contacts`], with each move shared by inverse mass.
    ///
    /// ```text
    /// w = Σ bᵢ²·wᵢ + w_body        λ_normal = depth / w        λ_slip = min(|slip| / w, μ·λ_normal)
    /// ```
    pub fn solve(
        &mut self,
        particles: &mut Particles<DIM>,
        partners: &mut [Partner],
        remaining: f32,
        h: f32,
    ) {
        let normal = Vector::from(self.plane.normal);
        let x = blend(self.slots, self.weights, |slot| particles.position(slot));
        let partner = self.partner.map(|partner| &mut partners[partner]);
        let arm =
            self.arm.or_else(|| Some(partner.as_ref()?.arm(x, remaining))).unwrap_or_default();
        let offset = partner.as_ref().map_or(Vector::ZERO, |partner| partner.offset.at(arm));
        let place = x - offset + Vector::from(self.plane.velocity) * remaining;
        let depth = self.plane.offset - normal.dot(place);
        if depth <= 0.0 {
            self.foothold = place;
            return;
        }

        let shares = self.slots.into_iter().zip(self.weights);
        let own: f32 = shares.clone().map(|(slot, b)| b * b * particles.inv_mass(slot)).sum();
        let mobility = |along| own + partner.as_ref().map_or(0.0, |p| p.mobility(arm, along));
        let pressure = depth / mobility(normal);
        let slip = (place - self.foothold).reject_from_normalized(normal);
        let mut push = normal * pressure;
        if let Some(along) = slip.try_normalize() {
            let held = slip.length().min(self.friction * pressure * mobility(along));
            push -= along * (held / mobility(along));
            self.foothold += slip - along * held;
        }
        if !push.is_finite() {
            return;
        }

        for (slot, weight) in shares {
            particles.push(slot, (push * weight).into());
        }
        if let Some(partner) = partner {
            partner.push(arm, -push, h);
        }
    }
}

/// A particle that is pinned to a dynamic body. It keeps its mass, and so pulls the body.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    pub slot: usize,
    pub partner: usize,
    /// Where Rapier left the anchor, and the velocity that takes the particle there.
    pub target: Vector,
    pub velocity: Vector,
    /// The sum of this step's impulses on the body.
    pub impulse: Vector,
}

impl Tie {
    pub fn solve(
        &mut self,
        particles: &mut Particles<DIM>,
        partners: &mut [Partner],
        remaining: f32,
        h: f32,
    ) {
        let partner = &mut partners[self.partner];
        let on_path = self.target - self.velocity * remaining;
        let arm = partner.arm(on_path + partner.offset.linear, remaining);
        let error = on_path + partner.offset.at(arm) - Vector::from(particles.position(self.slot));
        if let Some(along) = error.try_normalize() {
            let push = error / (particles.inv_mass(self.slot) + partner.mobility(arm, along));
            particles.push(self.slot, push.into());
            partner.push(arm, -push, h);
            self.impulse -= push / h;
        }
    }
}
