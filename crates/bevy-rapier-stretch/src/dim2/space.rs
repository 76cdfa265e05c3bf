//! Between Bevy's space and the simulation's, which in 2D is the xy plane.

use bevy::math::Affine3A;
use bevy::prelude::*;
pub(super) use bevy_rapier2d as bevy_rapier;
use bevy_rapier2d::rapier::math::{Pose, Rotation};
use rapier_stretch::StretchError;
pub(super) use rapier_stretch::dim2 as plain;

pub(super) const DIM: usize = 2;

/// The part of a point of Bevy's that is simulated.
pub(super) fn flatten(point: Vec3) -> Vec2 {
    point.truncate()
}

/// The inverse of [`flatten`]. `around` has what that leaves out.
pub(super) fn lift(point: Vec2, around: Vec3) -> Vec3 {
    point.extend(around.z)
}

/// A transform without its scale, as bevy_rapier gives it to a body.
pub(super) fn pose_of(transform: &Transform) -> Pose {
    Pose::new(transform.translation.truncate(), transform.rotation.to_scaled_axis().z)
}

pub(super) fn joint_pose(map: Affine3A) -> plain::JointPose {
    plain::JointPose {
        matrix: Mat2::from_mat3a(map.matrix3),
        translation: map.translation.truncate(),
    }
}

pub(super) fn quat_of(rotation: Rotation) -> Quat {
    Quat::from_rotation_z(rotation.angle())
}

pub(super) fn with_axis(
    _: plain::HingeChainBuilder,
    axis: Vec2,
) -> Result<plain::HingeChainBuilder, StretchError> {
    Err(StretchError::invalid("axis", axis, "`None` in 2D, where every hinge turns about z"))
}

/// The spin that a rotation turns into `spin`.
pub(super) fn unturn(_: Rotation, spin: f32) -> f32 {
    spin
}
