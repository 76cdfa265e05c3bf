//! A convex part where it is in one substep, as the rope's `f64` points see it.

use super::common::collision::{ContactPoint, ObjectFilter, Part, Solid, look_ahead};
use super::common::coupling::SolverBody;
use super::common::rapier::*;
use super::common::world::{Point, narrow, wide};
use super::gather::{NearPart, NearbyParts};

/// Its distances are from the solid's skin.
pub struct Placed<'a> {
    pub solid: &'a Solid,
    body: Option<&'a SolverBody>,
    /// The part's pose is relative to this, so that it is precise far from zero.
    origin: Point,
    part: Part<'a>,
    radius: f32,
}

impl NearbyParts {
    /// For a rope of this `radius`.
    pub fn place<'a>(
        &'a self,
        near: &'a NearPart,
        bodies: &'a [SolverBody],
        radius: f64,
    ) -> Placed<'a> {
        let (solid, part) = (&self.solids[near.solid], near.part.get());
        let body = solid.body.map(|body| &bodies[body]);
        let (center, turn) =
            body.map_or((Point::zeros(), Rotation::IDENTITY), |it| (it.center, it.rotation));
        let pose = Pose::from_parts(Vector::ZERO, turn * part.pose.rotation);
        let origin = center + wide(turn * part.pose.translation);
        Placed { solid, body, origin, part: Part { pose, ..part }, radius: radius as f32 }
    }
}

impl Placed<'_> {
    pub fn approach_point(&self, point: Point) -> Option<ContactPoint> {
        let contact =
            self.part.approach_point(narrow(point - self.origin), self.radius, f32::MAX)?;
        Some(self.outside_skin(contact))
    }

    /// The point of a segment that is nearest, if it is nearer than `within`. Its ends have these `contacts`.
    pub fn approach_segment(
        &self,
        ends: [Point; 2],
        contacts: [ContactPoint; 2],
        within: f32,
    ) -> Option<ContactPoint<[f32; 2]>> {
        let (ends, contacts) =
            (ends.map(|end| narrow(end - self.origin)), contacts.map(|it| self.outside_shape(it)));
        let contact =
            self.part.approach_segment(ends, contacts, self.radius, within + self.solid.skin)?;
        Some(self.outside_skin(contact))
    }

    /// The plane for a node at `x` that has this `contact` and is about to move by `travel`.
    pub fn plane_for(&self, x: Point, contact: ContactPoint, travel: Point) -> ContactPoint {
        look_ahead(contact, narrow(travel), self.radius, |ahead| {
            self.approach_point(x + wide(ahead))
        })
        .0
    }

    pub fn is_wanted<W>(&self, filter: &ObjectFilter, x: Point, contact: ContactPoint<W>) -> bool {
        filter.accepts(self.solid, narrow(x), &self.outside_shape(contact))
    }

    pub fn velocity_at(&self, point: Point) -> Point {
        self.body.map_or(Point::zeros(), |body| body.velocity.at(point - body.center))
    }

    /// Around where it is and where it will be in `time` seconds, if it is on a body.
    pub fn moving_bounds(&self, time: f64) -> Option<Aabb> {
        self.body?;
        let bounds = self.part.shape.compute_aabb(&self.part.pose).translated(narrow(self.origin));
        let travel = (self.velocity_at(self.origin).norm() * time) as f32;
        Some(bounds.add_half_extents(Vector::splat(travel + self.solid.skin)))
    }

    fn outside_skin<W>(&self, contact: ContactPoint<W>) -> ContactPoint<W> {
        ContactPoint { distance: contact.distance - self.solid.skin, ..contact }
    }

    fn outside_shape<W>(&self, contact: ContactPoint<W>) -> ContactPoint<W> {
        ContactPoint { distance: contact.distance + self.solid.skin, ..contact }
    }
}
