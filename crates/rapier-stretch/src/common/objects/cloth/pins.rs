//! Pins: where they are held, what they carry, and what a teleport does to them.

use super::Cloth;
use super::common::collision::ColliderSource;
use super::common::rapier::*;
use super::common::solver::xpbd::BodyPin;
use super::common::world::{
    Anchor, Easing, Environment, RapierSets, Site, Sites, StretchEvent, TELEPORT_DISTANCE,
    check_pose, narrow, wide,
};
use crate::base::{EventKind, Result, check};
use crate::numerics::particles::Tethers;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pin {
    pub anchor: Anchor,
    /// Where it is to be at the end of the step, in world space.
    pub target: Vector,
    /// The pose that its body was in after the previous step.
    pub left_at: Pose,
    /// Its mean force in the latest step, if it is tied to an object, or to a body that it moves. Such a
    /// particle keeps its mass. Any other pin has none, and is only told where to go.
    pub pull: Option<Vector>,
    /// From an anchor on an object to the particle, while the two are drawn together.
    pub gap: Vector,
    /// The same from an anchor on a body.
    pub easing: Easing,
}

impl Pin {
    /// Whether it is on a rope, a cloth or a soft body, so that the ropes' solver holds it.
    fn is_on_object(&self) -> bool {
        self.anchor.object().is_some()
    }

    /// Eases a particle at `position` to a `site` on a dynamic body that started the step far from it, as that of a new
    /// pin may. Closed in one step, the gap would fling the body.
    fn notice_jump(&mut self, position: Vector, site: &Site, environment: &Environment) {
        let start = self.anchor.body().and_then(|body| environment.motions.start(body));
        let start = start.map_or(site.position - site.velocity * environment.dt, |it| {
            it.pose * self.anchor.local()
        });
        let gap = wide(position - start);
        if (gap - self.easing.gap).norm() > TELEPORT_DISTANCE * f64::from(environment.length_unit) {
            self.easing.gap = gap;
        }
    }
}

impl Cloth {
    /// The indices of the pinned particles, in order.
    pub fn pins(&self) -> impl ExactSizeIterator<Item = usize> {
        self.pins.keys().copied()
    }

    /// What a particle is pinned to, if it is pinned.
    pub fn anchor(&self, index: usize) -> Option<Anchor> {
        self.pins.get(&index).map(|pin| pin.anchor)
    }

    /// Holds a particle where it is, unless it is pinned already.
    pub fn pin(&mut self, index: usize) -> Result<()> {
        if !self.pins.contains_key(&self.body.checked(index)?) {
            self.hold(index, self.positions()[index].into(), Pose::IDENTITY);
        }
        Ok(())
    }

    /// Lets a particle go with the velocity that its pin had, if it is pinned.
    #[doc(alias = "unpin")]
    pub fn release(&mut self, index: usize) -> Result<()> {
        if self.pins.remove(&self.body.checked(index)?).is_some() {
            self.set_free(index, true);
        }
        Ok(())
    }

    /// Moves a pin to the world point `position`, in m, in a straight line during the next step. A
    /// particle that is not pinned yet becomes so.
    pub fn move_pin(&mut self, index: usize, position: impl Into<Vector>) -> Result<()> {
        let position = check::vector("position", position.into())?;
        self.hold(self.body.checked(index)?, position.into(), Pose::IDENTITY);
        Ok(())
    }

    /// Moves the whole cloth at once, with its pins on world points: each point `x` goes to
    /// `motion * x`. It keeps its shape and gains no speed.
    ///
    /// A cloth whose pins are all on bodies does this by itself when those are teleported.
    pub fn teleport(&mut self, motion: Pose) -> Result<()> {
        self.carry(check_pose("motion", motion)?);
        for pin in self.pins.values_mut() {
            if let Anchor::World(point) = &mut pin.anchor {
                *point = motion.transform_point(*point);
            }
        }
        Ok(())
    }

    fn carry(&mut self, motion: Pose) {
        self.body.carry(motion);
        self.max_distances.iter_mut().for_each(|max_distances| max_distances.carry(motion));
        self.tethers.iter_mut().for_each(Tethers::forget_pins);
    }

    /// Follows a move of the whole world by `shift`.
    pub(crate) fn translate(&mut self, shift: Vector) {
        self.body.translate(shift);
        for pin in self.pins.values_mut() {
            pin.anchor.translate(shift);
            (pin.target, pin.left_at.translation) =
                (pin.target + shift, pin.left_at.translation + shift);
        }
        let poses =
            self.max_distances.iter_mut().flat_map(|it| it.from.iter_mut().chain(&mut it.to));
        poses.for_each(|point| *point += shift);
    }

