//! Contacts as the game sees them.

use super::common::collision::NearContact;
use super::common::rapier::*;
use super::common::solver::implicit::Substep;
use super::common::world::{Point, direction, narrow};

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

impl RopeContact {
    /// As a filter sees it.
    pub(crate) fn foreseen(
        &NearContact { collider, position, normal, gap, .. }: &NearContact,
    ) -> Self {
        Self { collider, position, normal, gap, force: Vector::ZERO }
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
