//! What a renderer needs. Nothing here changes the simulation.

mod debug;
mod garment;
mod rope;
mod surface_mesh;

pub use debug::{DebugLine, DebugLineKind};
pub use garment::GarmentMesh;
pub use rope::{RopeCaps, RopeCurve, RopeMesh};
pub use surface_mesh::{ClothMesh, SoftShellMesh, SoftSolidMesh};

use super::common;
