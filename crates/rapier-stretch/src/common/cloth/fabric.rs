//! The constraints of a cloth grid, and what tearing does to them.

use crate::particles::{DEAD, Family, Grid, Slopes};

/// The step from a particle to the next along a weft thread (a row) and a warp thread (a column).
pub(super) const THREADS: [(isize, isize); 2] = [(0, 1), (1, 0)];
/// The two diagonals of a cell, each from the top.
pub(super) const DIAGONALS: [(isize, isize); 2] = [(1, 1), (1, -1)];

/// A material, in the units of the builder's methods.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stiffness {
    pub stretch: Option<f32>,
    pub shear: f32,
    pub bend: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Fabric {
    pub grid: Grid,
    pub spacing: f32,
    /// In kg/m².
    pub density: f32,
    pub stiffness: Stiffness,
    pub threads: [Family<2>; 2],
    pub diagonals: [Family<2>; 2],
    pub bends: [Family<3>; 2],
    pub slopes: Slopes,
    pub torn: usize,
}

impl Fabric {
    /// Each constraint stands for a strip of the sheet one `spacing` wide, or half that along a hem:
    ///
    /// ```text
    /// thread: k = stretch        diagonal: k = shear        bend: k = bend / spacing²
    /// ```
    pub fn new(grid: Grid, spacing: f32, density: f32, stiffness: Stiffness) -> Self {
        let width = |step: (isize, isize), row, column| match step {
            (0, _) => share(row, grid.nv),
            _ => share(column, grid.nu),
        };
        let stretch = stiffness.stretch.unwrap_or(f32::INFINITY);
        let bend = stiffness.bend / (spacing * spacing);
        Self {
            threads: THREADS
                .map(|s| Family::new(&grid, s, |r, c| 1.0 / (stretch * width(s, r, c)))),
            diagonals: DIAGONALS.map(|s| Family::new(&grid, s, |_, _| 1.0 / stiffness.shear.abs())),
            bends: THREADS
                .map(|s| Family::new(&grid, s, |r, c| 1.0 / (bend.abs() * width(s, r, c)))),
            slopes: Slopes::new(&grid),
            grid,
            spacing,
            density,
            stiffness,
            torn: 0,
        }
    }

    /// The mass of the patch around a particle.
    pub fn mass_at(&self, index: usize) -> f32 {
        let Grid { nu, nv, .. } = self.grid;
        let area = share(index / nu, nv) * share(index % nu, nu) * self.spacing * self.spacing;
        self.density * area
    }

    /// Tears the edge of `threads[direction]` at `slot`, with all that bridges it.
    pub fn tear(&mut self, direction: usize, slot: usize) {
        let grid = &self.grid;
        let (row, column) = grid.place(slot);
        let slot_at = |offset| grid.neighbour(row, column, offset).map(|(r, c)| grid.slot(r, c));
        let (along, across) = (THREADS[direction], THREADS[1 - direction]);

        self.threads[direction].compliance[slot] = DEAD;
        let behind = |edges| (0..edges).filter_map(|k| slot_at((-k * along.0, -k * along.1)));
        for first in behind(2) {
            self.bends[direction].compliance[first] = DEAD;
        }
        for first in behind(self.slopes.reach) {
            self.slopes.chords[direction].compliance[first] = DEAD;
        }
        for cell in [(0, 0), (-across.0, -across.1)] {
            if let (Some(left), Some(right)) = (slot_at(cell), slot_at((cell.0, cell.1 + 1))) {
                self.diagonals[0].compliance[left] = DEAD;
                self.diagonals[1].compliance[right] = DEAD;
            }
        }
        self.torn += 1;
    }

    /// The live edges among `families`, whose steps are `steps`, as pairs of indices.
    pub fn live_edges<'a>(
        &'a self,
        families: &'a [Family<2>; 2],
        steps: [(isize, isize); 2],
    ) -> impl Iterator<Item = [usize; 2]> + 'a {
        let (grid, nu) = (&self.grid, self.grid.nu);
        (0..grid.len()).flat_map(move |index| {
            let (row, column) = (index / nu, index % nu);
            families.iter().zip(steps).filter_map(move |(family, step)| {
                let (r, c) = grid.neighbour(row, column, step)?;
                family.is_live(grid.slot(row, column)).then_some([index, r * nu + c])
            })
        })
    }

    /// Two triangles for each cell, less those with a torn side. The diagonals alternate.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let (grid, nu) = (&self.grid, self.grid.nu);
        let [weft, warp] = &self.threads;
        let mut triangles = Vec::with_capacity(2 * grid.len());
        for (row, column) in (0..grid.nv - 1).flat_map(|r| (0..nu - 1).map(move |c| (r, c))) {
            let a = (row * nu + column) as u32;
            let (b, c, d) = (a + 1, a + nu as u32, a + nu as u32 + 1);
            let top = weft.is_live(grid.slot(row, column));
            let bottom = weft.is_live(grid.slot(row + 1, column));
            let left = warp.is_live(grid.slot(row, column));
            let right = warp.is_live(grid.slot(row, column + 1));
            let halves = if (row + column) % 2 == 0 {
                [(left && bottom, [a, c, d]), (top && right, [a, d, b])]
            } else {
                [(left && top, [a, c, b]), (bottom && right, [b, c, d])]
            };
            triangles.extend(halves.into_iter().filter(|half| half.0).map(|half| half.1));
        }
        triangles
    }

    /// The number of sets of particles that threads hold together.
    pub fn pieces(&self) -> usize {
        let mut parent: Vec<usize> = (0..self.grid.len()).collect();
        let mut pieces = parent.len();
        for edge in self.live_edges(&self.threads, THREADS) {
            let [a, b] = edge.map(|mut index| {
                while parent[index] != index {
                    parent[index] = parent[parent[index]];
                    index = parent[index];
                }
                index
            });
            if a != b {
                parent[a.max(b)] = a.min(b);
                pieces -= 1;
            }
        }
        pieces
    }
}

/// The share of a full strip that line `i` of `count` stands for.
fn share(i: usize, count: usize) -> f32 {
    if i == 0 || i == count - 1 { 0.5 } else { 1.0 }
}
