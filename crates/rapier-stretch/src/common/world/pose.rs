//! Checking a pose that the game has given.

use super::common::rapier::*;
use crate::base::{Result, check};

pub fn check_pose(field: &'static str, pose: Pose) -> Result<Pose> {
    check::vector(field, pose.translation)?;
    let unit = (pose.rotation.length_squared() - 1.0).abs() < 1e-3;
    check::require(unit, field, pose, "finite, with a rotation of unit length")
}
