//! Keeping up with bodies that have moved without the rope: by a teleport, or while the capability was off.

use super::Rope;
use super::chain::{Chain, Node};
use super::common::coupling::SolverBodies;
use super::common::rapier::*;
use super::common::world::{Point, RapierSets, TELEPORT_DISTANCE, direction, wide};
use super::hold::{Hold, Support};
use crate::base::STANDARD_GRAVITY;

/// A jump that adds less strain than this is not worth easing.
const UNFELT_STRAIN: f64 = 1e-4;
/// A rope is stuck if it is strained by this much,
const STUCK_STRAIN: f64 = 0.05;
/// and pulls with this many times the weight of all that it could be lifting.
const STUCK_LOAD: f64 = 10.0;

impl Rope {
    /// Carries the rope along with the holds whose bodies have jumped. If that would overstretch it on a load,
    /// the excess is eased in, since it would otherwise fling the load. A holder that is set only a little further leads it.
    pub(crate) fn follow_teleports(
        &mut self,
        solver_bodies: &SolverBodies,
        world: &RapierSets<'_>,
    ) {
        let moved = |hold: &Hold| {
            let Support::Body { body, local, .. } = hold.support else { return None };
            let solver_body = &solver_bodies.all[solver_bodies.find(body)?];
            solver_body
                .was_teleported()
                .then(|| (solver_body.anchor(local), world.bodies[body].is_dynamic()))
        };
        let jumps = self.chain.holds().filter_map(|(_, hold)| moved(hold));
        let Some(on_dynamic) = jumps.map(|(_, dynamic)| dynamic).reduce(|a, b| a | b) else {
            return;
        };
        self.chain.follow_turns(|body| {
            let solver_body = &solver_bodies.all[solver_bodies.find(body)?];
            solver_body.was_teleported().then_some(solver_body.rotation)
        });
        let shifts = self.chain.blend(false, |node, hold| {
            moved(hold).map_or(Point::zeros(), |(anchor, _)| anchor + hold.gap - node.position)
        });
        let is_load = |hold: &Hold| match hold.support {
            Support::Point { .. } => false,
            Support::Body { body, .. } => world.bodies.get(body).is_some_and(RigidBody::is_dynamic),
            Support::Mass { .. } | Support::Object(_) => true,
        };
        let far = TELEPORT_DISTANCE * f64::from(world.length_unit());
        let leaves_a_load = shifts.iter().any(|shift| shift.norm() > far)
            && self.chain.holds().any(|(_, hold)| is_load(hold));
        self.chain.carry(&shifts, on_dynamic || leaves_a_load);
    }

    /// Before the first step after a pause. It goes to where its bodies are now, takes on their velocities, and
    /// brakes a load that is still falling.
    pub(crate) fn resume(&mut self, world: &RapierSets<'_>) {
        let site = |hold: &Hold| hold.anchor().filter(|it| it.body().is_some())?.locate(world);
        if self.chain.holds().all(|(_, hold)| site(hold).is_none()) {
            return;
        }
        let chain = &mut self.chain;
        chain.follow_turns(|body| {
            SolverBodies::can_carry(body.into(), world).then(|| *world.bodies[body].rotation())
        });
        let shifts = chain.blend(true, |node, hold| {
            site(hold).map_or(Point::zeros(), |it| wide(it.position) + hold.gap - node.position)
        });
        let kicks = chain.blend(true, |node, hold| {
            site(hold).map_or(Point::zeros(), |it| wide(it.velocity) - node.motion.velocity)
        });
        chain.carry(&shifts, true);
        chain.nodes.iter_mut().zip(&kicks).for_each(|(node, &kick)| node.motion.kick(kick));
        if !chain.surplus.is_over() {
            let parting = |i: usize| direction(chain.span(i)).dot(&(kicks[i + 1] - kicks[i]));
            let rate: f64 = (0..chain.segments.len()).map(parting).sum();
            chain.surplus.rate.x += rate * chain.eased_length() / chain.built_length();
        }
        chain.previous_substep = None;
    }

