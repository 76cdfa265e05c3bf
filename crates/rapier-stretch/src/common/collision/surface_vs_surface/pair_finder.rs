//! Listing the pairs that may touch soon.
//!
//! Where two parts are within a distance `D`, some corner of one is near some corner of the other. `L` is
//! the longest side of either.
//!
//! ```text
//! |corner − corner|² ≤ D² + L²/2
//! ```
//!
//! So the search is for particles, and only the faces around those that it finds are measured.

use super::adjacency::AdjacencyLists;
use super::common::rapier::*;
use super::crossings::Crossings;
use super::pair::{PairKind, SurfacePair};
use super::surfaces::Surfaces;
use crate::numerics::particles::{Gaps, LaneWidth, Search, Seeker};

/// Scratch space for listing.
#[derive(Clone, Debug, Default)]
pub struct PairFinder {
    search: Search<DIM>,
    found: Vec<[u32; 2]>,
    /// The particles that are near each.
    near: AdjacencyLists,
    /// For each face, the latest particle that it was measured against.
    visitors: Vec<u32>,
    gaps: Gaps<DIM>,
    sides: Vec<[u32; 2]>,
}

/// What a list is made from.
pub struct PairQuery<'a> {
    pub surfaces: &'a Surfaces,
    pub points: &'a [Vector],
    /// Pairs are listed this far before they touch.
    pub margin: f32,
}

impl PairFinder {
    /// Prepares for lists of particles that are about at `points`.
    pub fn prepare(&mut self, points: &[Vector]) {
        self.search.sort(points.iter().map(|point| point.to_array()));
    }

    /// Adds the pairs in the order of their corners, so that a pile at rest is solved alike in each step.
    pub fn list(&mut self, query: &PairQuery<'_>, lanes: LaneWidth, pairs: &mut Vec<SurfacePair>) {
        self.search.find(lanes, |index| query.seeker(index), &mut self.found);
        if !self.found.is_empty() {
            self.near.fill(query.points.len(), self.found.iter().copied());
            self.list_particles(query, lanes, pairs);
            self.list_hems(query, pairs);
        }
    }

    /// Finds the edges that pass through faces, after a [`list`](Self::list) for the same `query`.
    pub fn find_crossings(&self, query: &PairQuery<'_>, crossings: &mut Crossings) {
        crossings.all.clear();
        if !self.found.is_empty() {
            crossings.find(query.surfaces, query.points, &self.near);
        }
    }

    fn list_particles(
        &mut self,
        query: &PairQuery<'_>,
        lanes: LaneWidth,
        pairs: &mut Vec<SurfacePair>,
    ) {
        let Surfaces { faces, faces_around, widest_gap, .. } = query.surfaces;
        self.visitors.clear();
        self.visitors.resize(faces.len(), u32::MAX);
        self.gaps.reset(query.points.iter().map(|point| point.to_array()));
        for particle in 0..query.points.len() as u32 {
            for &other in self.near.of(particle) {
                for &face in faces_around.of(other) {
                    if std::mem::replace(&mut self.visitors[face as usize], particle) != particle {
                        self.gaps.add(particle, faces[face as usize]);
                    }
                }
            }
        }
        self.gaps.measure(lanes, widest_gap + query.margin, |particle, face, apart| {
            pairs.extend(query.pair(
                PairKind::ParticleOnFace,
                [[particle; DIM], face],
                apart.into(),
            ));
        });
        for pairs in pairs.chunk_by_mut(|a, b| a.corners[0][0] == b.corners[0][0]) {
            pairs.sort_unstable_by_key(|pair| pair.corners[1]);
        }
    }

    /// Two sheets can also cross edge to edge, and that starts at a hem.
    fn list_hems(&mut self, query: &PairQuery<'_>, pairs: &mut Vec<SurfacePair>) {
        let Surfaces { faces, faces_around, hems, .. } = query.surfaces;
        let edge = |[a, b]: [u32; 2]| std::array::from_fn(|end| if end == 0 { a } else { b });
        for &hem in hems {
            self.sides.clear();
            for &other in hem.iter().flat_map(|&end| self.near.of(end)) {
                let ends = faces_around.of(other).iter().flat_map(|&face| faces[face as usize]);
                let ends = ends.filter(|&end| end != other);
                self.sides.extend(ends.map(|end| [end.min(other), end.max(other)]));
            }
            self.sides.sort_unstable();
            self.sides.dedup();
            pairs.extend(self.sides.iter().filter_map(|&side| {
                let (kind, corners) = (PairKind::EdgeOnEdge, [edge(hem), edge(side)]);
                query.pair(kind, corners, kind.separation(corners, query.points).0)
            }));
        }
    }
}

impl PairQuery<'_> {
    fn seeker(&self, index: usize) -> Seeker<DIM> {
        let (surfaces, within) = (self.surfaces, self.surfaces.widest_gap + self.margin);
        Seeker {
            at: self.points[index].into(),
            rest: surfaces.rest[index].into(),
            reach_squared: within * within + 0.5 * surfaces.sizes[index],
            sheet: surfaces.owners[index],
        }
    }

    /// The pair of two parts that are `apart`, if they collide and are within the margin.
    fn pair(&self, kind: PairKind, corners: [[u32; DIM]; 2], apart: Vector) -> Option<SurfacePair> {
        let distance = self.surfaces.gap(corners[0][0], corners[1][0])?;
        let (normal, apart) = apart.normalize_and_length();
        let due = apart - distance;
        let joined = corners[0].iter().any(|corner| corners[1].contains(corner));
        (due < self.margin && !joined).then_some(SurfacePair {
            kind,
            corners,
            distance,
            normal,
            due,
            friction_anchor: None,
        })
    }
}
