//! One rope's part in a step, around the solve that it shares with its island.

use super::Rope;
use super::chain::Node;
use super::common::coupling::{SolverBodies, SolverBody};
use super::common::rapier::*;
use super::common::world::{
    Emit, Environment, F32_ROUNDING, Point, RapierSets, SLEEP_ERROR, StretchEvent, narrow, wide,
};
use super::contact::{ContactFilter, ContactScope};
use super::hold::Support;
use crate::base::{EventKind, RopeHandle};

/// Before Rapier's step.
impl Rope {
    pub(crate) fn is_stepped(&self) -> bool {
        !self.faulted && !self.is_sleeping()
    }

    /// Whether it may have bodies to pull, to follow or to lose.
    pub(crate) fn minds_bodies(&self) -> bool {
        !self.faulted && !self.sleep.is_alone()
    }

    /// Lets go of bodies that are gone.
    pub(crate) fn drop_lost_holds(
        &mut self,
        handle: RopeHandle,
        world: &RapierSets<'_>,
        emit: &mut impl Emit,
    ) {
        for node in 0..self.chain.nodes.len() {
            let anchor = self.chain.nodes[node].hold().and_then(|hold| hold.anchor());
            if anchor.is_some_and(|anchor| !SolverBodies::can_carry(anchor, world))
                && let Some((object, event)) = self.lose_hold(node, handle)
            {
                emit(object, event);
            }
        }
    }

    /// The bodies that it is held by and those that it touched in the latest step, each with whether it holds.
    pub(crate) fn bodies(
        &self,
        world: &RapierSets<'_>,
    ) -> impl Iterator<Item = (RigidBodyHandle, bool)> {
        let touched =
            self.contacts().filter_map(|contact| world.colliders.get(contact.collider)?.parent());
        let holding = self.chain.holds().filter_map(|(_, hold)| hold.anchor()?.body());
        holding.map(|body| (body, true)).chain(touched.map(|body| (body, false)))
    }

    /// Carries the rope along with holds whose bodies the game has moved.
    pub(crate) fn follow_teleports(&mut self, solver_bodies: &SolverBodies) {
        let moved = |support| {
            let Support::Body { body, local, .. } = support else { return None };
            let solver_body = &solver_bodies.all[solver_bodies.find(body)?];
            solver_body.was_teleported().then(|| solver_body.anchor(local))
        };
        if self.chain.holds().any(|(_, hold)| moved(hold.support).is_some()) {
            self.chain.carry(|node, hold| {
                moved(hold.support)
                    .map_or(Point::zeros(), |anchor| anchor + hold.gap - node.position)
            });
        }
    }
}

/// After Rapier's step.
impl Rope {
    pub(crate) fn begin_step(
        &mut self,
        environment: &Environment,
        world: &RapierSets<'_>,
        solver_bodies: &mut SolverBodies,
    ) {
        let dt = f64::from(environment.dt);
        self.begun = true;
        self.chain.feel_air(&environment.atmosphere, environment.length_unit);
        let scale = f64::from(self.settings.gravity_scale());
        let mut fastest = 0.0_f64;
        for node in &mut self.chain.nodes {
            let gravity = wide(environment.gravity_at(narrow(node.position)));
            (node.previous, node.gravity) = (node.position, gravity * scale);
            fastest = fastest.max((node.motion.velocity + node.gravity * dt).norm_squared());
            let Some(hold) = node.hold_mut() else { continue };
            hold.gravity = gravity;
            // A jerk on a hold can set any node moving as fast as that.
            let velocity = match &mut hold.support {
                Support::Point { from, to } => (*to - *from) / dt,
                Support::Body { body, local, solver_body } => {
                    *solver_body = solver_bodies.meet(*body, world).unwrap_or_default();
                    let body = &world.bodies[*body];
                    let velocity = body.velocity_at_point(body.position().transform_point(*local));
                    if solver_bodies.all[*solver_body].was_teleported() {
                        Point::zeros()
                    } else {
                        wide(velocity)
                    }
                }
                Support::Mass { .. } | Support::Object(_) => Point::zeros(),
            };
            fastest = fastest.max(velocity.norm_squared());
        }

        let _span = tracing::debug_span!("stretch.contacts").entered();
        // A rope that is about to overflow would reach every body, and spoil the step of all that is on them.
        let speed = if fastest <= f32::MAX.into() { fastest.sqrt() } else { 0.0 };
        let reach = 2.0 * self.collision.radius
            + (0.5 * self.chain.detail.spacing + 3.0 * speed * dt) as f32;
        self.contacts.begin_step(
            &self.chain,
            (&self.collision, reach),
            (world, &environment.swept),
            solver_bodies,
        );
    }

