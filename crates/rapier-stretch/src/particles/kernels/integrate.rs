//! The start and the end of a substep.

use crate::particles::Particles;
use crate::particles::lanes::{Field, Lanes, with_lanes};

impl<const D: usize> Particles<D> {
    /// Moves every particle as if it had no constraints. Pins keep their velocity.
    ///
    /// ```text
    /// v ← v / (1 + damping·h) + g·h          x ← x + v·h
    /// ```
    pub fn predict(&mut self, gravity: [f32; D], damping: f32, h: f32) {
        with_lanes!(self.lanes, l => predict(l, self, gravity, damping, h));
    }

    /// Adds to the velocities what the constraints did to the positions.
    ///
    /// ```text
    /// v ← v + (x − x_predicted) / h
    /// ```
    ///
    /// The usual `v = (x − x_previous) / h` would round gravity and damping away: over one substep
    /// they move a particle by less than `f32` resolves.
    pub fn settle(&mut self, h: f32) {
        with_lanes!(self.lanes, l => settle(l, self, h));
    }
}

#[inline(always)]
fn predict<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    gravity: [f32; D],
    damping: f32,
    h: f32,
) {
    let slots = particles.slots();
    let mut position = Field::write(&mut particles.position, slots);
    let mut predicted = Field::write(&mut particles.predicted, slots);
    let mut velocity = Field::write(&mut particles.velocity, slots);
    let inv_mass = &particles.inv_mass[..slots];
    let (zero, one) = (l.splat(0.0), l.splat(1.0));
    let kick = l.splat_vector(gravity) * l.splat(h);
    let (kept, h) = (l.splat(1.0 / (1.0 + damping * h)), l.splat(h));

    for span in &particles.spans {
        for i in span.clone().step_by(L::N) {
            let w = l.load(inv_mass, i);
            let v = velocity.load(l, i) * l.if_less(zero, w, kept, one);
            let v = v + kick * l.if_less(zero, w, one, zero);
            let x = position.load(l, i) + v * h;
            velocity.store(l, i, v);
            position.store(l, i, x);
            predicted.store(l, i, x);
        }
    }
}

#[inline(always)]
fn settle<L: Lanes, const D: usize>(l: L, particles: &mut Particles<D>, h: f32) {
    let slots = particles.slots();
    let position = Field::read(&particles.position, slots);
    let predicted = Field::read(&particles.predicted, slots);
    let mut velocity = Field::write(&mut particles.velocity, slots);
    let inv_h = l.splat(1.0 / h);

    for span in &particles.spans {
        for i in span.clone().step_by(L::N) {
            let moved = position.load(l, i) - predicted.load(l, i);
            velocity.store(l, i, velocity.load(l, i) + moved * inv_h);
        }
    }
}
