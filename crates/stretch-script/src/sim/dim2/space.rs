//! What a scene means in 2D only.

use rapier_stretch::dim2::prelude::{Cloth, HingeChainBuilder};
use rapier_stretch::dim2::rapier::prelude::*;

use crate::error::{Fault, Result, within};
use crate::replay::Mesh;
use crate::scene::{Angular, Coords, Heights};

pub fn angular(field: &'static str, value: &Angular) -> Result<AngVector> {
    match value {
        Angular::Angle(angle) => within(field, *angle, -1e9, 1e9),
        Angular::Vector(coords) => Err(Fault::invalid(field, coords, "one angle in 2D")),
    }
}

pub fn angular_parts(angle: AngVector) -> [f32; ANG_DIM] {
    [angle]
}

/// The angle of a rotation, within ±π.
pub fn turn_of(rotation: &Rotation) -> AngVector {
    rotation.angle()
}

pub fn cylinder(_: &Coords) -> Result<SharedShape> {
    Err(not_flat("cylinder"))
}

pub fn cone(_: &Coords) -> Result<SharedShape> {
    Err(not_flat("cone"))
}

fn not_flat(shape: &str) -> Fault {
    Fault::invalid("shape", shape, "a shape that exists in 2D")
}

pub fn heightfield(heights: &Heights, scale: Vector) -> Result<SharedShape> {
    match heights {
        Heights::Row(row) if row.len() >= 2 => {
            row.iter().try_for_each(|&height| within("heights", height, -1e6, 1e6).map(drop))?;
            Ok(SharedShape::heightfield(row.clone(), scale))
        }
        _ => Err(Fault::invalid("heights", heights, "a list of 2 or more numbers in 2D")),
    }
}

pub fn chain_axis(_: HingeChainBuilder, axis: &Coords) -> Result<HingeChainBuilder> {
    Err(Fault::invalid("axis", axis, "left out in 2D"))
}

/// The part of `spin` that is about a hinge with this frame.
pub fn about_hinge(_frame: Rotation, spin: AngVector) -> f32 {
    spin
}

pub fn hinge_frame(axis: Option<&Coords>) -> Result<Rotation> {
    match axis {
        Some(axis) => Err(Fault::invalid("axis", axis, "left out in 2D")),
        None => Ok(Rotation::IDENTITY),
    }
}

/// The inside of a shape, in its own frame. A half-space is drawn `reach` wide.
pub fn outline(shape: &dyn Shape, reach: f32) -> (Vec<Vector>, Mesh) {
    let points = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => ball.to_polyline(32),
        TypedShape::Cuboid(cuboid) => cuboid.to_polyline(),
        TypedShape::Capsule(capsule) => capsule.to_polyline(16),
        TypedShape::RoundCuboid(cuboid) => cuboid.to_polyline(8),
        TypedShape::ConvexPolygon(polygon) => polygon.points().to_vec(),
        TypedShape::TriMesh(mesh) => {
            return (mesh.vertices().to_vec(), Mesh::of(mesh.indices().iter().copied()));
        }
        TypedShape::Polyline(line) => {
            return (line.vertices().to_vec(), Mesh::of(line.indices().iter().copied()));
        }
        TypedShape::HeightField(field) => {
            let (points, segments) = field.to_polyline();
            return (points, Mesh::of(segments));
        }
        TypedShape::HalfSpace(plane) => {
            let (out, along) = (plane.normal * reach, plane.normal.perp() * reach);
            vec![along, along - out, -along - out, -along]
        }
        _ => Vec::new(),
    };
    let fan = (2..points.len() as u32).map(|i| [0, i - 1, i]);
    let mesh = Mesh::of(fan);
    (points, mesh)
}

pub fn cloth_mesh(cloth: &Cloth) -> Mesh {
    Mesh::of(cloth.edges())
}
