//! The load on a cloth: which bodies it may have to hold, and how hard they may hit it.
//!
//! Ballast has to be ready before a load arrives, and would slow a body that only brushes past. A crate that is pushed
//! through a curtain strains it just as one that lands on a tarp does, at first. So the two are told apart by where the pins
//! are. A body is *held* if pins lie on all sides of it, or if it is pinned to cloth that is taut from there to another anchor.

use super::Cloth;
use super::common::rapier::*;
use super::common::solver::xpbd::MetBody;
use super::common::world::Environment;
use crate::base::STANDARD_GRAVITY;

/// At most about so many pins are looked at.
const SAMPLES: usize = 16;
/// Cloth is taut between two pins once they are this share of their distance at rest apart, or will be within two steps.
const TAUT: f32 = 0.95;
/// Pins surround a point if one lies no further towards the others than the angle with this cosine.
const SURROUNDING: f32 = 0.1;
/// A held body may come to bear with all its mass if it is new, or as fast as after a fall by this share of the cloth's size.
const SHORT_FALL: f32 = 0.01;
/// Otherwise it counts for this many times the mass whose weight has been felt. Jaws or a ship are heavy, but are no load.
const HEADROOM: f32 = 2.0;
/// Any body is a load once the cloth bears this share of its weight.
const SUPPORTED: f32 = 0.25;
/// With no fixed pins, ballast comes at the velocity of the load itself, and would drive one that is being flung about. Such
/// a load counts only while the force on it is under this many times its weight.
const STEADY: f32 = 2.0;
/// A body that is fewer edges wide than this also wedges its threads apart, and so counts as narrower still.
const WEDGE: f32 = 6.0;
/// The rate at which a mass and a blow are forgotten, in 1/s. A blow must outlast the moment at which the body turns round.
const FADING: f32 = 15.0;

/// What a cloth has to bear in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Load {
    /// Of its own mass by gravity or wind, in m/s².
    pub acceleration: f32,
    /// Of the bodies and the ties on it, in kg and in N.
    pub mass: f32,
    pub force: f32,
    /// The kinetic energy of the bodies that it holds, in J.
    pub energy: f32,
    /// Whether it is solved together with ropes.
    pub is_tied: bool,
}

/// What a cloth remembers of its bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LoadMemory {
    /// The mass that it has been ready for, and the mass that it felt in the latest step, in kg.
    pub expected: f32,
    pub felt: f32,
    /// The greatest kinetic energy that a held body has lately brought for each thread that it spans, in J.
    pub blow: f32,
}

impl Cloth {
    /// Once the contacts of a step have been found. `common` is the velocity of what holds the cloth.
    pub(super) fn weigh_load(
        &mut self,
        environment: &Environment,
        gravity: Vector,
        common: Vector,
    ) -> Load {
        let (g, dt) =
            (gravity.length().max(STANDARD_GRAVITY * environment.length_unit), environment.dt);
        let (mut expected, mut blow, mut energy) = (0.0, 0.0_f32, 0.0);
        for place in 0..self.body.met.all.len() {
            let held = self.held_mass(place, common, dt);
            let pins = self.body.contacts.body_pins.iter().filter(|pin| pin.body == place).count();
            let met = &mut self.body.met.all[place];
            let speed_squared = met.path.linear.distance_squared(common);
            let swiftness = speed_squared / (2.0 * g * SHORT_FALL * self.fabric.size());
            let width = (2.0 * met.reach / self.fabric.spacing).max(pins.max(1) as f32);
            met.held = held;
            expected += held * if met.was_engaged { swiftness.min(1.0) } else { 1.0 };
            let kinetic = 0.5 * held.min(met.mass) * speed_squared;
            energy += kinetic;
            blow = blow.max(kinetic / (width * (width / WEDGE).min(1.0)));
        }
        let (memory, kept) = (&mut self.load_memory, 1.0 / (1.0 + FADING * dt));
        let expected = memory.felt.max(expected);
        let faded = (memory.expected * kept).max(HEADROOM * expected);
        memory.expected =
            if expected > 0.0 { expected.max(memory.expected.min(faded)) } else { 0.0 };
        memory.blow = blow.max(memory.blow * kept);

        let tied_mass = std::mem::take(&mut self.body.tied_mass);
        let is_anchored = self.body.led_pins().next().is_some();
        let tied = (self.body.tugs[0] * self.fabric.cell_mass()).min(tied_mass * g);
        Load {
            acceleration: g.max(self.wind_load(environment)),
            mass: self.load_memory.expected.max(if is_anchored { tied / g } else { 0.0 }),
            force: self.body.contacts.burden + tied,
            energy,
            is_tied: tied_mass > 0.0,
        }
    }

