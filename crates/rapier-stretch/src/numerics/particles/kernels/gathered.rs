//! Distance constraints between arbitrary slots, for whatever is not a grid.

use super::colour::{Coloured, colour};
use super::edge::{share, unbuckled};
use super::records::{Stage, pack, unpack};
use super::tally::{Tally, with_tally};
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes};
use crate::numerics::particles::quads::Gather;
use crate::numerics::particles::{DEAD, Particles};

/// Edges, each with its rest length squared and its compliance.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edges(Coloured<2, 2>);

impl Edges {
    /// Sorts `(slots, rest length, compliance)` edges. `spare` is an empty slot.
    pub fn new(edges: impl IntoIterator<Item = ([u32; 2], f32, f32)>, spare: u32) -> Self {
        let edges = edges.into_iter().map(|(slots, rest, c)| (slots, [rest * rest, c]));
        Self(colour(edges, spare, [1.0, DEAD]))
    }
}

impl<const D: usize> Particles<D> {
    /// One pass over `edges`, with the same law as those of a grid.
    pub fn solve_gathered_edges(&mut self, edges: &Edges, firmness: f32, h: f32) {
        if !edges.0.batches.is_empty() {
            with_tally!(self, l, t => solve::<_, D, false>(l, self, t, edges, firmness, h));
        }
    }

    /// One pass that shortens the edges longer than `ratio` times their rest length to that.
    pub fn limit_gathered_edges(&mut self, edges: &Edges, ratio: f32) {
        if !edges.0.batches.is_empty() {
            with_tally!(self, l, t => solve::<_, D, true>(l, self, t, edges, ratio, 1.0));
        }
    }

    /// Their elastic [energy](super::energy).
    pub fn gathered_edge_energy(&self, edges: &Edges, h: f32) -> f64 {
        let energy = |([a, b], [rest_squared, compliance]): ([usize; 2], [f32; 2])| {
            let stencil = [(a, -1.0), (b, 1.0)];
            let rest = rest_squared.sqrt();
            self.energy_of(
                self.unbuckled(self.length_of(stencil) - rest, rest),
                stencil,
                compliance,
                h,
            )
        };
        edges.0.batches.iter().flat_map(|batch| batch.iter()).map(energy).sum()
    }

    /// The largest ratio of an edge's length to its rest length. Edges between two pins count only if
    /// `with_pinned`.
    pub fn worst_gathered_edge(&self, edges: &Edges, with_pinned: bool) -> f32 {
        let least_inv_mass = if with_pinned { -1.0 } else { 0.0 };
        with_lanes!(self.lanes, l => worst_squared(l, self, edges, least_inv_mass)).sqrt()
    }
}

/// `factor` is the limit's ratio, or else the firmness.
#[inline(always)]
fn solve<L: Gather, const D: usize, const LIMIT: bool>(
    l: L,
    particles: &mut Particles<D>,
    tally: &mut impl Tally<L, D>,
    edges: &Edges,
    factor: f32,
    h: f32,
) {
    let Particles { position, inv_mass, records, buckling, .. } = particles;
    let (zero, inv_h_squared) = (l.splat(0.0), l.splat(1.0 / (h * h)));
    let (ratio_squared, give) = (l.splat(factor * factor), l.splat(1.0 / factor));
    let mut stage = Stage::new();

    pack(l, (position, inv_mass), &edges.0.blocks, records);
    for batch in &edges.0.batches {
        stage.gather(l, records, batch);
        for i in batch.lanes::<L>() {
            let ((xa, wa), (xb, wb)) = (stage.load(l, 0, i), stage.load(l, 1, i));
            let (rest_squared, c) = (l.load(&batch.values[0], i), l.load(&batch.values[1], i));
            let d = xb - xa;
            let s = if LIMIT {
                l.max(zero, share(l, d.dot(d), rest_squared * ratio_squared, wa + wb))
            } else {
                share(
                    l,
                    unbuckled::<L, D>(l, d.dot(d), rest_squared, *buckling),
                    rest_squared,
                    (wa + wb) * give + c * inv_h_squared,
                )
            };
            stage.store(l, 0, i, xa + d * (wa * s));
            stage.store(l, 1, i, xb - d * (wb * s));
            // A rigid edge between two pins has no force that could be told.
            let s = l.if_less(zero, wa + wb + if LIMIT { zero } else { c }, s, zero);
            tally.add(batch.slots[0][i] as usize, d * s);
            tally.add(batch.slots[1][i] as usize, d * (zero - s));
        }
        stage.scatter(l, records, batch);
    }
    unpack(l, records, &edges.0.blocks, position);
}

#[inline(always)]
fn worst_squared<L: Lanes, const D: usize>(
    l: L,
    particles: &Particles<D>,
    edges: &Edges,
    least_inv_mass: f32,
) -> f32 {
    let position = Field::read(&particles.position, particles.slots());
    let (zero, least) = (l.splat(0.0), l.splat(least_inv_mass));

    let mut worst = zero;
    for batch in &edges.0.batches {
        for i in batch.lanes::<L>() {
            let (a, b) = (&batch.slots[0][i..i + L::N], &batch.slots[1][i..i + L::N]);
            let d = position.gather(l, b) - position.gather(l, a);
            let w = l.gather(&particles.inv_mass, a) + l.gather(&particles.inv_mass, b);
            let squared = d.dot(d) / l.load(&batch.values[0], i);
            worst = l.max(worst, l.if_less(least, w, squared, zero));
        }
    }
    l.largest(worst)
}
