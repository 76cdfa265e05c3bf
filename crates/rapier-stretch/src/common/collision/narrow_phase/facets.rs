//! A particle or an edge of an object against a face or an edge of one.

use super::common::collision::{ContactPoint, Weights};
use super::common::rapier::*;
use super::common::skin;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PairKind {
    ParticleOnFace,
    EdgeOnEdge,
}

impl PairKind {
    /// `corner` gives a corner of the first feature or of the second, by their numbers. The normal is zero if the two
    /// meet.
    #[inline]
    pub fn approach(self, corner: impl Fn(usize, usize) -> Vector) -> ContactPoint<Weights> {
        let zero = corner(0, 0);
        let along = |share: f32| std::array::from_fn(|corner| [1.0 - share, share, 0.0][corner]);
        let other: [Vector; DIM] = std::array::from_fn(|i| corner(1, i) - zero);
        let span = corner(0, 1) - zero;
        let weights = match self {
            Self::ParticleOnFace => [along(0.0), skin::nearest_on_face(other, Vector::ZERO)],
            Self::EdgeOnEdge => nearest_on_edges(span, [other[0], other[1]]).map(along),
        };
        let apart = (0..DIM).fold(span * weights[0][1], |sum, i| sum - other[i] * weights[1][i]);
        let distance = apart.length();
        let normal = if distance > 0.0 { apart / distance } else { Vector::ZERO };
        ContactPoint { weights, normal, distance }
    }
}

/// How far along the edge from zero to `u`, and along another, the two are nearest.
#[inline]
pub fn nearest_on_edges(u: Vector, [start, end]: [Vector; 2]) -> [f32; 2] {
    let within = |share: f32| if share > 0.0 { share.min(1.0) } else { 0.0 };
    let v = end - start;
    let across = u.reject_from(v);
    let first = within(start.dot(across) / across.length_squared());
    let second = within((u * first - start).dot(v) / v.length_squared());
    [within((start + v * second).dot(u) / u.length_squared()), second]
}

/// The shares of a face's corners in a `point` of its plane, if that is on the face.
pub fn weights_within(corners: [Vector; DIM], point: Vector) -> Option<[f32; DIM]> {
    let corners = corners.map(|corner| corner - point);
    let weights = skin::nearest_on_face(corners, Vector::ZERO);
    let miss: Vector = corners.iter().zip(weights).map(|(&corner, weight)| corner * weight).sum();
    let rounding = 4.0 * f32::EPSILON * point.length();
    (miss.length() <= 1e-4 * corners[0].distance(corners[1]) + rounding).then_some(weights)
}
