//! A direct solver for the sparse systems of ropes and the bodies on them, in skyline storage (Jennings 1966).
//!
//! The matrix is symmetric, positive definite and made of small blocks. Each row keeps the blocks
//! from its first nonzero one up to the diagonal, and `L·D·Lᵀ` fills in nothing outside of those. A
//! plain rope is tridiagonal, and is solved in linear time.

// The loops are over tiny fixed sizes and read best with indices, as the equations have them.
#![allow(clippy::needless_range_loop)]

use nalgebra::{SMatrix, SVector};

type Block<const D: usize> = SMatrix<f64, D, D>;
type Point<const D: usize> = SVector<f64, D>;

/// A system `A·x = b`. Give it its shape with [`reset`](Self::reset) and [`connect`](Self::connect).
/// Then, as often as needed, [`clear`](Self::clear) it, add to it and [`solve`](Self::solve).
#[derive(Clone, Debug, Default)]
pub(crate) struct Skyline<const D: usize> {
    rows: Vec<Row<D>>,
    blocks: Vec<Block<D>>,
}

#[derive(Clone, Copy, Debug)]
struct Row<const D: usize> {
    /// The first column that is kept.
    first: usize,
    /// Where the diagonal block is kept. The others lie before it.
    diagonal: usize,
    pivot: Ldl<D>,
    value: Point<D>,
}

impl<const D: usize> Skyline<D> {
    /// Makes it block-diagonal, with this many rows.
    pub fn reset(&mut self, rows: usize) {
        let pivot = Ldl { lower: [[0.0; D]; D], inv_diagonal: [0.0; D] };
        self.rows.resize(rows, Row { first: 0, diagonal: 0, pivot, value: Point::zeros() });
        self.rows.iter_mut().enumerate().for_each(|(i, row)| row.first = i);
    }

    /// Makes room for blocks between any two of `rows`.
    pub fn connect(&mut self, rows: impl Iterator<Item = usize> + Clone) {
        let lowest = rows.clone().min().unwrap_or(0);
        rows.for_each(|row| self.reach(row, lowest));
    }

    /// Makes room in `row` for the blocks from `column` on.
    #[inline]
    pub fn reach(&mut self, row: usize, column: usize) {
        self.rows[row].first = self.rows[row].first.min(column);
    }

    pub fn clear(&mut self) {
        let mut count = 0;
        for (i, row) in self.rows.iter_mut().enumerate() {
            count += i - row.first + 1;
            (row.diagonal, row.value) = (count - 1, Point::zeros());
        }
        self.blocks.clear();
        self.blocks.resize(count, Block::zeros());
    }

    /// The block at `row` and `column ≤ row`, which must have been connected.
    #[inline]
    pub fn block(&mut self, row: usize, column: usize) -> &mut Block<D> {
        debug_assert!((self.rows[row].first..=row).contains(&column));
        &mut self.blocks[self.rows[row].diagonal + column - row]
    }

    /// `b`, to add to.
    #[inline]
    pub fn load(&mut self, row: usize) -> &mut Point<D> {
        &mut self.rows[row].value
    }

    /// `x`, after [`solve`](Self::solve).
    #[inline]
    pub fn solution(&self, row: usize) -> Point<D> {
        self.rows[row].value
    }

    /// A bound on the products of blocks that a [`solve`](Self::solve) takes.
    pub fn cost(&self) -> u64 {
        let widths = self.rows.iter().enumerate().map(|(i, row)| (i + 1 - row.first) as u64);
        widths.map(|width| width * (width + 1) / 2).sum()
    }

    /// Returns whether the solution is finite.
    pub fn solve(&mut self) -> bool {
        (0..self.rows.len()).for_each(|i| self.eliminate(i));
        self.rows.iter_mut().for_each(|row| row.value = row.pivot.solve(row.value));
        for i in (0..self.rows.len()).rev() {
            let Row { first, diagonal, value, .. } = self.rows[i];
            for j in first..i {
                self.rows[j].value -= self.blocks[diagonal + j - i].transpose() * value;
            }
        }
        self.rows.iter().map(|row| row.value.norm_squared()).sum::<f64>().is_finite()
    }

