//! A direct solver for the block-tridiagonal systems of a rope.

// The loops are over tiny fixed sizes and read best with indices, as the equations have them.
#![allow(clippy::needless_range_loop)]

use nalgebra::{SMatrix, SVector};

type Block<const D: usize> = SMatrix<f64, D, D>;
type Point<const D: usize> = SVector<f64, D>;

/// Row `i` of a symmetric, positive definite system:
///
/// ```text
/// −Hᵢ₋₁·xᵢ₋₁ + Aᵢ·xᵢ − Hᵢ·xᵢ₊₁ = bᵢ
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row<const D: usize> {
    /// `Aᵢ`.
    pub diagonal: Block<D>,
    /// `Hᵢ`. It is ignored in the last row.
    pub coupling: Block<D>,
    /// `bᵢ` before [`solve`], and `xᵢ` after.
    pub value: Point<D>,
}

/// Solves the system in place, in linear time.
pub(crate) fn solve<const D: usize>(rows: &mut [Row<D>]) {
    for i in 0..rows.len() {
        let row = &mut rows[i];
        let factors = Ldl::new(&row.diagonal);
        let coupling = row.coupling;
        // From here on the row says xᵢ = value + coupling·xᵢ₊₁.
        row.value = factors.solve(row.value);
        for column in 0..D {
            let solved = factors.solve(coupling.column(column).into());
            row.coupling.set_column(column, &solved);
        }
        let row = *row;
        if let Some(next) = rows.get_mut(i + 1) {
            next.diagonal -= coupling * row.coupling;
            next.value += coupling * row.value;
        }
    }
    for i in (1..rows.len()).rev() {
        let next = rows[i].value;
        let row = &mut rows[i - 1];
        row.value += row.coupling * next;
    }
}

/// The factors `L·D·Lᵀ` of one block.
///
/// A steel cable is 10¹¹ times stiffer along itself than across, which an explicit inverse does not
/// survive. Unlike a library's Cholesky, this takes no square roots and cannot fail.
struct Ldl<const D: usize> {
    lower: [[f64; D]; D],
    inv_diagonal: [f64; D],
}

impl<const D: usize> Ldl<D> {
    #[inline(always)]
    fn new(block: &Block<D>) -> Self {
        let mut rest = *block;
        let (mut lower, mut inv_diagonal) = ([[0.0; D]; D], [0.0; D]);
        for k in 0..D {
            // The floor holds a pivot positive where rounding has eaten it.
            inv_diagonal[k] = 1.0 / rest[(k, k)].max(1e-15 * block[(k, k)].abs());
            for i in k + 1..D {
                lower[i][k] = rest[(i, k)] * inv_diagonal[k];
                for j in k + 1..=i {
                    rest[(i, j)] -= lower[i][k] * rest[(j, k)];
                }
            }
        }
        Self { lower, inv_diagonal }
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

    /// Equal forces on equal masses move them alike, however stiff the springs between them.
    #[test]
    fn a_stiff_chain_moves_as_one() {
        let along = Point::<3>::new(1.0, 2.0, 3.0).normalize();
        let spring = along * along.transpose() * 1e11;
        let force = Point::<3>::new(0.3, -1.0, 0.5);
        let mut rows: Vec<_> = (0..50)
            .map(|i| Row {
                diagonal: Block::identity() + spring * if i == 0 || i == 49 { 1.0 } else { 2.0 },
                coupling: spring,
                value: force,
            })
            .collect();
        solve(&mut rows);
        assert!(rows.iter().all(|row| (row.value - force).norm() < 1e-3));
    }
}
