//! A rope's nodes and segments.
//!
//! Most nodes are points of the rope. Those at a winch, a guide or a corner are points in space that
//! the rope *flows* through, which takes length from the segment on one side and gives it to the other.
//! They are called Eulerian nodes (Sueda et al. 2011).

use super::air::Air;
use super::common::rapier::*;
use super::common::world::{Easing, Point, direction};
use super::hold::Hold;
use super::rod::Rod;
use super::ties::Shift;
use crate::numerics::bdf2::Motion;

/// A node loses its friction as the sine of the angle at which it is pulled into a solid goes from the first to the
/// second.
const HOOKING: [f64; 2] = [0.2, 0.4];

/// What a rope is made of. Pieces keep it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Material {
    /// Young's modulus × area, in N.
    pub rigidity: f64,
    /// Young's modulus × the second moment of area, in N·m².
    pub bending: f64,
    /// Damping ÷ stiffness, in s.
    pub lag: f64,
    /// Reeling keeps the whole rope's damping, and so changes the lag.
    pub keeps_damping: bool,
    /// The mean, in kg/m.
    pub density: f64,
    /// In 1/s.
    pub drag: f64,
    /// The width that the air meets, times the drag coefficient, in m.
    pub windage: f64,
    /// Its segments push as well as pull.
    pub pushes: bool,
}

/// How finely a rope is divided.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detail {
    /// The length and the number of the segments that it was built with.
    pub spacing: f64,
    pub segments: usize,
    /// The least rope between two holds, or a hold and an end.
    pub closest: f64,
}

impl Detail {
    pub fn new(spacing: f64, segments: usize, radius: f32) -> Self {
        Self { spacing, segments, closest: (0.1 * spacing).min(2.0 * f64::from(radius)) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub position: Point,
    /// The position at the end of the previous step.
    pub previous: Point,
    pub motion: Motion<DIM>,
    /// The move that contacts must be ready for in this substep.
    pub expected: Point,
    /// Of the rope through the node, towards `to`.
    pub flow: Motion<1>,
    pub mass: f64,
    pub gravity: Point,
    pub air: Air,
    pub role: Role,
    /// It was put there for a tie or for a rod's shape, and stays unless the rope runs out beside it.
    pub knotted: bool,
    pub contact: Option<NodeContact>,
}

#[derive(Clone, Debug)]
pub(crate) enum Role {
    Loose,
    /// It stays where the taut rope bends round a solid, and the rope flows through it.
    Sliding,
    Held(Box<Hold>),
}

/// The solid that presses hardest on a node, or else the nearest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeContact {
    pub collider: ColliderHandle,
    pub normal: Point,
    /// From the rope's surface to the solid's.
    pub gap: f64,
    /// The force along the normal.
    pub load: f64,
    pub friction: f64,
    /// Of the solid's surface.
    pub velocity: Point,
}

impl Node {
    pub fn new(position: Point, velocity: Point) -> Self {
        Self {
            position,
            previous: position,
            motion: Motion::steady(velocity),
            expected: Point::zeros(),
            flow: Motion::steady([0.0].into()),
            mass: 0.0,
            gravity: Point::zeros(),
            air: Air::default(),
            role: Role::Loose,
            knotted: false,
            contact: None,
        }
    }

    pub fn hold(&self) -> Option<&Hold> {
        if let Role::Held(hold) = &self.role { Some(hold) } else { None }
    }

    pub fn hold_mut(&mut self) -> Option<&mut Hold> {
        if let Role::Held(hold) = &mut self.role { Some(hold) } else { None }
    }

    pub fn stop_flow_if_shut(&mut self) {
        if !self.flows() {
            self.flow = Motion::steady([0.0].into());
        }
    }

