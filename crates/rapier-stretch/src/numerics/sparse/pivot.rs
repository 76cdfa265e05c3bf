//! The factors `l·d·lᵀ` of one block.
//!
//! A steel cable is 10¹¹ times stiffer along itself than across, which an explicit inverse does not
//! survive. Unlike a library's Cholesky, this takes no square roots and cannot fail.

// The loops are over tiny fixed sizes and read best with indices, as the equations have them.
#![allow(clippy::needless_range_loop)]

use super::columns::{Columns, PADDED};
use super::{Block, Point};

#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot<const D: usize> {
    lower: [[f64; D]; D],
    inv_diagonal: [f64; D],
}

impl<const D: usize> Pivot<D> {
    /// A pivot that rounding has eaten is held at `least`.
    #[inline(always)]
    pub fn new(mut rest: Block<D>, least: Point<D>) -> Self {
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

    /// `B ← B·l⁻ᵀ`. It works by columns, which are contiguous.
    #[inline(always)]
    pub fn halve(&self, block: &mut Columns<D>) {
        for i in 0..D {
            for k in 0..i {
                for row in 0..PADDED {
                    block.0[i][row] -= block.0[k][row] * self.lower[i][k];
                }
            }
        }
    }

    /// `d⁻¹·Bᵀ`.
    #[inline(always)]
    pub fn scaled_transpose(&self, block: &Columns<D>) -> Block<D> {
        let mut scaled = Block::zeros();
        for i in 0..D {
            for k in 0..D {
                scaled[(k, i)] = block.0[k][i] * self.inv_diagonal[k];
            }
        }
        scaled
    }

    /// `d⁻¹·l⁻¹·b`.
    #[inline(always)]
    pub fn forward(&self, mut b: Point<D>) -> Point<D> {
        for i in 0..D {
            for k in 0..i {
                b[i] -= self.lower[i][k] * b[k];
            }
        }
        b.component_mul(&self.inv_diagonal.into())
    }

    /// `l⁻ᵀ·(z − d⁻¹·y)`.
    #[inline(always)]
    pub fn backward(&self, mut z: Point<D>, y: Point<D>) -> Point<D> {
        for i in (0..D).rev() {
            z[i] -= y[i] * self.inv_diagonal[i];
            for k in i + 1..D {
                z[i] -= self.lower[k][i] * z[k];
            }
        }
        z
    }
}
