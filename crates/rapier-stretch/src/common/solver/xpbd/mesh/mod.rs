//! Artists' meshes: welding them for the solver, and giving them back for drawing.

mod closed;
mod layout;
#[cfg(feature = "serde")]
mod save;
mod weld;

pub(crate) use closed::wind_outwards;
pub(crate) use layout::Layout;
pub(crate) use weld::{Source, lump_masses};

use super::common;
