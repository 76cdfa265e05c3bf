//! The closest points of two features. Each query gives a [`ContactPoint`](super::ContactPoint).
//!
//! | Module | A feature of an object | Against |
//! |---|---|---|
//! | [`point`], and [`rounded_box`] for a lane at a time | a particle or a node | a convex part |
//! | [`path`] | a particle's path in a step | a solid |
//! | [`segment`] | a segment of a rope | a convex part |
//! | [`face`] | a face | a convex part |
//! | [`ridge`] | a thread or a face | a sharp edge or a corner, which [`relief`] finds |
//! | [`facets`] | a particle or an edge | a face or an edge of an object |

mod face;
mod facets;
mod path;
mod point;
mod relief;
mod ridge;
mod rounded_box;
mod segment;

pub(super) use facets::nearest_on_edges;
pub(crate) use facets::{PairKind, weights_within};
pub(crate) use point::look_ahead;
pub(crate) use relief::{Grain, Relief};
pub(crate) use ridge::{Peak, Ridge};
pub(crate) use segment::SEARCH_STEPS;

use super::common;
