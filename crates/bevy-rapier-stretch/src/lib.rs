//! Ropes, cloth, soft bodies, breakable springs, clothes and hair for [Bevy](https://bevy.org) games that use
//! bevy_rapier. The simulation is [`rapier_stretch`]; this crate gives it components.
//!
//! Start at the module for your dimension, `dim3` (the default feature) or `dim2`. Each has a `prelude` that can be
//! imported beside Bevy's and bevy_rapier's.
//!
//! The docs give SI units. With `pixels_per_meter`, read "m" as "pixels", also inside N and Pa. The defaults and the
//! presets convert themselves.
//!
//! | Feature | What it adds |
//! |---|---|
//! | `dim3` (default) | the `dim3` module, on `bevy_rapier3d` |
//! | `dim2` | the `dim2` module, on `bevy_rapier2d` |
//! | `render` (default) | meshes that follow the simulation, garments, and debug lines |
//! | `enhanced-determinism`, `parallel` | the features of those names in [`rapier_stretch`] |

#[cfg(not(any(feature = "dim2", feature = "dim3")))]
compile_error!("bevy-rapier-stretch needs the feature `dim2`, `dim3` or both");

#[cfg(feature = "dim2")]
pub mod dim2;
#[cfg(feature = "dim3")]
pub mod dim3;

mod error;
mod presets;

pub use error::{ComponentError, StretchErrorEvent};
pub use presets::{ClothPreset, LinkPreset};
pub use rapier_stretch;

/// Compiles the manual's examples.
#[cfg(all(doctest, feature = "dim3", feature = "render"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
