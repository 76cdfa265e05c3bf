//! Bending between arbitrary slots, for whatever is not a grid.
//!
//! A *hinge* is a sum `b = Σ kᵢ·xᵢ` that measures a bend, and is zero where the cloth lies flat. It has four corners, as
//! the two triangles at an edge do. A *fan* is several such sums over one particle and its neighbours.

use super::TINY;
use super::colour::{Batch, Coloured, colour};
use super::edge::softness;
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

/// The most particles in a fan, and the most sums.
pub(crate) const FAN: usize = 9;
pub(crate) const FAN_ROWS: usize = 3;

/// One sum of `K` terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bend<const K: usize> {
    /// They add up to zero.
    pub weights: [f32; K],
    /// `|b|` at rest.
    pub rest: f32,
    pub compliance: f32,
}

impl<const K: usize> Bend<K> {
    pub const NONE: Self = Self { weights: [0.0; K], rest: 0.0, compliance: DEAD };

    /// At which it would swing particles of these `masses`, in rad/s.
    pub fn frequency(&self, masses: [f32; K]) -> f32 {
        let mobility: f32 = self.weights.iter().zip(masses).map(|(k, mass)| k * k / mass).sum();
        (mobility / self.compliance).sqrt()
    }
}

/// Each sum is kept as its weights, its size at rest and its compliance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hinges {
    single: Coloured<4, 6>,
    fans: Coloured<FAN, { FAN_ROWS * (FAN + 2) }>,
    /// How many of a fan's sums are in use.
    rows: usize,
    /// The first slot of each block that any of them touches.
    blocks: Vec<u32>,
    /// Of a typical one, in rad/s.
    frequency: f32,
}

impl Hinges {
    /// Sorts `hinges` and `fans`, which come with their slots. `spare` is an empty slot, and fills up a small fan.
    pub fn new(
        hinges: impl Iterator<Item = ([u32; 4], Bend<4>)>,
        fans: impl Iterator<Item = ([u32; FAN], [Bend<FAN>; FAN_ROWS])> + Clone,
        frequency: f32,
        spare: u32,
    ) -> Self {
        let in_use =
            |bends: [Bend<FAN>; FAN_ROWS]| bends.iter().rposition(|it| it.compliance < DEAD);
        let rows = fans.clone().filter_map(|fan| in_use(fan.1)).max().map_or(0, |last| last + 1);
        let single =
            colour(hinges.map(|(slots, it)| (slots, flat(&[it]))), spare, flat::<4, _>(&[]));
        let fans = colour(fans.map(|(slots, it)| (slots, flat(&it))), spare, flat::<FAN, _>(&[]));
        let mut blocks = [&single.blocks[..], &fans.blocks].concat();
        blocks.sort_unstable();
        blocks.dedup();
        Self { single, fans, rows, blocks, frequency }
    }
}

fn flat<const K: usize, const V: usize>(bends: &[Bend<K>]) -> [f32; V] {
    std::array::from_fn(|i| {
        let (bend, place) = (bends.get(i / (K + 2)).unwrap_or(&Bend::NONE), i % (K + 2));
        bend.weights.get(place).copied().unwrap_or(if place == K {
            bend.rest
        } else {
            bend.compliance
        })
    })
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
        if hinges.blocks.is_empty() {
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
        with_lanes!(self.lanes, l => apply(l, self, &hinges.blocks));
    }

    /// Drops the force that is held. A later tear would else find it on the hinges that it makes.
    pub fn forget_bending(&mut self) {
        self.bending.iter_mut().for_each(Column::clear);
    }

    /// Their elastic [energy](super::energy).
    pub fn hinge_energy(&self, hinges: &Hinges, h: f32) -> f64 {
        self.sums_energy(&hinges.single, h) + self.sums_energy(&hinges.fans, h)
    }

    fn sums_energy<const K: usize, const V: usize>(&self, all: &Coloured<K, V>, h: f32) -> f64 {
        let energy = |(slots, values): ([usize; K], [f32; V])| {
            let of_row = |row: &[f32]| {
                let stencil = std::array::from_fn::<_, K, _>(|corner| (slots[corner], row[corner]));
                self.energy_of(self.length_of(stencil) - row[K], stencil, row[K + 1], h)
            };
            values.chunks(K + 2).map(of_row).sum::<f64>()
        };
        all.batches.iter().flat_map(|batch| batch.iter()).map(energy).sum()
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
    for &first in &hinges.blocks {
        for i in (first as usize..first as usize + BLOCK).step_by(L::N) {
            ahead.store(l, i, position.load(l, i) + velocity.load(l, i) * lead);
        }
    }
    solve(l, (bending, inv_mass, records), &mut (), hinges, n * h);
    let mut solved = Field::write(bending, slots);
    for &first in &hinges.blocks {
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

#[inline(always)]
fn solve<L: Gather, const D: usize>(
    l: L,
    (position, inv_mass, records): (&mut [Column; D], &[f32], &mut Vec<Record>),
    tally: &mut impl Tally<L, D>,
    hinges: &Hinges,
    h: f32,
) {
    pack(l, (position, inv_mass), &hinges.blocks, records);
    solve_batches(l, records, tally, (&hinges.single.batches, 1), h);
    solve_batches(l, records, tally, (&hinges.fans.batches, hinges.rows), h);
    unpack(l, records, &hinges.blocks, position);
}

/// One pass over the first `rows` sums of each entry.
///
/// ```text
/// b = Σ kᵢ·xᵢ        λ = b·(1 − rest/|b|) / softness(Σ kᵢ²·wᵢ, α)        xᵢ ← xᵢ − wᵢ·kᵢ·λ
/// ```
#[inline(always)]
fn solve_batches<L: Gather, const D: usize, const K: usize, const V: usize>(
    l: L,
    records: &mut [Record],
    tally: &mut impl Tally<L, D>,
    (batches, rows): (&[Batch<K, V>], usize),
    h: f32,
) {
    let (zero, tiny, inv_h_squared) = (l.splat(0.0), l.splat(TINY), l.splat(1.0 / (h * h)));
    let mut stage = Stage::new();

    for batch in batches {
        stage.gather(l, records, batch);
        for row in batch.values.chunks_exact(K + 2).take(rows) {
            for i in batch.lanes::<L>() {
                let (first, _) = stage.load::<L, D>(l, 0, i);
                let (mut bend, mut mobility) = (l.splat_vector([0.0; D]), zero);
                for (corner, weights) in row[..K].iter().enumerate() {
                    let ((x, w), k) = (stage.load(l, corner, i), l.load(weights, i));
                    bend = bend + (x - first) * k;
                    mobility = mobility + k * k * w;
                }
                let softness = softness(l, mobility, l.load(&row[K + 1], i) * inv_h_squared) + tiny;
                let angle = l.sqrt(bend.dot(bend));
                let (excess, divisor) = (angle - l.load(&row[K], i), angle * softness);
                let push = bend * l.if_less(tiny, divisor, excess / divisor, zero);
                for (corner, weights) in row[..K].iter().enumerate() {
                    let ((x, w), k) = (stage.load(l, corner, i), l.load(weights, i));
                    stage.store(l, corner, i, x - push * (k * w));
                    tally.add(batch.slots[corner][i] as usize, push * (zero - k));
                }
            }
        }
        stage.scatter(l, records, batch);
    }
}
