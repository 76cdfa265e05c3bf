//! The bend across an edge of a mesh (Grinspun et al. 2003).

use super::common::rapier::*;
use crate::numerics::particles::Bend;

/// A triangle is a sliver if its height is less than this share of its base.
pub const SLIVER: f32 = 1e-2;

/// The hinge from `a` to `b`, between the triangles that reach to `c` and `d`, for a `stiffness` in N·m. Each of those is
/// `height` away from its `foot` on the hinge. Slivers have none.
///
/// ```text
/// bend = Σ (apex − foot) / height        k = stiffness · length / mean height
/// ```
pub fn hinge(points @ [a, b, c, d]: [Vector; 4], stiffness: f32) -> Option<Bend<4>> {
    let (along, length) = (b - a).normalize_and_length();
    let (mut weights, mut heights) = ([0.0; 4], 0.0);
    for (corner, apex) in [(2, c), (3, d)] {
        let height = (apex - a).reject_from_normalized(along).length();
        if height < SLIVER * length {
            return None;
        }
        let foot = (apex - a).dot(along) / length;
        weights[0] -= (1.0 - foot) / height;
        weights[1] -= foot / height;
        weights[corner] = 1.0 / height;
        heights += height;
    }
    Some(bend_at_rest(points, weights, 0.5 * heights / (stiffness * length)))
}

/// A bend that is at rest where its corners are at `points`.
pub fn bend_at_rest<const K: usize>(
    points: [Vector; K],
    weights: [f32; K],
    compliance: f32,
) -> Bend<K> {
    let terms = points.into_iter().zip(weights).map(|(point, k)| (point - points[0]) * k);
    Bend { weights, rest: terms.sum::<Vector>().length(), compliance }
}