    /// Turns row `i` of `A` into that of `L` and `D`, and `bᵢ` into `(L⁻¹·b)ᵢ`.
    fn eliminate(&mut self, i: usize) {
        let Row { first, diagonal, mut value, .. } = self.rows[i];
        for j in first + 1..i {
            let above = &self.rows[j];
            for k in first.max(above.first)..j {
                let lower = self.blocks[above.diagonal + k - j].transpose();
                let product = self.blocks[diagonal + k - i] * lower;
                self.blocks[diagonal + j - i] -= product;
            }
        }
        let mut pivot = self.blocks[diagonal];
        let least = pivot.diagonal() * 1e-15;
        for j in first..i {
            let (above, block) = (&self.rows[j], &mut self.blocks[diagonal + j - i]);
            let (half, lower) = above.pivot.divide(block);
            pivot -= half * above.pivot.scale(&half).transpose();
            *block = lower;
            value -= *block * above.value;
        }
        (self.rows[i].pivot, self.rows[i].value) = (Ldl::new(pivot, least), value);
    }
}

/// The factors `L·D·Lᵀ` of one block.
///
/// A steel cable is 10¹¹ times stiffer along itself than across, which an explicit inverse does not
/// survive. Unlike a library's Cholesky, this takes no square roots and cannot fail.
#[derive(Clone, Copy, Debug)]
struct Ldl<const D: usize> {
    lower: [[f64; D]; D],
    inv_diagonal: [f64; D],
}

impl<const D: usize> Ldl<D> {
    /// A pivot that rounding has eaten is held at `least`.
    #[inline(always)]
    fn new(mut rest: Block<D>, least: Point<D>) -> Self {
        let (mut lower, mut inv_diagonal) = ([[0.0; D]; D], [0.0; D]);
        for k in 0..D {
            inv_diagonal[k] = 1.0 / rest[(k, k)].max(least[k]);
            for i in k + 1..D {
                lower[i][k] = rest[(i, k)] * inv_diagonal[k];
                for j in k + 1..=i {
                    rest[(i, j)] -= lower[i][k] * rest[(j, k)];
                }
            }
        }
        Self { lower, inv_diagonal }
    }

    /// `B·L⁻ᵀ`, and `B·(L·D·Lᵀ)⁻¹`. It works by columns, which are contiguous.
    #[inline(always)]
    fn divide(&self, block: &Block<D>) -> (Block<D>, Block<D>) {
        let mut half = *block;
        for i in 0..D {
            for k in 0..i {
                (0..D).for_each(|r| half[(r, i)] -= half[(r, k)] * self.lower[i][k]);
            }
        }
        let mut whole = self.scale(&half);
        for i in (0..D).rev() {
            for k in i + 1..D {
                (0..D).for_each(|r| whole[(r, i)] -= whole[(r, k)] * self.lower[k][i]);
            }
        }
        (half, whole)
    }

    /// `B·D⁻¹`.
    #[inline(always)]
    fn scale(&self, block: &Block<D>) -> Block<D> {
        Block::from_fn(|r, c| block[(r, c)] * self.inv_diagonal[c])
    }

    #[inline(always)]
    fn solve(&self, mut x: Point<D>) -> Point<D> {
        for i in 0..D {
            for k in 0..i {
                x[i] -= self.lower[i][k] * x[k];
            }
        }
        for i in (0..D).rev() {
            x[i] *= self.inv_diagonal[i];
            for k in i + 1..D {
                x[i] -= self.lower[k][i] * x[k];
            }
        }
        x
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Equal forces on equal masses move them alike, however stiff the springs between them, and
    /// whichever pairs those join.
    #[test]
    fn a_stiff_web_moves_as_one() {
        let along = Point::<3>::new(1.0, 2.0, 3.0).normalize();
        let spring = along * along.transpose() * 1e11;
        let force = Point::<3>::new(0.3, -1.0, 0.5);
        let pairs: Vec<_> = (1..50).map(|i| [i, i - 1]).chain([[49, 0], [30, 7]]).collect();
        let mut system = Skyline::default();
        system.reset(50);
        pairs.iter().for_each(|pair| system.connect(pair.iter().copied()));
        system.clear();
        for i in 0..50 {
            *system.block(i, i) += Block::identity();
            *system.load(i) += force;
        }
        for [i, j] in pairs {
            *system.block(i, i) += spring;
            *system.block(j, j) += spring;
            *system.block(i, j) -= spring;
        }
        assert!(system.solve());
        assert!((0..50).all(|i| (system.solution(i) - force).norm() < 1e-3));
    }
}
