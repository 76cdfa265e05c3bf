//! Everything in a [Rapier](https://rapier.rs) game that gives: springs that yield and break, ropes,
//! cloth and soft bodies, in physical units.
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
//! | `parallel` | cloth and soft bodies on the threads of the current `rayon` pool |
//! | `serde` | saves; `Serialize` and `Deserialize` for handles and [`Command`], and `Serialize` for [`Info`] |

#[cfg(not(any(feature = "dim2", feature = "dim3")))]
compile_error!("rapier-stretch needs the feature `dim2`, `dim3` or both");

#[cfg(feature = "dim2")]
pub mod dim2;
#[cfg(feature = "dim3")]
pub mod dim3;

mod arena;
mod bdf;
mod check;
mod clock;
mod command;
mod error;
mod event;
mod handle;
mod hasher;
mod info;
mod label;
mod particles;
mod preset;
mod profile;
mod quality;
#[cfg(feature = "serde")]
mod save;
mod shelf;
mod skyline;
mod snapshot;
mod strength;
mod tackle;
mod threads;

pub use clock::Advance;
pub use command::{Command, LinkSetting, Reply, RopeSetting};
pub use error::StretchError;
pub use event::{Event, EventKind};
pub use handle::{
    ClothHandle, GripHandle, LinkHandle, ObjectHandle, ObjectKind, ObstacleHandle, RopeHandle,
    SoftShellHandle,
};
pub use hasher::StateHasher;
pub use info::{ClothInfo, Info, ParticleCount, SoftShellInfo, TensionInfo};
pub use particles::LaneWidth;
pub use preset::{ClothPreset, LinkPreset};
pub use profile::{Phase, Profile};
pub use quality::Quality;
pub use snapshot::Snapshot;
pub use tackle::{GripMode, RopeEnd, Winch};

/// Standard gravity, in m/s². Defaults that are sized by an object's own weight use it.
const STANDARD_GRAVITY: f32 = 9.81;
