//! The game's say in which contacts there are.

use std::fmt;
use std::sync::Arc;

use super::common::rapier::*;
use super::contact_point::ContactPoint;
use super::solid::{Solid, SolidSource};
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

type Accept = Arc<dyn Fn(&NearContact) -> bool + Send + Sync>;

/// The game's filters. A rope's contacts must pass both.
#[derive(Default)]
pub(crate) struct ContactFilter {
    pub all: Option<Accept>,
    pub ropes: Option<Accept>,
}

/// Those that apply to one object.
#[derive(Clone, Default)]
pub(crate) struct ObjectFilter(Option<(ObjectHandle, [Option<Accept>; 2])>);

impl ContactFilter {
    pub fn of(&self, object: ObjectHandle) -> ObjectFilter {
        let for_ropes = self.ropes.as_ref().filter(|_| matches!(object, ObjectHandle::Rope(_)));
        let filters = [for_ropes.cloned(), self.all.clone()];
        ObjectFilter(filters.iter().any(Option::is_some).then_some((object, filters)))
    }
}

impl ObjectFilter {
    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// Whether the game wants the `contact` that a point of the object at `position` has with the shape of a `solid`.
    pub fn accepts<W>(&self, solid: &Solid, position: Vector, contact: &ContactPoint<W>) -> bool {
        let (Some((object, filters)), SolidSource::Collider(collider)) = (&self.0, solid.source)
        else {
            return true;
        };
        let (normal, gap) = (contact.normal, contact.distance - solid.clearance);
        let near = NearContact { object: *object, collider, position, normal, gap };
        filters.iter().flatten().all(|accept| accept(&near))
    }
}

impl fmt::Debug for ContactFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContactFilter").finish_non_exhaustive()
    }
}

impl fmt::Debug for ObjectFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_set() { "Some(..)" } else { "None" })
    }
}
