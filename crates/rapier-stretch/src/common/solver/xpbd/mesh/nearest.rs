//! The point of a triangle mesh that is nearest to another.

use super::common::rapier::*;
use crate::base::{Result, StretchError};

pub struct NearestPoints(TriMesh);

/// A point of a mesh.
pub struct Foot {
    pub corners: [u32; 3],
    /// The share of each corner.
    pub shares: [f32; 3],
    pub distance: f32,
}

impl NearestPoints {
    /// The indices must be in range.
    pub fn new(vertices: Vec<Vector>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        let empty =
            |_| StretchError::invalid("triangles", format_args!("empty"), "one face or more");
        TriMesh::new(vertices, triangles).map(Self).map_err(empty)
    }

    pub fn to(&self, point: Vector) -> Foot {
        let found =
            self.0.project_local_point_and_get_location_with_max_dist(point, true, f32::MAX);
        let (triangle, foot) =
            found.map_or((0, point), |(foot, (triangle, _))| (triangle as usize, foot.point));
        let corners = self.0.indices()[triangle];
        let shares = barycentric(corners.map(|it| self.0.vertices()[it as usize]), foot)
            .map(|it| it.max(0.0));
        let total: f32 = shares.iter().sum();
        Foot { corners, shares: shares.map(|it| it / total), distance: foot.distance(point) }
    }
}

/// The share of each corner in the foot of `point` on a triangle's plane. They are equal if it has no plane.
fn barycentric([a, b, c]: [Vector; 3], point: Vector) -> [f32; 3] {
    let (u, v, p) = (b - a, c - a, point - a);
    let (uu, uv, vv, pu, pv) = (u.dot(u), u.dot(v), v.dot(v), p.dot(u), p.dot(v));
    let per_area = 1.0 / (uu * vv - uv * uv);
    let (s, t) = ((vv * pu - uv * pv) * per_area, (uu * pv - uv * pu) * per_area);
    if (s + t).is_finite() { [1.0 - s - t, s, t] } else { [1.0 / 3.0; 3] }
}
