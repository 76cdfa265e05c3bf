//! A segment that passes nearer to a solid than its ends do, and the nodes that hold it off.
//!
//! New nodes go on the straight segment, so they change no length and no tension.

use super::super::chain::{Chain, Node};
use super::super::math::{Point, direction};
use super::detect::{CAUTION, OPPOSED, Scope};
use super::parts::{Placed, Probe};

/// In radii: a segment may sink this far before it gets nodes where it enters and leaves the solid.
pub const TOLERATED: f64 = 0.2;
/// In radii: one that has sunk this far, or is about to, gets a node at its deepest point.
const DEEP: f64 = 0.5;
/// In radii: no new segment is shorter than this.
pub const SHORTEST: f64 = 0.2;
const SEARCH_STEPS: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Sag {
    pub segment: usize,
    /// The share of the segment that lies before its deepest point.
    share: f64,
    pub probe: Probe,
    /// The distances of the segment's ends.
    ends: [f64; 2],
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

    pub fn point(&self, chain: &Chain) -> Point {
        chain.nodes[self.segment].position + chain.span(self.segment) * self.share
    }

    /// Whether it has sunk, or may in this substep, and the planes of its ends will not prevent that.
    pub fn is_urgent(&self, chain: &Chain, placed: &Placed<'_>, scope: &Scope<'_>) -> bool {
        let (radius, Probe { normal, distance }) = (scope.radius, self.probe);
        let (x, [a, b]) = (self.point(chain), [0, 1].map(|i| &chain.nodes[self.segment + i]));
        let travel = a.expected.lerp(&b.expected, self.share) - placed.velocity_at(x) * scope.h;
        let along = direction(chain.span(self.segment));
        let across = travel - along * along.dot(&travel);
        let foreseen = distance + CAUTION * across.dot(&normal).min(0.0);
        if distance >= (1.0 - TOLERATED) * radius && foreseen >= (1.0 - DEEP) * radius {
            return false;
        }
        let pinched = |node: &Node| {
            node.touch.is_some_and(|t| t.normal.dot(&normal) < OPPOSED && t.gap < radius)
        };
        if placed.can_move() && pinched(a) && pinched(b) {
            return false;
        }
        // How far above the resting place here an end would come to rest on its own plane.
        let heights = [a, b].map(|node| {
            let touch = node.touch.filter(|touch| touch.normal.dot(&normal) > 0.9)?;
            Some(normal.dot(&(node.position - touch.normal * touch.gap - x)) + distance - radius)
        });
        let covered = heights[0].zip(heights[1]).map(|(a, b)| a + (b - a) * self.share);
        !chain.segments[self.segment].broken
            && covered.is_none_or(|height| height < -TOLERATED * radius)
    }

    /// Adds the nodes, and returns whether there was room for any.
    pub fn support(&self, chain: &mut Chain, placed: &Placed<'_>, radius: f64) -> bool {
        let (start, span) = (chain.nodes[self.segment].position, chain.span(self.segment));
        let sunk = self.probe.distance < (1.0 - TOLERATED) * radius;
        let crossing = |end: usize| {
            if !sunk || self.ends[end] < (1.0 + 0.5 * TOLERATED) * radius {
                return None;
            }
            let (mut inside, mut outside) = (self.share, end as f64);
            for _ in 0..SEARCH_STEPS {
                let middle = 0.5 * (inside + outside);
                let clear = placed.probe(start + span * middle, radius)?.distance > radius;
                *(if clear { &mut outside } else { &mut inside }) = middle;
            }
            Some(outside)
        };
        let deepest = (!sunk || self.probe.distance < (1.0 - DEEP) * radius).then_some(self.share);

        let (least, mut end) = (SHORTEST * radius / span.norm(), 1.0);
        for share in [crossing(1), deepest, crossing(0)].into_iter().flatten() {
            if share > least && end - share > least {
                chain.insert_node(self.segment, share / end);
                end = share;
            }
        }
        end < 1.0
    }
}
