//! A direct solver for the sparse systems of ropes and the bodies on them.
//!
//! The matrix is symmetric, positive definite and made of small blocks. It is factored as `L·D·Lᵀ`, a column at a time,
//! in an [order](ordering) that keeps `L` sparse. A plain rope then takes linear time, and a net or a heap little more.

mod columns;
mod ordering;
mod pivot;

use fearless_simd::{Level, dispatch};
use nalgebra::{SMatrix, SVector};

use columns::Columns;
use ordering::Ordering;
use pivot::Pivot;

type Block<const D: usize> = SMatrix<f64, D, D>;
type Point<const D: usize> = SVector<f64, D>;

/// A system `A·x = b`. As often as needed, [`clear`](Self::clear) it, add to it and [`solve`](Self::solve).
#[derive(Clone, Debug, Default)]
pub(crate) struct SparseSystem<const D: usize> {
    diagonal: Vec<Block<D>>,
    values: Vec<Point<D>>,
    /// The blocks off the diagonal, as they were added, and the row and the column of each.
    entries: Vec<Block<D>>,
    pattern: Vec<[u32; 2]>,
    ordering: Ordering,
    /// For each unknown: the least that rounding may leave of its pivot, and the pivot.
    floors: Vec<Point<D>>,
    pivots: Vec<Pivot<D>>,
    /// The blocks of the factor, at the places of the ordering's rows.
    lower: Vec<Columns<D>>,
}

impl<const D: usize> SparseSystem<D> {
    /// Makes it all zeros, with this many rows of blocks.
    pub fn clear(&mut self, rows: usize) {
        self.diagonal.clear();
        self.diagonal.resize(rows, Block::zeros());
        self.values.clear();
        self.values.resize(rows, Point::zeros());
        self.entries.clear();
        self.pattern.clear();
    }

    /// A block on the diagonal, to add to.
    #[inline(always)]
    pub fn diagonal(&mut self, row: usize) -> &mut Block<D> {
        &mut self.diagonal[row]
    }

    /// Adds a `block` at `row` and `column`, and its transpose at `column` and `row`.
    #[inline(always)]
    pub fn couple(&mut self, row: usize, column: usize, block: Block<D>) {
        if row == column {
            self.diagonal[row] += block + block.transpose();
        } else {
            self.entries.push(block);
            self.pattern.push([row as u32, column as u32]);
        }
    }

    /// `b`, to add to.
    #[inline(always)]
    pub fn load(&mut self, row: usize) -> &mut Point<D> {
        &mut self.values[row]
    }

    /// `x`, after [`solve`](Self::solve).
    #[inline(always)]
    pub fn solution(&self, row: usize) -> Point<D> {
        self.values[row]
    }

    /// The products of blocks that the latest [`solve`](Self::solve) took.
    pub fn products(&self) -> u64 {
        self.ordering.products
    }

    /// Returns whether the solution is finite.
    pub fn solve(&mut self) -> bool {
        self.ordering.follow(self.diagonal.len(), &self.pattern);
        self.floors.clear();
        self.floors.extend(self.diagonal.iter().map(|block| block.diagonal() * 1e-15));
        self.lower.clear();
        self.lower.resize(self.ordering.rows.len(), Columns::ZERO);
        dispatch!(Level::new(), _simd => self.factor_and_substitute());
        self.values.iter().map(Point::norm_squared).sum::<f64>().is_finite()
    }

    /// It is compiled for the widest registers there are. That changes no bit, since nothing is fused or reordered.
    #[inline(always)]
    fn factor_and_substitute(&mut self) {
        for (entry, &(place, is_flipped)) in self.entries.iter().zip(&self.ordering.places) {
            self.lower[place as usize].add(&if is_flipped { entry.transpose() } else { *entry });
        }
        self.pivots.clear();
        for rank in 0..self.diagonal.len() {
            self.eliminate(rank);
        }
        for rank in (0..self.diagonal.len()).rev() {
            self.substitute(rank);
        }
    }

