//! A node against a plane that moves with a solid.

use super::common::collision::{ContactPoint, Pushed, Solid};
use super::common::coupling::SolverBody;
use super::common::objects::rope::chain::{Chain, Node, NodeContact, Role};
use super::common::rapier::*;
use super::common::solver::implicit::{ContactConstraint, PointJacobian, Substep};
use super::common::world::{Point, STICKING_SPEED, direction, swung, wide};
use super::sag::TOLERATED;

/// Impacts slower than this do not bounce, in m/s.
const LEAST_BOUNCE: f64 = 0.5;
/// An overlap shrinks by a factor of e in this time, in s, and no faster than [`LIFT_SPEED`], in m/s.
/// All at once, it would jerk a taut rope.
const LIFT_TIME: f64 = 0.1;
const LIFT_SPEED: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub node: usize,
    pub collider: ColliderHandle,
    pub solver_body: Option<usize>,
    pub pushed: Pushed,
    /// Of the solid's surface.
    pub jacobian: PointJacobian,
    /// On the node.
    pub constraint: ContactConstraint,
    /// At the start of the substep. It is negative for an overlap.
    pub gap: f64,
    /// It is the plane that its node would slide on.
    pub foremost: bool,
    /// The overlap that a sliding node may keep.
    tolerated: f64,
    lifts: bool,
    friction: f64,
    restitution: f64,
    /// Of the surface, and of the node against it, at the start.
    pub velocity: Point,
    approach: f64,
    start: Point,
    surface_moved: Point,
    /// The normal at the start, and the turn of its body that the node is expected to go along with.
    found_normal: Point,
    turn: Point,
}

impl Plane {
    pub fn new(
        node: usize,
        solid: &Solid,
        contact: ContactPoint,
        radius: f64,
        velocity: Point,
    ) -> Self {
        let (normal, gap) =
            (wide(contact.normal).normalize(), f64::from(contact.distance) - radius);
        Self {
            node,
            collider: solid.source.collider(),
            solver_body: solid.body,
            pushed: solid.pushed,
            jacobian: PointJacobian::Fixed,
            constraint: ContactConstraint::new(normal, solid.friction.into(), gap),
            gap,
            foremost: false,
            tolerated: TOLERATED * radius,
            lifts: true,
            friction: solid.friction.into(),
            restitution: solid.restitution.into(),
            velocity,
            approach: 0.0,
            start: Point::zeros(),
            surface_moved: Point::zeros(),
            found_normal: normal,
            turn: Point::zeros(),
        }
    }

    /// `guess` is where the node is expected to end the substep.
    pub fn begin(
        &mut self,
        chain: &Chain,
        guess: Point,
        stiffness: f64,
        solver_bodies: &[SolverBody],
        substep: &Substep,
    ) {
        let (node, h, unit) = (&chain.nodes[self.node], substep.bdf.h, substep.length_unit);
        self.start = node.position;
        let body = self.solver_body.map(|body| &solver_bodies[body]);
        let yielding = body.filter(|_| self.pushed != Pushed::Object);
        self.turn =
            body.map_or(Point::zeros(), |body| body.coast.angular * share_of_turn(node, body));
        self.jacobian = yielding
            .map_or(PointJacobian::Fixed, |body| body.jacobian_at(node.position, self.turn));
        if self.turn != Point::zeros() {
            self.constraint.normal = direction(swung(self.found_normal, self.turn));
        }
        self.approach = self.constraint.normal.dot(&(self.velocity - node.motion.velocity));
        let overlap = if self.lifts && self.gap < 0.0 { self.overlap_to_undo(chain) } else { 0.0 };
        self.lifts = overlap > 0.01 * self.tolerated;
        self.follow(guess, solver_bodies);

        let constraint = &mut self.constraint;
        // Without the last term, the spring would give way afresh in every substep.
        constraint.room = self.gap.max(0.0)
            - (overlap / LIFT_TIME).min(LIFT_SPEED * unit) * h
            - constraint.load / stiffness;
        (constraint.stiffness, constraint.firmness) = (stiffness, stiffness);
        if self.foremost && matches!(node.role, Role::Sliding) {
            constraint.sliding = direction(constraint.in_plane(chain.tangent(self.node)));
        }
        if matches!(node.role, Role::Loose) {
            constraint.friction = chain.friction_at(self.node, constraint.normal, self.friction);
        }
        constraint.pressing = constraint.load > 0.0 || constraint.depth() > 0.0;
        constraint.guess_friction(
            (node.motion.mean_velocity - self.velocity) * h,
            STICKING_SPEED * unit * h,
        );
    }

