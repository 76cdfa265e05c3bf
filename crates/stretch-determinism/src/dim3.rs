//! The scene in 3D.

#[path = "scene.rs"]
mod scene;

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;
pub use scene::{play, scene};

fn at(x: f32, y: f32, depth: f32) -> Vector {
    Vector::new(x, y, depth)
}

fn cuboid(half_width: f32, half_height: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(half_width, half_height, half_width)
}

fn peg(radius: f32) -> ColliderBuilder {
    ColliderBuilder::cylinder(1.0, radius).rotation(Vector::X * std::f32::consts::FRAC_PI_2)
}

fn spin(rate: f32) -> AngVector {
    Vector::new(0.3, 0.2, 1.0) * rate
}
