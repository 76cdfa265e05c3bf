//! Distance constraints that give way differently when they are pulled and pushed, and that stop at a limit.

use super::TINY;
use super::colour::{Batch, Coloured, colour};
use super::edge::softness;
use super::records::{Stage, pack, unpack};
use super::skinning::Shape;
use crate::numerics::particles::Particles;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::Vector;
use crate::numerics::particles::quads::Gather;

/// One edge. The compliances are finite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LimitedEdge {
    pub slots: [u32; 2],
    pub rest: f32,
    pub pulled: f32,
    pub pushed: f32,
    /// Whether a shortening tells if it is overstrained.
    pub is_watched: bool,
    /// The share of a [shortening](Particles::shorten_edges) that its first end takes.
    pub share: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LimitedEdges(Coloured<2, 5>);

/// Lengths are ratios to that at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StrainLimits {
    /// From here on an edge is rigid.
    pub rigid: f32,
    /// From here on it is overstrained.
    pub alarm: f32,
}

impl LimitedEdges {
    /// `spare` is an empty slot.
    pub fn new(edges: impl Iterator<Item = LimitedEdge>, spare: u32) -> Self {
        let edges = edges.map(|it| {
            (
                it.slots,
                [it.rest * it.rest, it.pulled, it.pushed, f32::from(it.is_watched), it.share],
            )
        });
        Self(colour(edges, spare, [1.0, 0.0, 0.0, 0.0, 0.5]))
    }

    /// Becomes `edges`, each grown by the `share` of what a `shape` stretches it by.
    pub fn grow_from<const D: usize>(&mut self, Self(edges): &Self, shape: &Shape<D>, share: f32) {
        self.0.batches.clone_from(&edges.batches);
        self.0.blocks.clone_from(&edges.blocks);
        for Batch { len, slots: [a, b], values: [rest_squared, ..] } in &mut self.0.batches {
            for (rest_squared, (&a, &b)) in
                rest_squared.iter_mut().zip(a.iter().zip(&*b)).take(*len)
            {
                let way = Vector(shape.point(b as usize)) - Vector(shape.point(a as usize));
                if way.dot(way) > *rest_squared {
                    let length = rest_squared.sqrt() * (1.0 - share) + way.dot(way).sqrt() * share;
                    *rest_squared = length * length;
                }
            }
        }
    }
}

impl<const D: usize> Particles<D> {
    /// One pass over `edges`, which turn `rigid` at that ratio to their length at rest.
    ///
    /// The strain is taken as `e = (|d|² − rest²) / (|d|² + rest²)`, as [for a grid](super::edge::share).
    ///
    /// ```text
    /// s = max(e / softness, (e − e_rigid) / (w_a + w_b))        x_a ← x_a + w_a·s·d        x_b ← x_b − w_b·s·d
    /// ```
    pub fn solve_limited_edges(&mut self, edges: &LimitedEdges, rigid: f32, h: f32) {
        with_lanes!(self.lanes, l => solve(l, self, edges, rigid, h));
    }

    /// One pass that only takes `relaxation` times the excess off the edges that are beyond the rigid limit. Each end moves by its
    /// own share, whatever its mass. Returns whether it found any of them overstrained.
    pub fn shorten_edges(
        &mut self,
        edges: &LimitedEdges,
        limits: StrainLimits,
        relaxation: f32,
    ) -> bool {
        with_lanes!(self.lanes, l => shorten(l, self, edges, limits, relaxation))
    }
}

#[inline(always)]
fn solve<L: Gather, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    LimitedEdges(edges): &LimitedEdges,
    rigid: f32,
    h: f32,
) {
    let Particles { position, inv_mass, records, .. } = particles;
    let (zero, tiny, inv_h_squared) = (l.splat(0.0), l.splat(TINY), l.splat(1.0 / (h * h)));
    let (mut stage, rigid) = (Stage::new(), l.splat((rigid * rigid - 1.0) / (rigid * rigid + 1.0)));

    pack(l, (position, inv_mass), &edges.blocks, records);
    for batch in &edges.batches {
        let [rest_squared, pulled, pushed, ..] = &batch.values;
        stage.gather(l, records, batch);
        for i in batch.lanes::<L>() {
            let ((xa, wa), (xb, wb)) = (stage.load::<L, D>(l, 0, i), stage.load(l, 1, i));
            let (d, w, rest_squared) = (xb - xa, wa + wb, l.load(rest_squared, i));
            let squared = d.dot(d);
            let (excess, sum) = (squared - rest_squared, squared + rest_squared);
            let compliance = l.if_less(zero, excess, l.load(pulled, i), l.load(pushed, i));
            let soft = softness(l, w, compliance * inv_h_squared);
            let s = l.max(excess * w, (excess - rigid * sum) * soft) / (sum * soft * w + tiny);
            let s = l.if_less(zero, w, s, zero);
            stage.store(l, 0, i, xa + d * (wa * s));
            stage.store(l, 1, i, xb - d * (wb * s));
        }
        stage.scatter(l, records, batch);
    }
    unpack(l, records, &edges.blocks, position);
}

#[inline(always)]
fn shorten<L: Gather, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    LimitedEdges(edges): &LimitedEdges,
    StrainLimits { rigid, alarm }: StrainLimits,
    relaxation: f32,
) -> bool {
    let Particles { position, inv_mass, records, .. } = particles;
    let (zero, one, rigid, alarm) =
        (l.splat(0.0), l.splat(1.0), l.splat(rigid * rigid), l.splat(alarm * alarm));
    let (mut stage, mut worst) = (Stage::new(), zero);

    pack(l, (position, inv_mass), &edges.blocks, records);
    for batch in &edges.batches {
        let ([rest_squared, _, _, is_watched, shares], mut has_moved) = (&batch.values, false);
        stage.gather(l, records, batch);
        for i in batch.lanes::<L>() {
            let ((xa, wa), (xb, wb)) = (stage.load::<L, D>(l, 0, i), stage.load(l, 1, i));
            let (d, rest_squared) = (xb - xa, l.load(rest_squared, i));
            let (squared, limit) = (d.dot(d), rigid * rest_squared);
            if !l.any_positive(squared - limit) {
                continue;
            }
            let (s, share) =
                ((squared - limit) / (squared + limit) * l.splat(relaxation), l.load(shares, i));
            let share = l.if_less(zero, wb, l.if_less(zero, wa, share, zero), one);
            stage.store(l, 0, i, l.if_positive(l.min(s, wa), xa + d * (s * share), xa));
            stage.store(l, 1, i, l.if_positive(l.min(s, wb), xb - d * (s * (one - share)), xb));
            worst = l.max(worst, (squared - alarm * rest_squared) * l.load(is_watched, i));
            has_moved = true;
        }
        if has_moved {
            stage.scatter(l, records, batch);
        }
    }
    unpack(l, records, &edges.blocks, position);
    l.any_positive(worst)
}
