//! The game's say in which contacts there are.

use std::fmt;
use std::sync::Arc;

use super::common::rapier::*;
use super::solid::SolidSource;
use crate::base::ObjectHandle;

/// A contact that a rope, a cloth or a soft body is about to make with a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearContact {
    /// The rope, cloth or soft body.
    pub object: ObjectHandle,
    /// The collider.
    pub collider: ColliderHandle,
    /// The point of the object, in world space, in m.
    pub position: Vector,
    /// The unit vector from the collider towards the object.
    pub normal: Vector,
    /// From the object's surface to the collider's, in m. It is negative where they overlap.
    pub gap: f32,
}

pub(crate) type Accept = dyn Fn(&NearContact) -> bool + Send + Sync;

/// The game's filter, as it applies to one object.
#[derive(Clone, Default)]
pub(crate) struct ObjectFilter(pub Option<(ObjectHandle, Arc<Accept>)>);

impl ObjectFilter {
    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    pub fn accepts(&self, solid: SolidSource, position: Vector, normal: Vector, gap: f32) -> bool {
        let (Some((object, accept)), SolidSource::Collider(collider)) = (&self.0, solid) else {
            return true;
        };
        accept(&NearContact { object: *object, collider, position, normal, gap })
    }
}

impl fmt::Debug for ObjectFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_set() { "Some(..)" } else { "None" })
    }
}
