//! What a scene means in 3D only.

use rapier_stretch::dim3::prelude::{Cloth, HingeChainBuilder};
use rapier_stretch::dim3::rapier::parry::transformation::try_convex_hull;
use rapier_stretch::dim3::rapier::parry::utils::Array2;
use rapier_stretch::dim3::rapier::prelude::*;

use super::common::values::{direction, sizes, vector};
use crate::error::{Fault, Result, within};
use crate::replay::Mesh;
use crate::scene::{Angular, Coords, Heights};

pub fn angular(field: &'static str, value: &Angular) -> Result<AngVector> {
    match value {
        Angular::Vector(coords) => vector(field, coords),
        Angular::Angle(angle) => Err(Fault::invalid(field, angle, "a vector in 3D: axis × angle")),
    }
}

pub fn angular_parts(vector: AngVector) -> [f32; ANG_DIM] {
    vector.to_array()
}

/// The axis × angle of a rotation, the shorter way round.
pub fn turn_of(&rotation: &Rotation) -> AngVector {
    if rotation.w < 0.0 { -rotation } else { rotation }.to_scaled_axis()
}

pub fn cylinder(size: &Coords) -> Result<SharedShape> {
    sizes("cylinder", size).map(|[half_height, radius]| SharedShape::cylinder(half_height, radius))
}

pub fn cone(size: &Coords) -> Result<SharedShape> {
    sizes("cone", size).map(|[half_height, radius]| SharedShape::cone(half_height, radius))
}

/// Each row runs along x, and the rows follow each other along z.
pub fn heightfield(heights: &Heights, scale: Vector) -> Result<SharedShape> {
    match heights {
        Heights::Grid(rows)
            if rows.len() >= 2 && rows.iter().all(|row| row.len() == rows[0].len().max(2)) =>
        {
            rows.iter()
                .flatten()
                .try_for_each(|&height| within("heights", height, -1e6, 1e6).map(drop))?;
            let grid = Array2::from_fn(rows.len(), rows[0].len(), |row, column| rows[row][column]);
            Ok(SharedShape::heightfield(grid, scale))
        }
        _ => Err(Fault::invalid(
            "heights",
            heights,
            "2 or more equal rows of 2 or more numbers in 3D",
        )),
    }
}

pub fn chain_axis(chain: HingeChainBuilder, axis: &Coords) -> Result<HingeChainBuilder> {
    Ok(chain.axis(vector("axis", axis)?))
}

/// The part of `spin` that is about a hinge with this frame.
pub fn about_hinge(frame: Rotation, spin: AngVector) -> f32 {
    spin.dot(frame * Vector::X)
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
        TypedShape::RoundCuboid(cuboid) => round_cuboid(cuboid),
        TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
        TypedShape::HeightField(field) => field.to_trimesh(),
        TypedShape::TriMesh(mesh) => (mesh.vertices().to_vec(), mesh.indices().to_vec()),
        TypedShape::Polyline(line) => {
            return (line.vertices().to_vec(), Mesh::of(line.indices().iter().copied()));
        }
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

/// The hull of a ball at each corner.
fn round_cuboid(cuboid: &RoundCuboid) -> (Vec<Vector>, Vec<[u32; 3]>) {
    let ball = Ball::new(cuboid.border_radius).to_trimesh(12, 6).0;
    let corners = cuboid.inner_shape.to_trimesh().0;
    let points: Vec<_> =
        corners.iter().flat_map(|&corner| ball.iter().map(move |&point| corner + point)).collect();
    try_convex_hull(&points).unwrap_or_else(|_| cuboid.inner_shape.to_trimesh())
}

pub fn cloth_mesh(cloth: &Cloth) -> Mesh {
    Mesh::of(cloth.triangles().iter().copied())
}
