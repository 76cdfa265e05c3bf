//! What is near a rope, and where two thin things come nearest.

use super::super::super::contact::nearest_on_edges;
use super::super::super::rapier::*;
use super::super::super::space::rapier::parry::bounding_volume::BoundingVolume;
use super::super::contact::RUN;
use super::super::math::{Point, narrow};
use crate::RopeHandle;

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

/// How far along each of two segments they are nearest.
pub fn nearest_on_segments([a, b]: [Point; 2], [c, d]: [Point; 2]) -> [f64; 2] {
    nearest_on_edges(narrow(b - a), [c - a, d - a].map(narrow)).map(f64::from)
}
