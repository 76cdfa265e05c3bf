//! Building a collider's shape.

use super::rapier::*;
use super::space;
use super::values::{direction, points, size, sizes};
use crate::error::{Fault, Result};
use crate::scene::ShapeTable;

pub fn build_shape(shape: &ShapeTable) -> Result<SharedShape> {
    Ok(match shape {
        ShapeTable::Ball(radius) => SharedShape::ball(size("ball", *radius)?),
        ShapeTable::Cuboid(half) => {
            SharedShape::new(Cuboid::new(sizes::<DIM>("cuboid", half)?.into()))
        }
        ShapeTable::RoundCuboid { half_extents, radius } => SharedShape::new(RoundShape {
            inner_shape: Cuboid::new(sizes::<DIM>("half_extents", half_extents)?.into()),
            border_radius: size("radius", *radius)?,
        }),
        ShapeTable::Capsule(size) => {
            let [half_height, radius] = sizes("capsule", size)?;
            SharedShape::capsule_y(half_height, radius)
        }
        ShapeTable::Cylinder(size) => space::cylinder(size)?,
        ShapeTable::Cone(size) => space::cone(size)?,
        ShapeTable::Halfspace(normal) => SharedShape::halfspace(direction("halfspace", normal)?),
        ShapeTable::ConvexHull(corners) => convex_hull(&points("convex_hull", corners, DIM + 1)?)?,
        ShapeTable::Polyline(line) => SharedShape::polyline(points("polyline", line, 2)?, None),
        ShapeTable::Trimesh { vertices, triangles } => {
            trimesh(points("vertices", vertices, 3)?, triangles)?
        }
        ShapeTable::Heightfield { heights, scale } => {
            space::heightfield(heights, sizes::<DIM>("scale", scale)?.into())?
        }
    })
}

fn convex_hull(corners: &[Vector]) -> Result<SharedShape> {
    // Parry panics on some sets of points that enclose nothing.
    let hull = fills_space(corners).then(|| SharedShape::convex_hull(corners)).flatten();
    hull.ok_or_else(|| Fault::invalid("convex_hull", corners, "points that enclose some space"))
}

/// Whether the points spread along every axis: taking out their widest direction leaves another.
fn fills_space(points: &[Vector]) -> bool {
    let mut offsets: Vec<_> = points.iter().map(|&point| point - points[0]).collect();
    let mut least = 1e-6;
    (0..DIM).all(|_| {
        let widest = offsets.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length()));
        let (axis, width) = widest.unwrap_or_default().normalize_and_length();
        offsets.iter_mut().for_each(|offset| *offset -= axis * axis.dot(*offset));
        least = f32::max(least, 1e-4 * width);
        width >= least
    })
}

fn trimesh(vertices: Vec<Vector>, triangles: &[Vec<u32>]) -> Result<SharedShape> {
    let corners = |triangle: &Vec<u32>| match triangle[..] {
        [a, b, c] if a != b && b != c && c != a && (a.max(b).max(c) as usize) < vertices.len() => {
            Ok([a, b, c])
        }
        _ => {
            let allowed = format!("3 different indices below {}", vertices.len());
            Err(Fault::invalid("triangles", triangle, allowed))
        }
    };
    let indices = triangles.iter().map(corners).collect::<Result<_>>()?;
    SharedShape::trimesh(vertices, indices)
        .map_err(|_| Fault::invalid("triangles", triangles, "at least one"))
}
