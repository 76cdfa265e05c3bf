//! The scene in 2D, where depth is left out.

#[path = "scene.rs"]
mod scene;

use rapier_stretch::dim2::prelude::*;
use rapier2d::prelude::*;
pub use scene::{play, scene};

fn at(x: f32, y: f32, _depth: f32) -> Vector {
    Vector::new(x, y)
}

fn cuboid(half_width: f32, half_height: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(half_width, half_height)
}

fn peg(radius: f32) -> ColliderBuilder {
    ColliderBuilder::ball(radius)
}

fn spin(rate: f32) -> AngVector {
    rate
}
