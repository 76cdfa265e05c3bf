//! The tests that are the same in 2D and 3D.

mod characters;
mod edits;
mod errors;
mod game;
mod hinges;
mod links;
mod meshes;
mod motion;
mod ropes;
mod sheets;
mod stepping;

mod prelude {
    pub use bevy::prelude::*;

    pub(super) use super::super::bevy_rapier::prelude::*;
    pub(super) use super::super::bevy_rapier::rapier::prelude as rapier;
    pub(super) use super::super::plain::{PhysicsHost, StretchHost};
    pub(super) use super::super::plugin::prelude::*;
    pub(super) use super::super::{MeshHandle, blade, flatten, plain, round_mesh, v};
    pub(super) use super::game::*;
}
