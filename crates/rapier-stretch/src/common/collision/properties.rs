//! How an object meets colliders and other objects.

use super::common::rapier::*;

/// The collision settings in effect for a rope, a cloth or a soft body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CollisionProperties {
    /// How far from a collider its particles rest: a rope's radius, or the thickness of the others.
    pub radius: f32,
    pub friction: f32,
    pub groups: InteractionGroups,
    /// It meets the other objects that have this set.
    pub collide_objects: bool,
    pub self_collision: bool,
    /// Only a rope has any.
    pub restitution: f32,
    /// A rope meets the bodies that hold it.
    pub collide_attached: bool,
    /// A cloth or a soft body moves no rigid body.
    pub one_way: bool,
}

impl CollisionProperties {
    /// Whether two objects collide with each other.
    pub fn meets(&self, other: &Self) -> bool {
        self.collide_objects && other.collide_objects && self.groups.test(other.groups)
    }
}
