//! The start and the end of a substep.

use std::ops::Range;

use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes};
use crate::numerics::particles::pieces::{Piece, within};
use crate::numerics::particles::{Column, Particles};

impl<const D: usize> Particles<D> {
    /// Moves every particle as if it had no constraints. Pins keep their velocity.
    ///
    /// ```text
    /// v ← v / (1 + damping·h) + g·h          x ← x + v·h
    /// ```
    pub fn predict(&mut self, gravity: [f32; D], damping: f32, h: f32) {
        let (slots, Self { position, predicted, velocity, inv_mass, spans, lanes, .. }) =
            (self.slots(), self);
        let fields = [position, predicted, velocity].map(|columns| Field::write(columns, slots));
        Piece { slots: 0..slots, fields }.share(|piece| {
            with_lanes!(*lanes, l => predict(l, piece, (spans, inv_mass), gravity, damping, h));
        });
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
        let (slots, Self { position, predicted, velocity, spans, lanes, .. }) =
            (self.slots(), self);
        Piece { slots: 0..slots, fields: [Field::write(velocity, slots)] }.share(|piece| {
            with_lanes!(*lanes, l => settle(l, piece, spans, [position, predicted], h));
        });
    }
}

#[inline(always)]
fn predict<L: Lanes, const D: usize>(
    l: L,
    Piece { slots, fields: [mut position, mut predicted, mut velocity] }: Piece<'_, D, 3>,
    (spans, inv_mass): (&[Range<usize>], &[f32]),
    gravity: [f32; D],
    damping: f32,
    h: f32,
) {
    let mut position = position.part(0, slots.len());
    let mut predicted = predicted.part(0, slots.len());
    let mut velocity = velocity.part(0, slots.len());
    let inv_mass = &inv_mass[slots.start..][..slots.len()];
    let (zero, one) = (l.splat(0.0), l.splat(1.0));
    let kick = l.splat_vector(gravity) * l.splat(h);
    let (kept, h) = (l.splat(1.0 / (1.0 + damping * h)), l.splat(h));

    for span in spans {
        for i in within(span, &slots).step_by(L::N) {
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
fn settle<L: Lanes, const D: usize>(
    l: L,
    Piece { slots, fields: [mut velocity] }: Piece<'_, D, 1>,
    spans: &[Range<usize>],
    [position, predicted]: [&[Column; D]; 2],
    h: f32,
) {
    let position = Field::read_part(position, &slots);
    let predicted = Field::read_part(predicted, &slots);
    let mut velocity = velocity.part(0, slots.len());
    let inv_h = l.splat(1.0 / h);

    for span in spans {
        for i in within(span, &slots).step_by(L::N) {
            let moved = position.load(l, i) - predicted.load(l, i);
            velocity.store(l, i, velocity.load(l, i) + moved * inv_h);
        }
    }
}
