//! What can be read of a rope.

use super::Rope;
use super::chain::Material;
use super::common::rapier::*;
use super::common::world::{Anchor, direction, narrow, wide};
use super::contact::RopeContact;
use super::hold::Support;
use crate::base::{Result, check, label_getters};

/// A point along a rope.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RopePoint {
    /// The unstretched rope between the `from` end and here, in m.
    pub distance: f32,
    /// In world space, in m.
    pub position: Vector,
    /// Of the rope here, in m/s.
    pub velocity: Vector,
    /// The unit vector along the rope, towards `to`.
    pub tangent: Vector,
    /// In N, damping included. It is negative where a rod pushes.
    pub tension: f32,
}

/// Its nodes.
impl Rope {
    /// Where its nodes are, from `from` to `to`, in world space, in m.
    pub fn positions(&self) -> &[Vector] {
        &self.points
    }

    /// Its nodes, the share `alpha` of the way from the previous step to the latest, in m.
    pub fn interpolated(&self, alpha: f32) -> impl ExactSizeIterator<Item = Vector> {
        let alpha = f64::from(alpha);
        self.chain.nodes.iter().map(move |node| narrow(node.previous.lerp(&node.position, alpha)))
    }

    /// How much unstretched rope lies between its `from` end and each node, in m.
    pub fn distances(&self) -> impl Iterator<Item = f32> {
        let lengths = (0..self.chain.segments.len()).map(|i| self.chain.rest(i));
        [0.0].into_iter().chain(lengths).scan(0.0, |sum, length| {
            *sum += length;
            Some(*sum as f32)
        })
    }

    /// The velocity of the rope at each node, in m/s.
    pub fn velocities(&self) -> impl ExactSizeIterator<Item = Vector> {
        (0..self.chain.nodes.len()).map(|i| narrow(self.chain.velocity(i)))
    }

    /// The mass of each node, in kg.
    pub fn masses(&self) -> impl ExactSizeIterator<Item = f32> {
        self.chain.nodes.iter().map(|node| node.mass as f32)
    }

    /// The tension in each segment, damping included, in N. It is negative where a rod pushes.
    pub fn tensions(&self) -> impl ExactSizeIterator<Item = f32> {
        self.chain.segments.iter().map(|segment| segment.mean_tension as f32)
    }
}

/// Points along it.
impl Rope {
    /// The point at `distance` metres of unstretched rope from its `from` end.
    pub fn point_at(&self, distance: f32) -> Result<RopePoint> {
        let (segment, before) = self.chain.locate(self.check_distance(distance)?);
        Ok(self.point_in(segment, before))
    }

    /// The point of the rope that is nearest to `point`, which is in world space, in m.
    pub fn nearest(&self, point: impl Into<Vector>) -> Result<RopePoint> {
        let (segment, before) = self.chain.nearest(wide(check::vector("point", point.into())?));
        Ok(self.point_in(segment, before))
    }

    fn point_in(&self, segment: usize, before: f64) -> RopePoint {
        let chain = &self.chain;
        RopePoint {
            distance: (chain.distance(segment) + chain.rest(segment) * before) as f32,
            position: narrow(chain.nodes[segment].position + chain.span(segment) * before),
            velocity: narrow(chain.velocity(segment).lerp(&chain.velocity(segment + 1), before)),
            tangent: narrow(direction(chain.span(segment))),
            tension: chain.segments[segment].mean_tension as f32,
        }
    }
}

/// The whole of it.
impl Rope {
    label_getters!();

    /// What its `from` and `to` ends are tied to.
    pub fn anchors(&self) -> [Option<Anchor>; 2] {
        [0, self.chain.last_node()].map(|end| self.chain.nodes[end].hold()?.anchor())
    }