    fn overlap_to_undo(&self, chain: &Chain) -> f64 {
        // Lifting a sliding node works against the load, so a shallow one is left as it is.
        let sliding = matches!(chain.nodes[self.node].role, Role::Sliding);
        let overlap = -self.gap - if sliding { self.tolerated } else { 0.0 };
        // Pushing a node along the rope would get nothing out, and would stretch the rope.
        let lengthwise = self.constraint.normal.dot(&chain.tangent(self.node));
        overlap.max(0.0) * (1.0 - 2.0 * lengthwise * lengthwise).max(0.0)
    }

    pub fn tolerate_overlap(&mut self) {
        self.lifts = false;
    }

    /// The force with which it is lifting its node out of an overlap.
    pub fn lifting_force(&self) -> f64 {
        if self.lifts { self.constraint.load } else { 0.0 }
    }

    pub fn follow(&mut self, x: Point, solver_bodies: &[SolverBody]) {
        self.surface_moved = self
            .solver_body
            .map_or(Point::zeros(), |i| solver_bodies[i].move_of(self.start, self.turn));
        self.constraint.moved = x - self.start - self.surface_moved;
    }

    /// Stops or bounces a node that has ended the substep on the plane. Returns the force on it.
    pub fn finish(&self, node: &mut Node, substep: &Substep) -> Option<Point> {
        let ContactConstraint { normal, pressing, force, .. } = self.constraint;
        if pressing && self.pushed != Pushed::Body {
            let surface = normal.dot(&self.surface_moved) / substep.bdf.h;
            let bounces = self.approach > LEAST_BOUNCE * substep.length_unit;
            let rebound = if bounces { self.restitution * self.approach } else { 0.0 };
            node.motion.set_speed_along(normal, surface + rebound);
        }
        (force != Point::zeros()).then_some(force)
    }

    pub fn contact_at_start(&self) -> NodeContact {
        let Self {
            collider,
            gap,
            velocity,
            friction,
            constraint: ContactConstraint { normal, load, .. },
            ..
        } = *self;
        NodeContact { collider, normal, gap, load, friction, velocity }
    }

    /// At the end of the substep.
    pub fn contact(&self, substep: &Substep) -> NodeContact {
        NodeContact {
            gap: self.gap + self.constraint.normal.dot(&self.constraint.moved),
            load: if self.pushed == Pushed::Body { 0.0 } else { self.constraint.load.max(0.0) },
            velocity: self.surface_moved / substep.bdf.h,
            ..self.contact_at_start()
        }
    }
}

/// How much of the turn of `body` a node goes along with, from 0 to 1.
///
/// Its plane must turn by that much within the substep. The forces are those at the substep's end, and against the
/// plane of its start they would brake a sheave.
fn share_of_turn(node: &Node, body: &SolverBody) -> f64 {
    let swing = body.velocity.at(node.position - body.center) - body.velocity.linear;
    let following = (node.motion.velocity - body.velocity.linear).dot(&swing);
    match node.role {
        Role::Sliding => 1.0,
        _ if following > 0.0 => (following / swing.norm_squared()).min(1.0),
        _ => 0.0,
    }
}
