//! Scenes in 3D.

#[path = "../common/mod.rs"]
mod common;
mod space;

pub use common::Sim;
use rapier_stretch::dim3 as stretch;
