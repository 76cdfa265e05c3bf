//! Describing how much a joint can take.

use std::sync::Arc;

use super::common::rapier::*;
use super::common::world::RapierSets;
use super::load::JointLoad;
use crate::base::{Result, check};

/// A load is steady while it changes by less than this share of the limit.
const STEADY: f32 = 0.005;

/// What one of Rapier's impulse joints can take. Its values are checked when it is
/// [added](super::JointStrength::add).
#[derive(Clone, Debug)]
#[must_use]
pub struct Breakable {
    pub(super) joint: ImpulseJointHandle,
    pub(super) name: Option<Arc<str>>,
    pub(super) break_force: Option<f32>,
    pub(super) break_torque: Option<f32>,
}

impl Breakable {
    /// A joint whose load is read, and that never breaks until it is given a limit.
    pub fn new(joint: ImpulseJointHandle) -> Self {
        Self { joint, name: None, break_force: None, break_torque: None }
    }

    /// The force, in any direction, past which it breaks, in N. Default: none.
    pub fn break_force(mut self, force: impl Into<Option<f32>>) -> Self {
        self.break_force = force.into();
        self
    }

    /// The torque, about any axis through its anchor, past which it breaks, in N·m. Default: none.
    pub fn break_torque(mut self, torque: impl Into<Option<f32>>) -> Self {
        self.break_torque = torque.into();
        self
    }

    /// A name for its event. Default: none.
    pub fn name(mut self, name: impl AsRef<str>) -> Self {
        self.name = Some(name.as_ref().into());
        self
    }

    pub(super) fn checked(self) -> Result<Self> {
        check::positive_if_set("break_force", self.break_force)?;
        check::positive_if_set("break_torque", self.break_torque)?;
        Ok(self)
    }

    pub(super) fn found_in(self, world: &RapierSets<'_>) -> Result<Self> {
        let exists = world.impulse_joints.contains(self.joint);
        check::require(exists, "joint", self.joint.into_raw_parts(), "a joint in the world")?;
        Ok(self)
    }

    /// Whether two loads differ by enough to matter to its limits.
    pub(super) fn tells_apart(&self, a: JointLoad, b: JointLoad) -> bool {
        let scaled = |a: f32, b: f32| (a - b).abs() / STEADY;
        self.breaks(JointLoad {
            force: scaled(a.force, b.force),
            torque: scaled(a.torque, b.torque),
        })
    }

    pub(super) fn breaks(&self, load: JointLoad) -> bool {
        self.break_force.is_some_and(|limit| load.force > limit)
            || self.break_torque.is_some_and(|limit| load.torque > limit)
    }
}
