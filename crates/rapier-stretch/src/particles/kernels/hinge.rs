//! Bending across the edge between two triangles.

// Iterator adaptors take closures, which are not always inlined into the SIMD code around them.
#![allow(clippy::needless_range_loop)]

use super::TINY;
use super::colour::{Batch, colour};
use super::tally::{Tally, with_tally};
use crate::particles::lanes::{Field, Lanes};
use crate::particles::{DEAD, Particles};

/// Hinges, each with its four weights, its angle at rest and its compliance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hinges(Vec<Batch<4, 6>>);

impl Hinges {
    /// Sorts `(slots, weights, angle at rest, compliance)` hinges. `spare` is an empty slot.
    pub fn new(hinges: impl Iterator<Item = ([u32; 4], [f32; 4], f32, f32)>, spare: u32) -> Self {
        let hinges =
            hinges.map(|(slots, [a, b, c, d], rest, give)| (slots, [a, b, c, d, rest, give]));
        Self(colour(hinges, spare, [0.0, 0.0, 0.0, 0.0, 0.0, DEAD]))
    }
}

impl<const D: usize> Particles<D> {
    /// One pass over `hinges`. The weights `kᵢ` make `b` zero where the two triangles lie flat, and
    /// about as long as the angle between them otherwise.
    ///
    /// ```text
    /// b = Σ kᵢ·xᵢ        λ = b·(1 − rest/|b|) / (Σ kᵢ²·wᵢ + α)        xᵢ ← xᵢ − wᵢ·kᵢ·λ
    /// ```
    pub fn solve_hinges(&mut self, hinges: &Hinges, h: f32) {
        if !hinges.0.is_empty() {
            with_tally!(self, l, tally => solve(l, self, tally, hinges, h));
        }
    }
}

#[inline(always)]
fn solve<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    tally: &mut impl Tally<L, D>,
    hinges: &Hinges,
    h: f32,
) {
    let slots = particles.slots();
    let mut position = Field::write(&mut particles.position, slots);
    let inv_mass = &particles.inv_mass[..slots];
    let (zero, tiny, inv_h_squared) = (l.splat(0.0), l.splat(TINY), l.splat(1.0 / (h * h)));
    let origin = l.splat_vector([0.0; D]);

    for batch in &hinges.0 {
        for i in (0..batch.len).step_by(L::N) {
            let (mut x, mut k, mut w) = ([origin; 4], [zero; 4], [zero; 4]);
            let mut bend = origin;
            let mut softness = l.load(&batch.values[5], i) * inv_h_squared + tiny;
            for corner in 0..4 {
                let slots = &batch.slots[corner][i..i + L::N];
                (x[corner], w[corner]) = (position.gather(l, slots), l.gather(inv_mass, slots));
                k[corner] = l.load(&batch.values[corner], i);
                bend = bend + (x[corner] - x[0]) * k[corner];
                softness = softness + k[corner] * k[corner] * w[corner];
            }
            let angle = l.sqrt(bend.dot(bend));
            let excess = angle - l.load(&batch.values[4], i);
            let push = bend * (l.if_less(tiny, angle, excess / angle, zero) / softness);
            for corner in 0..4 {
                let slots = &batch.slots[corner][i..i + L::N];
                position.scatter(l, slots, x[corner] - push * (k[corner] * w[corner]));
                tally.add(slots[0] as usize, push * (zero - k[corner]));
            }
        }
    }
}
