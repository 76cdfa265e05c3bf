//! A constraint on one number, whose force has limits.
//!
//! That is a winch, friction along a rope, a stop, a joint's axis, or a body's contact.

use super::common::world::Point;
use super::system::System;

/// Holds `Σ gradient·slot` at `goal` with a stiff spring, and slips at either bound of its force.
#[derive(Clone, Copy, Debug)]
pub struct BoundedRow {
    gradients: [(usize, Point); 4],
    count: usize,
    pub goal: f64,
    pub stiffness: f64,
    /// The least and the greatest force.
    pub bounds: [f64; 2],
    /// Which of the bounds it is slipping at.
    pub slipping: Option<usize>,
}

impl BoundedRow {
    /// It takes up to four gradients, and starts out gripping.
    pub fn new(gradients: impl IntoIterator<Item = (usize, Point)>, bounds: [f64; 2]) -> Self {
        let (all, count) = (Default::default(), 0);
        let mut bounded_row =
            Self { gradients: all, count, goal: 0.0, stiffness: 0.0, bounds, slipping: None };
        for gradient in gradients {
            bounded_row.gradients[bounded_row.count] = gradient;
            bounded_row.count += 1;
        }
        bounded_row
    }

    pub fn toward(self, goal: f64, stiffness: f64) -> Self {
        Self { goal, stiffness, ..self }
    }

    pub fn slipping_at(self, bound: Option<usize>) -> Self {
        Self { slipping: bound.filter(|&bound| self.bounds[bound].is_finite()), ..self }
    }

    pub fn gradients(&self) -> &[(usize, Point)] {
        &self.gradients[..self.count]
    }

    pub fn assemble(&self, system: &mut System) {
        match self.slipping {
            Some(bound) if self.bounds[bound] == 0.0 => {}
            Some(bound) => system.add_scalar(self.gradients(), self.bounds[bound], 0.0),
            None => system.add_scalar(self.gradients(), self.spring(system), self.stiffness),
        }
    }

    /// Follows a step of the system, and returns whether it has begun or ceased to slip. A force that
    /// is out of bounds by under `tolerance` does not count.
    pub fn update(&mut self, system: &System, tolerance: f64, may_slip: bool) -> bool {
        let (force, [least, most]) = (self.spring(system), self.bounds);
        let slipping = match self.slipping {
            None if may_slip && force < least - tolerance => Some(0),
            None if may_slip && force > most + tolerance => Some(1),
            Some(0) if force > least + tolerance => None,
            Some(1) if force < most - tolerance => None,
            unchanged => unchanged,
        };
        std::mem::replace(&mut self.slipping, slipping) != slipping
    }

    /// Grips again if the solution, not yet taken, would take it the way that its force pushes. Returns
    /// whether it did.
    pub fn catch_reversal(&mut self, system: &System) -> bool {
        let Some(bound) = self.slipping else { return false };
        let steps = self.gradients().iter().map(|(slot, by)| by.dot(&system.step(*slot)));
        let force = self.spring(system) - self.stiffness * steps.sum::<f64>();
        let reversed = if bound == 0 { force > self.bounds[0] } else { force < self.bounds[1] };
        if reversed && self.bounds[bound] != 0.0 {
            self.slipping = None;
        }
        self.slipping.is_none()
    }

    fn spring(&self, system: &System) -> f64 {
        let parts = self.gradients().iter().map(|(slot, by)| by.dot(&system.total(*slot)));
        self.stiffness * (self.goal - parts.sum::<f64>())
    }
}
