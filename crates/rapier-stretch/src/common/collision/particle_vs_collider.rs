//! Contact between a particle and a collider of any shape.
//!
//! Once a step, each solid gives one plane for each particle that could reach it, or several if it is not
//! convex. The substeps then see only planes. These are speculative contacts (Firth 2011): a plane is found
//! before the two touch, so a fast particle cannot pass through.

use super::closest_points::nearest;
use super::common::rapier::*;
use super::convex_parts;
use super::solid::Solid;
use crate::numerics::particles::{Flight, LOOKS};

/// A particle looks this many times as far as it would fly in a step.
const FORESIGHT: f32 = 1.5;
/// A part needs no plane of its own if it rises above another's by less than this share of the radius.
const FLUSH: f32 = 0.25;

/// How the particles of one object may move in one step.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub dt: f32,
    /// How far from a surface a particle rests.
    pub radius: f32,
    /// How far from its straight path a particle's constraints may take it.
    pub slack: f32,
    /// The furthest that a particle is lifted out of an overlap.
    pub lift: f32,
    pub gravity: Vector,
}

impl Sweep {
    /// Where a particle would get to, with nothing in its way.
    fn travel(&self, velocity: Vector) -> Vector {
        (velocity + self.gravity * self.dt) * self.dt
    }

    /// How far around itself a particle at `speed` looks for solids.
    pub fn reach(&self, speed: f32) -> f32 {
        self.radius + self.slack + FORESIGHT * (speed + self.gravity.length() * self.dt) * self.dt
    }

    /// The same, as the kernels take it.
    pub fn flight(&self) -> Flight<DIM> {
        let Self { dt, radius, lift, gravity, .. } = *self;
        let (reach, lead) = (self.reach(0.0), FORESIGHT * dt);
        Flight { dt, gravity: gravity.into(), radius, lift, reach, lead }
    }
}

/// A plane that one particle must stay outside of during one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPoint {
    pub normal: Vector,
    /// How far outside the particle starts. It is negative if the particle starts inside.
    pub gap: f32,
    /// From the solid's pivot to the point of its surface, and the velocity of that point.
    pub arm: Vector,
    pub velocity: Vector,
}

impl ContactPoint {
    /// How far along the normal to lift a particle that starts inside. The plane then stands
    /// `gap.max(0)` behind the particle.
    ///
    /// The lift happens between steps, so it gives no velocity, and an overlap does not shoot the
    /// particle out. A deep overlap is worked off over several steps.
    pub fn lift(&self, sweep: &Sweep) -> f32 {
        (-self.gap).clamp(0.0, sweep.lift)
    }
}

impl Solid<'_> {
    /// Fills `points` with the planes that keep a particle out during this step, the nearest first.
    /// The solid must be [`rewound`](Self::rewound) to the step's start, and `bounds` are its own.
    pub fn contact_points(
        &self,
        bounds: &Aabb,
        sweep: &Sweep,
        (x, v): (Vector, Vector),
        points: &mut Vec<ContactPoint>,
    ) {
        points.clear();
        let reach = sweep.reach((v - self.velocity_at(x)).length());
        if (bounds.mins - x).max(x - bounds.maxs).max_element() > reach {
            return;
        }
        if !convex_parts::has_parts(self.shape) {
            return points.extend(self.contact_point(sweep, reach, x, v));
        }

        let local = self.pose.inverse_transform_point(x);
        let around = Aabb::from_half_extents(local, Vector::splat(reach + self.skin));
        let for_each_part = |visit: &mut dyn FnMut(Solid<'_>)| {
            convex_parts::visit(self.shape, &around, &mut |part| {
                if part.front.is_none_or(|front| front.has(local)) {
                    visit(Solid { shape: part.shape, pose: self.pose * part.pose, ..*self });
                }
            });
        };
        let mut least = reach + self.skin;
        for_each_part(&mut |part| {
            if let Some((_, distance)) = part.nearest(x, least) {
                least = distance;
                points.clear();
                points.extend(part.contact_point(sweep, reach, x, v));
            }
        });
        // The planes of a flat floor's other triangles lean, and would trip a sliding particle.
        if !points.is_empty() {
            for_each_part(&mut |part| {
                if !points.iter().any(|contact| part.is_behind(contact, sweep, x)) {
                    points.extend(part.contact_point(sweep, reach, x, v));
                }
            });
        }
    }

    /// Whether the plane of a particle at `x` keeps it from all of this solid.
    fn is_behind(&self, contact: &ContactPoint, sweep: &Sweep, x: Vector) -> bool {
        self.shape.as_support_map().is_some_and(|shape| {
            let top = shape.support_point(&self.pose, contact.normal);
            contact.normal.dot(x - top) - self.skin >= contact.gap + (1.0 - FLUSH) * sweep.radius
        })
    }

    /// The plane of a convex solid, if it is within `reach`.
    fn contact_point(
        &self,
        sweep: &Sweep,
        reach: f32,
        x: Vector,
        v: Vector,
    ) -> Option<ContactPoint> {
        let plane_from = |ahead: Vector, range: f32| {
            let (normal, distance) = self.nearest(x + ahead, range + self.skin)?;
            let gap = distance - sweep.radius - self.skin - normal.dot(ahead);
            let point = x + ahead - normal * distance;
            Some(ContactPoint {
                normal,
                gap,
                arm: point - self.pivot,
                velocity: self.surface_velocity(point, normal, sweep.dt),
            })
        };
        let mut contact = plane_from(Vector::ZERO, reach)?;

        // A plane reaches beyond its solid, and would stop a particle that flies past. Where the path
        // crosses it, look again: the plane there fits better, if the start is outside of it too.
        let turning = (contact.velocity - self.velocity).project_onto_normalized(contact.normal);
        let travel = sweep.travel(v - self.velocity - turning);
        let (mut good, mut too_far) = (0.0, f32::INFINITY);
        for _ in 0..LOOKS {
            let approach = -travel.dot(contact.normal);
            if approach <= contact.gap || contact.gap - good * approach <= 0.01 * sweep.radius {
                break;
            }
            let share = (contact.gap / approach).min(0.5 * (good + too_far));
            match plane_from(travel * share, 2.0 * reach) {
                Some(next) if next.gap >= 0.0 => (contact, good) = (next, share),
                _ => too_far = share,
            }
        }
        Some(contact)
    }

    /// The outward normal and the signed distance at `point`, unless it is outside by over `range`.
    pub fn nearest(&self, point: Vector, range: f32) -> Option<(Vector, f32)> {
        let local = self.pose.inverse_transform_point(point);
        let (normal, distance) = nearest(self.shape, local, 1e-3 * range.abs(), range)?;
        (distance <= range).then_some((self.pose.rotation * normal, distance))
    }
}
