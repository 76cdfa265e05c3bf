//! Where the faces of a convex shape end, in 3D: along its edges.

use std::f32::consts::TAU;

use rapier3d::prelude::*;

/// The most sides of the polygon that stands for a circle.
const MOST_SIDES: f32 = 128.0;

/// Visits each side of each face: its ends, the direction from it into the face, and the face's normal. A circle
/// is a polygon that misses it by at most `tolerance`.
pub fn visit(
    shape: &dyn Shape,
    tolerance: f32,
    visit: &mut dyn FnMut([Vector; 2], Vector, Vector),
) {
    match shape.as_typed_shape() {
        TypedShape::Cuboid(cuboid) => {
            for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                let (out, u) = (Vector::AXES[axis] * sign, Vector::AXES[(axis + 1) % 3]);
                let v = out.cross(u);
                let corners =
                    [-u - v, u - v, u + v, v - u].map(|it| (out + it) * cuboid.half_extents);
                polygon(4, |i| corners[i], out, visit);
            }
        }
        TypedShape::Triangle(&Triangle { a, b, c }) => {
            polygon(3, |i| [a, b, c][i], (b - a).cross(c - a).normalize_or_zero(), visit)
        }
        TypedShape::ConvexPolyhedron(hull) => {
            for face in hull.faces() {
                let corners = &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..];
                let corner = |i: usize| hull.points()[corners[i] as usize];
                polygon(face.num_vertices_or_edges as usize, corner, face.normal, visit);
            }
        }
        TypedShape::Cylinder(&Cylinder { half_height, radius }) => {
            for up in [Vector::Y, Vector::NEG_Y] {
                disc(up * half_height, radius, tolerance, |_| -up, visit);
            }
        }
        TypedShape::Cone(&Cone { half_height, radius }) => {
            let slope =
                |out: Vector| (Vector::Y * (2.0 * half_height) - out * radius).normalize_or_zero();
            disc(Vector::NEG_Y * half_height, radius, tolerance, slope, visit);
        }
        _ => {}
    }
}

/// A point of the shape at which no edges meet, and the direction that it points in.
pub fn apex(shape: &dyn Shape) -> Option<(Vector, Vector)> {
    shape.as_cone().map(|cone| (Vector::Y * cone.half_height, Vector::Y))
}

/// It is wound anticlockwise about its `normal`.
fn polygon(
    count: usize,
    corner: impl Fn(usize) -> Vector,
    normal: Vector,
    visit: &mut dyn FnMut([Vector; 2], Vector, Vector),
) {
    for [a, b] in (0..count).map(|i| [i, (i + 1) % count].map(&corner)) {
        visit([a, b], normal.cross(b - a).normalize_or_zero(), normal);
    }
}

/// The rim of a level disc, and of the wall that leaves it in the direction `wall(outwards)`.
fn disc(
    center: Vector,
    radius: f32,
    tolerance: f32,
    wall: impl Fn(Vector) -> Vector,
    visit: &mut dyn FnMut([Vector; 2], Vector, Vector),
) {
    let sides = (TAU * (radius / (8.0 * tolerance)).sqrt()).ceil().clamp(8.0, MOST_SIDES) as usize;
    let spoke = |i: usize| {
        let (sin, cos) = libm::sincosf(TAU * (i % sides) as f32 / sides as f32);
        Vector::new(cos, 0.0, sin)
    };
    for spokes in (0..sides).map(|i| [i, i + 1].map(spoke)) {
        let (ends, out) =
            (spokes.map(|it| center + it * radius), (spokes[0] + spokes[1]).normalize());
        visit(ends, -out, center.normalize_or_zero());
        visit(ends, wall(out), out);
    }
}
