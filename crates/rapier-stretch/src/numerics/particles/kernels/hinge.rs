//! Bending across the edge between two triangles.

use super::TINY;
use super::colour::{Coloured, colour};
use super::records::{Stage, pack, unpack};
use super::tally::{Tally, with_tally};
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes};
use crate::numerics::particles::quads::{Gather, Record};
use crate::numerics::particles::{BLOCK, Column, DEAD, Particles};

/// Hinges are solved again before a typical one has swung through this phase, in rad. That softens them
/// by about its square.
const PHASE: f32 = 0.4;
/// The most substeps for which their force is held.
const LONGEST_HOLD: usize = 8;

/// Hinges, each with its four weights, its angle at rest and its compliance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hinges {
    all: Coloured<4, 6>,
    /// Of a typical hinge, in rad/s.
    frequency: f32,
}

impl Hinges {
    /// Sorts `(slots, weights, angle at rest, compliance)` hinges. `spare` is an empty slot.
    pub fn new(
        hinges: impl Iterator<Item = ([u32; 4], [f32; 4], f32, f32)>,
        frequency: f32,
        spare: u32,
    ) -> Self {
        let hinges =
            hinges.map(|(slots, [a, b, c, d], rest, give)| (slots, [a, b, c, d, rest, give]));
        Self { all: colour(hinges, spare, [0.0, 0.0, 0.0, 0.0, 0.0, DEAD]), frequency }
    }
}

impl<const D: usize> Particles<D> {
    /// Lets `hinges` act in the substep that ends `elapsed` seconds into the step.
    ///
    /// Cloth bends far more slowly than it stretches. So the hinges are solved for `n` substeps at once,
    /// where the particles will be after those, and their force is held meanwhile.
    ///
    /// ```text
    /// y = x + v·(n − 1)·h        x ← x + (y solved for a time of n·h − y) / n²
    /// ```
    pub fn solve_hinges(&mut self, hinges: &Hinges, elapsed: f32, h: f32) {
        if hinges.all.batches.is_empty() {
            return;
        }
        let hold = ((PHASE / (hinges.frequency * h)) as usize).min(LONGEST_HOLD);
        if hold <= 1 || self.tally.is_some() {
            self.forget_bending();
            return with_tally!(self, l, tally => {
                let Self { position, inv_mass, records, .. } = self;
                solve(l, (position, inv_mass, records), tally, hinges, h)
            });
        }
        let slots = self.slots();
        self.bending.iter_mut().for_each(|column| column.grow(slots, 0.0));
        if (elapsed / h + 0.5) as usize % hold == 1 {
            with_lanes!(self.lanes, l => look_ahead(l, self, hinges, hold as f32, h));
        }
        with_lanes!(self.lanes, l => apply(l, self, &hinges.all.blocks));
    }

    /// Drops the force that is held. A later tear would else find it on the hinges that it makes.
    pub fn forget_bending(&mut self) {
        self.bending.iter_mut().for_each(Column::clear);
    }

    /// Their elastic [energy](super::energy).
    pub fn hinge_energy(&self, hinges: &Hinges, h: f32) -> f64 {
        let energy = |(slots, values): ([usize; 4], [f32; 6])| {
            let stencil = std::array::from_fn::<_, 4, _>(|corner| (slots[corner], values[corner]));
            self.energy_of(self.length_of(stencil) - values[4], stencil, values[5], h)
        };
        hinges.all.batches.iter().flat_map(|batch| batch.iter()).map(energy).sum()
    }
}

/// Fills in `bending` for the next `n` substeps.
#[inline(always)]
fn look_ahead<L: Gather, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    hinges: &Hinges,
    n: f32,
    h: f32,
) {
    let slots = particles.slots();
    let Particles { position, velocity, bending, inv_mass, records, .. } = particles;
    let (position, velocity) = (Field::read(position, slots), Field::read(velocity, slots));
    let (lead, share) = (l.splat((n - 1.0) * h), l.splat(1.0 / (n * n)));

    let mut ahead = Field::write(bending, slots);
    for &first in &hinges.all.blocks {
        for i in (first as usize..first as usize + BLOCK).step_by(L::N) {
            ahead.store(l, i, position.load(l, i) + velocity.load(l, i) * lead);
        }
    }
    solve(l, (bending, inv_mass, records), &mut (), hinges, n * h);
    let mut solved = Field::write(bending, slots);
    for &first in &hinges.all.blocks {
        for i in (first as usize..first as usize + BLOCK).step_by(L::N) {
            let ahead = position.load(l, i) + velocity.load(l, i) * lead;
            solved.store(l, i, (solved.load(l, i) - ahead) * share);
        }
    }
}

#[inline(always)]
fn apply<L: Lanes, const D: usize>(l: L, particles: &mut Particles<D>, blocks: &[u32]) {
    let slots = particles.slots();
    let mut position = Field::write(&mut particles.position, slots);
    let bending = Field::read(&particles.bending, slots);
    for &first in blocks {
        for i in (first as usize..first as usize + BLOCK).step_by(L::N) {
            position.store(l, i, position.load(l, i) + bending.load(l, i));
        }
    }
}

/// One pass. The weights `kᵢ` make `b` zero where the two triangles lie flat, and about as long as the
/// angle between them otherwise.
///
/// ```text
/// b = Σ kᵢ·xᵢ        λ = b·(1 − rest/|b|) / (Σ kᵢ²·wᵢ + α)        xᵢ ← xᵢ − wᵢ·kᵢ·λ
/// ```
#[inline(always)]
fn solve<L: Gather, const D: usize>(
    l: L,
    (position, inv_mass, records): (&mut [Column; D], &[f32], &mut Vec<Record>),
    tally: &mut impl Tally<L, D>,
    hinges: &Hinges,
    h: f32,
) {
    let (zero, tiny, inv_h_squared) = (l.splat(0.0), l.splat(TINY), l.splat(1.0 / (h * h)));
    let mut stage = Stage::new();

    pack(l, (position, inv_mass), &hinges.all.blocks, records);
    for batch in &hinges.all.batches {
        stage.gather(l, records, batch);
        for i in batch.lanes::<L>() {
            let (first, _) = stage.load::<L, D>(l, 0, i);
            let mut bend = l.splat_vector([0.0; D]);
            let mut softness = l.load(&batch.values[5], i) * inv_h_squared + tiny;
            for corner in 0..4 {
                let ((x, w), k) = (stage.load(l, corner, i), l.load(&batch.values[corner], i));
                bend = bend + (x - first) * k;
                softness = softness + k * k * w;
            }
            let angle = l.sqrt(bend.dot(bend));
            let (excess, divisor) = (angle - l.load(&batch.values[4], i), angle * softness);
            let push = bend * l.if_less(tiny, divisor, excess / divisor, zero);
            for corner in 0..4 {
                let ((x, w), k) = (stage.load(l, corner, i), l.load(&batch.values[corner], i));
                stage.store(l, corner, i, x - push * (k * w));
                tally.add(batch.slots[corner][i] as usize, push * (zero - k));
            }
        }
        stage.scatter(l, records, batch);
    }
    unpack(l, records, &hinges.all.blocks, position);
}
