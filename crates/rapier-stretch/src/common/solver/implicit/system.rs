//! The linear system of one Newton iteration, and how terms are added to it.

use super::common::rapier::*;
use super::common::world::{Block, Point};
use crate::numerics::skyline::Skyline;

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

impl PointJacobian {
    pub fn slots(&self) -> std::ops::Range<usize> {
        match *self {
            Self::Fixed => 0..0,
            Self::Free(slot) => slot..slot + 1,
            Self::OnBody { slot, .. } => slot..slot + 2,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct System {
    matrix: Skyline<DIM>,
    /// The sum of the steps taken in this substep.
    totals: Vec<Point>,
    /// The term being added depends on `Σ block·slot`.
    parts: Vec<(usize, Block)>,
}

impl System {
    pub fn reset(&mut self, slots: usize) {
        self.matrix.reset(slots);
        self.totals.clear();
        self.totals.resize(slots, Point::zeros());
    }

    /// Declares that one term may involve all of `slots`.
    pub fn connect(&mut self, slots: impl Iterator<Item = usize> + Clone) {
        self.matrix.connect(slots);
    }

    /// The same for two slots, in order.
    #[inline]
    pub fn connect_pair(&mut self, first: usize, second: usize) {
        self.matrix.reach(second, first);
    }

    pub fn clear(&mut self) {
        self.matrix.clear();
    }

    /// Of one solve, in products of blocks.
    pub fn cost(&self) -> u64 {
        self.matrix.cost()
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
        let block = self.matrix.block(slot, slot);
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
            _ => {
                self.with(a, &Block::identity()).with(b, &-Block::identity()).add(force, stiffness)
            }
        }
    }

    /// The same between two slots, in order.
    #[inline(always)]
    pub fn add_plain_spring(&mut self, [a, b]: [usize; 2], force: Point, stiffness: &Block) {
        self.add_to_slot(a, force, stiffness);
        self.add_to_slot(b, -force, stiffness);
        *self.matrix.block(b, a) -= stiffness;
    }

    #[inline(always)]
    fn add_to_slot(&mut self, slot: usize, force: Point, stiffness: &Block) {
        *self.matrix.load(slot) += force;
        *self.matrix.block(slot, slot) += stiffness;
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

    /// Adds a term: a `force` on the sum of what [`with`](Self::with) gave, and its `stiffness`.
    pub fn add(&mut self, force: Point, stiffness: &Block) {
        for (row, left) in &self.parts {
            *self.matrix.load(*row) += left.transpose() * force;
            let left = left.transpose() * stiffness;
            for (column, right) in self.parts.iter().filter(|(column, _)| column <= row) {
                *self.matrix.block(*row, *column) += left * right;
            }
        }
        self.parts.clear();
    }

    /// Adds a term in the one number `Σ gradient·slot`.
    pub fn add_scalar(&mut self, gradients: &[(usize, Point)], force: f64, stiffness: f64) {
        for (row, left) in gradients {
            *self.matrix.load(*row) += left * force;
            if stiffness > 0.0 {
                for (column, right) in gradients.iter().filter(|(column, _)| column <= row) {
                    *self.matrix.block(*row, *column) += left * (right * stiffness).transpose();
                }
            }
        }
    }
}
