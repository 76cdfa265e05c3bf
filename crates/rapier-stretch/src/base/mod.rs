//! What has no dimension and does no physics: handles, errors, checks, events, commands and settings.

mod arena;
mod borrow_buffer;
pub(crate) mod check;
pub(crate) mod clock;
mod command;
#[cfg(feature = "serde")]
pub(crate) mod envelope;
mod error;
mod event;
mod handle;
mod hasher;
mod info;
mod label;
mod paint;
mod preset;
mod profile;
mod quality;
mod rope_controls;
pub(crate) mod settings;
mod snapshot;
mod strength;
pub(crate) mod threads;
mod work;

pub(crate) use arena::Arena;
#[cfg(feature = "serde")]
pub(crate) use arena::{Key, Slot};
pub(crate) use borrow_buffer::BorrowBuffer;
pub(crate) use check::MAX_SUBSTEPS;
pub use clock::Advance;
pub(crate) use clock::Clock;
pub use command::{Command, Cuts, Holder, Reply, Turn};
#[cfg(feature = "serde")]
pub(crate) use envelope::{damaged, mismatched, open, seal};
pub(crate) use error::Result;
pub use error::StretchError;
pub(crate) use event::{Channels, Events, Subscribers};
pub use event::{Event, EventKind};
pub use handle::{
    BoneChainHandle, ClothHandle, GarmentHandle, GripHandle, LinkHandle, ObjectHandle, ObjectKind,
    ObstacleHandle, RopeHandle, SkeletonHandle, SoftShellHandle, SoftSolidHandle,
};
pub(crate) use handle::{Handle, Set, stale};
pub use hasher::StateHasher;
pub use info::{
    BoneChainInfo, ClothInfo, GarmentInfo, Info, ParticleCount, SoftShellInfo, SoftSolidInfo,
    TensionInfo,
};
pub(crate) use label::{Label, label_getters, label_setters};
pub use paint::Paint;
pub use preset::{ClothPreset, LinkPreset};
pub(crate) use profile::Profiler;
pub use profile::{Cost, Phase, Profile};
pub use quality::Quality;
pub use rope_controls::{GripMode, RopeEnd, Winch};
pub(crate) use settings::{
    BoneChainBasis, BoneChainSettings, ClothBasis, ClothSettings, GarmentBasis, GarmentSettings,
    Groups, LinkBasis, LinkSettings, RopeBasis, RopeSettings, SoftBodyBasis, SoftBodySettings,
    SolidBasis, SolidSettings, Wearing, bone_chain_builder_methods, bone_chain_setting_methods,
    cloth_builder_methods, cloth_setting_methods, garment_builder_methods, garment_setting_methods,
    girth, link_builder_methods, link_setting_methods, mean_area, rope_builder_methods,
    rope_setting_methods, soft_body_builder_methods, soft_body_setting_methods,
    solid_builder_methods, solid_setting_methods,
};
pub use settings::{
    BoneChainSetting, ClothSetting, GarmentSetting, LinkSetting, RopeSetting, SettingInfo,
    SettingKind, SettingValue, SoftShellSetting, SoftSolidSetting,
};
pub use snapshot::Snapshot;
pub(crate) use strength::{Compression, Strength, strength_of};
pub(crate) use work::{
    Account, Allotment, DEFAULT_WORK_LIMIT, Meter, Ration, SubstepCount, Workload, operations,
};

/// Standard gravity, in m/s². Defaults that are sized by an object's own weight use it.
pub(crate) const STANDARD_GRAVITY: f32 = 9.81;
