//! Contacts as the game sees them.

use std::fmt;
use std::sync::Arc;

use super::common::collision::{Accept, NearContact, ObjectFilter, Probe};
use super::common::rapier::*;
use super::common::solver::implicit::Substep;
use super::common::world::{Point, direction, narrow};
use crate::base::{ObjectHandle, RopeHandle};

/// A rope against a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RopeContact {
    /// The collider.
    pub collider: ColliderHandle,
    /// The point on the rope's centre line, in m.
    pub position: Vector,
    /// The unit vector from the collider towards the rope.
    pub normal: Vector,
    /// From the rope's surface to the collider's, in m. It is negative where they overlap. Only a
    /// filter is told: for a contact that was made it is zero.
    pub gap: f32,
    /// The rope's mean force on the collider over the step, in N. A filter sees zero.
    pub force: Vector,
}

type AcceptRope = dyn Fn(RopeHandle, &RopeContact) -> bool + Send + Sync;

/// The game's say in which contacts there are. A rope's must pass both filters.
#[derive(Default)]
pub struct ContactFilter {
    pub ropes: Option<Box<AcceptRope>>,
    pub all: Option<Arc<Accept>>,
}

impl ContactFilter {
    pub fn of(&self, object: ObjectHandle) -> ObjectFilter {
        ObjectFilter(self.all.clone().map(|accept| (object, accept)))
    }

    pub fn accepts(
        &self,
        rope: RopeHandle,
        radius: f64,
        (collider, position, probe): (ColliderHandle, Point, Probe),
    ) -> bool {
        let (position, normal, gap) =
            (narrow(position), narrow(probe.normal), (probe.distance - radius) as f32);
        let for_ropes = |accept: &AcceptRope| {
            accept(rope, &RopeContact { collider, position, normal, gap, force: Vector::ZERO })
        };
        let for_all = |accept: &Accept| {
            accept(&NearContact { object: rope.into(), collider, position, normal, gap })
        };
        self.ropes.as_deref().is_none_or(for_ropes) && self.all.as_deref().is_none_or(for_all)
    }
}

impl fmt::Debug for ContactFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContactFilter").finish_non_exhaustive()
    }
}

/// The sums of a step's contacts, by collider.
#[derive(Clone, Debug, Default)]
pub struct Tally(pub(super) Vec<Sum>);

#[derive(Clone, Copy, Debug)]
pub(super) struct Sum {
    pub collider: ColliderHandle,
    pub force: Point,
    /// Of the forces' magnitudes, and of the positions and normals times those.
    pub weight: f64,
    pub position: Point,
    pub normal: Point,
}

impl Tally {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn translate(&mut self, shift: Point) {
        self.0.iter_mut().for_each(|sum| sum.position += shift * sum.weight);
    }

    pub fn add(
        &mut self,
        collider: ColliderHandle,
        at: Point,
        normal: Point,
        force: Point,
        substep: &Substep,
    ) {
        let force = force * substep.share();
        let weight = force.norm();
        let (position, normal) = (at * weight, normal * weight);
        match self.0.iter_mut().rfind(|sum| sum.collider == collider) {
            Some(sum) => {
                (sum.force, sum.weight) = (sum.force + force, sum.weight + weight);
                (sum.position, sum.normal) = (sum.position + position, sum.normal + normal);
            }
            None if weight > 0.0 => self.0.push(Sum { collider, force, weight, position, normal }),
            None => {}
        }
    }

    pub fn contacts(&self) -> impl ExactSizeIterator<Item = RopeContact> {
        self.0.iter().map(|sum| RopeContact {
            collider: sum.collider,
            position: narrow(sum.position / sum.weight),
            normal: narrow(direction(sum.normal)),
            gap: 0.0,
            force: narrow(sum.force),
        })
    }
}
