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

use super::super::rapier::*;
use super::lists::Lists;
use super::pair::{Kind, Pair};
use super::survey::Survey;
use crate::particles::{Gaps, LaneWidth, Search, Seeker};

/// Scratch space for listing.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    search: Search<DIM>,
    found: Vec<[u32; 2]>,
    /// The particles that are near each.
    near: Lists,
    /// For each face, the latest particle that it was measured against.
    visitors: Vec<u32>,
    gaps: Gaps<DIM>,
    sides: Vec<[u32; 2]>,
}

/// What a list is made from.
pub struct Scene<'a> {
    pub survey: &'a Survey,
    pub points: &'a [Vector],
    /// Pairs are listed this far before they touch.
    pub margin: f32,
}

impl Listing {
    /// Prepares for lists of particles that are about at `points`.
    pub fn prepare(&mut self, points: &[Vector]) {
        self.search.sort(points.iter().map(|point| point.to_array()));
    }

    /// Adds the pairs in the order of their corners, so that a pile at rest is solved alike in each step.
    pub fn list(&mut self, scene: &Scene<'_>, lanes: LaneWidth, pairs: &mut Vec<Pair>) {
        self.search.find(lanes, |index| scene.seeker(index), &mut self.found);
        if !self.found.is_empty() {
            self.near.fill(scene.points.len(), self.found.iter().copied());
            self.list_particles(scene, lanes, pairs);
            self.list_hems(scene, pairs);
        }
    }

    fn list_particles(&mut self, scene: &Scene<'_>, lanes: LaneWidth, pairs: &mut Vec<Pair>) {
        let Survey { faces, faces_around, widest_gap, .. } = scene.survey;
        self.visitors.clear();
        self.visitors.resize(faces.len(), u32::MAX);
        self.gaps.reset(scene.points.iter().map(|point| point.to_array()));
        for particle in 0..scene.points.len() as u32 {
            for &other in self.near.of(particle) {
                for &face in faces_around.of(other) {
                    if std::mem::replace(&mut self.visitors[face as usize], particle) != particle {
                        self.gaps.add(particle, faces[face as usize]);
                    }
                }
            }
        }
        self.gaps.measure(lanes, widest_gap + scene.margin, |particle, face, apart| {
            pairs.extend(scene.pair(Kind::ParticleOnFace, [[particle; DIM], face], apart.into()));
        });
        for pairs in pairs.chunk_by_mut(|a, b| a.corners[0][0] == b.corners[0][0]) {
            pairs.sort_unstable_by_key(|pair| pair.corners[1]);
        }
    }

    /// Two sheets can also cross edge to edge, and that starts at a hem.
    fn list_hems(&mut self, scene: &Scene<'_>, pairs: &mut Vec<Pair>) {
        let Survey { faces, faces_around, hems, .. } = scene.survey;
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
                let (kind, corners) = (Kind::EdgeOnEdge, [edge(hem), edge(side)]);
                scene.pair(kind, corners, kind.separation(corners, scene.points).0)
            }));
        }
    }
}

impl Scene<'_> {
    fn seeker(&self, index: usize) -> Seeker<DIM> {
        let (survey, within) = (self.survey, self.survey.widest_gap + self.margin);
        Seeker {
            at: self.points[index].into(),
            rest: survey.rest[index].into(),
            reach_squared: within * within + 0.5 * survey.sizes[index],
            sheet: survey.owners[index],
        }
    }

    /// The pair of two parts that are `apart`, if they collide and are within the margin.
    fn pair(&self, kind: Kind, corners: [[u32; DIM]; 2], apart: Vector) -> Option<Pair> {
        let distance = self.survey.gap(corners[0][0], corners[1][0])?;
        let (normal, apart) = apart.normalize_and_length();
        let due = apart - distance;
        let joined = corners[0].iter().any(|corner| corners[1].contains(corner));
        (due < self.margin && !joined).then_some(Pair {
            kind,
            corners,
            distance,
            normal,
            due,
            foothold: None,
        })
    }
}
