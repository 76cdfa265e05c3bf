//! All that is the same in 2D and 3D. Each dimension mounts this folder beside its own `space` module
//! and the others that differ.

mod anchor;
mod cloth;
mod contact;
mod crowd;
mod drawing;
mod governor;
mod gravity;
mod hinge_chain;
mod host;
mod joint_strength;
mod link;
mod mesh;
mod rope;
#[cfg(feature = "serde")]
mod save;
mod shell;
mod site;
mod sites;
mod sleep;
mod spring;
mod standalone;
mod stretch;
mod surroundings;
mod swarm;
mod wind;

use super::space::rapier::prelude as rapier;
use super::{axes, section, skin, space};

pub use anchor::Anchor;
pub use cloth::{Cloth, ClothBuilder, Pins};
pub use drawing::{RopeCaps, RopeCurve, RopeMesh};
pub use governor::Governor;
pub use gravity::{Gravity, GravityField};
pub use hinge_chain::{HingeChain, HingeChainBuilder};
pub use host::{
    Capabilities, CapabilitiesSnapshot, Capability, Forces, HostSnapshot, PhysicsHost, RapierSets,
    StepContext,
};
pub use joint_strength::{Breakable, JointBreak, JointLoad, JointStrength};
pub use link::{Link, LinkBuilder};
pub use mesh::{ClothMesh, SoftShellMesh};
pub use rope::{Grip, GripBuilder, GripMut, Rope, RopeBuilder, RopeContact, RopePoint};
pub use shell::{SoftShell, SoftShellBuilder};
pub use standalone::Standalone;
pub use stretch::{Stretch, StretchHost, StretchMut};
pub use swarm::ParticleHit;
pub use wind::Wind;

/// A yield, break, tear, detach or fault.
pub type StretchEvent = crate::Event<rapier::Vector>;

/// A request to the `stretch` capability.
pub type StretchCommand = crate::Command<rapier::Vector>;

/// What most programs need. No name here clashes with Rapier's prelude.
pub mod prelude {
    pub use super::{
        Anchor, Breakable, Capabilities, CapabilitiesSnapshot, Capability, Cloth, ClothBuilder,
        ClothMesh, Forces, Governor, Gravity, GravityField, Grip, GripBuilder, GripMut, HingeChain,
        HingeChainBuilder, HostSnapshot, JointBreak, JointLoad, JointStrength, Link, LinkBuilder,
        ParticleHit, PhysicsHost, Pins, RapierSets, Rope, RopeBuilder, RopeCaps, RopeContact,
        RopeCurve, RopeMesh, RopePoint, SoftShell, SoftShellBuilder, SoftShellMesh, Standalone,
        StepContext, Stretch, StretchCommand, StretchEvent, StretchHost, StretchMut, Wind,
    };
    pub use crate::{
        Advance, ClothHandle, ClothPreset, EventKind, GripHandle, GripMode, LaneWidth, LinkHandle,
        LinkPreset, LinkSetting, ObjectHandle, ObjectKind, ObstacleHandle, ParticleCount, Quality,
        Reply, RopeEnd, RopeHandle, RopeSetting, Snapshot, SoftShellHandle, StateHasher,
        StretchError, Winch,
    };
}
