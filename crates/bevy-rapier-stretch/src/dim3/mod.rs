//! The plugin in 3D, on `bevy_rapier3d`. Add [`RapierStretchPlugin`], and then spawn a [`Rope`], a [`Link`], a
//! [`Cloth`] or a [`SoftShell`].

#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "render")]
mod drawing;
mod space;

pub use common::*;
