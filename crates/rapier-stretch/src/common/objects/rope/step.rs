//! One rope's part in a step, around the solve that it shares with its island.

use super::Rope;
use super::chain::{Material, Node};
use super::common::collision::Solid;
use super::common::coupling::{SolverBodies, SolverBody};
use super::common::rapier::*;
use super::common::solver::implicit::Convergence;
use super::common::world::{
    CommonMotion, Emit, Environment, F32_ROUNDING, Motions, Point, RapierSets, SHORTEST_SUBSTEP,
    SLEEP_ERROR, StepContext, StretchEvent, narrow, wide,
};
use super::contact::ContactScope;
use super::hold::Support;
use crate::base::{EventKind, RopeHandle, Workload, operations};

/// A load is being flung if the rope's tension would give it this acceleration, in m/s².
const FLING: f64 = 100.0;
/// A substep then covers this phase of its bounce, in rad.
const FLING_PHASE: f64 = 0.2;
/// A substep's base work is that of so many of Newton's iterations.
const USUAL_ITERATIONS: u64 = 4;
/// What a solve that was cut short leaves undone jerks the rope for this many substeps.
const UNSETTLING: u32 = 2;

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
}

/// After Rapier's step.
impl Rope {
    pub(crate) fn begin_step(
        &mut self,
        environment: &Environment,
        step: &StepContext<'_>,
        solver_bodies: &mut SolverBodies,
    ) {
        let (world, dt) = (&step.world, f64::from(environment.dt));
        let mut common = CommonMotion::default();
        self.account.begin_step();
        self.chain.note_frames();
        self.chain.feel_air(&environment.atmosphere, environment.length_unit);
        let scale = f64::from(self.settings.gravity_scale());
        let mut fastest = 0.0_f64;
        for node in &mut self.chain.nodes {
            let gravity = wide(environment.gravity_at(narrow(node.position)));
            (node.previous, node.gravity) = (node.position, gravity * scale);
            common.add_mass(node.mass, node.motion.velocity);
            if let Some(contact) = node.contact.filter(|it| it.load > 0.0) {
                common.add_ground(contact.velocity);
            }
            let own = node.motion.velocity;
            fastest = fastest.max((node.motion.velocity + node.gravity * dt).norm_squared());
            let Some(hold) = node.hold_mut() else { continue };
            hold.gravity = gravity;
            // A jerk on a hold can set any node moving as fast as that.
            let velocity = match &mut hold.support {
                Support::Point { from, to } => {
                    common.add_driven((*to - *from) / dt);
                    (*to - *from) / dt
                }
                Support::Body { body, local, solver_body } => {
                    *solver_body =
                        solver_bodies.meet(*body, step, &environment.motions).unwrap_or_default();
                    let it = &solver_bodies.all[*solver_body];
                    let mean = it.track.travel * (1.0 / dt);
                    let velocity = mean.at(it.anchor(*local) - it.center);
                    match it.mobility {
                        Some(_) => common.add_mass(world.bodies[*body].mass().into(), mean.linear),
                        None => common.add_driven(velocity),
                    }
                    velocity
                }
                Support::Mass { mass, .. } => {
                    common.add_mass(*mass, own);
                    Point::zeros()
                }
                Support::Object(_) => Point::zeros(),
            };
            fastest = fastest.max(velocity.norm_squared());
        }

        // A `drag` that is set acts against the world.
        self.chain.drift =
            if self.settings.drag.is_some() { Point::zeros() } else { common.velocity() };

        let _span = tracing::debug_span!("stretch.contacts").entered();
        // A rope that is about to overflow would reach every body, and spoil the step of all that is on them.
        let speed = if fastest <= f32::MAX.into() { fastest.sqrt() } else { 0.0 };
        let range = 0.5 * self.chain.detail.spacing + 3.0 * speed * dt;
        self.contacts.begin_step(
            &self.chain,
            (&self.collision, range),
            (step, &environment.motions),
            solver_bodies,
        );
    }

    /// The solver bodies that it is held by or may touch in this step, with repeats.
    pub(crate) fn solver_bodies(&self) -> impl Iterator<Item = usize> {
        let holding = self.chain.holds().filter_map(|(_, hold)| match hold.support {
            Support::Body { solver_body, .. } => Some(solver_body),
            _ => None,
        });
        holding.chain(self.contacts.parts.solids.iter().filter_map(|solid| solid.body))
    }

    /// The base work of one substep.
    pub(crate) fn own_work(&self) -> u64 {
        USUAL_ITERATIONS * self.work_of_nodes()
    }

    /// The work on its nodes in one of Newton's iterations.
    pub(crate) fn work_of_nodes(&self) -> u64 {
        let hinge = if self.has_frames() { operations::HINGE } else { 0 };
        (operations::NODE + hinge) * self.chain.nodes.len() as u64
    }

