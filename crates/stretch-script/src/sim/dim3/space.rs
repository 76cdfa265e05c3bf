//! What a scene means in 3D only.

use rapier_stretch::dim3::prelude::Cloth;
use rapier_stretch::dim3::rapier::prelude::*;

use super::common::values::{direction, sizes, vector};
use crate::error::{Fault, Result};
use crate::replay::Mesh;
use crate::scene::{Angular, Coords};

pub fn angular(field: &'static str, value: &Angular) -> Result<AngVector> {
    match value {
        Angular::Vector(coords) => vector(field, coords),
        Angular::Angle(angle) => Err(Fault::invalid(field, angle, "a vector in 3D: axis × angle")),
    }
}

pub fn cuboid(half: Vector) -> SharedShape {
    SharedShape::cuboid(half.x, half.y, half.z)
}

pub fn cylinder(size: &Coords) -> Result<SharedShape> {
    sizes("cylinder", size).map(|[half_height, radius]| SharedShape::cylinder(half_height, radius))
}

pub fn cone(size: &Coords) -> Result<SharedShape> {
    sizes("cone", size).map(|[half_height, radius]| SharedShape::cone(half_height, radius))
}

/// The frame of a hinge about `axis`, which is z if left out.
pub fn hinge_frame(axis: Option<&Coords>) -> Result<Rotation> {
    let axis = axis.map_or(Ok(Vector::Z), |axis| direction("axis", axis))?;
    Ok(Rotation::from_rotation_arc(Vector::X, axis))
}

/// The surface of a shape, in its own frame. A half-space is drawn `reach` wide.
pub fn outline(shape: &dyn Shape, reach: f32) -> (Vec<Vector>, Mesh) {
    let (points, triangles) = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => ball.to_trimesh(20, 12),
        TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
        TypedShape::Capsule(capsule) => capsule.to_trimesh(16, 8),
        TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(20),
        TypedShape::Cone(cone) => cone.to_trimesh(20),
        TypedShape::HalfSpace(plane) => {
            let (u, v) = plane.normal.any_orthonormal_pair();
            (
                [u + v, v - u, -u - v, u - v].map(|corner| corner * reach).into(),
                vec![[0, 1, 2], [0, 2, 3]],
            )
        }
        _ => Default::default(),
    };
    (points, Mesh::of(triangles))
}

pub fn cloth_mesh(cloth: &Cloth) -> Mesh {
    Mesh::of(cloth.triangles().iter().copied())
}
