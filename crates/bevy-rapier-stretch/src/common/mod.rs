//! All that is the same in 2D and 3D. Each dimension mounts this folder beside its own `space` and `drawing`.
//!
//! A path from `crate` would name one dimension. So every folder imports `common` from its parent, and a file reaches
//! another as `super::common::context`.

mod breakable;
mod characters;
mod configuration;
mod context;
mod events;
mod gravity;
mod hinge_chain;
mod objects;
mod plugin;
#[cfg(feature = "render")]
mod render;
mod scene;
mod settings;
mod step;
mod ties;
mod wind;

pub use prelude::*;

#[cfg(feature = "render")]
use super::drawing;
use super::space::bevy_rapier::rapier::prelude as rapier;
use super::space::{bevy_rapier, plain};
use super::{common, space};

/// Everything. No name here clashes with Bevy's prelude or bevy_rapier's.
pub mod prelude {
    pub use rapier_stretch::{EventKind, RopeEnd};

    pub use super::breakable::{BreakableJoint, BreakableJointState};
    pub use super::characters::{BoneChain, BoneCollider, Skeleton, StretchViewpoint, WornState};
    pub use super::configuration::StretchConfiguration;
    pub use super::context::{StretchContext, StretchHit};
    pub use super::events::{CutEvent, JointBreakEvent, StretchEvent};
    pub use super::gravity::{Attractor, GravityField};
    pub use super::hinge_chain::{
        HingeChain, HingeChainEnd, HingeChainState, HingeMotor, HingeSegment,
    };
    pub use super::objects::{
        Cloth, ClothPin, ClothShape, ClothState, Cut, Grip, GripHolder, GripMode, GripState, Link,
        LinkState, PinRegion, Pins, RestShape, Rope, RopeState, RopeTip, SoftShell, SoftShellShape,
        SoftShellState, SoftSolid, SoftSolidState, Winch,
    };
    pub use super::plugin::{RapierStretchPlugin, StretchSet};
    pub use super::settings::{
        BoneChainSettings, ClothSettings, LinkSettings, RopeSettings, SoftShellSettings,
        SoftSolidSettings,
    };
    pub use super::ties::Anchor;
    pub use super::wind::{Gusts, Wind};
    #[cfg(feature = "render")]
    pub use super::{
        characters::Garment,
        render::{StretchDebugRenderPlugin, StretchGizmos, StretchMeshSync},
        settings::GarmentSettings,
    };
    pub use crate::{ClothPreset, ComponentError, LinkPreset, StretchErrorEvent};
}