    /// The solver bodies that it is held by or may touch in this step, with repeats. Each comes with whether
    /// that is at its first node.
    pub(crate) fn solver_bodies(&self) -> impl Iterator<Item = (usize, bool)> {
        let holding = self.chain.holds().filter_map(|(node, hold)| match hold.support {
            Support::Body { solver_body, .. } => Some((solver_body, node == 0)),
            _ => None,
        });
        holding.chain(
            self.contacts.parts.all.iter().filter_map(|part| Some((part.solver_body?, false))),
        )
    }

    /// Finds the contacts for a substep of `h`.
    pub(crate) fn find_contacts(
        &mut self,
        handle: RopeHandle,
        around: (&[SolverBody], &ContactFilter),
        h: f64,
    ) {
        self.in_scope(handle, around, h, |rope, scope| rope.contacts.find(&mut rope.chain, scope));
    }

    /// Checks a solve, and returns whether its contacts have changed.
    pub(crate) fn review_contacts(
        &mut self,
        handle: RopeHandle,
        around: (&[SolverBody], &ContactFilter),
        h: f64,
    ) -> bool {
        self.in_scope(handle, around, h, |rope, scope| {
            rope.contacts.review(&mut rope.chain, &rope.terms, scope)
        })
    }

    fn in_scope<T>(
        &mut self,
        handle: RopeHandle,
        (solver_bodies, filter): (&[SolverBody], &ContactFilter),
        h: f64,
        detect: impl FnOnce(&mut Self, &ContactScope<'_>) -> T,
    ) -> T {
        let radius = f64::from(self.collision.radius);
        let wanted = |collider, at, probe| filter.accepts(handle, radius, (collider, at, probe));
        detect(self, &ContactScope { h, radius, solver_bodies, wanted: &wanted })
    }

    pub(crate) fn end_substep(
        &mut self,
        handle: RopeHandle,
        converged: bool,
        emit: &mut impl Emit,
    ) {
        if !converged && !std::mem::replace(&mut self.warned, true) {
            tracing::warn!(
                name = self.name(),
                "a rope's solve did not converge; its motion is approximate"
            );
        }
        if !converged {
            // Its tensions are not to be trusted with anything lasting.
            return;
        }
        if let Some(event) = self.flow() {
            emit(handle.into(), event);
        }
        if self.parting.is_none() {
            self.parting = self.break_if_overloaded();
        }
    }

    /// Returns whether the rope is still finite. If not, it is set aside.
    pub(crate) fn end_step(&mut self, handle: RopeHandle, emit: &mut impl Emit) -> bool {
        let finite = |point| narrow(point).length_squared().is_finite();
        let measurable = self.rest_length().is_finite()
            && self.chain.segments.iter().all(|segment| segment.strain_rate.is_finite());
        self.faulted = !measurable
            || !self.chain.nodes.iter().all(|node| {
                finite(node.position)
                    && finite(node.motion.velocity)
                    && node.hold().is_none_or(|hold| finite(hold.pull))
            });
        if self.faulted {
            self.parting = None;
            self.contacts.tally.clear();
            emit(handle.into(), StretchEvent::new(EventKind::Fault, &self.label, self.center()));
            return false;
        }
        for hold in self.chain.nodes.iter_mut().filter_map(|node| node.hold_mut()) {
            if let Support::Point { from, to } = &mut hold.support {
                *from = *to;
            }
        }
        self.chain.weigh();
        self.publish();
        true
    }

    /// Whether it is still creeping towards its length at rest. At the speed `v`, that is `v·lag` away.
    pub(crate) fn is_restless(&self, dt: f32) -> bool {
        let segments = self.chain.segments.iter();
        let (extension, rate) = segments
            .fold((0.0, 0.0), |(x, v), s| (x + s.strain * s.built, v + s.strain_rate * s.built));
        // Below this speed a substep no longer changes an `f32` position.
        let size = self
            .points
            .iter()
            .map(|point| point.abs())
            .fold(Vector::ZERO, Vector::max)
            .max_element();
        let resolution = f64::from(F32_ROUNDING * size / dt);
        let creeping = SLEEP_ERROR * extension.abs() / self.chain.material.lag.max(0.1);
        let running = |node: &Node| node.flow.mean_velocity.x.abs() > resolution;
        rate.abs() > creeping.max(resolution) || self.chain.nodes.iter().any(running)
    }
}
