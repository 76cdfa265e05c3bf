//! Passes over a large grid, shared among threads so that the result keeps every bit.
//!
//! The grid is cut into bands of rows. A constraint near a cut depends on earlier ones beyond it, so with
//! each run a band draws back from its cuts a little further. That leaves a wedge of work around each
//! cut, which is done next. Every particle then has had the same constraints in the same order.
//!
//! ```text
//!  runs │  band 0   /\   band 1   /\   band 2
//!       │          /  \          /  \
//!       ▼         / 0  \        / 1  \            ──► rows
//! ```

use std::ops::Range;

use super::runs::{Corners, Pass, Worker, make_passes};
use crate::base::threads;
use crate::numerics::particles::grid::{PLANES, Run};
use crate::numerics::particles::lanes::{Field, Lanes, Vector, Wide};
use crate::numerics::particles::pieces::{Piece, threads_for};
use crate::numerics::particles::{BLOCK, Column, Grid, Particles};

/// The same rows of every plane.
type Band<'a, const D: usize> = [Piece<'a, D, 1>; PLANES];

/// Makes the passes and returns true, unless one thread had better.
pub(super) fn solve<const D: usize>(
    particles: &mut Particles<D>,
    grid: &Grid,
    passes: &[Pass<'_>],
    h: f32,
) -> bool {
    let threads = threads_for(grid.slots());
    let count =
        if threads > 1 { threads.min(grid.cells() / Wedge::width(grid, passes)) } else { 1 };
    if count < 2 || !grid.has_wide_guards() {
        return false;
    }
    let width = grid.cells() / count / (2 * BLOCK) * (2 * BLOCK);
    let inv_mass = &particles.inv_mass[..grid.slots()];
    for wedges in [false, true] {
        let (jobs, offset) = if wedges { (1..count, width / 2) } else { (0..count, 0) };
        let cut = |band, job| cut(band, grid, job * width - offset);
        threads::divide(whole(&mut particles.position, grid), jobs, &cut, &|band, job| {
            let cuts = [job, job + 1].map(|cut| (1..count).contains(&cut).then_some(cut * width));
            let mut share = Share { band, grid, wedge: Wedge::default(), cuts, wedges };
            fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
                make_passes(Wide::native(simd), &mut share, inv_mass, &mut (), passes, h)
            });
        });
    }
    true
}

/// Each plane comes with the block before it, which its runs may reach into.
fn whole<'a, const D: usize>(position: &'a mut [Column; D], grid: &Grid) -> Band<'a, D> {
    let (mut rest, mut start) = (Field::write(position, grid.slots()), 0);
    std::array::from_fn(|plane| {
        let slots = start..grid.plane_start(plane + 1) - BLOCK;
        start = slots.end;
        Piece { fields: [rest.split_off(slots.len())], slots }
    })
}

fn cut<'a, const D: usize>(band: Band<'a, D>, grid: &Grid, cell: usize) -> [Band<'a, D>; 2] {
    let mut plane = 0..;
    let mut halves =
        band.map(|piece| piece.cut(grid.plane_start(plane.next().unwrap_or(0)) + cell).map(Some));
    [0, 1].map(|side| halves.each_mut().map(|half| half[side].take().expect("each is taken once")))
}

/// The cells of each plane that the bands have left out of date, counted from a cut.
#[derive(Clone, Copy, Default)]
struct Wedge([[isize; 2]; PLANES]);

impl Wedge {
    /// Grows by a run. Returns the whole blocks of its constraints that must wait, counted from the cut.
    fn grow<const K: usize>(&mut self, grid: &Grid, run: &Run<K>) -> Range<isize> {
        let (places, block) = (run.starts.map(|start| grid.plane_near(start)), BLOCK as isize);
        let [mut from, mut to] = [isize::MAX, isize::MIN];
        for (plane, shift) in places {
            (from, to) = (from.min(self.0[plane][0] - shift), to.max(self.0[plane][1] - shift));
        }
        (from, to) = (from.div_euclid(block) * block, (to + block - 1).div_euclid(block) * block);
        places.into_iter().for_each(|(plane, shift)| self.0[plane] = [from + shift, to + shift]);
        from..to
    }

    /// The least width of a band, in cells, that keeps the wedges of `passes` apart.
    fn width(grid: &Grid, passes: &[Pass<'_>]) -> usize {
        let mut wedge = Self::default();
        for pass in passes {
            match pass {
                Pass::Bends(bends) => bends.runs.iter().for_each(|run| _ = wedge.grow(grid, run)),
                Pass::Edges { edges, .. } | Pass::Limits { edges, .. } => {
                    edges.runs.iter().for_each(|run| _ = wedge.grow(grid, run));
                }
            }
        }
        2 * wedge.0.as_flattened().iter().fold(0, |most, reach| reach.unsigned_abs().max(most))
            + 4 * BLOCK
    }
}

/// One thread's work: what lies between two cuts, or else the wedge around the first.
struct Share<'a, const D: usize> {
    band: Band<'a, D>,
    grid: &'a Grid,
    wedge: Wedge,
    /// In cells. There is none at the grid's edge.
    cuts: [Option<usize>; 2],
    wedges: bool,
}

impl<const D: usize> Worker<D> for Share<'_, D> {
    #[inline(always)]
    fn take<const K: usize>(&mut self, run: &Run<K>) -> (Run<K>, impl Corners<D>) {
        let waiting = self.wedge.grow(self.grid, run);
        let at = |cut: usize, offset| self.cuts[cut].map(|cell| cell.saturating_add_signed(offset));
        let [from, to] = if self.wedges {
            [at(0, waiting.start), at(0, waiting.end)]
        } else {
            [at(0, waiting.end), at(1, waiting.start)]
        };
        let [from, to] = [from.unwrap_or(0), to.unwrap_or(run.len)].map(|cell| cell.min(run.len));
        let planes = run.starts.map(|start| self.grid.plane_near(start).0);
        let pieces = self.band.get_disjoint_mut(planes).expect("a constraint spans several planes");
        let run =
            Run { starts: run.starts.map(|start| start + from), len: to.saturating_sub(from) };
        let mut corners: [Field<&mut [f32], D>; K] = std::array::from_fn(|_| Field::empty());
        for (corner, Piece { slots, fields: [field] }) in pieces.into_iter().enumerate() {
            // An empty part may start outside the band.
            let first = run.starts[corner].clamp(slots.start, slots.end) - slots.start;
            corners[corner] = field.part(first, run.len.next_multiple_of(BLOCK));
        }
        (run, corners)
    }
}

/// Each corner's columns, from the start of the run.
impl<const D: usize, const K: usize> Corners<D> for [Field<&mut [f32], D>; K] {
    #[inline(always)]
    fn get<L: Lanes>(&self, l: L, corner: usize, i: usize) -> Vector<L::F, D> {
        self[corner].load(l, i)
    }

    #[inline(always)]
    fn set<L: Lanes>(&mut self, l: L, corner: usize, i: usize, position: Vector<L::F, D>) {
        self[corner].store(l, i, position);
    }
}
