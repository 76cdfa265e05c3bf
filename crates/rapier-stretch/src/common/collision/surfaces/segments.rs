//! The segments of ropes against each other, and against the facets of cloths and soft bodies.

use std::ops::Range;

use super::common::collision::{ContactCache, ContactPoint, FrictionAnchor, PairKind, Weights};
use super::common::rapier::*;
use super::common::space::rapier::parry::bounding_volume::BoundingVolume;
use super::common::world::{Point, narrow};
use crate::base::RopeHandle;

/// The segments that share a box in searches.
pub const RUN: usize = 8;

/// One segment of a rope, and the box that it stays in.
#[derive(Clone, Copy, Debug)]
pub struct SegmentBox {
    pub bounds: Aabb,
    pub rope: RopeHandle,
    pub segment: usize,
    /// How far it is expected to move.
    pub stride: f64,
}

/// A tree of boxes over the segments of some ropes. Each node halves its segments as they come, since neighbours on a
/// rope are neighbours in space.
#[derive(Clone, Debug, Default)]
pub struct SegmentBoxes {
    pub segments: Vec<SegmentBox>,
    /// The box of each node, at the place of its [`middle`].
    nodes: Vec<Aabb>,
}

fn middle(range: &Range<usize>) -> usize {
    range.start + range.len() / 2
}

fn halves(range: &Range<usize>) -> [Range<usize>; 2] {
    [range.start..middle(range), middle(range)..range.end]
}

impl SegmentBoxes {
    pub fn fill(&mut self, segments: impl Iterator<Item = SegmentBox>) {
        self.segments.clear();
        self.segments.extend(segments);
        self.nodes.resize(self.segments.len(), Aabb::new_invalid());
        self.fit(0..self.segments.len());
    }

    /// Visits each segment whose box meets `bounds`, in order.
    pub fn visit_near(&self, bounds: &Aabb, visit: &mut impl FnMut(&SegmentBox)) {
        self.search(0..self.segments.len(), bounds, &mut |it| {
            visit(it);
            false
        });
    }

    pub fn any_near(&self, bounds: &Aabb) -> bool {
        self.search(0..self.segments.len(), bounds, &mut |_| true)
    }

    /// Visits each two segments whose boxes meet, the earlier one first.
    pub fn visit_pairs(&self, visit: &mut impl FnMut(&SegmentBox, &SegmentBox)) {
        self.pair_within(0..self.segments.len(), visit);
    }

    #[inline]
    fn bounds(&self, range: &Range<usize>) -> &Aabb {
        if range.len() == 1 {
            &self.segments[range.start].bounds
        } else {
            &self.nodes[middle(range)]
        }
    }

    fn fit(&mut self, range: Range<usize>) {
        if range.len() > 1 {
            let [left, right] = halves(&range);
            self.fit(left.clone());
            self.fit(right.clone());
            self.nodes[middle(&range)] = self.bounds(&left).merged(self.bounds(&right));
        }
    }

    /// It stops once `found` returns true.
    fn search(
        &self,
        range: Range<usize>,
        bounds: &Aabb,
        found: &mut impl FnMut(&SegmentBox) -> bool,
    ) -> bool {
        if range.is_empty() || !self.bounds(&range).intersects(bounds) {
            return false;
        }
        if range.len() <= RUN / 2 {
            return self.segments[range].iter().any(|it| it.bounds.intersects(bounds) && found(it));
        }
        let [left, right] = halves(&range);
        self.search(left, bounds, found) || self.search(right, bounds, found)
    }

    fn pair_within(&self, range: Range<usize>, visit: &mut impl FnMut(&SegmentBox, &SegmentBox)) {
        if range.len() > 1 {
            let [left, right] = halves(&range);
            self.pair_within(left.clone(), visit);
            self.pair_across(left, right.clone(), visit);
            self.pair_within(right, visit);
        }
    }

