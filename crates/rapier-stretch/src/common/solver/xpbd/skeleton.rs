//! The edges and the faces of a particle body, listed by particle, for finding those near a point.

use super::body::ParticleBody;
use super::common::collision::{AdjacencyLists, edges_of};
use super::common::rapier::*;
use crate::base::operations::LANE_QUERY;

/// The particles that share a box in searches.
const RUN: usize = 16;

/// It is made when it is first needed.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    /// For each particle: the later particles that it shares an edge with, and the faces that it is the first corner
    /// of.
    pub edges: AdjacencyLists,
    pub faces: AdjacencyLists,
    is_made: bool,
    pub is_measured: bool,
    /// As last [measured](Self::measure): the particles, the box around each run of them, and the longest edge.
    pub points: Vec<Vector>,
    runs: Vec<Aabb>,
    pub longest: f32,
}

impl ParticleBody {
    /// Only the first call in a step does anything.
    pub(super) fn measure_skeleton(&mut self) {
        if std::mem::replace(&mut self.contacts.skeleton.is_measured, true) {
            return;
        }
        self.account.charge(LANE_QUERY * self.slots.len() as u64);
        let points = self.particles.positions(self.slots.iter().map(|&slot| slot as usize));
        self.contacts.skeleton.measure(&self.faces, points.map(Vector::from));
    }
}

impl Skeleton {
    /// The faces have changed.
    pub fn outdate(&mut self) {
        (self.is_made, self.is_measured) = (false, false);
    }

    fn measure(&mut self, faces: &[[u32; DIM]], points: impl Iterator<Item = Vector>) {
        self.points.clear();
        self.points.extend(points);
        if !std::mem::replace(&mut self.is_made, true) {
            self.edges.fill(self.points.len(), edges_of(faces).iter().copied());
            self.faces.fill(
                self.points.len(),
                faces.iter().zip(0..).map(|(face, index)| [face[0], index]),
            );
        }
        self.runs.clear();
        self.runs.extend(self.points.chunks(RUN).map(Aabb::from_points_ref));
        let mut longest = 0.0_f32;
        for (point, index) in self.points.iter().zip(0..) {
            let lengths = self
                .edges
                .of(index)
                .iter()
                .map(|&end| point.distance_squared(self.points[end as usize]));
            longest = lengths.fold(longest, f32::max);
        }
        self.longest = longest.sqrt();
    }

    /// The indices of the particles within `bounds`, in order.
    pub fn within(&self, bounds: Aabb) -> impl Iterator<Item = usize> {
        let runs = self.runs.iter().enumerate().filter(move |(_, run)| run.intersects(&bounds));
        let indices = runs.flat_map(|(run, _)| run * RUN..self.points.len().min((run + 1) * RUN));
        indices.filter(move |&index| bounds.contains_local_point(self.points[index]))
    }
}
