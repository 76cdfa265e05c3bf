#[path = "../common/mod.rs"]
mod common;
mod tangles;
mod truss;

use rapier_stretch::dim2 as stretch;
use rapier2d::prelude::*;
use stretch_determinism::dim2 as chaos;

/// A point in the plane that both dimensions share.
pub fn at(x: f32, y: f32) -> Vector {
    Vector::new(x, y)
}

/// A box that is as deep as it is wide.
pub fn cuboid(half_width: f32, half_height: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(half_width, half_height)
}

/// A spin about the axis out of the shared plane.
pub fn spin(rate: f32) -> AngVector {
    rate
}

/// A joint that turns about the axis out of the shared plane.
pub fn axle() -> RevoluteJointBuilder {
    RevoluteJointBuilder::new()
}

/// A round bar that stands out of the shared plane.
pub fn peg(radius: f32) -> ColliderBuilder {
    ColliderBuilder::ball(radius)
}

/// A polyline with this outline.
pub fn sheet(outline: &[Vector]) -> ColliderBuilder {
    ColliderBuilder::polyline(outline.to_vec(), None)
}

/// A level heightfield, 4 m wide.
pub fn level_field() -> ColliderBuilder {
    ColliderBuilder::heightfield(vec![0.0; 9], Vector::new(4.0, 1.0))
}

/// A spin about the vertical, which a plane does not have.
pub fn yaw(_rate: f32) -> AngVector {
    0.0
}

/// A spin of `rate`, whose sense `seed` picks.
pub fn any_spin(seed: Vector, rate: f32) -> AngVector {
    rate.copysign(seed.x)
}

/// A body's angular momentum about the origin, as the x of a vector.
pub fn angular_momentum(body: &RigidBody) -> Vector {
    let own = body.mass_properties().effective_angular_inertia() * body.angvel();
    Vector::X * (own + body.center_of_mass().perp_dot(body.linvel()) * body.mass())
}

/// Shapes that are built differently in each dimension, 0.6 m tall.
pub fn own_solids() -> Vec<ColliderBuilder> {
    let triangle = ColliderBuilder::triangle(at(-0.4, -0.3), at(0.4, -0.3), at(0.4, 0.3));
    let corners = vec![at(-0.3, -0.3), at(0.3, -0.3), at(0.3, 0.3), at(-0.3, 0.3)];
    let mesh = ColliderBuilder::trimesh(corners, vec![[0, 1, 2], [0, 2, 3]]).unwrap();
    vec![triangle.friction(2.0), ColliderBuilder::round_cuboid(0.25, 0.25, 0.05), mesh]
}

/// A square whose sides share no vertices.
pub fn plain_box(half: f32) -> (Vec<Vector>, Vec<[u32; 2]>) {
    let ends = |out: Vector| [(out - out.perp()) * half, (out + out.perp()) * half];
    let vertices = [Vector::X, Vector::Y, -Vector::X, -Vector::Y].into_iter().flat_map(ends);
    (vertices.collect(), (0..4).map(|side| [2 * side, 2 * side + 1]).collect())
}

#[test]
fn a_polygon_encloses_its_area_either_way_round() {
    let mut ell = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]];
    for _ in 0..2 {
        let blob = stretch::SoftShellBuilder::polygon(ell).standalone(Vector::ZERO).unwrap();
        assert_eq!(blob.volume(), 3.0);
        ell.reverse();
    }
}

/// A floor at y = 0 that has only an upper side.
pub fn one_sided_floor() -> ColliderBuilder {
    ColliderBuilder::oriented_polyline(vec![at(2.0, 0.0), at(-2.0, 0.0)], None)
}

/// A heightfield that is level at y = 0 up to x = 0, and then drops steeply.
pub fn cliff() -> ColliderBuilder {
    let heights = (0..=80).map(|i| if i <= 40 { 0.0 } else { -1.0 });
    ColliderBuilder::heightfield(heights.collect(), at(8.0, 1.0))
}
