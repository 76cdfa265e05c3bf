//! A rope's nodes and segments.

use nalgebra::{SMatrix, SVector};

use super::super::rapier::{DIM, Vector};
use crate::bdf::Motion;

/// Ropes are solved in `f64`: a stiff one stretches by less than `f32` resolves.
pub(super) type Point = SVector<f64, DIM>;
pub(super) type Block = SMatrix<f64, DIM, DIM>;

pub(super) fn wide(vector: Vector) -> Point {
    vector.to_array().map(f64::from).into()
}

pub(super) fn narrow(point: Point) -> Vector {
    Vector::from_array(std::array::from_fn(|axis| point[axis] as f32))
}

/// What a rope is made of. None of it depends on the length, so pieces keep it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Material {
    /// Young's modulus × area, in N.
    pub rigidity: f64,
    /// Damping ÷ stiffness, in s.
    pub lag: f64,
    /// In kg/m.
    pub density: f64,
    /// In 1/s.
    pub drag: f64,
    pub rod: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub position: Point,
    pub motion: Motion<DIM>,
    pub mass: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    /// The length as built.
    pub built: f64,
    pub tension: f64,
    /// The elastic extension, which is zero when slack, and its mean rate over the last substep.
    pub extension: f64,
    pub extension_rate: f64,
    pub broken: bool,
}

impl Segment {
    pub fn new(built: f64) -> Self {
        Self { built, tension: 0.0, extension: 0.0, extension_rate: 0.0, broken: false }
    }
}

/// Segment `i` joins the nodes `i` and `i + 1`. There is at least one.
#[derive(Clone, Debug)]
pub(super) struct Chain {
    pub material: Material,
    pub nodes: Vec<Node>,
    pub segments: Vec<Segment>,
    /// The permanent strain from yielding. It is the same all along: left to each segment, it would
    /// all go to the most loaded one, and the number of segments would decide when the rope breaks.
    pub plastic: f64,
    /// A strain that carries no force: the error of a joint that is too stiff for Rapier to solve in
    /// full. Taken for real stretch, a tenth of a millimetre would put tonnes on a steel cable.
    pub give: f64,
    /// The length of the latest substep, unless the motion is to start afresh.
    pub previous_substep: Option<f64>,
}

impl Chain {
    pub fn new(material: Material, nodes: Vec<Node>, segments: Vec<Segment>, plastic: f64) -> Self {
        let mut chain =
            Self { material, nodes, segments, plastic, give: 0.0, previous_substep: None };
        chain.nodes.iter_mut().for_each(|node| node.mass = 0.0);
        for (i, segment) in chain.segments.iter().enumerate() {
            let half = 0.5 * material.density * segment.built;
            chain.nodes[i].mass += half;
            chain.nodes[i + 1].mass += half;
        }
        chain.measure_extensions();
        chain
    }

    /// The node at end 0 (`from`) or end 1 (`to`).
    pub fn end_node(&self, end: usize) -> usize {
        end * self.segments.len()
    }

    pub fn built_length(&self) -> f64 {
        self.segments.iter().map(|segment| segment.built).sum()
    }

    pub fn length(&self) -> f64 {
        (0..self.segments.len()).map(|i| self.span(i).norm()).sum()
    }

    pub fn span(&self, segment: usize) -> Point {
        self.nodes[segment + 1].position - self.nodes[segment].position
    }

    pub fn rest(&self, segment: usize) -> f64 {
        self.segments[segment].built * (1.0 + self.plastic + self.give)
    }

    /// The elastic extension of something with this `rest` length, at `length`.
    pub fn extension(&self, length: f64, rest: f64) -> f64 {
        if self.material.rod { length - rest } else { (length - rest).max(0.0) }
    }

    /// The segment at `distance` of unstretched rope from the start, and the share of it before there.
    pub fn locate(&self, distance: f64) -> (usize, f64) {
        let mut left = distance / (1.0 + self.plastic);
        let mut i = 0;
        while i + 1 < self.segments.len() && left > self.segments[i].built {
            left -= self.segments[i].built;
            i += 1;
        }
        (i, (left / self.segments[i].built).clamp(0.0, 1.0))
    }

    /// Moves the nodes, without changing their velocities, by a blend of the two ends' moves.
    pub fn carry(&mut self, [first, last]: [Point; 2]) {
        let (total, mut along) = (self.built_length(), 0.0);
        for (i, node) in self.nodes.iter_mut().enumerate() {
            node.position += first.lerp(&last, along / total);
            along += self.segments.get(i).map_or(0.0, |segment| segment.built);
        }
        self.measure_extensions();
    }

    /// Turns this much more of the strain permanent.
    pub fn flow(&mut self, strain: f64) {
        if strain > 0.0 {
            self.plastic += strain;
            self.measure_extensions();
        }
    }

    /// Parts the chain in `segment`, with the share `before` of it staying here. Returns the rest.
    pub fn split(&mut self, segment: usize, before: f64) -> Self {
        let built = self.segments[segment].built;
        let span = self.span(segment).cap_magnitude(self.rest(segment));
        let mut nodes = self.nodes.split_off(segment + 1);
        let mut segments = self.segments.split_off(segment + 1);
        self.segments.pop();

        add_stub(&mut self.nodes, &mut self.segments, built * before, span * before);
        nodes.reverse();
        segments.reverse();
        add_stub(&mut nodes, &mut segments, built * (1.0 - before), span * (before - 1.0));
        nodes.reverse();
        segments.reverse();

        let (own_nodes, own_segments) =
            (std::mem::take(&mut self.nodes), std::mem::take(&mut self.segments));
        *self = Self::new(self.material, own_nodes, own_segments, self.plastic);
        Self::new(self.material, nodes, segments, self.plastic)
    }

    fn measure_extensions(&mut self) {
        for i in 0..self.segments.len() {
            self.segments[i].extension = self.extension(self.span(i).norm(), self.rest(i));
        }
    }
}

/// Adds `built` of rope along `span` after the last node. A sliver lengthens the last segment instead.
fn add_stub(nodes: &mut Vec<Node>, segments: &mut Vec<Segment>, built: f64, span: Point) {
    match segments.last_mut() {
        Some(last) if built < 0.25 * last.built => last.built += built,
        _ => {
            segments.push(Segment::new(built));
            nodes.extend_from_within(nodes.len() - 1..);
        }
    }
    let last = nodes.len() - 1;
    nodes[last].position += span;
}
