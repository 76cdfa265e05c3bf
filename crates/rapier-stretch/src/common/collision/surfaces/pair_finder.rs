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
use super::common::rapier::*;
use super::crossings::{Crossings, UNTANGLING};
use super::members::{SurfaceOwner, Surfaces};
use super::pair::SurfacePair;
use crate::base::Meter;
use crate::base::operations::{LANE_QUERY, QUERY};
use crate::numerics::particles::{Gap, Gaps, LaneWidth, Search, Seeker};

/// About the operations that one neighbour of a particle comes to in a list.
const NEIGHBOUR: u64 = 200;
const FEWEST_NEIGHBOURS: usize = 12;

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
    close: Vec<Gap<DIM>>,
    /// The particles that share an edge with each, once they are needed.
    edges: AdjacencyLists,
    has_edges: bool,
    work: u64,
}

/// What a list is made from.
pub struct PairQuery<'a> {
    pub surfaces: &'a Surfaces,
    pub points: &'a [Vector],
    /// Pairs are listed this far before they touch, or by the sum of their allowances if that is less.
    pub margin: f32,
}

impl PairFinder {
    /// Prepares for lists of particles that are about at `points`.
    pub fn prepare(&mut self, points: &[Vector]) {
        self.search.sort(points.iter().map(|point| point.to_array()));
        self.has_edges = false;
        self.work += QUERY * points.len() as u64;
    }

    /// Adds the pairs in the order of their corners, so that a pile at rest is solved alike in each step.
    /// If the `meter` cannot afford all the neighbours of the particles, each keeps its nearest.
    pub fn list(
        &mut self,
        query: &PairQuery<'_>,
        lanes: LaneWidth,
        meter: &mut Meter,
        pairs: &mut Vec<SurfacePair>,
    ) {
        self.search.find(lanes, |index| query.seeker(index), &mut self.found);
        self.work += QUERY * query.points.len() as u64 + LANE_QUERY * self.found.len() as u64;
        if !self.found.is_empty() {
            self.gaps.reset(query.points.iter().map(|point| point.to_array()));
            self.near.fill(query.points.len(), self.found.iter().copied());
            if let Some(work) = meter.shortage(NEIGHBOUR * self.found.len() as u64) {
                let at = |it: u32| query.points[it as usize];
                let most = (work / NEIGHBOUR) as usize / query.points.len();
                self.near.keep_first(most.max(FEWEST_NEIGHBOURS), |a, b| {
                    u64::from(at(a).distance_squared(at(b)).to_bits()) << 32 | u64::from(b)
                });
            }
            self.list_particles(query, lanes, pairs);
            self.list_hems(query, lanes, pairs);
        }
    }

    /// Adds the edges that pass through faces, after a [`list`](Self::list) for the same `query`.
    pub fn find_crossings(
        &mut self,
        query: &PairQuery<'_>,
        meter: &mut Meter,
        crossings: &mut Crossings,
    ) {
        if !self.found.is_empty() {
            crossings.find(query.surfaces, query.points, &self.near, meter);
            self.work +=
                8 * LANE_QUERY * self.near.len() as u64 + UNTANGLING * crossings.all.len() as u64;
        }
    }