    /// What it expects of this step. Its island decides on the substeps.
    pub(crate) fn workload(&self) -> Workload {
        let (own, account) = (self.own_work(), &self.account);
        Workload {
            own,
            iterations: account.expected,
            rationed: account.rationed,
            ..Workload::default()
        }
    }

    /// The longest substep, in s, that follows the bounce of the lightest load on it while that is being flung, as an
    /// arrow is. A longer one would damp the bounce. It has no limit if the rope's own damping does so anyway.
    pub(crate) fn longest_substep(&self, solver_bodies: &[SolverBody], length_unit: f64) -> f64 {
        let Material { rigidity, lag, .. } = self.chain.material;

        let strain =
            self.chain.segments.iter().map(|segment| segment.strain.abs()).fold(0.0, f64::max);
        let bodies = self
            .solver_bodies()
            .filter_map(|body| solver_bodies[body].mobility)
            .map(|it| it.linear.max() * it.linear.max());
        let masses = self.chain.holds().filter_map(|(_, hold)| {
            if let Support::Mass { mass, .. } = hold.support { Some(1.0 / mass) } else { None }
        });
        let mobility = bodies.chain(masses).fold(0.0, f64::max);
        // A load in the middle hangs on two halves, each twice as stiff as the whole.
        let frequency = (4.0 * rigidity / self.chain.built_length() * mobility).sqrt();
        let flung = rigidity * strain * mobility > FLING * length_unit;
        let h = FLING_PHASE / frequency;
        if flung && frequency * lag < 1.0 && h >= SHORTEST_SUBSTEP.into() {
            h
        } else {
            f64::INFINITY
        }
    }

    /// The longest substep, in s, in which it moves by no more than its radius against what it may meet.
    pub(crate) fn careful_substep(&self) -> f32 {
        let (collision, solids) = (&self.collision, &self.contacts.parts.solids);
        let others = (collision.collide_objects || collision.self_collision).then_some(0.0);
        let fastest = solids.iter().map(Solid::top_speed).chain(others).reduce(f32::max);
        fastest.map_or(f32::INFINITY, |fastest| collision.radius / (fastest + self.speed()))
    }

    /// Finds the contacts for a substep of `h`.
    pub(crate) fn find_contacts(&mut self, solver_bodies: &[SolverBody], h: f64, is_hurried: bool) {
        let scope =
            ContactScope { h, radius: self.collision.radius.into(), solver_bodies, is_hurried };
        self.contacts.find(&mut self.chain, &scope);
    }

    /// Checks a solve, and returns whether its contacts have changed.
    pub(crate) fn review_contacts(
        &mut self,
        solver_bodies: &[SolverBody],
        around: (&RapierSets<'_>, &Motions),
        h: f64,
    ) -> bool {
        let moves =
            self.chain.nodes.iter().zip(&self.terms.nodes).map(|(node, it)| it.x - node.previous);
        let strayed = moves.map(|it| it.norm_squared()).fold(0.0, f64::max).sqrt();
        self.contacts.widen_search(&self.chain, (&self.collision, strayed), around);
        let scope = ContactScope {
            h,
            radius: self.collision.radius.into(),
            solver_bodies,
            is_hurried: false,
        };
        self.contacts.review(&mut self.chain, &self.terms, &scope)
    }

    pub(crate) fn end_substep(
        &mut self,
        handle: RopeHandle,
        convergence: Convergence,
        emit: &mut impl Emit,
    ) {
        let converged = convergence == Convergence::Reached;
        if convergence == Convergence::Failed && !std::mem::replace(&mut self.warned.of_solve, true)
        {
            tracing::warn!(
                name = self.name(),
                "a rope's solve did not converge; its motion is approximate"
            );
        }
        self.unsettled = match convergence {
            Convergence::CutShort => UNSETTLING,
            _ => self.unsettled.saturating_sub(1),
        };
        if !converged || self.unsettled > 0 {
            // Its tensions are not to be trusted with anything lasting.
            return;
        }
        if let Some(event) = self.flow().or(self.flow_at_hinges()) {
            emit(handle.into(), event);
        }
        if self.parting.is_none() {
            self.parting = self.break_if_overloaded().or_else(|| self.break_at_hinge());
        }
    }

    /// Returns whether the rope is still finite. If not, it is set aside.
    pub(crate) fn end_step(&mut self, handle: RopeHandle, emit: &mut impl Emit) -> bool {
        let finite = |point| narrow(point).length_squared().is_finite();
        let measurable = self.rest_length().is_finite()
            && self.chain.rod.iter().flat_map(|rod| &rod.hinges).all(|it| finite(it.mean_moment))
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
        !self.chain.surplus.is_over()
            || self.chain.is_turning()
            || rate.abs() > creeping.max(resolution)
            || self.chain.nodes.iter().any(running)
    }
}
