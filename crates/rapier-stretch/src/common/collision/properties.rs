//! How an object meets colliders and other objects.

use super::common::rapier::*;
use super::common::world::ContactGroups;

/// The collision settings in effect for a rope, a cloth or a soft body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CollisionProperties {
    /// How far from a collider its particles rest: a rope's radius, or the thickness of the others.
    pub radius: f32,
    /// Its half of the distance at which it rests from another object. For a rope that is its radius.
    pub half_gap: f32,
    pub friction: f32,
    pub groups: ContactGroups,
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

/// Which side of a contact between an object and a body gives way. Objects are in dominance group 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pushed {
    Both,
    Object,
    Body,
}

impl Pushed {
    pub fn between(body: &RigidBody) -> Self {
        match body.effective_dominance_group() {
            0 => Self::Both,
            1.. => Self::Object,
            _ => Self::Body,
        }
    }
}
