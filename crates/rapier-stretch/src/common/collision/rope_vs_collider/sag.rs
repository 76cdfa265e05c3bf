//! Finding where a segment passes nearer to a solid than its ends do.

use super::common::world::Point;
use super::probe::{Placed, Probe};

/// In radii: a segment may sink this far before it gets nodes where it enters and leaves the solid.
pub const TOLERATED: f64 = 0.2;

pub(crate) const SEARCH_STEPS: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Sag {
    pub segment: usize,
    /// The share of the segment that lies before its deepest point.
    pub share: f64,
    pub probe: Probe,
    /// The distances of the segment's ends.
    pub ends: [f64; 2],
}

impl Sag {
    /// The distance is convex along the segment, so the tangents at two points bound it from below.
    pub fn find(
        placed: &Placed<'_>,
        segment: usize,
        [a, b]: [Point; 2],
        probes: [Probe; 2],
        radius: f64,
        reach: f64,
    ) -> Option<Self> {
        let ends = probes.map(|probe| probe.distance);
        let wanted = reach.min(ends[0].min(ends[1]) - 0.75 * TOLERATED * radius);
        let (span, mut bracket) = (b - a, [(0.0, probes[0]), (1.0, probes[1])]);
        let mut best: Option<Self> = None;
        for _ in 0..SEARCH_STEPS {
            let [(low, first), (high, second)] = bracket;
            let (falling, rising) = (first.normal.dot(&span), second.normal.dot(&span));
            if falling >= 0.0 || rising <= 0.0 {
                break;
            }
            let width = high - low;
            let ahead = (first.distance - second.distance + rising * width) / (rising - falling);
            let bound = first.distance + falling * ahead;
            if bound > best.map_or(wanted, |best| best.probe.distance - 0.02 * radius) {
                break;
            }
            let share = low + ahead.clamp(0.1 * width, 0.9 * width);
            let probe = placed.probe(a + span * share, radius)?;
            if probe.distance < best.map_or(wanted, |best| best.probe.distance) {
                best = Some(Self { segment, share, probe, ends });
            }
            bracket[usize::from(probe.normal.dot(&span) > 0.0)] = (share, probe);
        }
        // A segment that is right through a solid has no side to be pushed to.
        let opposite = probes[0].normal.dot(&probes[1].normal) < -0.99;
        let through = |sag: &Self| {
            if placed.is_flat() {
                sag.probe.distance < 0.05 * radius
            } else {
                sag.probe.distance < 0.0 && opposite
            }
        };
        best.filter(|sag| !through(sag))
    }
}
