//! What a renderer needs. Nothing here changes the simulation.

mod rope;
mod surface_mesh;

pub use rope::{RopeCaps, RopeCurve, RopeMesh};
pub use surface_mesh::{ClothMesh, SoftShellMesh};

use super::common;
