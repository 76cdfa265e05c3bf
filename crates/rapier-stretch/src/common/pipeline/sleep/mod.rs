//! Sleep for ropes, cloth, soft bodies and the links that are tied to them.
//!
//! An object that has been at rest for a while takes a [`fingerprint`] of all that could move it: gravity,
//! the air, the colliders near it and the bodies that it is tied to. It sleeps for as long as that stays the
//! same, and no dynamic body among those is awake. The objects of an island sleep and wake together.

mod fall_asleep;
mod fingerprint;

pub(crate) use fall_asleep::let_island_sleep;

use super::common;
use common::collision::Nearby;
use common::rapier::*;

/// Scratch space.
#[derive(Debug, Default)]
pub(crate) struct SleepScratch {
    pub nearby: Nearby,
    bodies: Vec<RigidBodyHandle>,
}
