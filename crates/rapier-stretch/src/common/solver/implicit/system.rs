//! The linear system of one Newton iteration, and how terms are added to it.

use super::common::rapier::*;
use super::common::world::{Block, Point};
use crate::numerics::sparse::SparseSystem;

/// How a point moves with the unknowns. These come in *slots* of one [`Point`] each.
#[derive(Clone, Copy, Debug)]
pub enum PointJacobian {
    Fixed,
    /// The slot is the point's own move.
    Free(usize),
    /// It moves by `linear ⊙ slot + angular · (the next slot)`.
    OnBody {
        slot: usize,
        linear: Point,
        angular: Block,
    },
}

#[derive(Clone, Debug, Default)]
pub struct System {
    matrix: SparseSystem<DIM>,
    /// The sum of the steps taken in this substep.
    totals: Vec<Point>,
    /// The term being added depends on `Σ weight·slot + Σ block·slot`.
    weights: Vec<(usize, f64)>,
    parts: Vec<(usize, Block)>,
}

impl System {
    pub fn reset(&mut self, slots: usize) {
        self.totals.clear();
        self.totals.resize(slots, Point::zeros());
    }

    pub fn clear(&mut self) {
        self.matrix.clear(self.totals.len());
    }

    /// The products of blocks in the latest solve.
    pub fn products(&self) -> u64 {
        self.matrix.products()
    }

    /// Returns whether the solution is finite.
    pub fn solve(&mut self) -> bool {
        self.matrix.solve()
    }

    /// The solution's step in one slot.
    pub fn step(&self, slot: usize) -> Point {
        self.matrix.solution(slot)
    }

    /// How far the solution moves a point.
    #[inline(always)]
    pub fn step_of(&self, jacobian: &PointJacobian) -> Point {
        match *jacobian {
            PointJacobian::Fixed => Point::zeros(),
            PointJacobian::Free(slot) => self.step(slot),
            PointJacobian::OnBody { slot, linear, ref angular } => {
                linear.component_mul(&self.step(slot)) + angular * self.step(slot + 1)
            }
        }
    }

    /// Takes the share `scale` of the solution's step.
    pub fn advance(&mut self, scale: f64) {
        for (slot, total) in self.totals.iter_mut().enumerate() {
            *total += self.matrix.solution(slot) * scale;
        }
    }

    pub fn total(&self, slot: usize) -> Point {
        self.totals[slot]
    }

    pub fn total_mut(&mut self, slot: usize) -> &mut Point {
        &mut self.totals[slot]
    }

    /// A `force` on one slot, with the same `stiffness` in every direction.
    #[inline]
    pub fn add_inertia(&mut self, slot: usize, force: Point, stiffness: f64) {
        *self.matrix.load(slot) += force;
        let block = self.matrix.diagonal(slot);
        (0..DIM).for_each(|axis| block[(axis, axis)] += stiffness);
    }

    /// A spring between two points, which pulls the first with `force` and the second against it.
    #[inline]
    pub fn add_spring(&mut self, [a, b]: [&PointJacobian; 2], force: Point, stiffness: &Block) {
        match (a, b) {
            (&PointJacobian::Free(a), PointJacobian::Fixed) => {
                self.add_to_slot(a, force, stiffness)
            }
            (PointJacobian::Fixed, &PointJacobian::Free(b)) => {
                self.add_to_slot(b, -force, stiffness)
            }
            _ => self.weighted(a, 1.0).weighted(b, -1.0).add(force, stiffness),
        }
    }

    /// The same between two slots.
    #[inline(always)]
    pub fn add_plain_spring(&mut self, [a, b]: [usize; 2], force: Point, stiffness: &Block) {
        self.add_to_slot(a, force, stiffness);
        self.add_to_slot(b, -force, stiffness);
        self.matrix.couple(b, a, -stiffness);
    }

    #[inline(always)]
    fn add_to_slot(&mut self, slot: usize, force: Point, stiffness: &Block) {
        *self.matrix.load(slot) += force;
        *self.matrix.diagonal(slot) += stiffness;
    }

    /// Makes the next term depend on `map` times the move of a point.
    pub fn with(&mut self, jacobian: &PointJacobian, map: &Block) -> &mut Self {
        match *jacobian {
            PointJacobian::Fixed => {}
            PointJacobian::Free(slot) => self.parts.push((slot, *map)),
            PointJacobian::OnBody { slot, linear, ref angular } => {
                self.parts.push((slot, map * Block::from_diagonal(&linear)));
                self.parts.push((slot + 1, map * angular));
            }
        }
        self
    }

    /// The same for a plain `weight`, which is far quicker.
    #[inline]
    pub fn weighted(&mut self, jacobian: &PointJacobian, weight: f64) -> &mut Self {
        match *jacobian {
            PointJacobian::Fixed => {}
            PointJacobian::Free(slot) => self.weights.push((slot, weight)),
            PointJacobian::OnBody { slot, linear, ref angular } => {
                self.parts.push((slot, Block::from_diagonal(&(linear * weight))));
                self.parts.push((slot + 1, angular * weight));
            }
        }
        self
    }

    /// Adds a term: a `force` on the sum of what [`with`](Self::with) and [`weighted`](Self::weighted) gave, and its
    /// `stiffness`, which is symmetric.
    pub fn add(&mut self, force: Point, stiffness: &Block) {
        let Self { matrix, weights, parts, .. } = self;
        for (done, &(row, weight)) in weights.iter().enumerate() {
            *matrix.load(row) += force * weight;
            *matrix.diagonal(row) += stiffness * (weight * weight);
            for &(column, other) in &weights[..done] {
                matrix.couple(row, column, stiffness * (weight * other));
            }
        }
        for (done, (row, map)) in parts.iter().enumerate() {
            let left = map.transpose() * stiffness;
            *matrix.load(*row) += map.transpose() * force;
            *matrix.diagonal(*row) += left * map;
            for &(column, weight) in weights.iter() {
                matrix.couple(*row, column, left * weight);
            }
            for (column, right) in &parts[..done] {
                matrix.couple(*row, *column, left * right);
            }
        }
        weights.clear();
        parts.clear();
    }

    /// Adds a term in the one number `Σ gradient·slot`.
    pub fn add_scalar(&mut self, gradients: &[(usize, Point)], force: f64, stiffness: f64) {
        for (done, (row, left)) in gradients.iter().enumerate() {
            *self.matrix.load(*row) += left * force;
            if stiffness > 0.0 {
                *self.matrix.diagonal(*row) += left * (left * stiffness).transpose();
                for (column, right) in &gradients[..done] {
                    self.matrix.couple(*row, *column, left * (right * stiffness).transpose());
                }
            }
        }
    }
}
