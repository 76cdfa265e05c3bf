//! The plugin in 2D, on `bevy_rapier2d`. Add [`RapierStretchPlugin`], and then spawn a [`Rope`], a [`Link`], a
//! [`Cloth`] or a [`SoftShell`].

#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "render")]
mod drawing;
mod space;

pub use common::*;
