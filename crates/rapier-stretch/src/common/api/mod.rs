//! What a game calls: the host, the capabilities, and the data for drawing.

mod governor;
mod gravity;
mod hinge_chain;
mod host;
mod joint_strength;
mod render;
mod standalone;
mod stretch;

pub use governor::Governor;
pub use gravity::{Gravity, GravityField};
pub use hinge_chain::{HingeChain, HingeChainBuilder};
pub use host::{Capabilities, CapabilitiesSnapshot, Capability, HostSnapshot, PhysicsHost};
pub use joint_strength::{Breakable, JointBreak, JointLoad, JointStrength};
pub use render::{
    ClothMesh, DebugLine, DebugLineKind, GarmentMesh, RopeCaps, RopeCurve, RopeMesh, SoftShellMesh,
    SoftSolidMesh,
};
pub use standalone::Standalone;
pub use stretch::{Energy, ObjectHit, Stretch, StretchCommand, StretchHost, StretchMut};

use super::common;
