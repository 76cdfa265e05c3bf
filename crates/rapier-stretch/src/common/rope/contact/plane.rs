//! A node against a plane that moves with a solid.

use super::super::super::rapier::ColliderHandle;
use super::super::chain::{Chain, Node, Role, Touch};
use super::super::math::{Point, direction};
use super::super::rigging::Carrier;
use super::super::solver::{Port, Substep};
use super::parts::{Part, Probe};
use super::press::Press;
use super::sag::TOLERATED;

/// Impacts slower than this do not bounce, in m/s.
const LEAST_BOUNCE: f64 = 0.5;
/// An overlap shrinks by a factor of e in this time, in s, and no faster than [`LIFT_SPEED`], in m/s.
/// All at once, it would jerk a taut rope.
const LIFT_TIME: f64 = 0.1;
const LIFT_SPEED: f64 = 0.5;
/// A contact that slips slower than this is taken as stuck, in m/s.
pub const STILL: f64 = 5e-5;

#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub node: usize,
    pub collider: ColliderHandle,
    pub carrier: Option<usize>,
    /// Of the solid's surface.
    pub port: Port,
    /// On the node.
    pub press: Press,
    /// At the start of the substep. It is negative for an overlap.
    pub gap: f64,
    /// It is the plane that its node would be seated on.
    pub foremost: bool,
    /// The overlap that a seat may keep.
    tolerated: f64,
    lifts: bool,
    restitution: f64,
    /// Of the surface, and of the node against it, at the start.
    pub velocity: Point,
    approach: f64,
    start: Point,
    surface_moved: Point,
}

impl Plane {
    pub fn new(node: usize, part: &Part, probe: Probe, radius: f64, velocity: Point) -> Self {
        let gap = probe.distance - radius;
        Self {
            node,
            collider: part.collider,
            carrier: part.carrier,
            port: Port::Fixed,
            press: Press::new(probe.normal, part.friction, gap),
            gap,
            foremost: false,
            tolerated: TOLERATED * radius,
            lifts: true,
            restitution: part.restitution,
            velocity,
            approach: 0.0,
            start: Point::zeros(),
            surface_moved: Point::zeros(),
        }
    }

    /// `guess` is where the node is expected to end the substep.
    pub fn begin(
        &mut self,
        chain: &Chain,
        guess: Point,
        stiffness: f64,
        carriers: &[Carrier],
        substep: &Substep,
    ) {
        let (node, h, unit) = (&chain.nodes[self.node], substep.bdf.h, substep.length_unit);
        self.start = node.position;
        self.port = self.carrier.map_or(Port::Fixed, |i| carriers[i].port_at(node.position));
        self.approach = self.press.normal.dot(&(self.velocity - node.motion.velocity));
        let overlap = if self.lifts && self.gap < 0.0 { self.overlap_to_undo(chain) } else { 0.0 };
        self.lifts = overlap > 0.01 * self.tolerated;
        self.follow(guess, carriers);

        let press = &mut self.press;
        // Without the last term, the spring would give way afresh in every substep.
        press.room = self.gap.max(0.0)
            - (overlap / LIFT_TIME).min(LIFT_SPEED * unit) * h
            - press.load / stiffness;
        (press.stiffness, press.firmness) = (stiffness, stiffness);
        if self.foremost && matches!(node.role, Role::Seat) {
            press.seated = direction(press.in_plane(chain.tangent(self.node)));
        }
        press.pressing = press.load > 0.0 || press.depth() > 0.0;
        press.guess_friction((node.motion.mean_velocity - self.velocity) * h, STILL * unit * h);
    }

    fn overlap_to_undo(&self, chain: &Chain) -> f64 {
        // Lifting a seat works against the load, so a shallow one is left as it is.
        let seated = matches!(chain.nodes[self.node].role, Role::Seat);
        let overlap = -self.gap - if seated { self.tolerated } else { 0.0 };
        // Pushing a node along the rope would get nothing out, and would stretch the rope.
        let lengthwise = self.press.normal.dot(&chain.tangent(self.node));
        overlap.max(0.0) * (1.0 - 2.0 * lengthwise * lengthwise).max(0.0)
    }

    pub fn tolerate_overlap(&mut self) {
        self.lifts = false;
    }

    /// The force with which it is lifting its node out of an overlap.
    pub fn lifting_force(&self) -> f64 {
        if self.lifts { self.press.load } else { 0.0 }
    }

    pub fn follow(&mut self, x: Point, carriers: &[Carrier]) {
        self.surface_moved =
            self.carrier.map_or(Point::zeros(), |i| carriers[i].move_of(self.start));
        self.press.moved = x - self.start - self.surface_moved;
    }

    /// Stops or bounces a node that has ended the substep on the plane. Returns the force on it.
    pub fn finish(&self, node: &mut Node, substep: &Substep) -> Option<Point> {
        let Press { normal, pressing, force, .. } = self.press;
        if pressing {
            let surface = normal.dot(&self.surface_moved) / substep.bdf.h;
            let bounces = self.approach > LEAST_BOUNCE * substep.length_unit;
            let rebound = if bounces { self.restitution * self.approach } else { 0.0 };
            node.motion.set_speed_along(normal, surface + rebound);
        }
        (force != Point::zeros()).then_some(force)
    }

    pub fn touch_at_start(&self) -> Touch {
        let Self { collider, gap, velocity, press: Press { normal, load, friction, .. }, .. } =
            *self;
        Touch { collider, normal, gap, load, friction, velocity }
    }

    /// At the end of the substep.
    pub fn touch(&self, substep: &Substep) -> Touch {
        Touch {
            gap: self.gap + self.press.normal.dot(&self.press.moved),
            load: self.press.load.max(0.0),
            velocity: self.surface_moved / substep.bdf.h,
            ..self.touch_at_start()
        }
    }
}
