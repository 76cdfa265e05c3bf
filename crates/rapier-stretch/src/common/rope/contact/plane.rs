//! A node against a plane that moves with a solid.

use super::super::super::rapier::ColliderHandle;
use super::super::chain::{Chain, Node, Role, Touch};
use super::super::math::{Block, Point, direction};
use super::super::rigging::Carrier;
use super::super::solver::{Freedom, Port, Substep};
use super::parts::{Part, Probe};
use super::sag::TOLERATED;

/// Impacts slower than this do not bounce, in m/s.
const LEAST_BOUNCE: f64 = 0.5;
/// An overlap shrinks by a factor of e in this time, in s, and no faster than [`LIFT_SPEED`], in m/s.
/// All at once, it would jerk a taut rope.
const LIFT_TIME: f64 = 0.1;
const LIFT_SPEED: f64 = 0.5;

/// The force on the node is a stiff one-sided spring along the normal, and a spring of stiffness
/// `grip` against the substep's slip. Coulomb's law is met by setting `grip = μ·N / |slip|`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub node: usize,
    pub collider: ColliderHandle,
    pub carrier: Option<usize>,
    /// Of the solid's surface.
    pub port: Port,
    pub normal: Point,
    /// At the start of the substep. It is negative for an overlap.
    pub gap: f64,
    /// The force along the normal: in the previous substep, and then as last solved.
    pub load: f64,
    /// It is the plane that its node would be seated on.
    pub foremost: bool,
    /// The overlap that a seat may keep.
    tolerated: f64,
    lifts: bool,
    friction: f64,
    restitution: f64,
    /// Of the surface, and of the node against it, at the start.
    pub velocity: Point,
    approach: f64,
    /// The direction along the rope in which a seat does not move. Zero for any other node.
    seated: Point,
    start: Point,
    /// How far the node may move towards the solid, and how it has moved against it.
    room: f64,
    moved: Point,
    surface_moved: Point,
    stiffness: f64,
    pressing: bool,
    grip: f64,
    /// On the node, as last solved.
    force: Point,
}

