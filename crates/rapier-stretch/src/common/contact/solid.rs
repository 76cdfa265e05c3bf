//! The planes between one particle and one shape.

use super::super::rapier::*;
use super::super::space;
use super::super::space::rapier::parry::bounding_volume::BoundingVolume;
use super::{Touch, parts};
use crate::particles::{Flight, LOOKS};

/// A particle looks this many times as far as it would fly in a step.
const FORESIGHT: f32 = 1.5;
/// A part needs no plane of its own if it rises above another's by less than this share of the radius.
const FLUSH: f32 = 0.25;

/// A friction or restitution value, with the rule by which it combines.
#[derive(Clone, Copy)]
pub struct Coefficient(pub f32, pub CoefficientCombineRule);

impl Coefficient {
    pub fn with(self, ours: f32) -> f32 {
        CoefficientCombineRule::combine(ours, self.0, CoefficientCombineRule::Average, self.1)
            .max(0.0)
    }
}

/// A shape as it is at the end of the step, and how it moves.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub shape: &'a dyn Shape,
    pub pose: Pose,
    pub body: Option<RigidBodyHandle>,
    pub skin: f32,
    pub friction: Coefficient,
    pub restitution: Coefficient,
    /// The point that has `velocity`, and that `spin` is about.
    pub pivot: Vector,
    pub velocity: Vector,
    pub spin: AngVector,
}

/// How the particles of one object may move in one step.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub dt: f32,
    /// How far from a surface a particle rests.
    pub radius: f32,
    /// How far from its straight path a particle's constraints may take it.
    pub slack: f32,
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
        let Self { dt, radius, slack, gravity } = *self;
        let (reach, lead) = (self.reach(0.0), FORESIGHT * dt);
        Flight { dt, gravity: gravity.into(), radius, lift: radius + slack, reach, lead }
    }
}

