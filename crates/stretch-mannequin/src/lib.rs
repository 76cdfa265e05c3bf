//! A rigged figure with moves and clothes, all made by code. It is 1.8 m tall, stands on y = 0 and faces +z.

mod clothes;
mod glb;
mod moves;
mod rig;

pub use clothes::{Mesh, Sheet};
pub use glb::glb;
pub use moves::{Move, Routine};
pub use rig::{Joint, LIMBS, body, colliders, rest_pose, skeleton};