    /// Whether it has a pin on a dynamic body or on an object.
    pub(crate) fn has_free_pins(&self) -> bool {
        self.body.pins.len() > self.body.led_pins().count()
    }

    /// Whether anything would miss it if it stood still: a body or an object that is on it or near it, or pins that move.
    pub(crate) fn bears_a_load(&self) -> bool {
        self.body.met.engaged().next().is_some()
            || self.body.contacts.jostling.is_some()
            || self.latest.pins_move
    }

    /// At the end of a step: notes how much of the bodies' mass it has borne.
    pub(super) fn feel_load(&mut self) {
        let (gravity, g) = (self.latest.gravity, self.latest.load.acceleration);
        let is_anchored = self.body.led_pins().next().is_some();
        let felt = |met: &MetBody| {
            let is_slow = met.path.linear.distance_squared(self.latest.common)
                < 2.0 * g * SHORT_FALL * self.fabric.size();
            let is_steady = is_anchored || met.pull.length() < STEADY * met.backing * g;
            let is_supported = is_steady && -met.pull.dot(gravity) > SUPPORTED * met.mass * g * g;
            if is_slow && is_supported {
                met.backing
            } else {
                met.held.min(HEADROOM * met.pull.length() / g)
            }
        };
        self.load_memory.felt = self.body.met.all.iter().filter(|it| it.engaged).map(felt).sum();
    }

    /// The mass with which the body at a `place` among those that it has met could pull against its anchors, in kg.
    fn held_mass(&self, place: usize, common: Vector, dt: f32) -> f32 {
        let (met, fabric, positions) = (&self.body.met.all[place], &self.fabric, self.positions());
        if !met.engaged || met.idle {
            return 0.0;
        }
        let pins = |on_body: bool| {
            let all = self
                .body
                .pins
                .iter()
                .filter(move |(_, pin)| (pin.anchor.body() == Some(met.body)) == on_body);
            all.clone().step_by(all.count().div_ceil(SAMPLES).max(1) | 1)
        };
        let backing = |anchor: Option<RigidBodyHandle>| {
            let other = self.body.met.all.iter().find(|it| Some(it.body) == anchor);
            // A body that the other anchor itself is backing pulls with its own mass alone.
            other.map_or(met.backing, |other| {
                other.mass.min(if other.mass == met.backing { met.mass } else { met.backing })
            })
        };
        let others = pins(false);
        if pins(true).next().is_some() {
            let lead = 2.0 * dt * met.path.linear.distance(common);
            let is_taut = |other: usize| {
                !met.was_engaged
                    || pins(true).any(|(&own, _)| {
                        positions[own].distance(positions[other]) + lead
                            > TAUT * fabric.rest[own].distance(fabric.rest[other])
                    })
            };
            // A rope may lead back to the body itself.
            let others =
                others.filter(|(_, pin)| pin.anchor.object().is_none() || !met.was_engaged);
            let taut = others.filter(|(other, _)| self.pieces == 1 && is_taut(**other));
            return taut.map(|(_, pin)| backing(pin.anchor.body())).fold(0.0, f32::max);
        }
        if others.clone().nth(1).is_none() {
            return 0.0;
        }
        let center = self.body.origin + met.center;
        let nearest = positions
            .iter()
            .zip(&fabric.rest)
            .min_by_key(|(x, _)| x.distance_squared(center).to_bits());
        let headings =
            others.clone().filter_map(|(&pin, _)| (fabric.rest[pin] - *nearest?.1).try_normalize());
        let towards = headings.clone().sum::<Vector>().normalize_or_zero();
        let is_surrounded = headings.into_iter().any(|heading| heading.dot(towards) < SURROUNDING);
        others
            .filter(|_| is_surrounded)
            .map(|(_, pin)| backing(pin.anchor.body()))
            .fold(0.0, f32::max)
    }
}