    /// Follows a move of the whole world by `shift`.
    pub(crate) fn translate(&mut self, shift: Vector) {
        self.points.iter_mut().for_each(|point| *point += shift);
        let shift = wide(shift);
        for node in &mut self.chain.nodes {
            (node.position, node.previous) = (node.position + shift, node.previous + shift);
            if let Some(Hold { support: Support::Point { from, to }, .. }) = node.hold_mut() {
                (*from, *to) = (*from + shift, *to + shift);
            }
        }
        self.contacts.tally.translate(shift);
    }
}

impl Chain {
    /// Takes in what a substep of `h` does of the surplus, in an island of `mass` kg. It waits while the rope is stuck, or it
    /// would wind up any amount of energy.
    pub fn ease(&mut self, h: f64, mass: f64, length_unit: f64) {
        if self.surplus.gap.x > 0.0 && self.is_stuck(mass, length_unit) {
            self.surplus.rate = Point::zeros();
        } else if !self.surplus.is_over() {
            self.surplus.advance(h, length_unit);
        }
    }

    /// Whether it pulls far harder than lifting its grips and `mass` kg would take.
    pub fn is_stuck(&self, mut mass: f64, length_unit: f64) -> bool {
        for (_, hold) in self.holds() {
            mass += if let Support::Mass { mass, .. } = hold.support { mass } else { 0.0 };
        }
        let most = STUCK_LOAD * mass * f64::from(STANDARD_GRAVITY) * length_unit;
        self.segments.iter().any(|it| it.strain > STUCK_STRAIN && it.tension > most)
    }

    /// For each node that a hold leads, `change` of it. For any other, a blend of those beside it. At least one is led. If
    /// it is `draped`, the nodes at which it is bent round a solid stay where they are.
    fn blend(&self, draped: bool, change: impl Fn(&Node, &Hold) -> Point) -> Vec<Point> {
        let given = |(i, node): (usize, &Node)| match node.hold() {
            Some(hold) if hold.leads() => Some((self.distance(i), change(node, hold))),
            _ => (draped && node.flows()).then(|| (self.distance(i), Point::zeros())),
        };
        let known: Vec<_> = self.nodes.iter().enumerate().filter_map(given).collect();
        let mut along = 0.0;
        let at = |i: usize| {
            let next = known.partition_point(|&(at, _)| at < along);
            let (a, b) = (known[next.saturating_sub(1)], known[next.min(known.len() - 1)]);
            let blended = if a.0 < b.0 { a.1.lerp(&b.1, (along - a.0) / (b.0 - a.0)) } else { a.1 };
            along += if i < self.last_node() { self.rest(i) } else { 0.0 };
            blended
        };
        (0..self.nodes.len()).map(at).collect()
    }

    /// Moves each node by its shift, with no change of velocity. If `gently`, no segment is strained more for it.
    fn carry(&mut self, shifts: &[Point], gently: bool) {
        self.nodes.iter_mut().zip(shifts).for_each(|(node, shift)| node.position += shift);
        self.aim_frames();
        if self.surplus.gap.x > 0.0 {
            self.take_up_slack();
        }
        let added = |i: usize| {
            self.elastic(self.span(i).norm() - self.relaxed(i)) / self.segments[i].built
                - self.segments[i].strain
        };
        let worst = (0..self.segments.len())
            .map(|i| self.elastic(added(i)))
            .max_by(|a, b| a.abs().total_cmp(&b.abs()));
        if let Some(strain) =
            worst.filter(|strain| gently && strain.abs() > UNFELT_STRAIN && strain.is_finite())
        {
            self.surplus.gap.x += strain * self.eased_length();
        }
        self.measure_strains();
    }

    /// Drops what it no longer needs of its surplus, as when one end has jumped after the other.
    fn take_up_slack(&mut self) {
        let slack = |i: usize| {
            (self.relaxed(i) - self.span(i).norm()) / self.segments[i].built
                + self.segments[i].strain
        };
        let least = (0..self.segments.len()).map(slack).fold(f64::INFINITY, f64::min);
        if least > UNFELT_STRAIN {
            self.surplus.gap.x = (self.surplus.gap.x - least * self.eased_length()).max(0.0);
        }
    }
}