    pub fn flows(&self) -> bool {
        match &self.role {
            Role::Loose => false,
            Role::Sliding => true,
            Role::Held(hold) => hold.passage.is_open(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Segment {
    /// The length as built.
    pub built: f64,
    /// In the latest substep, and the mean over the step.
    pub tension: f64,
    pub mean_tension: f64,
    /// The elastic strain, which is zero when slack, and its mean rate over the last substep.
    pub strain: f64,
    pub strain_rate: f64,
    pub broken: bool,
}

/// Segment `i` joins the nodes `i` and `i + 1`. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub material: Material,
    pub detail: Detail,
    pub nodes: Vec<Node>,
    pub segments: Vec<Segment>,
    /// The permanent strain from yielding. It is the same all along: left to each segment, it would
    /// all go to the most loaded one, and the number of segments would decide when the rope breaks.
    pub plastic: f64,
    /// The length of the latest substep, unless the motion is to start afresh.
    pub previous_substep: Option<f64>,
    /// What this step has done to the distances along it.
    pub shift: Shift,
    /// A strain, as a length along x, that is let off for now and is being taken in again.
    pub surplus: Easing,
    /// The velocity that its drag leaves alone in this step.
    pub drift: Point,
    /// A plain rope has none.
    pub rod: Option<Box<Rod>>,
}

impl Chain {
    pub fn last_node(&self) -> usize {
        self.segments.len()
    }

    pub fn is_end(&self, node: usize) -> bool {
        node == 0 || node == self.last_node()
    }

    pub fn holds(&self) -> impl Iterator<Item = (usize, &Hold)> + Clone {
        self.nodes.iter().enumerate().filter_map(|(i, node)| Some((i, node.hold()?)))
    }

    /// The one or two segments at a node.
    pub fn beside(&self, node: usize) -> &[Segment] {
        &self.segments[node.saturating_sub(1)..self.last_node().min(node + 1)]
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
        self.segments[segment].built * (1.0 + self.plastic)
    }

    /// The length at which a segment begins to pull. It is its rest length, but while the rope is being eased.
    pub fn relaxed(&self, segment: usize) -> f64 {
        self.segments[segment].built
            * (1.0 + self.plastic + self.surplus.gap.x / self.eased_length())
    }

    /// The length that the surplus is spread over.
    pub fn eased_length(&self) -> f64 {
        self.detail.spacing * self.detail.segments as f64
    }

    /// The unstretched rope between the start and `node`.
    pub fn distance(&self, node: usize) -> f64 {
        (0..node).map(|i| self.rest(i)).sum()
    }

    /// The rope's direction at a node, towards `to`.
    pub fn tangent(&self, node: usize) -> Point {
        let segments = node.saturating_sub(1)..self.last_node().min(node + 1);
        direction(segments.map(|i| direction(self.span(i))).sum())
    }

    /// The part of `friction` that a node has on a surface with this `normal`.
    ///
    /// A node that a segment pulls steeply into a solid is just short of a corner. With all its friction it would
    /// lock there like a hook, under any load. A real rope has no such place, and slides.
    pub fn friction_at(&self, node: usize, normal: Point, friction: f64) -> f64 {
        if self.is_end(node) {
            return friction;
        }
        let pulls = [-direction(self.span(node - 1)), direction(self.span(node))];
        let into = pulls.map(|pull| -pull.dot(&normal)).into_iter().fold(0.0, f64::max);
        friction * ((HOOKING[1] - into) / (HOOKING[1] - HOOKING[0])).clamp(0.0, 1.0)
    }

    /// The velocity of the rope itself at a node.
    pub fn velocity(&self, index: usize) -> Point {
        let node = &self.nodes[index];
        let flowing = node.flows().then(|| self.tangent(index) * node.flow.velocity.x);
        node.motion.velocity + flowing.unwrap_or_default()
    }

    /// The elastic part of `stretch`, which is a length or a strain beyond that at rest.
    pub fn elastic(&self, stretch: f64) -> f64 {
        if self.material.pushes { stretch } else { stretch.max(0.0) }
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

    /// The segment that is nearest to `point`, and the share of it before the nearest point.
    pub fn nearest(&self, point: Point) -> (usize, f64) {
        let places = (0..self.segments.len()).map(|i| {
            let (span, offset) = (self.span(i), point - self.nodes[i].position);
            let share = offset.dot(&span) / span.norm_squared().max(f64::MIN_POSITIVE);
            let share = share.clamp(0.0, 1.0);
            ((offset - span * share).norm_squared(), (i, share))
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }

    /// Turns this much more of the strain permanent.
    pub fn flow(&mut self, strain: f64) {
        self.shift.lengthen((1.0 + self.plastic + strain) / (1.0 + self.plastic));
        self.plastic += strain;
        for i in 0..self.segments.len() {
            self.segments[i].strain = self.elastic(self.segments[i].strain - strain);
        }
    }

    /// Gives each node half the mass of the segments beside it.
    pub fn weigh(&mut self) {
        if self.rod.is_some() {
            return self.weigh_rod();
        }
        for i in 0..self.nodes.len() {
            let built: f64 = self.beside(i).iter().map(|segment| segment.built).sum();
            self.nodes[i].mass = 0.5 * self.material.density * built;
        }
    }

    /// The share of the area that a rod's taper leaves a segment.
    pub fn area(&self, segment: usize) -> f64 {
        self.rod.as_ref().map_or(1.0, |rod| rod.sections[segment].area)
    }

    pub fn measure_strains(&mut self) {
        for i in 0..self.segments.len() {
            let stretch = self.span(i).norm() - self.relaxed(i);
            self.segments[i].strain = self.elastic(stretch) / self.segments[i].built;
        }
    }
}
