//! All that is the same in 2D and 3D. Each dimension mounts this folder beside its own `space` module
//! and the others that differ.
//!
//! The folders are layers, and each imports only those before it: `save`, `world`, `collision`,
//! `coupling`, `solver`, `objects`, `pipeline`, `api`.
//!
//! A path from `crate` would name one dimension. So every folder imports `common` from its parent, and a
//! file reaches another layer as `super::common::world`.

mod api;
mod collision;
mod coupling;
mod objects;
mod pipeline;
#[cfg(feature = "serde")]
mod save;
mod solver;
mod world;

pub use api::{
    Breakable, Capabilities, CapabilitiesSnapshot, Capability, ClothMesh, DebugLine, DebugLineKind,
    Energy, Governor, Gravity, GravityField, HingeChain, HingeChainBuilder, HostSnapshot,
    JointBreak, JointLoad, JointStrength, ObjectHit, PhysicsHost, RopeCaps, RopeCurve, RopeMesh,
    SoftShellMesh, Standalone, Stretch, StretchCommand, StretchHost, StretchMut,
};
pub use collision::NearContact;
pub use objects::cloth::{Cloth, ClothBuilder, Pins};
pub use objects::link::{Link, LinkBuilder, LinkHit};
pub use objects::rope::{
    Grip, GripBuilder, GripMut, Rope, RopeBuilder, RopeContact, RopeHit, RopePoint,
};
pub use objects::soft_body::{SoftShell, SoftShellBuilder};
pub use solver::xpbd::{ParticleContact, ParticleHit};
pub use world::{Anchor, Forces, RapierSets, StepContext, StretchEvent, Wind};

use super::space::rapier::prelude as rapier;
use super::{axes, common, rims, section, skin, space};

/// What most programs need. No name here clashes with Rapier's prelude.
pub mod prelude {
    pub use super::{
        Anchor, Breakable, Capabilities, CapabilitiesSnapshot, Capability, Cloth, ClothBuilder,
        ClothMesh, DebugLine, DebugLineKind, Energy, Forces, Governor, Gravity, GravityField, Grip,
        GripBuilder, GripMut, HingeChain, HingeChainBuilder, HostSnapshot, JointBreak, JointLoad,
        JointStrength, Link, LinkBuilder, LinkHit, NearContact, ObjectHit, ParticleContact,
        ParticleHit, PhysicsHost, Pins, RapierSets, Rope, RopeBuilder, RopeCaps, RopeContact,
        RopeCurve, RopeHit, RopeMesh, RopePoint, SoftShell, SoftShellBuilder, SoftShellMesh,
        Standalone, StepContext, Stretch, StretchCommand, StretchEvent, StretchHost, StretchMut,
        Wind,
    };
    pub use crate::{
        Advance, ClothHandle, ClothPreset, ClothSetting, Cuts, EventKind, GripHandle, GripMode,
        LaneWidth, LinkHandle, LinkPreset, LinkSetting, ObjectHandle, ObjectKind, ObstacleHandle,
        ParticleCount, Quality, Reply, RopeEnd, RopeHandle, RopeSetting, SettingValue, Snapshot,
        SoftShellHandle, SoftShellSetting, StateHasher, StretchError, Winch,
    };
}