impl Plane {
    pub fn new(node: usize, part: &Part, probe: Probe, radius: f64, velocity: Point) -> Self {
        let (zero, normal, gap) = (Point::zeros(), probe.normal, probe.distance - radius);
        Self {
            node,
            collider: part.collider,
            carrier: part.carrier,
            port: Port::Fixed,
            normal,
            gap,
            load: 0.0,
            foremost: false,
            tolerated: TOLERATED * radius,
            lifts: true,
            friction: part.friction,
            restitution: part.restitution,
            velocity,
            approach: 0.0,
            seated: zero,
            start: zero,
            room: gap,
            moved: zero,
            surface_moved: zero,
            stiffness: 0.0,
            pressing: false,
            grip: 0.0,
            force: zero,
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
        (self.start, self.stiffness) = (node.position, stiffness);
        self.port = self.carrier.map_or(Port::Fixed, |i| carriers[i].port_at(node.position));
        self.approach = self.normal.dot(&(self.velocity - node.motion.velocity));
        let overlap = if self.lifts && self.gap < 0.0 { self.overlap_to_undo(chain) } else { 0.0 };
        self.lifts = overlap > 0.01 * self.tolerated;
        self.room = self.gap.max(0.0) - (overlap / LIFT_TIME).min(LIFT_SPEED * unit) * h;
        // Without this, the spring would give way afresh in every substep.
        self.room -= self.load / stiffness;
        if self.foremost && matches!(node.role, Role::Seat) {
            self.seated = direction(self.in_plane(chain.tangent(self.node)));
        }
        self.follow(guess, carriers);
        self.pressing = self.load > 0.0 || self.depth() > 0.0;

        // A node that is still is taken as stuck, and any other to slide under its latest load.
        let slip = self.across((node.motion.mean_velocity - self.velocity) * h).norm();
        if self.friction > 0.0 {
            let still = slip <= 1e-4 * LEAST_BOUNCE * unit * h;
            self.grip =
                if still { stiffness } else { stiffness.min(self.friction * self.load / slip) };
        }
    }

    fn overlap_to_undo(&self, chain: &Chain) -> f64 {
        // Lifting a seat works against the load, so a shallow one is left as it is.
        let seated = matches!(chain.nodes[self.node].role, Role::Seat);
        let overlap = -self.gap - if seated { self.tolerated } else { 0.0 };
        // Pushing a node along the rope would get nothing out, and would stretch the rope.
        let lengthwise = self.normal.dot(&chain.tangent(self.node));
        overlap.max(0.0) * (1.0 - 2.0 * lengthwise * lengthwise).max(0.0)
    }

    pub fn tolerate_overlap(&mut self) {
        self.lifts = false;
    }

    /// The force with which it is lifting its node out of an overlap.
    pub fn lifting_force(&self) -> f64 {
        if self.lifts { self.load } else { 0.0 }
    }

    pub fn follow(&mut self, x: Point, carriers: &[Carrier]) {
        self.surface_moved =
            self.carrier.map_or(Point::zeros(), |i| carriers[i].move_of(self.start));
        self.moved = x - self.start - self.surface_moved;
    }

    /// The force on the node, and its stiffness.
    pub fn linearise(&self) -> Option<(Point, Block)> {
        if !self.pressing && self.seated == Point::zeros() {
            return None;
        }
        let along = self.seated * self.seated.transpose();
        let mut stiffness = along * self.stiffness;
        if self.pressing {
            let normal = self.normal * self.normal.transpose();
            stiffness += normal * self.stiffness + (Block::identity() - normal - along) * self.grip;
        }
        Some((self.spring(), stiffness))
    }

    /// `inertia` is the node's mass as a stiffness, and moves under `tolerance` do not count. Returns
    /// whether the contact opened or closed, and whether friction is still off.
    pub fn update(&mut self, inertia: f64, tolerance: f64, may: Freedom) -> [bool; 2] {
        self.force = self.spring();
        self.load = if self.pressing { self.stiffness * self.depth() } else { 0.0 };
        if !self.pressing {
            self.pressing = self.depth() > tolerance;
            return [self.pressing, false];
        }
        if may.letting_go && self.load < -inertia * tolerance {
            (self.pressing, self.grip) = (false, 0.0);
            return [true, false];
        }
        let (slip, limit) = (self.across(self.moved).norm(), self.friction * self.load.max(0.0));
        let surplus = self.grip * slip - limit;
        // A node that is held harder than friction allows is about to slip further than it has.
        let expected = slip + surplus.max(0.0) / inertia;
        let stuck = surplus <= 0.0 && slip <= tolerance;
        let grip = if stuck && limit > 0.0 {
            self.stiffness
        } else {
            (limit / expected.max(f64::MIN_POSITIVE)).min(self.stiffness)
        };
        self.grip = if may.friction { grip } else { grip.min(self.grip) };
        [false, !stuck && surplus.abs() > 0.02 * limit + inertia * tolerance]
    }

    /// Stops or bounces a node that has ended the substep on the plane. Returns the force on it.
    pub fn finish(&self, node: &mut Node, substep: &Substep) -> Option<Point> {
        if self.pressing {
            let surface = self.normal.dot(&self.surface_moved) / substep.bdf.h;
            let bounces = self.approach > LEAST_BOUNCE * substep.length_unit;
            let rebound = if bounces { self.restitution * self.approach } else { 0.0 };
            node.motion.set_speed_along(self.normal, surface + rebound);
        }
        (self.force != Point::zeros()).then_some(self.force)
    }

    pub fn touch_at_start(&self) -> Touch {
        let Self { collider, normal, gap, load, friction, velocity, .. } = *self;
        Touch { collider, normal, gap, load, friction, velocity }
    }

    /// At the end of the substep.
    pub fn touch(&self, substep: &Substep) -> Touch {
        Touch {
            gap: self.gap + self.normal.dot(&self.moved),
            load: self.load.max(0.0),
            velocity: self.surface_moved / substep.bdf.h,
            ..self.touch_at_start()
        }
    }

    fn spring(&self) -> Point {
        let seat = self.seated * (-self.stiffness * self.seated.dot(&self.moved));
        if !self.pressing {
            return seat;
        }
        seat + self.normal * (self.stiffness * self.depth()) - self.across(self.moved) * self.grip
    }

    fn depth(&self) -> f64 {
        -self.room - self.normal.dot(&self.moved)
    }

    fn in_plane(&self, vector: Point) -> Point {
        vector - self.normal * self.normal.dot(&vector)
    }

    /// The part of a move that friction resists.
    fn across(&self, vector: Point) -> Point {
        self.in_plane(vector) - self.seated * self.seated.dot(&vector)
    }
}
