//! The part of pins in a step.

use super::common::collision::ColliderSource;
use super::common::rapier::*;
use super::common::solver::xpbd::constraints::BodyPin;
use super::common::world::{Easing, Environment, RapierSets, StretchEvent, narrow, wide};
use super::{ParticleBody, Pin};
use crate::base::Label;

impl ParticleBody {
    /// Before Rapier's step: the motion that is to carry it along, if all that it hangs on has jumped.
    pub fn jump_of_holders(&self, world: &RapierSets<'_>) -> Option<Pose> {
        let jump = |pin: &Pin| {
            let body = world.bodies.get(pin.anchor.body()?)?;
            let (now, next) = (*body.position(), *body.next_position());
            let leap = world.teleport_speed() * world.dt();
            let leaps = body.is_kinematic() && now.translation.distance(next.translation) >= leap;
            let pose = if leaps { next } else { now };
            (pose != pin.left_at && pose.is_finite()).then(|| pose * pin.left_at.inverse())
        };
        let have_jumped = self.pins.values().all(|pin| jump(pin).is_some());
        self.pins.values().next().filter(|_| have_jumped).and_then(jump)
    }

    /// Before the first step after a pause, in which its bodies have gone on without it. It takes on their common
    /// motion, and each pin is eased over what is left.
    pub fn resume(&mut self, world: &RapierSets<'_>) {
        let sites = |pin: &Pin| pin.anchor.body().and_then(|_| pin.anchor.locate(world));
        if self.pins.values().all(|pin| sites(pin).is_some())
            && let Some((&index, site)) =
                self.pins.iter().find_map(|(index, pin)| Some((index, sites(pin)?)))
        {
            let own = Vector::from(self.particles.velocity(self.slots[index] as usize));
            self.kick(site.velocity - own);
        }
        for (&index, pin) in &mut self.pins {
            let Some(site) = sites(pin) else { continue };
            let own = Vector::from(self.particles.velocity(self.slots[index] as usize));
            let easing = Easing {
                gap: wide(self.positions[index] - site.position),
                rate: wide(own - site.velocity),
            };
            if easing.gap.norm() > self.collision.radius.into() {
                pin.easing = easing;
            }
        }
    }

    /// After everything has moved the bodies: notes where they are.
    pub fn note_bodies(&mut self, world: &RapierSets<'_>) {
        for (&index, pin) in &mut self.pins {
            if let Some(body) = pin.anchor.body().and_then(|body| world.bodies.get(body)) {
                pin.left_at = *body.position();
                if pin.pull.is_some() && pin.left_at.is_finite() {
                    self.positions[index] =
                        pin.left_at.transform_point(pin.anchor.local()) + narrow(pin.easing.gap);
                }
            }
        }
    }

    /// Finds each pin's target, and releases those whose body is gone.
    pub fn locate_pins(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
        label: &Label,
    ) -> Option<StretchEvent> {
        let mut lost = Vec::new();
        for (&index, pin) in self.pins.iter_mut().filter(|(_, pin)| !pin.is_on_object()) {
            match colliders.world().map(|world| pin.anchor.locate(world)) {
                Some(Some(site)) => {
                    if site.mover.is_some() && !self.collision.one_way {
                        pin.notice_jump(self.positions[index], &site, environment);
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
        lost.into_iter().map(|index| self.lose_pin(index, label)).reduce(|first, _| first)
    }

    /// Sends each pin to its target, or ties it to its body. Returns the speed of the fastest.
    pub fn aim_pins(&mut self, environment: &Environment, colliders: ColliderSource<'_>) -> f32 {
        let dt = environment.dt;
        let (mut pins, mut fastest) = (std::mem::take(&mut self.pins), 0.0_f32);
        for (&index, pin) in pins.iter_mut().filter(|(_, pin)| !pin.is_on_object()) {
            let met = pin.anchor.body().and_then(|body| self.meet(body, environment, colliders));
            if met.is_some() != pin.pull.is_some() {
                self.set_free(index, met.is_some());
                pin.pull = met.map(|_| Vector::ZERO);
            }
            let (slot, target) = (self.slot(index), pin.target - self.origin);
            let mut velocity = (target - self.local(slot)) / dt;
            if let Some(met) = met {
                self.met.all[met].engaged = true;
                let body_pin = BodyPin {
                    slot,
                    body: met,
                    target,
                    velocity,
                    gap: narrow(pin.easing.gap),
                    impulse: Vector::ZERO,
                };
                self.contacts.body_pins.push(body_pin);
            } else {
                if pin.target == self.positions[index] {
                    velocity = Vector::ZERO;
                }
                self.particles.set_velocity(slot, velocity.into());
            }
            fastest = fastest.max(velocity.length());
        }
        self.pins = pins;
        fastest
    }

    /// The pins that have no mass.
    pub fn led_pins(&self) -> impl Iterator<Item = usize> {
        self.pins.iter().filter(|(_, pin)| pin.is_led()).map(|(&index, _)| index)
    }

    /// Within a substep: lets constraints move the led pins like any other particle.
    pub fn loosen_led_pins(&mut self) {
        for (&index, _) in self.pins.iter().filter(|(_, pin)| pin.is_led()) {
            self.particles.set_inv_mass(self.slots[index] as usize, 1.0 / self.masses[index]);
        }
    }

    /// Puts them back on their way.
    pub fn tighten_led_pins(&mut self) {
        for (&index, _) in self.pins.iter().filter(|(_, pin)| pin.is_led()) {
            self.particles.set_inv_mass(self.slots[index] as usize, 0.0);
            self.particles.take_back(self.slots[index] as usize);
        }
    }

    /// Copies the positions out, with each pin exactly on its target.
    pub fn publish_pinned(&mut self, pins_moved: bool, dt: f32) {
        for (&index, pin) in self.pins.iter_mut().filter(|(_, pin)| !pin.is_on_object()) {
            let (slot, body_pins) = (self.slots[index] as usize, &self.contacts.body_pins);
            if let Ok(body_pin) = body_pins.binary_search_by_key(&slot, |body_pin| body_pin.slot) {
                pin.pull = Some(body_pins[body_pin].impulse / dt);
            } else if pins_moved {
                self.particles.set_position(slot, (pin.target - self.origin).into());
            }
        }
        self.publish();
        for (&index, pin) in self.pins.iter().filter(|(_, pin)| pin.is_led()) {
            self.positions[index] = pin.target;
        }
    }
}
