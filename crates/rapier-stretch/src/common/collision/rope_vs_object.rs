//! Contact between a rope and another rope, a cloth or a soft body.

use super::closest_points::nearest_on_segments;
use super::common::rapier::*;
use super::common::skin;
use super::common::space::rapier::parry::bounding_volume::BoundingVolume;
use super::common::world::{Point, narrow};
use super::rope_vs_collider::RUN;
use crate::base::RopeHandle;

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

/// How far a segment has slipped on a facet that should have held it. The particles give less than each
/// of their contacts expects, and without this memory a rope would creep.
#[derive(Clone, Copy, Debug)]
pub struct RopeFrictionAnchor {
    pub place: (Facet, usize),
    pub slip: Point,
}

/// Where two segments are nearest, and where the first node of each lies beside the other, as shares of the
/// way along them. Two that lie side by side would else be kept apart at one end only.
pub(crate) fn meeting_places([a, b]: [[Point; 2]; 2]) -> impl Iterator<Item = [f64; 2]> {
    let nearest = nearest_on_segments(a, b);
    let beside = |node, other| {
        Some(nearest_on_segments([node; 2], other)[1]).filter(|&it| 0.0 < it && it < 1.0)
    };
    let ours = beside(a[0], b).filter(|_| nearest[0] > 0.0).map(|share| [0.0, share]);
    let theirs = beside(b[0], a).filter(|_| nearest[1] > 0.0).map(|share| [share, 0.0]);
    [nearest].into_iter().chain(ours).chain(theirs)
}

/// Where a segment is nearest to a particle or to the inside of an edge, or where its first node lies over
/// a face: the share of the way along the segment, and the share of each corner.
pub(crate) fn nearest_on_facet(
    ends: [Point; 2],
    is_last: bool,
    facet: &Facet,
    corners: [Point; DIM],
) -> Option<(f64, [f64; DIM])> {
    if facet.count < DIM {
        let [share, along] = nearest_on_segments(ends, [corners[0], corners[1]]);
        let weights = std::array::from_fn(|corner| [1.0 - along, along, 0.0][corner]);
        return (facet.count == 1 || 0.0 < along && along < 1.0).then_some((share, weights));
    }
    let over = |end: usize| {
        let weights = skin::nearest_on_face(corners.map(|it| narrow(it - ends[end])), Vector::ZERO);
        (!weights.contains(&0.0)).then_some((end as f64, weights.map(f64::from)))
    };
    // No segment starts at the rope's last node.
    is_last.then(|| over(1)).flatten().or_else(|| over(0))
}
