//! The rigid bodies that objects hold or touch, as the solvers move them.
//!
//! Rapier's step is the predictor, and ours is the corrector. Before Rapier steps, a body is given the
//! force that objects last had on it ([`prediction`]). Afterwards it is solved together with them, and
//! the result goes back to Rapier ([`write_back`]).
//!
//! There is one [`SolverBody`] for each rigid body, whichever objects act on it. Its joints and contacts
//! constrain the correction as [`constraint_rows`].

mod ccd;
mod constraint_rows;
mod flight;
mod joint_rows;
pub(crate) mod multibody;
mod prediction;
#[cfg(feature = "serde")]
mod save;
mod solver_bodies;
mod solver_body;
mod track;
mod waking;
mod write_back;

pub(crate) use constraint_rows::{ConstraintRow, ConstraintRows, RowLaw};
pub(crate) use joint_rows::CLOCK_FORCE;
pub(crate) use prediction::is_constrained;
pub(crate) use solver_bodies::{IslandBody, SolverBodies};
pub(crate) use solver_body::{Mobility, SolverBody, is_movable};

use super::common;