    /// Pins a particle to an anchor that is `at` some point.
    pub(crate) fn pin_at(
        &mut self,
        index: usize,
        (anchor, at): (Anchor, Vector),
        world: &RapierSets<'_>,
    ) -> Result<()> {
        let pose = anchor.body().map_or(Pose::IDENTITY, |body| *world.bodies[body].position());
        self.hold(self.body.checked(index)?, anchor, pose);
        if anchor.object().is_some() {
            self.report_object_pin(index, self.positions()[index] - at, Vector::ZERO);
            self.set_free(index, true);
        }
        Ok(())
    }

    pub(super) fn pin_to(&mut self, index: usize, anchor: Anchor, sites: Sites<'_>) -> Result<()> {
        self.pin_at(index, (anchor, sites.check("anchor", anchor)?.position), sites.world)
    }

    fn hold(&mut self, index: usize, anchor: Anchor, left_at: Pose) {
        let pin = Pin {
            anchor,
            target: self.positions()[index],
            left_at,
            pull: None,
            gap: Vector::ZERO,
            easing: Easing::default(),
        };
        if self.pins.insert(index, pin).is_none_or(|old| old.pull.is_some()) {
            self.set_free(index, false);
        }
    }

    pub(super) fn set_free(&mut self, index: usize, free: bool) {
        let inv_mass = if free { 1.0 / self.body.masses[index] } else { 0.0 };
        self.body.particles.set_inv_mass(self.body.slot(index), inv_mass);
        self.tethers = None;
    }
}

/// Pins on objects.
impl Cloth {
    /// Each one's index, anchor and gap.
    pub(crate) fn object_pins(&self) -> impl Iterator<Item = (usize, Anchor, Vector)> {
        let tied = self.pins.iter().filter(|(_, pin)| pin.is_on_object());
        tied.map(|(&index, pin)| (index, pin.anchor, pin.gap))
    }

    /// Takes in what a step has left of a pin's gap, and its mean pull.
    pub(crate) fn report_object_pin(&mut self, index: usize, gap: Vector, pull: Vector) {
        if let Some(pin) = self.pins.get_mut(&index) {
            (pin.gap, pin.pull) = (gap, Some(pull));
        }
    }

    pub(crate) fn anchors_mut(&mut self) -> impl Iterator<Item = &mut Anchor> {
        self.pins.values_mut().map(|pin| &mut pin.anchor)
    }

    /// Releases a pin whose anchor is gone.
    pub(crate) fn lose_pin(&mut self, index: usize) -> StretchEvent {
        self.pins.remove(&index);
        self.set_free(index, true);
        StretchEvent::new(EventKind::Detach, &self.label, self.positions()[index])
    }
}

/// Their part in a step.
impl Cloth {
    /// Before Rapier's step: carries the cloth along if all that it hangs on has jumped.
    pub(crate) fn follow_teleports(&mut self, world: &RapierSets<'_>) {
        let jump = |pin: &Pin| {
            let body = world.bodies.get(pin.anchor.body()?)?;
            let (now, next) = (*body.position(), *body.next_position());
            let leap = world.teleport_speed() * world.dt();
            let leaps = body.is_kinematic() && now.translation.distance(next.translation) >= leap;
            let pose = if leaps { next } else { now };
            (pose != pin.left_at && pose.is_finite()).then(|| pose * pin.left_at.inverse())
        };
        if self.pins.values().all(|pin| jump(pin).is_some())
            && let Some(motion) = self.pins.values().next().and_then(jump)
        {
            self.carry(motion);
        }
    }

    /// Before the first step after a pause, in which its bodies have gone on without it. It takes on their common
    /// motion, and each pin is eased over what is left.
    pub(crate) fn resume(&mut self, world: &RapierSets<'_>) {
        let sites = |pin: &Pin| pin.anchor.body().and_then(|_| pin.anchor.locate(world));
        if self.pins.values().all(|pin| sites(pin).is_some())
            && let Some((&index, site)) =
                self.pins.iter().find_map(|(index, pin)| Some((index, sites(pin)?)))
        {
            let own = Vector::from(self.body.particles.velocity(self.body.slot(index)));
            self.body.kick(site.velocity - own);
        }
        for (&index, pin) in &mut self.pins {
            let Some(site) = sites(pin) else { continue };
            let own = Vector::from(self.body.particles.velocity(self.body.slot(index)));
            let easing = Easing {
                gap: wide(self.body.positions()[index] - site.position),
                rate: wide(own - site.velocity),
            };
            if easing.gap.norm() > self.body.collision.radius.into() {
                pin.easing = easing;
            }
        }
    }

