//! Between Bevy's space and the simulation's, in 3D.

use bevy::math::Affine3A;
use bevy::prelude::*;
pub(super) use bevy_rapier3d as bevy_rapier;
use bevy_rapier3d::rapier::math::{Pose, Rotation};
pub(super) use rapier_stretch::dim3 as plain;

pub(super) const DIM: usize = 3;

/// The part of a point of Bevy's that is simulated.
pub(super) fn flatten(point: Vec3) -> Vec3 {
    point
}

/// The inverse of [`flatten`]. `around` has what that leaves out.
pub(super) fn lift(point: Vec3, _around: Vec3) -> Vec3 {
    point
}

/// A transform without its scale, as bevy_rapier gives it to a body.
pub(super) fn pose_of(transform: &Transform) -> Pose {
    Pose::from_parts(transform.translation, transform.rotation)
}

pub(super) fn joint_pose(map: Affine3A) -> plain::JointPose {
    plain::JointPose { matrix: map.matrix3.into(), translation: map.translation.into() }
}

pub(super) fn quat_of(rotation: Rotation) -> Quat {
    rotation
}

pub(super) fn with_axis(
    chain: plain::HingeChainBuilder,
    axis: Vec3,
) -> Result<plain::HingeChainBuilder, rapier_stretch::StretchError> {
    Ok(chain.axis(axis))
}

/// The spin that `rotation` turns into `spin`.
pub(super) fn unturn(rotation: Rotation, spin: Vec3) -> Vec3 {
    rotation.inverse() * spin
}
