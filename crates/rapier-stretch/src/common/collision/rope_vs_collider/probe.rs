//! The distance from a point of a rope to a convex part.

use super::common::collision::closest_points::nearest;
use super::common::rapier::*;
use super::common::world::{Point, SpatialVector64, narrow, wide};
use super::parts::{Part, Piece};

/// Where a body is at the start of a substep, and the velocity that is expected of it.
#[derive(Clone, Copy)]
pub struct BodyMotion {
    pub center: Point,
    pub rotation: Rotation,
    pub velocity: SpatialVector64,
}

/// A part, where it is at the start of a substep.
pub struct Placed<'a> {
    part: &'a Part,
    body: Option<BodyMotion>,
    origin: Point,
    rotation: Rotation,
}

/// The way out of a part, and the distance from its surface: negative inside.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub normal: Point,
    pub distance: f64,
}

impl Part {
    /// The part on its `body`, if it has one that moves.
    pub fn placed(&self, body: Option<BodyMotion>) -> Placed<'_> {
        let (center, turn) =
            body.map_or((Point::zeros(), Rotation::IDENTITY), |body| (body.center, body.rotation));
        let origin = center + wide(turn * self.pose.translation);
        Placed { part: self, body, origin, rotation: turn * self.pose.rotation }
    }
}

impl Placed<'_> {
    /// `radius` is the rope's. There is none behind a one-sided face.
    pub fn probe(&self, point: Point, radius: f64) -> Option<Probe> {
        let local = self.rotation.inverse() * narrow(point - self.origin);
        if self.part.front.is_some_and(|front| !front.has(local)) {
            return None;
        }
        let (normal, distance) =
            nearest(self.part.piece.shape(), local, 0.01 * radius as f32, f32::MAX)?;
        let normal = wide(self.rotation * normal).normalize();
        Some(Probe { normal, distance: f64::from(distance - self.part.skin) })
    }

    pub fn velocity_at(&self, point: Point) -> Point {
        self.body.map_or(Point::zeros(), |body| body.velocity.at(point - body.center))
    }

    pub fn can_move(&self) -> bool {
        self.body.is_some()
    }

    /// Whether it is a sheet or a line, with no inside to be pushed out of.
    pub fn is_flat(&self) -> bool {
        matches!(self.part.piece, Piece::Segment(_) | Piece::Triangle(_))
    }
}

/// A plane reaches beyond its part, and would stop a node that flies past. Where the path crosses it,
/// look again: the plane there fits better, if the start is outside of it too.
pub(crate) fn look_ahead(
    placed: &Placed<'_>,
    x: Point,
    travel: Point,
    mut probe: Probe,
    radius: f64,
) -> Probe {
    for _ in 0..4 {
        let (gap, approach) = (probe.distance - radius, -travel.dot(&probe.normal));
        if gap <= 0.0 || approach <= gap {
            break;
        }
        let ahead = travel * (gap / approach);
        let Some(next) = placed.probe(x + ahead, radius) else { break };
        let distance = next.distance - next.normal.dot(&ahead);
        if distance < radius || next.normal.dot(&probe.normal) > 0.9999 {
            break;
        }
        probe = Probe { distance, ..next };
    }
    probe
}
