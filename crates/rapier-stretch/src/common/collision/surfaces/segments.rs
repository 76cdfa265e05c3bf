//! The segments of ropes against each other, and against the facets of cloths and soft bodies.

use super::common::collision::{ContactCache, ContactPoint, FrictionAnchor, PairKind, Weights};
use super::common::rapier::*;
use super::common::space::rapier::parry::bounding_volume::BoundingVolume;
use super::common::world::{Point, narrow};
use crate::base::RopeHandle;

/// The segments that share a box in searches.
pub const RUN: usize = 8;

/// The boxes around the segments of some ropes.
#[derive(Clone, Debug, Default)]
pub struct SegmentBoxes {
    pub segments: Vec<(Aabb, RopeHandle, usize)>,
    runs: Vec<Aabb>,
}

impl SegmentBoxes {
    pub fn fill(&mut self, segments: impl Iterator<Item = (Aabb, RopeHandle, usize)>) {
        self.segments.clear();
        self.segments.extend(segments);
        self.runs.clear();
        self.runs.extend(self.segments.chunks(RUN).map(|run| {
            run.iter().fold(Aabb::new_invalid(), |all, (bounds, ..)| all.merged(bounds))
        }));
    }

    /// The rope and the number of each segment whose box meets `bounds`.
    pub fn near(&self, bounds: Aabb) -> impl Iterator<Item = (RopeHandle, usize)> {
        let runs = self.runs.iter().zip(self.segments.chunks(RUN));
        let segments =
            runs.filter(move |(run, _)| run.intersects(&bounds)).flat_map(|(_, run)| run);
        segments
            .filter(move |it| it.0.intersects(&bounds))
            .map(|&(_, rope, segment)| (rope, segment))
    }
}

/// The box around `points`, with a `margin`.
pub fn around(points: impl IntoIterator<Item = Point>, margin: f64) -> Aabb {
    Aabb::from_points(points.into_iter().map(narrow)).add_half_extents(Vector::splat(margin as f32))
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
fn approach(kind: PairKind, features: [&[Point]; 2]) -> ContactPoint<Weights> {
    kind.approach(|side, corner| {
        narrow(features[side][corner.min(features[side].len() - 1)] - features[0][0])
    })
}

/// Where two segments are nearest, and where the first node of each lies beside the other, as shares of the
/// way along them. Two that lie side by side would else be kept apart at one end only.
pub(crate) fn meeting_places([a, b]: [[Point; 2]; 2]) -> impl Iterator<Item = [f64; 2]> {
    let shares =
        |features| approach(PairKind::EdgeOnEdge, features).weights.map(|it| f64::from(it[1]));
    let nearest = shares([&a, &b]);
    let beside = |features| Some(shares(features)[1]).filter(|&it| 0.0 < it && it < 1.0);
    let ours = beside([&a[..1], &b]).filter(|_| nearest[0] > 0.0).map(|share| [0.0, share]);
    let theirs = beside([&b[..1], &a]).filter(|_| nearest[1] > 0.0).map(|share| [share, 0.0]);
    [nearest].into_iter().chain(ours).chain(theirs)
}

/// Where a segment is nearest to a particle or to the inside of an edge, or where its first node lies over a face.
pub(crate) fn nearest_on_facet(
    ends: [Point; 2],
    is_last: bool,
    facet: &Facet,
    corners: [Point; DIM],
) -> Option<ContactPoint<Weights>> {
    let is_within = |it: &ContactPoint<Weights>| {
        facet.count == 1 || !it.weights[1][..facet.count].contains(&0.0)
    };
    if facet.count < DIM {
        return Some(approach(PairKind::EdgeOnEdge, [&ends, &corners])).filter(is_within);
    }
    let over = |end: usize| {
        let mut contact = approach(PairKind::ParticleOnFace, [&ends[end..=end], &corners]);
        contact.weights[0].swap(0, end);
        Some(contact).filter(is_within)
    };
    // No segment starts at the rope's last node.
    is_last.then(|| over(1)).flatten().or_else(|| over(0))
}
