//! The rigid bodies that objects hold or touch, as the solvers move them.
//!
//! Rapier's step is the predictor, and ours is the corrector. Before Rapier steps, a body is given the
//! force that objects last had on it ([`prediction`]). Afterwards it is solved together with them, and
//! the result goes back to Rapier ([`write_back`]).
//!
//! The implicit solver has one [`SolverBody`] for each rigid body, and sees its joints and contacts as
//! [`constraint_rows`]. Under XPBD, each object has its own [`XpbdSolverBody`] for it, which sees only
//! the [`support`]s that it stands on.

mod constraint_rows;
mod joint_rows;
pub(crate) mod multibody;
mod prediction;
#[cfg(feature = "serde")]
mod save;
mod solver_bodies;
mod solver_body;
pub(crate) mod support;
mod track;
mod waking;
mod write_back;
mod xpbd_body;

pub(crate) use constraint_rows::{ConstraintRows, RowLaw};
pub(crate) use solver_bodies::{IslandBody, SolverBodies};
pub(crate) use solver_body::{Flight, Mobility, Path, SolverBody};
pub(crate) use xpbd_body::{XpbdSolverBodies, XpbdSolverBody};

use super::common;
