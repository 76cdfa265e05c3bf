//! A face against a convex part.
//!
//! Their nearest points are found by alternating projections (Cheney and Goldstein 1959): from the face
//! to the part, and back.

use super::common::collision::{ContactPoint, Part};
use super::common::rapier::*;
use super::common::skin;

/// Rounds of projecting from face to part and back. Each substep goes on from the one before.
const PROJECTION_ROUNDS: usize = 2;

impl Part<'_> {
    /// Starts from the point of the face that has these `weights`. The face rests `clearance` from the part.
    pub fn approach_face(
        &self,
        corners: [Vector; DIM],
        mut weights: [f32; DIM],
        clearance: f32,
    ) -> Option<ContactPoint<[f32; DIM]>> {
        let approach = |weights: [f32; DIM]| {
            let x: Vector = corners.iter().zip(weights).map(|(&corner, b)| corner * b).sum();
            self.approach_point(x, clearance, f32::MAX).map(|contact| (x, contact))
        };
        // Projecting from the core of a ball or a capsule finds the nearest point at once.
        let rounding = match self.shape.as_typed_shape() {
            TypedShape::Ball(ball) => ball.radius,
            TypedShape::Capsule(capsule) => capsule.radius,
            _ => 0.0,
        };
        for _ in 0..if rounding > 0.0 { 1 } else { PROJECTION_ROUNDS } {
            let (x, contact) = approach(weights)?;
            let reach = (contact.distance + rounding).max(clearance);
            weights = skin::nearest_on_face(corners, x - contact.normal * reach);
        }
        Some(approach(weights)?.1.at(weights))
    }
}
