//! A segment against a convex part.

use super::common::collision::{ContactPoint, Part};
use super::common::rapier::*;

/// The most points that a search along a segment tries.
pub(crate) const SEARCH_STEPS: usize = 24;

impl Part<'_> {
    /// The point between the ends of a segment that is nearest, if that is nearer than `within`. `ends` are the
    /// contacts of `a` and `b`, and `radius` is the rope's.
    ///
    /// The distance is convex along the segment, so the tangents at two points bound it from below.
    pub fn approach_segment(
        &self,
        [a, b]: [Vector; 2],
        ends: [ContactPoint; 2],
        radius: f32,
        within: f32,
    ) -> Option<ContactPoint<[f32; 2]>> {
        let (span, mut bracket) = (b - a, [(0.0, ends[0]), (1.0, ends[1])]);
        let mut best: Option<ContactPoint<[f32; 2]>> = None;
        for _ in 0..SEARCH_STEPS {
            let [(low, first), (high, second)] = bracket;
            let (falling, rising) = (first.normal.dot(span), second.normal.dot(span));
            if falling >= 0.0 || rising <= 0.0 {
                break;
            }
            let width = high - low;
            let ahead = (first.distance - second.distance + rising * width) / (rising - falling);
            let bound = first.distance + falling * ahead;
            if bound > best.map_or(within, |best| best.distance - 0.02 * radius) {
                break;
            }
            let share = low + ahead.max(0.1 * width).min(0.9 * width);
            let contact = self.approach_point(a + span * share, radius, f32::MAX)?;
            if contact.distance < best.map_or(within, |best| best.distance) {
                best = Some(contact.at([1.0 - share, share]));
            }
            bracket[usize::from(contact.normal.dot(span) > 0.0)] = (share, contact);
        }
        // A segment that is right through a solid has no side to be pushed to.
        let is_through = |it: &ContactPoint<_>| match self.is_flat() {
            true => it.distance < 0.05 * radius,
            false => it.distance < 0.0 && ends[0].normal.dot(ends[1].normal) < -0.99,
        };
        best.filter(|it| !is_through(it))
    }
}
