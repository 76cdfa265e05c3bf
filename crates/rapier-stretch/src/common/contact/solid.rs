//! The plane between one particle and one shape.

use super::super::rapier::*;
use super::super::space;
use super::Touch;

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
        self.radius + self.slack + 1.5 * (speed + self.gravity.length() * self.dt) * self.dt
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

    /// The plane that keeps a particle out during this step, if it can get near enough to need one.
    /// `bounds` are the solid's own.
    pub fn touch(&self, bounds: &Aabb, sweep: &Sweep, x: Vector, v: Vector) -> Option<Touch> {
        // Ride with the solid: there it stands still, at its end pose.
        let velocity = self.velocity + space::swing(self.spin, x - self.pivot);
        let start = x + velocity * sweep.dt;
        let reach = sweep.reach((v - velocity).length());
        if (bounds.mins - start).max(start - bounds.maxs).max_element() > reach {
            return None;
        }
        let (mut normal, distance) = self.nearest(start, reach + self.skin)?;
        let mut gap = distance - sweep.radius - self.skin;

        // A plane reaches beyond its solid, and would stop a particle that flies past. Where the path
        // crosses it, look again: the plane there fits better, if the start is outside of it too.
        let travel = sweep.travel(v - velocity);
        for _ in 0..2 {
            let approach = -travel.dot(normal);
            if gap <= 0.0 || approach <= gap {
                break;
            }
            let ahead = travel * (gap / approach);
            let Some((next, distance)) = self.nearest(start + ahead, 2.0 * reach + self.skin)
            else {
                break;
            };
            let next_gap = distance - sweep.radius - self.skin - next.dot(ahead);
            if next_gap < 0.0 {
                break;
            }
            (normal, gap) = (next, next_gap);
        }
        Some(Touch { normal, gap, velocity })
    }

    /// The outward normal and the signed distance at `point`, unless it is outside by over `range`.
    fn nearest(&self, point: Vector, range: f32) -> Option<(Vector, f32)> {
        let local = self.pose.inverse_transform_point(point);
        let (normal, distance) = nearest(self.shape, local, 1e-3 * range, range)?;
        (distance <= range).then_some((self.pose.rotation * normal, distance))
    }
}

/// The outward normal and the signed distance at the point `local` of a shape's frame. A shape that is
/// not convex is searched only within `range`.
pub fn nearest(shape: &dyn Shape, local: Vector, nudge: f32, range: f32) -> Option<(Vector, f32)> {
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
