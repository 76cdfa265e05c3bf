//! A point against a convex part.

use super::common::collision::{ContactPoint, Part};
use super::common::rapier::*;
use super::common::space;
use crate::numerics::particles::LOOKS;

impl Part<'_> {
    /// There is no contact behind a one-sided face. A shape that is not convex is searched only within `range`.
    /// `radius` is that of the particle, and sets what is too small to matter.
    pub fn approach_point(&self, point: Vector, radius: f32, range: f32) -> Option<ContactPoint> {
        let local = self.pose.inverse_transform_point(point);
        if self.front.is_some_and(|front| !front.has(local)) {
            return None;
        }
        let contact = project(self.shape, local, 0.01 * radius, range)?;
        (contact.distance <= range)
            .then(|| ContactPoint::new(self.pose.rotation * contact.normal, contact.distance))
    }

    /// Whether all of it is at least `depth` behind the plane through `point` that has this `normal`.
    pub fn is_behind(&self, point: Vector, normal: Vector, depth: f32) -> bool {
        let top = self.shape.as_support_map().map(|it| it.support_point(&self.pose, normal));
        top.is_some_and(|top| normal.dot(point - top) >= depth)
    }
}

fn project(shape: &dyn Shape, local: Vector, nudge: f32, range: f32) -> Option<ContactPoint> {
    // Asked itself, a rounded shape searches slowly and stops short.
    if let Some((core, radius)) = space::core_of(shape) {
        return project(core, local, nudge, range)
            .map(|it| ContactPoint::new(it.normal, it.distance - radius));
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
            return Some(ContactPoint::new(normal, (local - projection.point).dot(normal)));
        }
    }
    None
}

/// The plane that best keeps a particle `clearance` from a convex part while it moves by `travel`. This is a
/// speculative contact (Firth 2011): it is found before the two touch, so a fast particle cannot pass through.
///
/// The plane of the `first` contact reaches beyond its part, and would stop a particle that flies past. So where the
/// path crosses it, `approach` is asked again, with the way from the start. The plane there fits better, if the start
/// is outside of it too. Returns the plane with its distance from the start, and the way to where it was found.
pub fn look_ahead(
    first: ContactPoint,
    travel: Vector,
    clearance: f32,
    approach: impl Fn(Vector) -> Option<ContactPoint>,
) -> (ContactPoint, Vector) {
    let (mut contact, mut good, mut too_far) = (first, 0.0, f32::INFINITY);
    for _ in 0..LOOKS {
        let (gap, closing) = (contact.distance - clearance, -travel.dot(contact.normal));
        if closing <= gap || gap - good * closing <= 0.01 * clearance {
            break;
        }
        let share = (gap / closing).min(0.5 * (good + too_far));
        let from_start = |it: ContactPoint| {
            ContactPoint::new(it.normal, it.distance - it.normal.dot(travel * share))
        };
        match approach(travel * share).map(from_start) {
            Some(next) if next.distance >= clearance => (contact, good) = (next, share),
            _ => too_far = share,
        }
    }
    (contact, travel * good)
}
