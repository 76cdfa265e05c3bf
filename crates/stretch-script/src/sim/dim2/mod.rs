//! Scenes in 2D.

#[path = "../common/mod.rs"]
mod common;
mod space;

pub use common::Sim;
use rapier_stretch::dim2 as stretch;
