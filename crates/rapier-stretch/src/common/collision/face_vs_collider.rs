//! Contact between a face and a collider that is slim enough to slip between particles.
//!
//! Their nearest points are found by alternating projections (Cheney and Goldstein 1959): from the face
//! to the solid, and back.

use super::closest_points::nearest;
use super::common::rapier::*;
use super::common::world::SpatialVector32;
use super::common::{skin, space};
use super::convex_parts;
use super::particle_vs_collider::Sweep;
use super::properties::Pushed;
use super::solid::{Solid, SolidSource};

/// A solid is slim if it fits through a gap of this many edges.
const SLIM: f32 = 2.0;

/// Rounds of projecting from face to solid and back. Each substep goes on from the one before.
const PROJECTION_ROUNDS: usize = 2;

/// A solid that is looked at again in every substep, as it is at the start of the step.
#[derive(Clone, Debug)]
pub(crate) struct NearSolid {
    pub source: SolidSource,
    pub shape: SharedShape,
    pub pose: Pose,
    pub pivot: Vector,
    pub path: SpatialVector32,
    /// The radius of a ball or a capsule. Projecting from its core finds the nearest point at once.
    rounding: f32,
    /// How far from its surface a face rests.
    pub clearance: f32,
    /// Around every face that it may meet in this step.
    pub region: Aabb,
    pub friction: f32,
    /// The number that the solver knows its body by, if it moves that.
    pub body: Option<usize>,
    pub pushed: Pushed,
    /// Nothing can stop it, so its contacts give way where they cannot be met.
    pub yields: bool,
}

/// Whether `shape` could pass between particles that are `spacing` apart. Only particles can tell which side of a
/// one-sided shape they are on.
pub fn is_slim(shape: &dyn Shape, spacing: f32) -> bool {
    let extents = shape.compute_local_aabb().extents().to_array();
    extents.iter().filter(|&&extent| extent >= SLIM * spacing).count() <= 1
        && !convex_parts::is_one_sided(shape)
}

impl NearSolid {
    /// A solid that particles at up to `speed` may meet.
    pub fn new(
        (solid, shape): (&Solid<'_>, &SharedShape),
        (sweep, speed): (&Sweep, f32),
        friction: f32,
        (body, pushed, yields): (Option<usize>, Pushed, bool),
    ) -> Self {
        let rounding = shape.as_ball().map(|ball| ball.radius);
        let reach = sweep.reach(speed + solid.top_speed());
        Self {
            source: solid.source,
            shape: shape.clone(),
            pose: solid.pose,
            pivot: solid.pivot,
            path: SpatialVector32 { linear: solid.velocity, angular: solid.spin },
            rounding: rounding.or(shape.as_capsule().map(|capsule| capsule.radius)).unwrap_or(0.0),
            clearance: sweep.radius + solid.skin,
            region: solid.bounds().add_half_extents(Vector::splat(reach)),
            friction,
            body,
            pushed,
            yields,
        }
    }

    pub fn pose_after(&self, moved: SpatialVector32) -> Pose {
        let turn = space::turned(Rotation::IDENTITY, moved.angular);
        let translation = self.pivot + moved.linear + turn * (self.pose.translation - self.pivot);
        Pose::from_parts(translation, turn * self.pose.rotation)
    }

    pub fn nearest(&self, pose: &Pose, point: Vector) -> Option<(Vector, f32)> {
        let local = pose.inverse_transform_point(point);
        let (normal, distance) = nearest(&*self.shape, local, 0.01 * self.clearance, f32::MAX)?;
        Some((pose.rotation * normal, distance))
    }

    /// Moves `weights` towards the face's point that is nearest to the solid. Returns that point, with
    /// the solid's normal and distance there.
    pub fn approach(
        &self,
        pose: &Pose,
        corners: [Vector; DIM],
        weights: &mut [f32; DIM],
    ) -> Option<(Vector, Vector, f32)> {
        let probe = |weights: &[f32; DIM]| {
            let x: Vector = corners.iter().zip(weights).map(|(&corner, &b)| corner * b).sum();
            self.nearest(pose, x).map(|(normal, distance)| (x, normal, distance))
        };
        for _ in 0..if self.rounding > 0.0 { 1 } else { PROJECTION_ROUNDS } {
            let (x, normal, distance) = probe(weights)?;
            let reach = (distance + self.rounding).max(self.clearance);
            *weights = skin::nearest_on_face(corners, x - normal * reach);
        }
        probe(weights)
    }
}
