//! The joints and contacts of an island's bodies, in the system.

use super::bounded_row::BoundedRow;
use super::common::coupling::{ConstraintRow, RowLaw, SolverBody};
use super::system::System;
use super::{RIGID, Substep};

/// One term for each [`ConstraintRow`] between bodies that the implicit solver moves.
#[derive(Debug, Default)]
pub struct RowTerms(Vec<BoundedRow>);

impl RowTerms {
    /// A row that bears no load starts the step let go.
    pub fn begin_step(&mut self, constraints: &[ConstraintRow]) {
        self.0.clear();
        self.0.extend(constraints.iter().map(|row| {
            let idle = row.bounds.iter().position(|&bound| bound == 0.0);
            BoundedRow::new([], row.bounds).slipping_at(idle)
        }));
    }

    pub fn begin(
        &mut self,
        constraints: &[ConstraintRow],
        solver_bodies: &[SolverBody],
        substep: &Substep,
    ) {
        let h = substep.bdf.h;
        for (row, term) in constraints.iter().zip(&mut self.0) {
            let sides = || {
                row.sides
                    .iter()
                    .flatten()
                    .map(|&(solver_body, force)| (&solver_bodies[solver_body], force))
            };
            let (mut offset, mut drift) = (0.0, 0.0);
            for (solver_body, force) in sides() {
                offset += force.dot(&solver_body.track.offset);
                drift += force.dot(&solver_body.track.drift(h));
            }
            let gradients = sides().flat_map(|(solver_body, force)| solver_body.gradients(force));
            let bounded = BoundedRow::new(gradients, term.bounds).slipping_at(term.slipping);
            let mobility: f64 = bounded.gradients().iter().map(|(_, by)| by.norm_squared()).sum();
            let mass = if mobility > 0.0 { 1.0 / mobility } else { 0.0 };
            *term = match row.law {
                RowLaw::Rigid(goal) | RowLaw::Contact { goal, .. } => {
                    bounded.toward(goal - offset - drift, RIGID * mass / (h * h))
                }
                RowLaw::Closing { gap, opening } => {
                    // The parabola that starts at what is closed already, and ends at the gap, and at the rate of opening over its last substep.
                    let (done, before_last) = (substep.progress[1], 1.0 - substep.share());
                    let start: f64 =
                        sides().map(|(it, force)| -force.dot(&it.track.inherited)).sum();
                    let bend =
                        if before_last > 0.0 { (gap - start - opening) / before_last } else { 0.0 };
                    let open = start + done * (gap - start + (1.0 - done) * bend);
                    bounded.toward(-open - offset - drift, RIGID * mass / (h * h))
                }
                RowLaw::Friction { speed, .. } => {
                    bounded.toward(-speed * h - drift, RIGID * mass / (h * h))
                }
                RowLaw::Spring { stiffness, damping, per_mass, speed } => {
                    let sum = stiffness + damping / h;
                    let goal = -drift - (offset * stiffness + speed * damping) / sum;
                    let sum = if per_mass { sum * mass } else { sum };
                    bounded.toward(goal, sum.min(RIGID * mass / (h * h)))
                }
            };
        }
    }

    pub fn assemble(&self, system: &mut System) {
        self.0.iter().for_each(|term| term.assemble(system));
    }

    /// Returns whether a row that was let go would drive its bodies in this solution.
    pub fn catch_reversals(&mut self, system: &System) -> bool {
        self.0.iter_mut().fold(false, |any, term| term.catch_reversal(system) | any)
    }

    /// Returns whether any row has taken hold or let go.
    pub fn update(&mut self, system: &System, may_let_go: bool, length_unit: f64) -> bool {
        self.0.iter_mut().fold(false, |changed, term| {
            // A force that would move the bodies by a hundredth of a micrometre does not count.
            let tolerance = term.stiffness / RIGID * 1e-8 * length_unit;
            term.update(system, tolerance, may_let_go) | changed
        })
    }
}
