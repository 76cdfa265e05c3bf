//! Distance constraints between arbitrary slots, for whatever is not a grid.

use super::edge::share;
use crate::particles::lanes::{Field, Lanes, with_lanes};
use crate::particles::{BLOCK, DEAD, Particles};

/// Edges sorted into blocks in which no two share a particle.
#[derive(Clone, Debug)]
pub(crate) struct Edges(Vec<EdgeBlock>);

#[derive(Clone, Debug)]
struct EdgeBlock {
    len: usize,
    a: [u32; BLOCK],
    b: [u32; BLOCK],
    rest_squared: [f32; BLOCK],
    compliance: [f32; BLOCK],
}

impl Edges {
    /// Colours `(slots, rest length, compliance)` edges greedily, in the order given. `spare` is an
    /// empty slot above all the others, which the padding points at.
    pub fn new(edges: impl IntoIterator<Item = ([u32; 2], f32, f32)>, spare: u32) -> Self {
        let mut colours: Vec<(Vec<bool>, Vec<EdgeBlock>)> = Vec::new();
        for ([a, b], rest, compliance) in edges {
            let free = |used: &[bool]| !used[a as usize] && !used[b as usize];
            let colour = colours.iter().position(|(used, _)| free(used));
            let colour = colour.unwrap_or_else(|| {
                colours.push((vec![false; spare as usize], Vec::new()));
                colours.len() - 1
            });
            let (used, blocks) = &mut colours[colour];
            (used[a as usize], used[b as usize]) = (true, true);
            if blocks.last().is_none_or(|block| block.len == BLOCK) {
                blocks.push(EdgeBlock {
                    len: 0,
                    a: [spare; BLOCK],
                    b: [spare; BLOCK],
                    rest_squared: [1.0; BLOCK],
                    compliance: [DEAD; BLOCK],
                });
            }
            let last = blocks.len() - 1;
            let block = &mut blocks[last];
            let i = block.len;
            (block.a[i], block.b[i]) = (a, b);
            (block.rest_squared[i], block.compliance[i]) = (rest * rest, compliance);
            block.len += 1;
        }
        Self(colours.into_iter().flat_map(|(_, blocks)| blocks).collect())
    }
}

impl<const D: usize> Particles<D> {
    /// One pass over `edges`, with the same law as [`Particles::solve_edges`].
    pub fn solve_gathered_edges(&mut self, edges: &Edges, h: f32) {
        with_lanes!(self.lanes, l => solve(l, self, edges, h));
    }
}

#[inline(always)]
fn solve<L: Lanes, const D: usize>(l: L, particles: &mut Particles<D>, edges: &Edges, h: f32) {
    let slots = particles.slots();
    let mut position = Field::write(&mut particles.position, slots);
    let inv_mass = &particles.inv_mass[..slots];
    let inv_h_squared = l.splat(1.0 / (h * h));

    for block in &edges.0 {
        for i in (0..block.len).step_by(L::N) {
            let (a, b) = (&block.a[i..i + L::N], &block.b[i..i + L::N]);
            let (xa, xb) = (position.gather(l, a), position.gather(l, b));
            let (wa, wb) = (l.gather(inv_mass, a), l.gather(inv_mass, b));
            let alpha = l.load(&block.compliance, i) * inv_h_squared;
            let d = xb - xa;
            let s = share(l, d.dot(d), l.load(&block.rest_squared, i), wa + wb + alpha);
            position.scatter(l, a, xa + d * (wa * s));
            position.scatter(l, b, xb - d * (wb * s));
        }
    }
}
