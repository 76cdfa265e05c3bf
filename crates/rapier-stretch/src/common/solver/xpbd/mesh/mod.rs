//! Artists' meshes: welding them for the solver, and giving them back for drawing.

mod closed;
mod geodesic;
mod hinge;
mod layout;
mod nearest;
#[cfg(feature = "serde")]
mod save;
mod weld;

pub(crate) use geodesic::{straighten, ways_along_edges};
pub(crate) use hinge::{SLIVER, bend_at_rest, hinge};
pub(crate) use layout::Layout;
pub(crate) use nearest::NearestPoints;
pub(crate) use weld::{Source, Welded, lump_masses};

use super::common;
