//! Contact between particles and Parry shapes.
//!
//! Once per step, an object asks its [`Scenery`] for the solids near it, and each solid gives one
//! plane for each particle that could reach it, or several if it is not convex. The substeps then see
//! only planes.

pub(super) mod parts;
mod scenery;
mod simple;
mod solid;

pub(super) use scenery::{
    JUMP_SPEED, Nearby, Obstacle, Query, Scenery, Streaks, check_pose, moving_solid, solid_of,
};
pub(super) use solid::{Solid, Sweep, nearest};

use super::rapier::{InteractionGroups, Vector};
use crate::check;
use crate::error::Result;
use crate::quality::check_effort;

/// The settings that ropes, cloths and soft bodies all have.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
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
pub(super) use surface_setters;

/// A plane that one particle must stay outside of during one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub normal: Vector,
    /// How far outside the particle starts. It is negative if the particle starts inside.
    pub gap: f32,
    /// The velocity of the solid's surface.
    pub velocity: Vector,
}

impl Touch {
    /// How far along the normal to lift a particle that starts inside. The plane then stands
    /// `gap.max(0)` behind the particle.
    ///
    /// The lift happens between steps, so it gives no velocity, and an overlap does not shoot the
    /// particle out. A deep overlap is worked off over several steps.
    pub fn lift(&self, sweep: &Sweep) -> f32 {
        (-self.gap).clamp(0.0, sweep.radius + sweep.slack)
    }
}

/// How far along the edge from zero to `u`, and along another, the two are nearest.
pub(super) fn nearest_on_edges(u: Vector, [start, end]: [Vector; 2]) -> [f32; 2] {
    let within = |share: f32| if share > 0.0 { share.min(1.0) } else { 0.0 };
    let v = end - start;
    let across = u.reject_from(v);
    let first = within(start.dot(across) / across.length_squared());
    let second = within((u * first - start).dot(v) / v.length_squared());
    [within((start + v * second).dot(u) / u.length_squared()), second]
}
