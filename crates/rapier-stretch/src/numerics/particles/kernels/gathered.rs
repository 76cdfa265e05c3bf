//! Distance constraints between arbitrary slots, for whatever is not a grid.

use super::colour::{Batch, Coloured, colour};
use super::edge::{share, softness, unbuckled};
use super::records::{Stage, pack, unpack};
use super::tally::{Tally, with_tally};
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

    /// Gives each edge the rest length that `rest` makes of its slots, and all of them one compliance.
    pub fn refit(&mut self, rest: impl Fn([u32; 2]) -> f32, compliance: f32) {
        for Batch { len, slots: [a, b], values: [rests_squared, compliances] } in
            &mut self.0.batches
        {
            for lane in 0..*len {
                let rest = rest([a[lane], b[lane]]);
                (rests_squared[lane], compliances[lane]) = (rest * rest, compliance);
            }
        }
    }
}

impl<const D: usize> Particles<D> {
    /// One pass over `edges`, with the same law as those of a grid.
    pub fn solve_gathered_edges(&mut self, edges: &Edges, h: f32) {
        if !edges.0.batches.is_empty() {
            with_tally!(self, l, t => solve(l, self, t, edges, h));
        }
    }

    /// Their elastic [energy](super::energy).
    pub fn gathered_edge_energy(&self, edges: &Edges, h: f32) -> f64 {
        let energy = |([a, b], [rest_squared, compliance]): ([usize; 2], [f32; 2])| {
            self.stretch_energy([(a, -1.0), (b, 1.0)], rest_squared.sqrt(), compliance, h)
        };
        edges.0.batches.iter().flat_map(|batch| batch.iter()).map(energy).sum()
    }
}

#[inline(always)]
fn solve<L: Gather, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    tally: &mut impl Tally<L, D>,
    edges: &Edges,
    h: f32,
) {
    let Particles { position, inv_mass, records, buckling, .. } = particles;
    let (zero, inv_h_squared) = (l.splat(0.0), l.splat(1.0 / (h * h)));
    let mut stage = Stage::new();

    pack(l, (position, inv_mass), &edges.0.blocks, records);
    for batch in &edges.0.batches {
        stage.gather(l, records, batch);
        for i in batch.lanes::<L>() {
            let ((xa, wa), (xb, wb)) = (stage.load(l, 0, i), stage.load(l, 1, i));
            let (rest_squared, c) = (l.load(&batch.values[0], i), l.load(&batch.values[1], i));
            let d = xb - xa;
            let squared = unbuckled::<L, D>(l, d.dot(d), rest_squared, *buckling);
            let s = share(l, squared, rest_squared, softness(l, wa + wb, c * inv_h_squared));
            stage.store(l, 0, i, xa + d * (wa * s));
            stage.store(l, 1, i, xb - d * (wb * s));
            // A rigid edge between two pins has no force that could be told.
            let s = l.if_less(zero, wa + wb + c, s, zero);
            tally.add(batch.slots[0][i] as usize, d * s);
            tally.add(batch.slots[1][i] as usize, d * (zero - s));
        }
        stage.scatter(l, records, batch);
    }
    unpack(l, records, &edges.0.blocks, position);
}
