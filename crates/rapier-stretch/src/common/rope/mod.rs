//! Ropes and rods: chains of particles on a direct, implicit solver.

mod builder;
mod chain;
mod chord;
mod contact;
mod end;
mod flight;
mod overload;
mod solver;
mod step;
mod terms;

pub use builder::RopeBuilder;

use super::anchor::Anchor;
use super::host::RapierSets;
use super::rapier::{Aabb, Vector};
use super::spring::{Span, Spring};
use crate::check;
use crate::error::{Result, StretchError};
use crate::label::{Label, label_getters};
use crate::strength::Strength;
use chain::{Chain, narrow};
use contact::{Contacts, Sheath};
use end::End;
use solver::Solver;

/// A rope or rod with mass, each end free or tied. Its readings are from the latest step.
#[derive(Clone, Debug)]
pub struct Rope {
    pub(super) label: Label,
    chain: Chain,
    /// `from` and `to`. A free end is `None`.
    ends: [Option<End>; 2],
    /// The joint between two tied ends.
    chord: Option<Spring>,
    sheath: Sheath,
    strength: Strength,
    points: Vec<Vector>,
    previous: Vec<Vector>,
    /// What to take off the solved tensions to get the true ones, in N.
    tension_error: f64,
    yielded: bool,
    /// It has just parted, and is still overloaded where the relief has yet to reach. It must not
    /// break again for that.
    recoiling: bool,
    faulted: bool,
    warned: bool,
    solver: Solver,
    contacts: Contacts,
}

impl Rope {
    fn new(
        label: Label,
        chain: Chain,
        ends: [Option<End>; 2],
        sheath: Sheath,
        strength: Strength,
    ) -> Self {
        let chord = match &ends {
            [Some(a), Some(b)] => Some(Spring::new([a.anchor, b.anchor], Span([a.site, b.site]))),
            _ => None,
        };
        let mut rope = Self {
            label,
            yielded: chain.plastic > 0.0,
            chain,
            ends,
            chord,
            sheath,
            strength,
            points: Vec::new(),
            previous: Vec::new(),
            tension_error: 0.0,
            recoiling: false,
            faulted: false,
            warned: false,
            solver: Solver::default(),
            contacts: Contacts::default(),
        };
        rope.publish();
        rope
    }

    label_getters!();

    /// What its `from` and `to` ends are tied to.
    pub fn anchors(&self) -> [Option<Anchor>; 2] {
        self.ends.each_ref().map(|end| end.as_ref().map(|end| end.anchor))
    }

    /// Where its nodes are, from `from` to `to`, in world space, in m.
    pub fn positions(&self) -> &[Vector] {
        &self.points
    }

    /// Its nodes, the share `alpha` of the way from the previous step to the latest, in m.
    pub fn interpolated(&self, alpha: f32) -> impl ExactSizeIterator<Item = Vector> {
        self.previous.iter().zip(&self.points).map(move |(a, b)| a.lerp(*b, alpha))
    }

    /// How much unstretched rope lies between its `from` end and each node, in m.
    pub fn distances(&self) -> impl Iterator<Item = f32> {
        let lengths = (0..self.chain.segments.len()).map(|i| self.chain.rest(i));
        [0.0].into_iter().chain(lengths).scan(0.0, |sum, length| {
            *sum += length;
            Some(*sum as f32)
        })
    }

