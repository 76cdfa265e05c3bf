//! A block whose columns each fill a vector register.

// The loops are over tiny fixed sizes, and the compiler turns the innermost into one instruction.
#![allow(clippy::needless_range_loop)]

use super::{Block, Point};

pub(super) const PADDED: usize = 4;

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Columns<const D: usize>(pub [[f64; PADDED]; D]);

impl<const D: usize> Columns<D> {
    pub const ZERO: Self = Self([[0.0; PADDED]; D]);

    #[inline(always)]
    pub fn block(&self) -> Block<D> {
        let mut block = Block::zeros();
        for column in 0..D {
            block.data.0[column].copy_from_slice(&self.0[column][..D]);
        }
        block
    }

    #[inline(always)]
    pub fn add(&mut self, block: &Block<D>) {
        for column in 0..D {
            for row in 0..D {
                self.0[column][row] += block.data.0[column][row];
            }
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        for column in 0..D {
            for row in 0..PADDED {
                self.0[column][row] -= other.0[column][row];
            }
        }
    }

    #[inline(always)]
    pub fn times(&self, block: &Block<D>) -> Self {
        let mut product = Self::ZERO;
        for column in 0..D {
            product.0[column] = self.combine(block.data.0[column]);
        }
        product
    }

    #[inline(always)]
    pub fn apply(&self, mut x: Point<D>) -> Point<D> {
        let sum = self.combine(x.into());
        x.data.0[0].copy_from_slice(&sum[..D]);
        x
    }

    #[inline(always)]
    pub fn apply_transpose(&self, x: Point<D>) -> Point<D> {
        let mut product = x;
        for column in 0..D {
            product[column] = self.0[column][0] * x[0];
            for row in 1..D {
                product[column] += self.0[column][row] * x[row];
            }
        }
        product
    }

    #[inline(always)]
    fn combine(&self, weights: [f64; D]) -> [f64; PADDED] {
        let mut sum = self.0[0];
        for row in 0..PADDED {
            sum[row] *= weights[0];
        }
        for column in 1..D {
            for row in 0..PADDED {
                sum[row] += self.0[column][row] * weights[column];
            }
        }
        sum
    }
}