impl Solid<'_> {
    pub fn bounds(&self) -> Aabb {
        let bounds = self.shape.compute_aabb(&self.pose);
        bounds.add_half_extents(Vector::splat(self.skin))
    }

    /// The same solid, in coordinates whose zero is at `origin`.
    pub fn relative_to(mut self, origin: Vector) -> Self {
        self.pose.translation -= origin;
        self.pivot -= origin;
        self
    }

    /// The same solid, where it was `dt` seconds earlier.
    pub fn rewound(mut self, dt: f32) -> Self {
        if self.spin != AngVector::default() {
            let turn = space::turned(Rotation::IDENTITY, self.spin * -dt);
            let translation = self.pivot + turn * (self.pose.translation - self.pivot);
            self.pose = Pose::from_parts(translation, turn * self.pose.rotation);
        }
        self.relative_to(self.velocity * dt)
    }

    /// Around where it is and where it was `dt` seconds earlier.
    pub fn swept_bounds(&self, dt: f32) -> Aabb {
        self.bounds().merged(&self.rewound(dt).bounds())
    }

    /// About the speed of its fastest point, in m/s. The spin of an endless shape does not count.
    pub fn top_speed(&self) -> f32 {
        if self.spin == AngVector::default() || self.shape.as_halfspace().is_some() {
            return self.velocity.length();
        }
        let corners = self.bounds().vertices();
        corners.into_iter().map(|corner| self.velocity_at(corner).length()).fold(0.0, f32::max)
    }

    pub(super) fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + space::swing(self.spin, point - self.pivot)
    }

    /// Fills `touches` with the planes that keep a particle out during this step, the nearest first.
    /// The solid must be [`rewound`](Self::rewound) to the step's start, and `bounds` are its own.
    pub fn touches(
        &self,
        bounds: &Aabb,
        sweep: &Sweep,
        (x, v): (Vector, Vector),
        touches: &mut Vec<Touch>,
    ) {
        touches.clear();
        let reach = sweep.reach((v - self.velocity_at(x)).length());
        if (bounds.mins - x).max(x - bounds.maxs).max_element() > reach {
            return;
        }
        if !parts::has_parts(self.shape) {
            return touches.extend(self.touch(sweep, reach, x, v));
        }

        let local = self.pose.inverse_transform_point(x);
        let around = Aabb::from_half_extents(local, Vector::splat(reach + self.skin));
        let for_each_part = |visit: &mut dyn FnMut(Solid<'_>)| {
            parts::visit(self.shape, &around, &mut |_, shape, pose| {
                visit(Solid { shape, pose: self.pose * pose, ..*self });
            });
        };
        let mut least = reach + self.skin;
        for_each_part(&mut |part| {
            if let Some((_, distance)) = part.nearest(x, least) {
                least = distance;
                touches.clear();
                touches.extend(part.touch(sweep, reach, x, v));
            }
        });
        // The planes of a flat floor's other triangles lean, and would trip a sliding particle.
        if !touches.is_empty() {
            for_each_part(&mut |part| {
                if !touches.iter().any(|touch| part.is_behind(touch, sweep, x)) {
                    touches.extend(part.touch(sweep, reach, x, v));
                }
            });
        }
    }

    /// Whether the plane of a particle at `x` keeps it from all of this solid.
    fn is_behind(&self, touch: &Touch, sweep: &Sweep, x: Vector) -> bool {
        self.shape.as_support_map().is_some_and(|shape| {
            let top = shape.support_point(&self.pose, touch.normal);
            touch.normal.dot(x - top) - self.skin >= touch.gap + (1.0 - FLUSH) * sweep.radius
        })
    }

    /// The plane of a convex solid, if it is within `reach`.
    fn touch(&self, sweep: &Sweep, reach: f32, x: Vector, v: Vector) -> Option<Touch> {
        let plane_from = |ahead: Vector, range: f32| {
            let (normal, distance) = self.nearest(x + ahead, range + self.skin)?;
            let gap = distance - sweep.radius - self.skin - normal.dot(ahead);
            Some(Touch { normal, gap, velocity: self.velocity_at(x + ahead - normal * distance) })
        };
        let mut touch = plane_from(Vector::ZERO, reach)?;

        // A plane reaches beyond its solid, and would stop a particle that flies past. Where the path
        // crosses it, look again: the plane there fits better, if the start is outside of it too.
        let turning = (touch.velocity - self.velocity).project_onto_normalized(touch.normal);
        let travel = sweep.travel(v - self.velocity - turning);
        let (mut good, mut too_far) = (0.0, f32::INFINITY);
        for _ in 0..LOOKS {
            let approach = -travel.dot(touch.normal);
            if approach <= touch.gap || touch.gap - good * approach <= 0.01 * sweep.radius {
                break;
            }
            let share = (touch.gap / approach).min(0.5 * (good + too_far));
            match plane_from(travel * share, 2.0 * reach) {
                Some(next) if next.gap >= 0.0 => (touch, good) = (next, share),
                _ => too_far = share,
            }
        }
        Some(touch)
    }

    /// The outward normal and the signed distance at `point`, unless it is outside by over `range`.
    fn nearest(&self, point: Vector, range: f32) -> Option<(Vector, f32)> {
        let local = self.pose.inverse_transform_point(point);
        let (normal, distance) = nearest(self.shape, local, 1e-3 * range.abs(), range)?;
        (distance <= range).then_some((self.pose.rotation * normal, distance))
    }
}

/// The outward normal and the signed distance at the point `local` of a shape's frame. A shape that is
/// not convex is searched only within `range`.
pub fn nearest(shape: &dyn Shape, local: Vector, nudge: f32, range: f32) -> Option<(Vector, f32)> {
    // Asked itself, a rounded shape searches slowly and stops short.
    if let Some((core, radius)) = space::core_of(shape) {
        return nearest(core, local, nudge, range)
            .map(|(normal, to_core)| (normal, to_core - radius));
    }
    // A point on the surface, or at a ball's centre, has no direction: ask just beside it.
    for offset in [Vector::ZERO, Vector::splat(nudge), Vector::X * -nudge] {
        let projection = if shape.is_convex() {
            // No range here: it would hide a particle that is deep inside.
            shape.project_local_point(local + offset, false)
        } else {
            shape.project_local_point_with_max_dist(local + offset, false, range)?
        };
        let outward = if projection.is_inside { -1.0 } else { 1.0 };
        let (normal, length) =
            ((local + offset - projection.point) * outward).normalize_and_length();
        let noise = 8.0 * f32::EPSILON * projection.point.abs().max_element();
        if length > noise && length.is_finite() {
            return Some((normal, (local - projection.point).dot(normal)));
        }
    }
    None
}