    /// Takes an unknown out of the later ones' equations. With its pivot factored as `l·d·lᵀ`:
    ///
    /// ```text
    /// Hᵢ = Aᵢ·l⁻ᵀ        z = d⁻¹·l⁻¹·b        Aᵢⱼ ← Aᵢⱼ − Hᵢ·d⁻¹·Hⱼᵀ        bᵢ ← bᵢ − Hᵢ·z
    /// ```
    #[inline(always)]
    fn eliminate(&mut self, rank: usize) {
        let (ordering, own) = (&self.ordering, self.ordering.unknowns[rank] as usize);
        let pivot = Pivot::new(self.diagonal[own], self.floors[own]);
        let (value, column) = (pivot.forward(self.values[own]), ordering.column(own));
        let (earlier, later) = self.lower.split_at_mut(column.end);
        let (halves, rows) = (&mut earlier[column.clone()], &ordering.rows[column.clone()]);
        for block in halves.iter_mut() {
            pivot.halve(block);
        }
        for (j, (half, &row)) in halves.iter().zip(rows).enumerate() {
            let scaled = pivot.scaled_transpose(half);
            self.diagonal[row as usize] -= half.times(&scaled).block();
            self.values[row as usize] -= half.apply(value);
            // The column of `row` has all the later rows of this one, in the same order.
            let mut place = ordering.column(row as usize).start;
            for (other, &wanted) in halves[j + 1..].iter().zip(&rows[j + 1..]) {
                while ordering.rows[place] != wanted {
                    place += 1;
                }
                later[place - column.end].subtract(&other.times(&scaled));
                place += 1;
            }
        }
        self.values[own] = value;
        self.pivots.push(pivot);
    }

    /// ```text
    /// x = l⁻ᵀ·(z − d⁻¹·Σ Hᵢᵀ·xᵢ)
    /// ```
    #[inline(always)]
    fn substitute(&mut self, rank: usize) {
        let (own, mut later) = (self.ordering.unknowns[rank] as usize, Point::zeros());
        for place in self.ordering.column(own) {
            later +=
                self.lower[place].apply_transpose(self.values[self.ordering.rows[place] as usize]);
        }
        self.values[own] = self.pivots[rank].backward(self.values[own], later);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Unit masses under equal forces, with springs between some `pairs`.
    fn web(
        count: usize,
        pairs: &[[usize; 2]],
        spring: Block<3>,
        force: Point<3>,
    ) -> SparseSystem<3> {
        let mut system = SparseSystem::default();
        system.clear(count);
        for i in 0..count {
            *system.diagonal(i) += Block::identity();
            *system.load(i) += force;
        }
        for &[i, j] in pairs {
            *system.diagonal(i) += spring;
            *system.diagonal(j) += spring;
            system.couple(i, j, -spring);
        }
        assert!(system.solve());
        system
    }

    /// Equal forces on equal masses move them alike, however stiff the springs between them, and
    /// whichever pairs those join.
    #[test]
    fn a_stiff_web_moves_as_one() {
        let along = Point::<3>::new(1.0, 2.0, 3.0).normalize();
        let force = Point::<3>::new(0.3, -1.0, 0.5);
        let pairs: Vec<_> =
            (1..50).map(|i| [i, i - 1]).chain([[0, 49], [30, 7], [7, 30]]).collect();
        let system = web(50, &pairs, along * along.transpose() * 1e11, force);
        assert!((0..50).all(|i| (system.solution(i) - force).norm() < 1e-3));
    }

    /// A chain has one product for each link, however it is numbered. A square net of `n` a side has `n⁴/2` as a band.
    #[test]
    fn the_factors_stay_sparse() {
        let products =
            |count, pairs: Vec<_>| web(count, &pairs, Block::identity(), Point::x()).products();
        assert_eq!(
            products(101, (0..100).map(|i| [i * 37 % 101, (i + 1) * 37 % 101]).collect()),
            100
        );
        let wefts = (0..1600).filter(|i| i % 40 < 39).map(|i| [i, i + 1]);
        assert!(
            products(1600, wefts.chain((0..1560).map(|i| [i, i + 40])).collect())
                < 40_u64.pow(4) / 8
        );
    }
}
