//! The constraints of a grid, in the runs that make it fast.

use super::material::{BIAS, Stiffness, WARP, WEFT};
use crate::numerics::particles::{DEAD, Family, Grid, Slopes};

/// The step from a particle to the next along a weft thread (a row) and a warp thread (a column).
const THREADS: [(isize, isize); 2] = [(0, 1), (1, 0)];
/// The two diagonals of a cell, each from the top.
const DIAGONALS: [(isize, isize); 2] = [(1, 1), (1, -1)];
/// A *stay* keeps two particles that are this many edges apart on a rigid thread from getting further
/// apart than that. It forbids nothing that the thread allows, but it shares the load.
///
/// In one pass a constraint gives way in proportion to the force that it carries. This many stays cross
/// each edge, and each spreads its give over as many, so the thread stretches far less. Longer ones go
/// slack wherever the cloth is curved.
pub(super) const STAY: isize = 4;

#[derive(Clone, Debug)]
pub(super) struct Weave {
    pub grid: Grid,
    pub threads: [Family<2>; 2],
    /// Only threads that are rigid, or may idle, have them.
    pub stays: Option<[Family<2>; 2]>,
    pub diagonals: [Family<2>; 2],
    pub bends: [Family<3>; 2],
    pub slopes: Slopes,
    /// The particles that have split.
    unpicked: Vec<bool>,
}

impl Weave {
    /// Each constraint stands for a strip of the sheet one `spacing` wide, or half that along a hem:
    ///
    /// ```text
    /// thread, diagonal: k = modulus        bend: k = bend / spacing²
    /// ```
    pub fn new(grid: Grid, spacing: f32, stiffness: Stiffness) -> Self {
        let width = |step: (isize, isize), row, column| match step {
            (0, _) => share(row, grid.nv),
            _ => share(column, grid.nu),
        };
        let moduli = stiffness.moduli();
        let bend = stiffness.bend / (spacing * spacing);
        let stays = |(down, along)| Family::new(&grid, (STAY * down, STAY * along), |_, _| 0.0);
        Self {
            stays: stiffness.has_stays().then(|| THREADS.map(stays)),
            threads: [WEFT, WARP].map(|way| {
                Family::new(&grid, THREADS[way], |r, c| {
                    1.0 / (moduli[way] * width(THREADS[way], r, c))
                })
            }),
            diagonals: DIAGONALS.map(|s| Family::new(&grid, s, |_, _| 1.0 / moduli[BIAS])),
            bends: THREADS.map(|s| Family::new(&grid, s, |r, c| 1.0 / (bend * width(s, r, c)))),
            slopes: Slopes::new(&grid),
            unpicked: vec![false; grid.len()],
            grid,
        }
    }

    /// Two triangles for each cell, in the order of the cells. The diagonals alternate.
    pub fn triangles(grid: &Grid) -> Vec<[u32; 3]> {
        let (nu, nv) = (grid.nu as u32, grid.nv as u32);
        let cells = (0..nv - 1).flat_map(|row| (0..nu - 1).map(move |column| (row, column)));
        let halves = cells.flat_map(|(row, column)| {
            let a = row * nu + column;
            let (b, c, d) = (a + 1, a + nu, a + nu + 1);
            if (row + column) % 2 == 0 { [[a, c, d], [a, d, b]] } else { [[a, c, b], [b, c, d]] }
        });
        halves.collect()
    }

    /// The area around a particle, in cells.
    pub fn patch(&self, index: usize) -> f32 {
        let Grid { nu, nv, .. } = self.grid;
        share(index / nu, nv) * share(index % nu, nu)
    }

    /// Whether the thread between two neighbours is still one of the weave's.
    pub fn holds(&self, ends: [u32; 2]) -> bool {
        ends.iter().all(|&end| self.unpicked.get(end as usize) == Some(&false))
    }

    /// Drops all that runs through a particle, and the diagonals of the cells around it. Adds the
    /// triangles of those cells to `loose`, in order.
    pub fn unpick(&mut self, index: usize, loose: &mut Vec<usize>) {
        if self.unpicked.get(index) != Some(&false) {
            return;
        }
        self.unpicked[index] = true;
        let grid = &self.grid;
        let place = |offset| grid.neighbour(index / grid.nu, index % grid.nu, offset);
        for (direction, (down, along)) in THREADS.into_iter().enumerate() {
            let behind = |edges| (0..=edges).filter_map(|k| place((-k * down, -k * along)));
            let drop = |compliance: &mut [f32], edges: isize| {
                behind(edges).for_each(|(row, column)| compliance[grid.slot(row, column)] = DEAD);
            };
            drop(&mut self.threads[direction].compliance, 1);
            drop(&mut self.bends[direction].compliance, 2);
            drop(&mut self.slopes.chords[direction].compliance, self.slopes.reach);
            self.stays.iter_mut().for_each(|stays| drop(&mut stays[direction].compliance, STAY));
        }
        let cells = [(-1, -1), (-1, 0), (0, -1), (0, 0)].into_iter().filter_map(place);
        for (row, column) in
            cells.filter(|&(row, column)| row + 1 < grid.nv && column + 1 < grid.nu)
        {
            self.diagonals[0].compliance[grid.slot(row, column)] = DEAD;
            self.diagonals[1].compliance[grid.slot(row, column + 1)] = DEAD;
            let cell = row * (grid.nu - 1) + column;
            loose.extend([2 * cell, 2 * cell + 1]);
        }
        loose.sort_unstable();
        loose.dedup();
    }

    /// Its threads: the indices of the ends of each, its way, and its width in cells.
    pub fn live_threads(&self) -> impl Iterator<Item = ([u32; 2], usize, f32)> {
        let (grid, nu) = (&self.grid, self.grid.nu);
        let threads = (0..grid.len()).flat_map(move |index| {
            let widths = [share(index / nu, grid.nv), share(index % nu, nu)];
            [WEFT, WARP].into_iter().filter_map(move |way| {
                let (row, column) = grid.neighbour(index / nu, index % nu, THREADS[way])?;
                Some(([index as u32, (row * nu + column) as u32], way, widths[way]))
            })
        });
        threads.filter(|thread| self.holds(thread.0))
    }

    /// The corners of each cell that it still holds, row by row.
    pub fn whole_cells(&self) -> impl Iterator<Item = [u32; 4]> {
        let (nu, nv) = (self.grid.nu as u32, self.grid.nv as u32);
        let firsts =
            (0..nv - 1).flat_map(move |row| (0..nu - 1).map(move |column| row * nu + column));
        let cells = firsts.map(move |first| [first, first + 1, first + nu, first + nu + 1]);
        cells.filter(|&[a, b, c, d]| self.holds([a, b]) && self.holds([c, d]))
    }

    /// Its diagonals, as pairs of indices.
    pub fn live_diagonals(&self) -> impl Iterator<Item = [u32; 2]> {
        self.whole_cells().flat_map(|[a, b, c, d]| [[a, d], [b, c]])
    }
}

/// The share of a full strip that line `i` of `count` stands for.
fn share(i: usize, count: usize) -> f32 {
    if i == 0 || i == count - 1 { 0.5 } else { 1.0 }
}
