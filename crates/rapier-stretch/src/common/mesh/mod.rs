//! Artists' meshes: welding them for the solver, and giving them back for drawing.

mod closed;
mod layout;
#[cfg(feature = "serde")]
mod save;
mod surface;
mod weld;

pub(super) use closed::wind_outwards;
pub(super) use layout::Layout;
pub use surface::{ClothMesh, SoftShellMesh};
pub(super) use weld::{Source, Welded, lump_masses};
