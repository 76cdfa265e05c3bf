//! Distance constraints that give way differently when they are pulled and pushed, and that stop at a limit.

use super::TINY;
use super::colour::{Coloured, colour};
use super::edge::softness;
use super::records::{Stage, pack, unpack};
use crate::numerics::particles::Particles;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::quads::Gather;

/// One edge. The compliances are finite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LimitedEdge {
    pub slots: [u32; 2],
    pub rest: f32,
    pub pulled: f32,
    pub pushed: f32,
    /// Whether a pass tells if it is overstrained.
    pub is_watched: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LimitedEdges(Coloured<2, 4>);

/// Two lengths, each as a ratio to that at rest.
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
            (it.slots, [it.rest * it.rest, it.pulled, it.pushed, f32::from(it.is_watched)])
        });
        Self(colour(edges, spare, [1.0, 0.0, 0.0, 0.0]))
    }
}

impl<const D: usize> Particles<D> {
    /// One pass over `edges`. Returns whether it found any of them overstrained.
    ///
    /// The strain is taken as `e = (|d|² − rest²) / (|d|² + rest²)`, as [for a grid](super::edge::share).
    ///
    /// ```text
    /// s = max(e / softness, (e − e_rigid) / (w_a + w_b))        x_a ← x_a + w_a·s·d        x_b ← x_b − w_b·s·d
    /// ```
    pub fn solve_limited_edges(
        &mut self,
        edges: &LimitedEdges,
        limits: StrainLimits,
        h: f32,
    ) -> bool {
        with_lanes!(self.lanes, l => solve(l, self, edges, limits, h))
    }
}

#[inline(always)]
fn solve<L: Gather, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    LimitedEdges(edges): &LimitedEdges,
    StrainLimits { rigid, alarm }: StrainLimits,
    h: f32,
) -> bool {
    let Particles { position, inv_mass, records, .. } = particles;
    let (zero, tiny, inv_h_squared) = (l.splat(0.0), l.splat(TINY), l.splat(1.0 / (h * h)));
    let (rigid, alarm) =
        (l.splat((rigid * rigid - 1.0) / (rigid * rigid + 1.0)), l.splat(alarm * alarm));
    let (mut stage, mut worst) = (Stage::new(), zero);

    pack(l, (position, inv_mass), &edges.blocks, records);
    for batch in &edges.batches {
        let [rest_squared, pulled, pushed, is_watched] = &batch.values;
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
            worst = l.max(worst, (squared - alarm * rest_squared) * l.load(is_watched, i));
        }
        stage.scatter(l, records, batch);
    }
    unpack(l, records, &edges.blocks, position);
    l.any_positive(worst)
}
