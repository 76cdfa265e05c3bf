//! How an object meets colliders and other objects.

use super::common::rapier::*;
use crate::base::{Result, check, check_effort};

/// The settings that ropes, cloths and soft bodies all have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub friction: f32,
    pub groups: InteractionGroups,
    pub gravity_scale: f32,
    pub effort: f32,
    pub can_sleep: bool,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            friction: 0.5,
            groups: InteractionGroups::all(),
            gravity_scale: 1.0,
            effort: 1.0,
            can_sleep: true,
        }
    }
}

impl Surface {
    pub fn checked(self) -> Result<Self> {
        check::non_negative("friction", self.friction)?;
        check::finite("gravity_scale", self.gravity_scale)?;
        check_effort(self.effort)?;
        Ok(self)
    }
}

/// The builder methods that fill in a `surface` field.
macro_rules! surface_setters {
    () => {
        /// The coefficient of friction, combined with a collider's by that collider's rule.
        /// Default: 0.5.
        pub fn friction(mut self, friction: f32) -> Self {
            self.surface.friction = friction;
            self
        }

        /// The groups that decide which colliders it meets. Default: all.
        pub fn collision_groups(mut self, groups: InteractionGroups) -> Self {
            self.surface.groups = groups;
            self
        }

        /// A factor on gravity. Default: 1.
        pub fn gravity_scale(mut self, scale: f32) -> Self {
            self.surface.gravity_scale = scale;
            self
        }

        /// A factor on its number of substeps, from 0.1 to 16, on top of the capability's. Less is
        /// cheaper and stretchier. Default: 1.
        #[doc(alias = "quality")]
        pub fn effort(mut self, effort: f32) -> Self {
            self.surface.effort = effort;
            self
        }

        /// Whether it stops being stepped once it has come to rest. Default: true.
        pub fn can_sleep(mut self, can_sleep: bool) -> Self {
            self.surface.can_sleep = can_sleep;
            self
        }
    };
}

pub(crate) use surface_setters;

/// How a rope meets solids.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sheath {
    pub surface: Surface,
    pub radius: f32,
    pub restitution: f32,
    pub collide_attached: bool,
    pub collide_objects: bool,
    pub self_collision: bool,
}
