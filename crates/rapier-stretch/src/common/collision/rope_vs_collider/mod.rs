//! Contact between a rope and colliders.
//!
//! Once a step, the colliders near the rope are taken apart into convex [`parts`]. In each substep, every
//! node [`probe`]s the parts that it could reach, and every segment is searched for a point that would
//! [`sag`] into one between its ends.

mod parts;
mod probe;
mod sag;

pub(crate) use parts::{NearbyParts, Part, RUN};
pub(crate) use probe::{BodyMotion, Placed, Probe, look_ahead};
pub(crate) use sag::{SEARCH_STEPS, Sag, TOLERATED};

use super::common;
