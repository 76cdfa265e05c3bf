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
use super::common::collision::PairKind;
use super::common::collision::narrow_phase::nearest_on_edges;
use super::common::rapier::*;
use super::crossings::Crossings;
use super::members::Surfaces;
use super::pair::SurfacePair;
use crate::numerics::particles::{Gaps, LaneWidth, Search, Seeker};

/// Scratch space for listing.
#[derive(Clone, Debug, Default)]
pub struct PairFinder {
    search: Search<DIM>,
    found: Vec<[u32; 2]>,
    /// The particles that are near each.
    near: AdjacencyLists,
    /// For each face, the latest particle that it was measured against. Then the same for particles and hems.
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

    /// Adds the edges that pass through faces, after a [`list`](Self::list) for the same `query`.
    pub fn find_crossings(&self, query: &PairQuery<'_>, crossings: &mut Crossings) {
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
            let owner = |pair: &SurfacePair| query.surfaces.owners[pair.corners[1][0] as usize];
            pairs
                .chunk_by_mut(|a, b| owner(a) == owner(b))
                .for_each(|pairs| query.find_way_out(pairs));
        }
    }

    /// Two sheets can also cross edge to edge, and that starts at a hem.
    fn list_hems(&mut self, query: &PairQuery<'_>, pairs: &mut Vec<SurfacePair>) {
        let (surfaces, at) = (query.surfaces, |it: u32| query.points[it as usize]);
        let edge = |[a, b]: [u32; 2]| std::array::from_fn(|end| if end == 0 { a } else { b });
        let within = surfaces.widest_gap + query.margin;
        self.visitors.clear();
        self.visitors.resize(query.points.len(), u32::MAX);
        for (&hem, visit) in surfaces.hems.iter().zip(0..) {
            self.sides.clear();
            for &other in hem.iter().flat_map(|&end| self.near.of(end)) {
                if std::mem::replace(&mut self.visitors[other as usize], visit) == visit {
                    continue;
                }
                // The plane that parts this end from the hem parts the whole of most sides from it.
                let share = nearest_on_edges(Vector::ZERO, hem.map(|it| at(it) - at(other)))[1];
                let foot = at(hem[0]).lerp(at(hem[1]), share);
                let (normal, distance) = (at(other) - foot).normalize_and_length();
                let may_reach =
                    |&end: &u32| distance < within || normal.dot(at(end) - foot) < within;
                self.sides.extend(
                    surfaces
                        .neighbours(other)
                        .filter(may_reach)
                        .map(|end| [end.min(other), end.max(other)]),
                );
            }
            self.sides.sort_unstable();
            self.sides.dedup();
            pairs.extend(self.sides.iter().filter_map(|&side| {
                let (kind, corners) = (PairKind::EdgeOnEdge, [edge(hem), edge(side)]);
                let at = |side: usize, corner: usize| query.points[corners[side][corner] as usize];
                query.pair(kind, corners, kind.approach(at).apart())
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

    /// Looks at the `pairs` of one particle with one member. If the particle is behind the faces that are nearest, it
    /// is inside. Then the nearest is to push it out, and the others, which would hold it in, are put off for good.
    fn find_way_out(&self, pairs: &mut [SurfacePair]) {
        if !pairs[0].has_inside(self.surfaces) {
            return;
        }
        let least = pairs.iter().map(|it| it.due).fold(f32::INFINITY, f32::min);
        let is_nearest = |it: &SurfacePair| it.due <= least + 1e-3 * it.distance;
        let facing = |it: &SurfacePair| it.outward(self.points).normalize_or_zero().dot(it.normal);
        // At an edge or a corner several faces are as near. The one that faces it most squarely has the right sign.
        let nearest = pairs.iter().enumerate().filter(|(_, it)| is_nearest(it));
        let squarest = nearest
            .map(|(index, it)| (index, facing(it)))
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        if let Some((exit, ..0.0)) = squarest {
            pairs.iter_mut().for_each(|it| it.due = f32::INFINITY);
            let exit = &mut pairs[exit];
            (exit.is_sunken, exit.normal, exit.due) = (true, -exit.normal, 0.0);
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
            is_sunken: false,
            friction_anchor: None,
        })
    }
}
