//! Everything in a [Rapier](https://rapier.rs) game that gives: springs that yield and break, ropes,
//! cloth, soft bodies, and the clothes and hair of characters, in physical units.
//!
//! Start at the module for your dimension, `dim3` (the default feature) or `dim2`. The two have the
//! same items, and each has a `prelude` that can be imported beside Rapier's. The items here at the
//! root have no dimension, and the usual ones are in both preludes.
//!
//! # Units
//!
//! The docs give SI units. In a world whose `length_unit` is not 1, read "m" as the world's own unit
//! of length, also inside N and Pa; the defaults and presets convert themselves.
//!
//! # Features
//!
//! | Feature | What it adds |
//! |---|---|
//! | `dim3` (default) | the `dim3` module, on `rapier3d` |
//! | `dim2` | the `dim2` module, on `rapier2d` |
//! | `enhanced-determinism` | the same bits on every platform, by switching on Rapier's feature of that name |
//! | `parallel` | ropes, cloth and soft bodies on the threads of the current `rayon` pool |
//! | `serde` | saves, and all of `serde-commands` |
//! | `serde-commands` | `Serialize` and `Deserialize` for handles and [`Command`], and `Serialize` for [`Info`]; it builds much faster than `serde` |

#[cfg(not(any(feature = "dim2", feature = "dim3")))]
compile_error!("rapier-stretch needs the feature `dim2`, `dim3` or both");

#[cfg(feature = "dim2")]
pub mod dim2;
#[cfg(feature = "dim3")]
pub mod dim3;

mod base;
mod numerics;

pub use base::{
    Advance, BoneChainHandle, BoneChainInfo, BoneChainSetting, ClothHandle, ClothInfo, ClothPreset,
    ClothSetting, Command, Cost, Cuts, Event, EventKind, GarmentHandle, GarmentInfo,
    GarmentSetting, GripHandle, GripMode, Holder, Info, LinkHandle, LinkPreset, LinkSetting,
    ObjectHandle, ObjectKind, ObstacleHandle, Paint, ParticleCount, Phase, Profile, Quality, Reply,
    RopeEnd, RopeHandle, RopeSetting, SettingInfo, SettingKind, SettingValue, SkeletonHandle,
    Snapshot, SoftShellHandle, SoftShellInfo, SoftShellSetting, SoftSolidHandle, SoftSolidInfo,
    SoftSolidSetting, StateHasher, StretchError, TensionInfo, Turn, Winch,
};
pub use numerics::particles::LaneWidth;