    fn pair_across(
        &self,
        a: Range<usize>,
        b: Range<usize>,
        visit: &mut impl FnMut(&SegmentBox, &SegmentBox),
    ) {
        if !self.bounds(&a).intersects(self.bounds(&b)) {
            return;
        }
        if a.len() > b.len() {
            halves(&a).into_iter().for_each(|half| self.pair_across(half, b.clone(), visit));
        } else if b.len() > 1 {
            halves(&b).into_iter().for_each(|half| self.pair_across(a.clone(), half, visit));
        } else {
            visit(&self.segments[a.start], &self.segments[b.start]);
        }
    }
}

/// The box around `points`, with a `margin`.
#[inline]
pub fn around(points: impl IntoIterator<Item = Point>, margin: f64) -> Aabb {
    let (mut mins, mut maxs) = (Vector::MAX, Vector::MIN);
    for point in points.into_iter().map(narrow) {
        (mins, maxs) = (mins.min(point), maxs.max(point));
    }
    Aabb::new(mins - margin as f32, maxs + margin as f32)
}

/// The particle `index` of one of an island's particle bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ParticleRef {
    pub member: usize,
    pub index: usize,
}

/// A particle, an edge or a face of a particle body. It repeats its last corner as needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Facet {
    pub count: usize,
    pub corners: [ParticleRef; DIM],
}

/// The friction anchors of one rope, by facet and segment. Each is measured from where its point is now.
pub type SegmentAnchors = ContactCache<(Facet, usize), FrictionAnchor>;

/// Far from the origin, only the differences of the points fit in an `f32`.
#[inline]
fn approach(kind: PairKind, features: [&[Point]; 2]) -> ContactPoint<Weights> {
    kind.approach(|side, corner| {
        narrow(features[side][corner.min(features[side].len() - 1)] - features[0][0])
    })
}

/// Where two segments are nearest, and where the first node of each lies beside the other, as shares of the
/// way along them. Two that lie side by side would else be kept apart at one end only. Only places within `reach` count.
pub(crate) fn meeting_places(
    [a, b]: [[Point; 2]; 2],
    reach: f64,
) -> impl Iterator<Item = [f64; 2]> {
    let shares = |features| {
        let contact = approach(PairKind::EdgeOnEdge, features);
        (f64::from(contact.distance) < reach).then(|| contact.weights.map(|it| f64::from(it[1])))
    };
    let nearest = shares([&a, &b]);
    let beside = |side: usize, features| {
        nearest
            .filter(|it| it[side] > 0.0)
            .and_then(|_| shares(features))
            .map(|it| it[1])
            .filter(|&it| 0.0 < it && it < 1.0)
    };
    let ours = beside(0, [&a[..1], &b]).map(|share| [0.0, share]);
    let theirs = beside(1, [&b[..1], &a]).map(|share| [share, 0.0]);
    [nearest, ours, theirs].into_iter().flatten()
}

/// Where a segment is nearest to a particle or to the inside of an edge, or where its first node lies over a face. First
/// comes their distance, also if they are nearest elsewhere.
pub(crate) fn nearest_on_facet(
    ends: [Point; 2],
    is_last: bool,
    facet: &Facet,
    corners: [Point; DIM],
) -> (f32, Option<ContactPoint<Weights>>) {
    let within = |it: ContactPoint<Weights>| {
        (
            it.distance,
            (facet.count == 1 || !it.weights[1][..facet.count].contains(&0.0)).then_some(it),
        )
    };
    if facet.count < DIM {
        return within(approach(PairKind::EdgeOnEdge, [&ends, &corners]));
    }
    let over = |end: usize| {
        let mut contact = approach(PairKind::ParticleOnFace, [&ends[end..=end], &corners]);
        contact.weights[0].swap(0, end);
        within(contact)
    };
    // No segment starts at the rope's last node.
    let (first, last) = (over(0), if is_last { over(1) } else { (f32::INFINITY, None) });
    (first.0.min(last.0), last.1.or(first.1))
}
