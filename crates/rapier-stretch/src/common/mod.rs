//! All that is the same in 2D and 3D. Each dimension mounts this folder beside its own `space` module
//! and the others that differ.
//!
//! The folders are layers, and each imports only those before it: `save`, `world`, `collision`,
//! `coupling`, `solver`, `animation`, `objects`, `pipeline`, `api`.
//!
//! A path from `crate` would name one dimension. So every folder imports `common` from its parent, and a
//! file reaches another layer as `super::common::world`.

mod animation;
mod api;
mod collision;
mod coupling;
mod objects;
mod pipeline;
#[cfg(feature = "serde")]
mod save;
mod solver;
mod world;

pub use animation::{BoneCollider, JointPose, Skeleton, SkeletonBuilder};
pub use api::{
    Breakable, Capabilities, CapabilitiesSnapshot, Capability, ClothMesh, DebugLine, DebugLineKind,
    Energy, GarmentMesh, Governor, Gravity, GravityField, HingeChain, HingeChainBuilder,
    HostSnapshot, JointBreak, JointLoad, JointStrength, ObjectHit, PhysicsHost, RopeCaps,
    RopeCurve, RopeMesh, SoftShellMesh, SoftSolidMesh, Standalone, Stretch, StretchCommand,
    StretchHost, StretchMut,
};
pub use collision::NearContact;
pub use objects::bone_chain::{BoneChain, BoneChainBuilder};
pub use objects::cloth::{Cloth, ClothBuilder, Pins};
pub use objects::garment::{Garment, GarmentBuilder};
pub use objects::link::{Link, LinkBuilder, LinkHit};
pub use objects::rope::{
    Grip, GripBuilder, GripMut, Rope, RopeBuilder, RopeContact, RopeHit, RopePoint,
};
pub use objects::soft_body::{SoftShell, SoftShellBuilder};
pub use objects::solid::{SoftSolid, SoftSolidBuilder};
pub use solver::xpbd::{ParticleContact, ParticleHit};
pub use world::{Anchor, Forces, RapierSets, StepContext, StretchEvent, Wind};

use super::space::rapier::prelude as rapier;
use super::{axes, common, rims, section, skin, space};

/// What most programs need. No name here clashes with Rapier's prelude.
pub mod prelude {
    pub use super::{
        Anchor, BoneChain, BoneChainBuilder, BoneCollider, Breakable, Capabilities,
        CapabilitiesSnapshot, Capability, Cloth, ClothBuilder, ClothMesh, DebugLine, DebugLineKind,
        Energy, Forces, Garment, GarmentBuilder, GarmentMesh, Governor, Gravity, GravityField,
        Grip, GripBuilder, GripMut, HingeChain, HingeChainBuilder, HostSnapshot, JointBreak,
        JointLoad, JointPose, JointStrength, Link, LinkBuilder, LinkHit, NearContact, ObjectHit,
        ParticleContact, ParticleHit, PhysicsHost, Pins, RapierSets, Rope, RopeBuilder, RopeCaps,
        RopeContact, RopeCurve, RopeHit, RopeMesh, RopePoint, Skeleton, SkeletonBuilder, SoftShell,
        SoftShellBuilder, SoftShellMesh, SoftSolid, SoftSolidBuilder, SoftSolidMesh, Standalone,
        StepContext, Stretch, StretchCommand, StretchEvent, StretchHost, StretchMut, Wind,
    };
    pub use crate::{
        Advance, BoneChainHandle, BoneChainSetting, ClothHandle, ClothPreset, ClothSetting, Cuts,
        EventKind, GarmentHandle, GarmentSetting, GripHandle, GripMode, LaneWidth, LinkHandle,
        LinkPreset, LinkSetting, ObjectHandle, ObjectKind, ObstacleHandle, Paint, ParticleCount,
        Quality, Reply, RopeEnd, RopeHandle, RopeSetting, SettingValue, SkeletonHandle, Snapshot,
        SoftShellHandle, SoftShellSetting, SoftSolidHandle, SoftSolidSetting, StateHasher,
        StretchError, Winch,
    };
}
