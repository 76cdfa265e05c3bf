#[path = "../common/mod.rs"]
mod common;
mod sheets;

use rapier_stretch::dim3 as stretch;
use rapier3d::prelude::*;

/// A point in the plane that both dimensions share.
pub fn at(x: f32, y: f32) -> Vector {
    Vector::new(x, y, 0.0)
}

/// A box that is as deep as it is wide.
pub fn cuboid(half_width: f32, half_height: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(half_width, half_height, half_width)
}

/// A spin about the axis out of the shared plane.
pub fn spin(rate: f32) -> AngVector {
    Vector::Z * rate
}
