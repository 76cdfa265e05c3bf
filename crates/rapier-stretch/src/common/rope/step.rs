//! One rope's part in a step, around the solve that it shares with its group.

use super::super::StretchEvent;
use super::super::host::RapierSets;
use super::super::rapier::{RigidBodyHandle, Vector};
use super::super::surroundings::{Conditions, Weather};
use super::contact::Scope;
use super::hold::Support;
use super::math::{Point, narrow, wide};
use super::rigging::{Carrier, Carriers, Emit};
use super::{ContactFilter, Rope};
use crate::{EventKind, RopeHandle};

/// The error, as a share of the extension, that a rope's load may fall asleep with.
const SLEEP_ERROR: f64 = 1e-3;

/// Before Rapier's step.
impl Rope {
    /// Lets go of bodies that are gone.
    pub(super) fn drop_lost_holds(
        &mut self,
        handle: RopeHandle,
        world: &RapierSets<'_>,
        emit: &mut impl Emit,
    ) {
        for node in 0..self.chain.nodes.len() {
            let anchor = self.chain.nodes[node].hold().and_then(|hold| hold.anchor());
            if anchor.is_some_and(|anchor| !Carriers::can_carry(anchor, world))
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
    pub(super) fn follow_teleports(&mut self, carriers: &Carriers) {
        let moved = |support| {
            let Support::Body { body, local, .. } = support else { return None };
            let carrier = &carriers.all[carriers.find(body)?];
            carrier.was_teleported().then(|| carrier.anchor(local))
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
    pub(super) fn begin_step(
        &mut self,
        &Conditions { step, weather: Weather { streaks, atmosphere, .. } }: &Conditions<'_>,
        carriers: &mut Carriers,
    ) {
        let (world, dt) = (&step.world, f64::from(step.dt()));
        self.begun = true;
        self.chain.feel_air(atmosphere, world.length_unit());
        let scale = f64::from(self.sheath.surface.gravity_scale);
        let mut fastest = 0.0_f64;
        for node in &mut self.chain.nodes {
            let gravity = wide(step.gravity_at(narrow(node.position)));
            (node.previous, node.gravity) = (node.position, gravity * scale);
            fastest = fastest.max((node.motion.velocity + node.gravity * dt).norm_squared());
            let Some(hold) = node.hold_mut() else { continue };
            hold.gravity = gravity;
            // A jerk on a hold can set any node moving as fast as that.
            let velocity = match &mut hold.support {
                Support::Point { from, to } => (*to - *from) / dt,
                Support::Body { body, local, carrier } => {
                    *carrier = carriers.meet(*body, world).unwrap_or_default();
                    let body = &world.bodies[*body];
                    let velocity = body.velocity_at_point(body.position().transform_point(*local));
                    if carriers.all[*carrier].was_teleported() {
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
        let reach =
            2.0 * self.sheath.radius + (0.5 * self.chain.detail.spacing + 3.0 * speed * dt) as f32;
        let contacts = &mut self.contacts;
        contacts.tally.clear();
        contacts.clear = false;
        contacts.parts.gather(
            &self.chain,
            (&self.sheath, reach),
            &mut contacts.released,
            (world, streaks),
            carriers,
        );
    }

    /// The carriers that it is held by or may touch in this step, with repeats. Each comes with whether
    /// that is at its first node.
    pub(super) fn carriers(&self) -> impl Iterator<Item = (usize, bool)> {
        let holding = self.chain.holds().filter_map(|(node, hold)| match hold.support {
            Support::Body { carrier, .. } => Some((carrier, node == 0)),
            _ => None,
        });
        holding
            .chain(self.contacts.parts.all.iter().filter_map(|part| Some((part.carrier?, false))))
    }

    /// Finds the contacts for a substep of `h`.
    pub(super) fn find_contacts(
        &mut self,
        handle: RopeHandle,
        around: (&[Carrier], &ContactFilter),
        h: f64,
    ) {
        self.in_scope(handle, around, h, |rope, scope| rope.contacts.find(&mut rope.chain, scope));
    }

    /// Checks a solve, and returns whether its contacts have changed.
    pub(super) fn review_contacts(
        &mut self,
        handle: RopeHandle,
        around: (&[Carrier], &ContactFilter),
        h: f64,
    ) -> bool {
        self.in_scope(handle, around, h, |rope, scope| {
            rope.contacts.review(&mut rope.chain, &rope.strand, scope)
        })
    }

    fn in_scope<T>(
        &mut self,
        handle: RopeHandle,
        (carriers, filter): (&[Carrier], &ContactFilter),
        h: f64,
        detect: impl FnOnce(&mut Self, &Scope<'_>) -> T,
    ) -> T {
        let radius = f64::from(self.sheath.radius);
        let wanted = |collider, at, probe| filter.accepts(handle, radius, (collider, at, probe));
        detect(self, &Scope { h, radius, carriers, wanted: &wanted })
    }

    pub(super) fn end_substep(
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
    pub(super) fn end_step(&mut self, handle: RopeHandle, emit: &mut impl Emit) -> bool {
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
    pub(super) fn is_restless(&self, dt: f32) -> bool {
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
        let resolution = f64::from(16.0 * f32::EPSILON * size / dt);
        let creeping = SLEEP_ERROR * extension.abs() / self.chain.material.lag.max(0.1);
        let running = |node: &super::chain::Node| node.flow.mean_velocity.x.abs() > resolution;
        rate.abs() > creeping.max(resolution) || self.chain.nodes.iter().any(running)
    }
}