    /// After everything has moved the bodies: notes where they are.
    pub(crate) fn note_bodies(&mut self, world: &RapierSets<'_>) {
        for (&index, pin) in &mut self.pins {
            if let Some(body) = pin.anchor.body().and_then(|body| world.bodies.get(body)) {
                pin.left_at = *body.position();
                if pin.pull.is_some() && pin.left_at.is_finite() {
                    self.body.report_at(
                        index,
                        pin.left_at.transform_point(pin.anchor.local()) + narrow(pin.easing.gap),
                    );
                }
            }
        }
    }

    /// Finds each pin's target, and releases those whose body is gone.
    pub(super) fn locate_pins(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) -> Option<StretchEvent> {
        let mut lost = Vec::new();
        for (&index, pin) in self.pins.iter_mut().filter(|(_, pin)| !pin.is_on_object()) {
            match colliders.world().map(|world| pin.anchor.locate(world)) {
                Some(Some(site)) => {
                    if site.mover.is_some() && !self.body.collision.one_way {
                        pin.notice_jump(self.body.positions()[index], &site, environment);
                    }
                    pin.target = site.position;
                    if !pin.easing.is_over() {
                        pin.easing.advance(environment.dt.into(), environment.length_unit.into());
                        pin.target += narrow(pin.easing.gap);
                    }
                }
                Some(None) => lost.push(index),
                None => pin.target = pin.anchor.local(),
            }
        }
        lost.into_iter().map(|index| self.lose_pin(index)).reduce(|first, _| first)
    }

    /// Sends each pin to its target, or ties it to its body. Returns the speed of the fastest.
    pub(super) fn aim_pins(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) -> f32 {
        let dt = environment.dt;
        let (mut pins, mut fastest) = (std::mem::take(&mut self.pins), 0.0_f32);
        for (&index, pin) in pins.iter_mut().filter(|(_, pin)| !pin.is_on_object()) {
            let met =
                pin.anchor.body().and_then(|body| self.body.meet(body, environment, colliders));
            if met.is_some() != pin.pull.is_some() {
                self.set_free(index, met.is_some());
                pin.pull = met.map(|_| Vector::ZERO);
            }
            let (slot, target) = (self.body.slot(index), pin.target - self.body.origin);
            let mut velocity = (target - self.body.local(slot)) / dt;
            if let Some(met) = met {
                self.body.met.all[met].engaged = true;
                let body_pin = BodyPin {
                    slot,
                    body: met,
                    target,
                    velocity,
                    gap: narrow(pin.easing.gap),
                    impulse: Vector::ZERO,
                };
                self.body.contacts.body_pins.push(body_pin);
            } else {
                if pin.target == self.positions()[index] {
                    velocity = Vector::ZERO;
                }
                self.body.particles.set_velocity(slot, velocity.into());
            }
            fastest = fastest.max(velocity.length());
        }
        self.pins = pins;
        fastest
    }

    /// The pins that have no mass.
    pub(super) fn led_pins(&self) -> impl Iterator<Item = usize> {
        self.pins.iter().filter(|(_, pin)| pin.pull.is_none()).map(|(&index, _)| index)
    }

    /// Copies the positions out, with each pin exactly on its target.
    pub(super) fn publish(&mut self, pins_moved: bool, dt: f32) {
        let body = &mut self.body;
        for (&index, pin) in self.pins.iter_mut().filter(|(_, pin)| !pin.is_on_object()) {
            let (slot, body_pins) = (body.slot(index), &body.contacts.body_pins);
            if let Ok(body_pin) = body_pins.binary_search_by_key(&slot, |body_pin| body_pin.slot) {
                pin.pull = Some(body_pins[body_pin].impulse / dt);
            } else if pins_moved {
                body.particles.set_position(slot, (pin.target - body.origin).into());
            }
        }
        body.publish();
        for (&index, pin) in self.pins.iter().filter(|(_, pin)| pin.pull.is_none()) {
            body.report_at(index, pin.target);
        }
    }
}
