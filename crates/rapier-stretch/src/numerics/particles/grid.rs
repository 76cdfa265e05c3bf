//! The memory layout of a cloth grid, in which every family of constraints is a few straight runs.
//!
//! Particles are dealt into 3 × 3 *planes* by their row and column modulo 3, and each plane is stored
//! row by row. The right-hand neighbours of one plane's particles then lie, in the same order, in
//! another plane, and so do the neighbours in any other direction. The constraints that start in one
//! plane share no particle, so they form one colour and are solved with plain loads and stores.
//!
//! A constraint is stored at the slot of its first particle. Those that would leave the grid, and
//! those that have torn, stay in their run with the compliance [`DEAD`].

use std::ops::Range;

use super::{BLOCK, Column};

/// Planes along each direction: the fewest that keep the three particles of a bend apart.
const PHASES: usize = 3;
pub(super) const PLANES: usize = PHASES * PHASES;

/// The compliance of a constraint that does not act.
pub(crate) const DEAD: f32 = f32::INFINITY;

/// A step across the grid, as (rows, columns).
type Offset = (isize, isize);

/// Where each particle of an `nu` × `nv` grid is stored.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub nu: usize,
    pub nv: usize,
    /// Slots in one row of a plane.
    pitch: usize,
    /// Slots in one plane.
    cells: usize,
    /// Empty slots before each plane and after the last, so that no run reaches another plane.
    guard: usize,
}

impl Grid {
    /// The furthest that a stencil may reach, in rows or columns.
    pub const MAX_REACH: usize = 2 * PHASES;

    pub fn new(nu: usize, nv: usize) -> Self {
        let pitch = nu.div_ceil(PHASES);
        Self {
            nu,
            nv,
            pitch,
            cells: pitch * nv.div_ceil(PHASES),
            guard: (Self::MAX_REACH / PHASES * (pitch + 1)).next_multiple_of(BLOCK),
        }
    }

    pub fn len(&self) -> usize {
        self.nu * self.nv
    }

    pub fn slots(&self) -> usize {
        self.plane_start(PLANES)
    }

    /// The slots of each plane.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (0..PLANES).map(|p| self.plane_start(p)..self.plane_start(p) + self.cells)
    }

    /// The slot of the particle in `row` and `column`.
    pub fn slot(&self, row: usize, column: usize) -> usize {
        self.plane_start(row % PHASES * PHASES + column % PHASES)
            + row / PHASES * self.pitch
            + column / PHASES
    }

    /// The row and column of the particle in `slot`.
    #[cfg(test)]
    fn place(&self, slot: usize) -> (usize, usize) {
        let stride = self.plane_start(1) - self.guard;
        let (plane, cell) = ((slot - self.guard) / stride, (slot - self.guard) % stride);
        (cell / self.pitch * PHASES + plane / PHASES, cell % self.pitch * PHASES + plane % PHASES)
    }

    /// The row and column at `offset` from a particle, if that is on the grid.
    pub fn neighbour(&self, row: usize, column: usize, offset: Offset) -> Option<(usize, usize)> {
        let row = row.checked_add_signed(offset.0)?;
        let column = column.checked_add_signed(offset.1)?;
        (row < self.nv && column < self.nu).then_some((row, column))
    }

    /// The start of the run of slots that lie at `offset` from those of `plane`.
    pub(super) fn shifted_start(&self, plane: usize, offset: Offset) -> usize {
        let phases = PHASES as isize;
        let row = (plane / PHASES) as isize + offset.0;
        let column = (plane % PHASES) as isize + offset.1;
        let target = row.rem_euclid(phases) * phases + column.rem_euclid(phases);
        let shift = row.div_euclid(phases) * self.pitch as isize + column.div_euclid(phases);
        self.plane_start(target as usize).wrapping_add_signed(shift)
    }

    /// Slots in one plane.
    pub(super) fn cells(&self) -> usize {
        self.cells
    }

    /// Whether the runs of two planes, rounded up to whole blocks, stay a block apart.
    pub(super) fn has_wide_guards(&self) -> bool {
        self.guard >= 2 * BLOCK
    }

    /// The plane of a run that starts at `slot`, and how far into the plane that is. It may be just before.
    pub(super) fn plane_near(&self, slot: usize) -> (usize, isize) {
        let plane = (slot + BLOCK - self.guard) / (self.plane_start(1) - self.guard);
        (plane, slot as isize - self.plane_start(plane) as isize)
    }

    pub(super) fn plane_start(&self, plane: usize) -> usize {
        self.guard + plane * (self.cells.next_multiple_of(BLOCK) + self.guard)
    }
}

/// Constraints of one colour: the `i`-th joins the slots `starts[k] + i`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run<const K: usize> {
    pub starts: [usize; K],
    pub len: usize,
}

/// All the constraints of one stencil of `K` particles, such as every warp edge.
#[derive(Clone, Debug)]
pub(crate) struct Family<const K: usize> {
    pub(super) runs: Vec<Run<K>>,
    /// In m/N, at the slot of each constraint's first particle.
    pub compliance: Column,
}

impl<const K: usize> Family<K> {
    /// Places the stencil whose particles are `step` apart wherever it fits on the grid, with the
    /// compliance that `compliance(row, column)` gives for its first particle.
    pub fn new(grid: &Grid, step: Offset, compliance: impl Fn(usize, usize) -> f32) -> Self {
        let offset = |k: usize| (step.0 * k as isize, step.1 * k as isize);
        let mut column = Column::filled(grid.slots(), DEAD);
        let mut lens = [0; PLANES];
        for row in 0..grid.nv {
            for col in 0..grid.nu {
                if grid.neighbour(row, col, offset(K - 1)).is_some() {
                    let plane = row % PHASES * PHASES + col % PHASES;
                    let slot = grid.slot(row, col);
                    column[slot] = compliance(row, col);
                    lens[plane] = slot + 1 - grid.plane_start(plane);
                }
            }
        }
        let runs = (0..lens.len())
            .filter(|&plane| lens[plane] > 0)
            .map(|plane| Run {
                starts: std::array::from_fn(|k| grid.shifted_start(plane, offset(k))),
                len: lens[plane],
            })
            .collect();
        Self { runs, compliance: column }
    }

    #[cfg(test)]
    fn is_live(&self, slot: usize) -> bool {
        self.compliance[slot] < DEAD
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each live constraint of a run joins true neighbours, and a run's ranges never overlap, even
    /// when rounded up to the widest lanes.
    #[test]
    fn runs_join_neighbours_and_never_overlap() {
        for (nu, nv) in [(2, 2), (3, 7), (20, 20), (47, 5), (48, 48), (64, 3)] {
            let grid = Grid::new(nu, nv);
            for step in [(0, 1), (1, 0), (1, 1), (1, -1)] {
                let family = Family::<2>::new(&grid, step, |_, _| 0.0);
                let mut edges = 0;
                for &Run { starts: [a, b], len } in &family.runs {
                    let padded = len.next_multiple_of(BLOCK);
                    assert!(a.abs_diff(b) >= padded && a.max(b) + padded <= grid.slots());
                    for i in (0..padded).filter(|i| family.is_live(a + i)) {
                        let (row, column) = grid.place(a + i);
                        assert_eq!(grid.neighbour(row, column, step), Some(grid.place(b + i)));
                        edges += 1;
                    }
                }
                let (rows, columns) = (step.0.unsigned_abs(), step.1.unsigned_abs());
                assert_eq!(edges, (nv - rows) * (nu - columns));
            }
        }
    }
}
