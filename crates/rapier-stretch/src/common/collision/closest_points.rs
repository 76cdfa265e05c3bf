//! The closest points of shapes, faces and edges.

use super::common::rapier::*;
use super::common::world::{Point, narrow};
use super::common::{skin, space};

/// The outward normal and the signed distance at the point `local` of a shape's frame. A shape that is
/// not convex is searched only within `range`.
pub fn nearest(shape: &dyn Shape, local: Vector, nudge: f32, range: f32) -> Option<(Vector, f32)> {
    // Asked itself, a rounded shape searches slowly and stops short.
    if let Some((core, radius)) = space::core_of(shape) {
        return nearest(core, local, nudge, range)
            .map(|(normal, to_core)| (normal, to_core - radius));
    }
    // A point on the surface, or at a ball's centre, has no direction: ask just beside it.
    for offset in [Vector::ZERO, Vector::splat(nudge), Vector::X * -nudge] {
        let projection = if shape.is_convex() {
            // No range here: it would hide a particle that is deep inside.
            shape.project_local_point(local + offset, false)
        } else {
            shape.project_local_point_with_max_dist(local + offset, false, range)?
        };
        let outward = if projection.is_inside { -1.0 } else { 1.0 };
        let (normal, length) =
            ((local + offset - projection.point) * outward).normalize_and_length();
        let noise = 8.0 * f32::EPSILON * projection.point.abs().max_element();
        if length > noise && length.is_finite() {
            return Some((normal, (local - projection.point).dot(normal)));
        }
    }
    None
}

/// How far along the edge from zero to `u`, and along another, the two are nearest.
pub(super) fn nearest_on_edges(u: Vector, [start, end]: [Vector; 2]) -> [f32; 2] {
    let within = |share: f32| if share > 0.0 { share.min(1.0) } else { 0.0 };
    let v = end - start;
    let across = u.reject_from(v);
    let first = within(start.dot(across) / across.length_squared());
    let second = within((u * first - start).dot(v) / v.length_squared());
    [within((start + v * second).dot(u) / u.length_squared()), second]
}

/// How far along each of two segments they are nearest.
pub fn nearest_on_segments([a, b]: [Point; 2], [c, d]: [Point; 2]) -> [f64; 2] {
    nearest_on_edges(narrow(b - a), [c - a, d - a].map(narrow)).map(f64::from)
}

/// The shares of a face's corners in a `point` of its plane, if that is on the face.
pub fn weights_within(corners: [Vector; DIM], point: Vector) -> Option<[f32; DIM]> {
    let corners = corners.map(|corner| corner - point);
    let weights = skin::nearest_on_face(corners, Vector::ZERO);
    let miss: Vector = corners.iter().zip(weights).map(|(&corner, weight)| corner * weight).sum();
    let rounding = 4.0 * f32::EPSILON * point.length();
    (miss.length() <= 1e-4 * corners[0].distance(corners[1]) + rounding).then_some(weights)
}
