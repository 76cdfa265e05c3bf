//! The springs along the edges of a soft body's skin.

use super::common::collision::edges_of;
use super::common::rapier::*;
use super::cusps::Cusps;
use crate::numerics::particles::{Edges, Particles};

#[derive(Clone, Debug)]
pub(super) struct Lattice {
    /// Where the particles were as built. A save is made from these.
    pub rest: Vec<Vector>,
    /// Of each edge, in N/m.
    pub stiffness: f32,
    pub edges: Edges,
    pub cusps: Cusps,
    /// The mean length of an edge.
    pub spacing: f32,
}

impl Lattice {
    /// As built, each edge is stretched by the share `prestrain`.
    pub fn new(rest: Vec<Vector>, faces: &[[u32; DIM]], stiffness: f32, prestrain: f32) -> Self {
        let ends = edges_of(faces);
        let length = |&[a, b]: &[u32; 2]| rest[a as usize].distance(rest[b as usize]);
        let spacing = ends.iter().map(length).sum::<f32>() / ends.len() as f32;
        let edges =
            ends.iter().map(|ends| (*ends, length(ends) / (1.0 + prestrain), 1.0 / stiffness));
        let edges = Edges::new(edges, rest.len() as u32);
        Self { cusps: Cusps::new(&rest, faces), rest, stiffness, edges, spacing }
    }

    /// Becomes what [`new`](Self::new) would make of these values.
    pub fn refit(&mut self, stiffness: f32, prestrain: f32) {
        let length = |[a, b]: [u32; 2]| self.rest[a as usize].distance(self.rest[b as usize]);
        self.edges.refit(|ends| length(ends) / (1.0 + prestrain), 1.0 / stiffness);
        self.stiffness = stiffness;
    }

    /// Empty particles for it. A particle's slot is its index, and the slot after the last is spare.
    pub fn particles(&self) -> Particles<DIM> {
        Particles::new(self.rest.len() + 1, std::iter::once(0..self.rest.len()).collect())
    }

    /// Of one particle on one edge, in rad/s, in a body of this `mass`.
    pub fn frequency(&self, mass: f32) -> f32 {
        (self.stiffness * self.rest.len() as f32 / mass).sqrt()
    }
}