    /// The velocity of each node, in m/s.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vector> {
        self.chain.nodes.iter().map(|node| narrow(node.motion.velocity))
    }

    /// The mass of each node, in kg.
    pub fn masses(&self) -> impl ExactSizeIterator<Item = f32> {
        self.chain.nodes.iter().map(|node| node.mass as f32)
    }

    /// The tension in each segment, damping included, in N. It is negative where a rod pushes.
    pub fn tensions(&self) -> impl ExactSizeIterator<Item = f32> {
        self.chain.segments.iter().map(|segment| (segment.tension - self.tension_error) as f32)
    }

    /// The mean of the nodes' positions, in m.
    pub fn center(&self) -> Vector {
        let first = self.points[0];
        first + self.points.iter().map(|&x| x - first).sum::<Vector>() / self.points.len() as f32
    }

    /// The smallest box around the nodes, in m.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points_ref(&self.points)
    }

    /// The speed of the fastest node, in m/s.
    pub fn speed(&self) -> f32 {
        self.velocities().map(Vector::length).fold(0.0, f32::max)
    }

    /// In kg.
    pub fn mass(&self) -> f32 {
        (self.chain.material.density * self.chain.built_length()) as f32
    }

    /// In m.
    pub fn radius(&self) -> f32 {
        self.sheath.radius
    }

    /// Its length along its nodes, in m. Slack segments count for less than their rest length.
    pub fn length(&self) -> f32 {
        self.chain.length() as f32
    }

    /// The length at which it carries no force, in m: the length as built plus the plastic set.
    pub fn rest_length(&self) -> f32 {
        (self.chain.built_length() * (1.0 + self.chain.plastic)) as f32
    }

    /// `(L − L₀) / L₀`, for its length `L` and the length as built `L₀`.
    pub fn strain(&self) -> f32 {
        (self.chain.length() / self.chain.built_length() - 1.0) as f32
    }

    /// How much yielding has lengthened it, in m.
    pub fn plastic_set(&self) -> f32 {
        (self.chain.built_length() * self.chain.plastic) as f32
    }

    /// The tension at its `from` end, in N: zero if that is free, and negative where a rod pushes.
    pub fn force(&self) -> f32 {
        let pull = self.end_forces()[0].length();
        if self.chain.material.rod && self.chain.segments[0].tension < self.tension_error {
            -pull
        } else {
            pull
        }
    }

    /// The force of the rope on what holds its `from` and `to` ends, in N.
    pub fn end_forces(&self) -> [Vector; 2] {
        let error = chord::chord_of(&self.chain).try_normalize(0.0).unwrap_or_default()
            * self.tension_error;
        let force = |end: &Option<End>, error| {
            end.as_ref().map_or(Vector::ZERO, |end| narrow(end.pull - error))
        };
        [force(&self.ends[0], error), force(&self.ends[1], -error)]
    }

    /// Whether it has been set aside after a fault.
    pub fn is_faulted(&self) -> bool {
        self.faulted
    }

    /// Takes its joint out of the world, and wakes what it held.
    pub(super) fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        if let Some(chord) = &mut self.chord {
            chord.withdraw(world);
        }
        self.ends.iter_mut().flatten().for_each(|end| end.let_go(world));
    }

    pub(super) fn cut(&mut self, distance: f32, world: &mut RapierSets<'_>) -> Result<Self> {
        let (length, margin) = (self.rest_length(), 1e-4 * self.rest_length());
        if !(margin..=length - margin).contains(&distance) {
            let allowed = format!("inside the rope, between 0 and its rest length of {length}");
            return Err(StretchError::invalid("distance", distance, allowed));
        }
        check::require(!self.faulted, "rope", "faulted", "one that is still simulated")?;
        let (segment, before) = self.chain.locate(distance.into());
        Ok(self.split(segment, before, world))
    }

    /// Parts the rope, and returns the piece at `to`.
    fn split(&mut self, segment: usize, before: f64, world: &mut RapierSets<'_>) -> Self {
        self.withdraw(world);
        (self.chord, self.tension_error) = (None, 0.0);
        let label = Label { name: None, ..self.label };
        let (chain, ends) = (self.chain.split(segment, before), [None, self.ends[1].take()]);
        self.publish();
        Self::new(label, chain, ends, self.sheath, self.strength)
    }

    /// Copies the positions out, with each tied end exactly on its anchor.
    fn publish(&mut self) {
        self.previous.clone_from(&self.points);
        self.points.clear();
        self.points.extend(self.chain.nodes.iter().map(|node| narrow(node.position)));
        for (index, end) in self.ends.iter().enumerate() {
            if let Some(end) = end {
                self.points[self.chain.end_node(index)] = end.site.position;
            }
        }
        if self.previous.len() != self.points.len() {
            self.previous.clone_from(&self.points);
        }
    }
}
