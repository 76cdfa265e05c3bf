//! Rays against the segments of ropes and links.

use super::common::rapier::*;
use super::narrow_phase::nearest_on_edges;

/// Where a ray meets a segment that has a radius.
#[derive(Clone, Copy)]
pub(crate) struct SegmentHit {
    pub time_of_impact: f32,
    pub normal: Vector,
    /// The share of the way along the segment.
    pub share: f32,
}

/// A ray that starts inside hits at once. One that is not finite, or has no direction, hits nothing.
pub(crate) fn cast_on_segment(
    ray: &Ray,
    max_time_of_impact: f32,
    [a, b]: [Vector; 2],
    radius: f32,
) -> Option<SegmentHit> {
    let (along, speed) = ray.dir.normalize_and_length();
    // Seen along the ray, the segment must pass within `radius` of its origin. From there the capsule is a few
    // radii away, so a distant ray loses no precision to it.
    let [first, second] = [a, b].map(|end| (end - ray.origin).reject_from_normalized(along));
    let share = nearest_on_edges(Vector::ZERO, [first, second])[1];
    let passes = first.lerp(second, share).length() <= radius;
    if !(passes && radius.is_finite()) {
        return None;
    }
    let nearest = [a, b].map(|end| along.dot(end - ray.origin));
    let skipped = (nearest[0].min(nearest[1]) - 2.0 * radius).max(0.0);
    let local = Ray::new(ray.origin - a + along * skipped, along);
    let hit = Capsule::new(Vector::ZERO, b - a, radius).cast_local_ray_and_get_normal(
        &local,
        f32::MAX,
        true,
    )?;
    let time_of_impact = (skipped + hit.time_of_impact) / speed;
    let point = local.point_at(hit.time_of_impact);
    let share = nearest_on_edges(Vector::ZERO, [-point, b - a - point])[1];
    let normal = (point - (b - a) * share).normalize_or(-along);
    (time_of_impact <= max_time_of_impact).then_some(SegmentHit { time_of_impact, normal, share })
}
