//! The implicit solver: a linear system in blocks, and the terms that make it up.
//!
//! Each substep is one step of BDF2, solved by Newton's method for ropes and rigid bodies at once, in the
//! manner of Baraff and Witkin, *Large steps in cloth simulation* (1998). Contacts, limits and friction are
//! met by an active set: a term is switched on or off between two iterations.
//!
//! Every term has the same calls. `begin` sets it up for a solve, `assemble` adds it to the
//! [`System`], `update` follows an iteration, and `commit` ends the substep.

mod body_terms;
mod bounded_row;
mod contact_constraint;
mod row_terms;
mod system;

pub(crate) use bounded_row::BoundedRow;
pub(crate) use contact_constraint::ContactConstraint;
pub(crate) use row_terms::RowTerms;
pub(crate) use system::{PointJacobian, System};

use super::common;
use crate::numerics::bdf2::Bdf2;
use common::world::Environment;

/// A rigid contact or constraint is a spring this much stiffer than the inertia that it acts on.
pub(crate) const RIGID: f64 = 1e6;
/// The most that a segment's stiffness may exceed a node's inertia before `f64` loses the inertia.
pub const STIFFEST: f64 = 1e12;
/// A strain too small to make a segment taut or slack.
pub const LEAST_STRAIN: f64 = 1e-7;
/// An iteration is the last only if it turns no body and no frame further than this, in radians.
pub(crate) const LEAST_TURN: f64 = 1e-3;
/// An iteration is the last if it leaves each tension within this share of what its linear model said.
pub(crate) const UNFORESEEN_SHARE: f64 = 1e-3;

/// One substep of an island.
#[derive(Clone, Copy, Debug)]
pub struct Substep {
    pub bdf: Bdf2,
    /// The shares of the step that are done at its start and its end.
    pub progress: [f64; 2],
    pub length_unit: f64,
}

impl Substep {
    /// The first of `count` in a step, with no history.
    pub fn first_of(count: usize, environment: &Environment) -> Self {
        let bdf = Bdf2::new(f64::from(environment.dt) / count as f64, None);
        Self {
            bdf,
            progress: [0.0, 1.0 / count as f64],
            length_unit: environment.length_unit.into(),
        }
    }

    /// Its share of the step.
    pub fn share(&self) -> f64 {
        self.progress[1] - self.progress[0]
    }

    /// Its weight in a mean over the step so far.
    pub fn weight(&self) -> f64 {
        self.share() / self.progress[1]
    }
}

/// How the iterations of a substep have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convergence {
    Reached,
    /// The work limit has ended them. The forces balance, but the lengths and the contacts are not quite right.
    CutShort,
    Failed,
}

/// What an iteration may still change. Each is given up in turn, so that the iterations end.
#[derive(Clone, Copy, Debug)]
pub struct Freedom {
    /// Friction may rise, and not only fall.
    pub friction: bool,
    /// Segments may go slack, and contacts open.
    pub letting_go: bool,
}