    /// Its centre of mass, in m.
    pub fn center(&self) -> Vector {
        let (first, total) = (self.points[0], self.masses().sum::<f32>());
        let moments =
            self.points.iter().zip(self.masses()).map(|(&x, mass)| (x - first) * (mass / total));
        Some(first + moments.sum::<Vector>()).filter(|center| center.is_finite()).unwrap_or(first)
    }

    /// The smallest box around the nodes, in m.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points_ref(&self.points)
    }

    /// The speed of its fastest point, in m/s.
    pub fn speed(&self) -> f32 {
        self.velocities().map(Vector::length_squared).fold(0.0, f32::max).sqrt()
    }

    /// In kg.
    pub fn mass(&self) -> f32 {
        (self.chain.material.density * self.chain.built_length()) as f32
    }

    /// Its length along its nodes, in m. Slack segments count for less than their rest length.
    pub fn length(&self) -> f32 {
        self.chain.length() as f32
    }

    /// The length as built or reeled, which strain counts from, in m.
    pub fn built_length(&self) -> f32 {
        self.chain.built_length() as f32
    }

    /// The length at which it carries no force, in m: the length as built or reeled, plus the plastic set.
    pub fn rest_length(&self) -> f32 {
        (self.chain.built_length() * (1.0 + self.chain.plastic)) as f32
    }

    /// `(L − L₀) / L₀`, for its length `L` and the length as built or reeled `L₀`.
    pub fn strain(&self) -> f32 {
        (self.chain.length() / self.chain.built_length() - 1.0) as f32
    }

    /// How much yielding has lengthened it, in m.
    pub fn plastic_set(&self) -> f32 {
        (self.chain.built_length() * self.chain.plastic) as f32
    }

    /// The energy of its stretch, bending and twist, in J.
    pub fn elastic_energy(&self) -> f32 {
        if self.faulted {
            return 0.0;
        }
        let (chain, Material { rigidity, bending, .. }) = (&self.chain, self.chain.material);
        let stretch = (chain.segments.iter().enumerate())
            .map(|(i, it)| 0.5 * rigidity * it.strain * it.strain * it.built * chain.area(i));
        if self.has_frames() {
            return (stretch.sum::<f64>() + self.hinge_energy()) as f32;
        }
        let bends = (1..chain.last_node()).map(|node| {
            let turn = direction(chain.span(node)) - direction(chain.span(node - 1));
            bending * turn.norm_squared()
                / (chain.segments[node - 1].built + chain.segments[node].built)
        });
        stretch.chain(bends).sum::<f64>() as f32
    }

    /// The mass, position and velocity of each grip that has a mass of its own.
    pub(crate) fn riders(&self) -> impl Iterator<Item = (f32, Vector, Vector)> {
        self.chain.holds().filter_map(|(node, hold)| {
            let (Support::Mass { mass, .. }, node) = (hold.support, &self.chain.nodes[node]) else {
                return None;
            };
            Some((mass as f32, narrow(node.position), narrow(node.motion.velocity)))
        })
    }

    /// The tension at its `from` end, in N: zero if that is free, and negative where a rod pushes.
    pub fn force(&self) -> f32 {
        let pull = self.end_forces()[0].length();
        if self.chain.segments[0].mean_tension < 0.0 { -pull } else { pull }
    }

    /// The force of the rope on what holds its `from` and `to` ends, in N.
    pub fn end_forces(&self) -> [Vector; 2] {
        let holds = [0, self.chain.last_node()].map(|end| self.chain.nodes[end].hold());
        holds.map(|hold| hold.map_or(Vector::ZERO, |hold| narrow(hold.pull)))
    }

    /// The colliders that it pressed on in the latest step, once each, with the middle of the pressure.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = RopeContact> {
        self.contacts.tally.contacts()
    }

    /// Whether it has come to rest, and is not stepped until something disturbs it.
    pub fn is_sleeping(&self) -> bool {
        self.sleep.is_asleep()
    }

    /// Whether it has been set aside after a fault.
    pub fn is_faulted(&self) -> bool {
        self.faulted
    }
}
