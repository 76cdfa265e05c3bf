#[path = "../common/mod.rs"]
mod common;
mod hinges;
mod sheets;
mod tubes;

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

/// A spin of `rate`, whose axis `seed` picks.
pub fn any_spin(seed: Vector, rate: f32) -> AngVector {
    seed.normalize() * rate
}

/// A body's angular momentum about the origin.
pub fn angular_momentum(body: &RigidBody) -> Vector {
    let own = body.mass_properties().effective_angular_inertia().mul_vec(body.angvel());
    own + body.center_of_mass().cross(body.linvel()) * body.mass()
}
