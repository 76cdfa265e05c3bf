mod cantilevers;
#[path = "../common/mod.rs"]
mod common;
mod crossings;
mod fabrics;
mod folds;
mod hinges;
mod limbs;
mod rapier_soft_bodies;
mod sheets;
mod spinning;
mod tablecloths;
mod tangles;
mod towing;
mod tubes;
mod twisting;
mod wardrobe;

use rapier_stretch::dim3 as stretch;
use rapier3d::prelude::*;
use stretch_determinism::dim3 as chaos;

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

/// A joint that turns about the axis out of the shared plane.
pub fn axle() -> RevoluteJointBuilder {
    RevoluteJointBuilder::new(Vector::Z)
}

/// A round bar that stands out of the shared plane.
pub fn peg(radius: f32) -> ColliderBuilder {
    ColliderBuilder::cylinder(5.0 * radius, radius)
        .rotation(Vector::X * std::f32::consts::FRAC_PI_2)
}

/// A sheet of triangles, with this outline in the shared plane.
pub fn sheet(outline: &[Vector]) -> ColliderBuilder {
    let points = outline.iter().flat_map(|&p| [p - Vector::Z * 2.0, p + Vector::Z * 3.0]).collect();
    let corners = (0..outline.len() as u32 - 1).map(|i| 2 * i);
    let triangles = corners.flat_map(|i| [[i, i + 1, i + 2], [i + 1, i + 3, i + 2]]).collect();
    ColliderBuilder::trimesh(points, triangles).unwrap()
}

/// A level heightfield, 4 m wide.
pub fn level_field() -> ColliderBuilder {
    ColliderBuilder::heightfield(Array2::zeros(9, 9), Vector::new(4.0, 1.0, 4.0))
}

/// A spin about the vertical.
pub fn yaw(rate: f32) -> AngVector {
    Vector::Y * rate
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

/// Shapes that are built differently in each dimension, 0.6 m tall.
pub fn own_solids() -> Vec<ColliderBuilder> {
    let (corners, triangles) = Cuboid::new(Vector::splat(0.3)).to_trimesh();
    vec![
        ColliderBuilder::cylinder(0.3, 0.3),
        ColliderBuilder::cone(0.3, 0.5),
        ColliderBuilder::round_cuboid(0.25, 0.25, 0.25, 0.05),
        ColliderBuilder::round_cylinder(0.25, 0.25, 0.05),
        ColliderBuilder::trimesh(corners, triangles).unwrap(),
    ]
}

/// A cube whose sides share no vertices.
pub fn plain_box(half: f32) -> (Vec<Vector>, Vec<[u32; 3]>) {
    let corners = |out: Vector| {
        let (u, v) = out.any_orthonormal_pair();
        [-u - v, u - v, u + v, v - u].map(|corner| (out + corner) * half)
    };
    let sides = Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let faces =
        (0..6).flat_map(|side| [[0, 1, 2], [0, 2, 3]].map(|face| face.map(|i| 4 * side + i)));
    (sides.flat_map(corners).collect(), faces.collect())
}

/// A floor at y = 0 that has only an upper side.
pub fn one_sided_floor() -> ColliderBuilder {
    let corners =
        [[-2.0, -2.0], [-2.0, 3.0], [2.0, 3.0], [2.0, -2.0]].map(|[x, z]| Vector::new(x, 0.0, z));
    let triangles = vec![[0, 1, 2], [0, 2, 3]];
    ColliderBuilder::trimesh_with_flags(
        corners.to_vec(),
        triangles,
        TriMeshFlags::FIX_INTERNAL_EDGES,
    )
    .unwrap()
}

/// A heightfield that is level at y = 0 up to x = 0, and then drops steeply.
pub fn cliff() -> ColliderBuilder {
    let heights = (0..3 * 81).map(|i| if i / 3 <= 40 { 0.0 } else { -1.0 });
    ColliderBuilder::heightfield(Array2::new(3, 81, heights.collect()), Vector::new(8.0, 1.0, 3.0))
}