    /// The operations that have gone into lists since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    fn list_particles(
        &mut self,
        query: &PairQuery<'_>,
        lanes: LaneWidth,
        pairs: &mut Vec<SurfacePair>,
    ) {
        let Surfaces { faces, faces_around, .. } = query.surfaces;
        self.visitors.clear();
        self.visitors.resize(faces.len(), u32::MAX);
        for particle in 0..query.points.len() as u32 {
            for &other in self.near.of(particle) {
                for &face in faces_around.of(other) {
                    if std::mem::replace(&mut self.visitors[face as usize], particle) != particle {
                        self.gaps.add(particle, faces[face as usize]);
                    }
                }
            }
        }
        for (particle, face, apart) in self.measure(query, lanes, PairKind::ParticleOnFace) {
            pairs.extend(query.pair(
                PairKind::ParticleOnFace,
                [[particle; DIM], face],
                apart.into(),
            ));
        }
        let sides = |pair: &SurfacePair| {
            (pair.corners[0][0], query.surfaces.owners[pair.corners[1][0] as usize])
        };
        if query.surfaces.members.iter().any(SurfaceOwner::has_inside) {
            pairs
                .chunk_by_mut(|a, b| sides(a) == sides(b))
                .for_each(|pairs| query.find_way_out(pairs));
        }
    }

    /// Two sheets can also cross edge to edge, and that starts at a hem.
    fn list_hems(&mut self, query: &PairQuery<'_>, lanes: LaneWidth, pairs: &mut Vec<SurfacePair>) {
        let surfaces = query.surfaces;
        self.visitors.clear();
        self.visitors.resize(query.points.len(), u32::MAX);
        if !surfaces.hems.is_empty() && !std::mem::replace(&mut self.has_edges, true) {
            self.edges
                .fill_with_neighbours(query.points.len(), |particle| surfaces.neighbours(particle));
        }
        for (&[from, to], visit) in surfaces.hems.iter().zip(0..) {
            for &other in self.near.of(from).iter().chain(self.near.of(to)) {
                if std::mem::replace(&mut self.visitors[other as usize], visit) != visit {
                    // An edge whose other end has been visited is there already.
                    for &end in self
                        .edges
                        .of(other)
                        .iter()
                        .filter(|&&end| self.visitors[end as usize] != visit)
                    {
                        self.gaps.add(
                            from,
                            std::array::from_fn(|i| [to, end.min(other), end.max(other)][i]),
                        );
                    }
                }
            }
        }
        let edge = |a: u32, b: u32| std::array::from_fn(|end| if end == 0 { a } else { b });
        for (from, rest, apart) in self.measure(query, lanes, PairKind::EdgeOnEdge) {
            let (hem, side) = ([from, rest[0]], [rest[1], rest[DIM - 1]]);
            // Two hems find each other.
            if hem < side || surfaces.hems.binary_search(&side).is_err() {
                pairs.extend(query.pair(
                    PairKind::EdgeOnEdge,
                    [edge(hem[0], hem[1]), edge(side[0], side[1])],
                    apart.into(),
                ));
            }
        }
    }

    /// Those of the `gaps` that are within the margin, in order.
    fn measure(
        &mut self,
        query: &PairQuery<'_>,
        lanes: LaneWidth,
        kind: PairKind,
    ) -> impl Iterator<Item = Gap<DIM>> {
        self.work += LANE_QUERY * self.gaps.len() as u64;
        self.gaps.measure(
            lanes,
            kind == PairKind::EdgeOnEdge,
            query.surfaces.widest_gap + query.margin,
            &mut self.close,
        );
        self.work += QUERY / 2 * self.close.len() as u64;
        for same in self.close.chunk_by_mut(|a, b| a.0 == b.0) {
            same.sort_unstable_by_key(|it| {
                it.1.iter().fold(0, |key, &corner| key << 32 | u128::from(corner))
            });
        }
        self.close.drain(..)
    }
}

impl PairQuery<'_> {
    fn seeker(&self, index: usize) -> Seeker<DIM> {
        let (surfaces, within) = (
            self.surfaces,
            self.surfaces.widest_gap
                + self.margin.min(2.0 * self.surfaces.allowances_around[index]),
        );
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
    #[inline]
    fn pair(&self, kind: PairKind, corners: [[u32; DIM]; 2], apart: Vector) -> Option<SurfacePair> {
        let distance = self.surfaces.gap(corners[0][0], corners[1][0])?;
        let (normal, apart) = apart.normalize_and_length();
        let due = apart - distance;
        let joined = corners[0].iter().any(|corner| corners[1].contains(corner));
        let allowance =
            self.surfaces.allowance_of(&corners[0]) + self.surfaces.allowance_of(&corners[1]);
        (due < self.margin.min(allowance) && !joined).then_some(SurfacePair {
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
