//! Links: massless springs, cords and bands that track their strain.

mod builder;
mod impact;
mod load_curve;
mod on_object;
mod queries;
#[cfg(feature = "serde")]
mod save;
mod settings;
mod spring;

pub use builder::LinkBuilder;
pub use queries::LinkHit;
pub(crate) use spring::{EffortPlanner, Ground, Spring, is_ours};

use super::common;
use crate::base::{EventKind, Label, LinkSettings, Strength, label_getters};
use common::rapier::*;
use common::world::{Anchor, RapierSets, SleepState, StretchEvent};
use settings::Material;
use spring::{Detached, Law};

/// A massless spring, cord or band between two anchors. Its readings are from the latest step.
#[derive(Clone, Debug)]
pub struct Link {
    pub(crate) label: Label,
    pub(crate) spring: Spring,
    pub(crate) settings: LinkSettings,
    /// The settings in effect.
    material: Material,
    /// The permanent strain from yielding.
    plastic: f64,
    yielded: bool,
    force: f32,
    /// How much faster its ends were parting after the latest step than the solver has them, in m/s.
    unseen_speed: f32,
    /// A setting has changed, so sleeping ends must wake.
    changed: bool,
    /// A link with an end on an object has broken in this step, and is yet to be removed.
    parted: bool,
    /// Only such a link sleeps by itself, and has one once it has tried to.
    pub(crate) sleep: Option<Box<SleepState>>,
}

/// Readings.
impl Link {
    label_getters!();

    /// What its two ends are tied to.
    pub fn anchors(&self) -> [Anchor; 2] {
        self.spring.anchors
    }

    /// Where its two ends are, in world space, in m.
    pub fn ends(&self) -> [Vector; 2] {
        self.spring.span.ends.map(|site| site.position)
    }

    /// The distance between its ends, in m.
    pub fn length(&self) -> f32 {
        self.spring.span.length()
    }

    /// The length as built or [set](Self::set_built_length), which strain counts from, in m.
    pub fn built_length(&self) -> f32 {
        self.material.length
    }

    /// The length at which it carries no force, in m: the length as built plus the plastic set.
    pub fn rest_length(&self) -> f32 {
        self.material.length + self.plastic_set()
    }

    /// `(L − L₀) / L₀`, for its length `L` and the length as built `L₀`.
    pub fn strain(&self) -> f32 {
        (self.length() - self.material.length) / self.material.length
    }

    /// How much yielding has lengthened it, in m. It is negative for a strut that has been crushed.
    pub fn plastic_set(&self) -> f32 {
        self.plastic as f32 * self.material.length
    }

    /// Its tension, damping included, in N. It is negative when a spring pushes.
    pub fn force(&self) -> f32 {
        self.force
    }

    /// The energy of its stretch, in J.
    pub fn elastic_energy(&self) -> f32 {
        let law = Law { damping: 0.0, ..self.law(0.0) };
        // The length of a stiff link is mostly the solver's error, and then its force tells better.
        let by_length = law.force(self.length(), 0.0).abs();
        let force =
            self.spring.solved_force().map_or(by_length, |solved| solved.abs().min(by_length));
        0.5 * force * force / law.stiffness
    }

    /// Whether it goes slack rather than push.
    pub fn is_tension_only(&self) -> bool {
        self.material.tension_only
    }
}

/// Stepping. Each phase returns whether the link is still there.
impl Link {
    fn new(label: Label, settings: LinkSettings, spring: Spring) -> Self {
        let mut link = Self {
            label,
            spring,
            material: Material::of(&settings),
            settings,
            plastic: 0.0,
            yielded: false,
            force: 0.0,
            unseen_speed: 0.0,
            changed: false,
            parted: false,
            sleep: None,
        };
        link.force = link.law(0.0).force(link.length(), link.spring.span.rate());
        link
    }

    /// Before Rapier's step: gives the spring this step's law.
    pub(crate) fn prepare(
        &mut self,
        ground: &mut Ground,
        world: &mut RapierSets<'_>,
        mut emit: impl FnMut(StretchEvent),
    ) -> bool {
        if self.is_on_object() {
            if std::mem::take(&mut self.changed) {
                self.sleep = None;
            }
            return true;
        }
        self.spring.fall_back(world);
        if std::mem::take(&mut self.changed) {
            self.spring.wake(world);
        }
        if let Err(Detached) = self.spring.install(self.label.user_data, ground, world) {
            return self.end(self.event(EventKind::Detach), world, emit);
        }
        if !self.length().is_finite() {
            return self.end(self.event(EventKind::Fault), world, emit);
        }
        // The game may have moved an end, so there can be flow to catch up on.
        self.flow(&mut emit);
        self.spring.law = Some(self.law(0.5 * world.dt()));
        true
    }

    /// After Rapier's step: yields, reads the force, and breaks.
    pub(crate) fn finish(
        &mut self,
        world: &mut RapierSets<'_>,
        mut emit: impl FnMut(StretchEvent),
    ) -> bool {
        if self.is_on_object() {
            return !self.parted;
        }
        let (outset, chord) = (self.outset(), self.spring.span.chord());
        if let Err(Detached) = self.spring.measure(world) {
            return self.end(self.event(EventKind::Detach), world, emit);
        }
        self.spring.read_joint(world);
        let solved = self.spring.solved_force();
        // A stiff link's length is in error by more than its elastic range, so ask the force too.
        let capped = |(force, law): (f32, Law)| law.limited(force / 0.99) != force / 0.99;
        if solved.zip(self.spring.law).is_none_or(capped) {
            self.flow(&mut emit);
        }

        let law = self.law(0.0);
        self.force = solved.unwrap_or_else(|| law.force(self.length(), self.spring.span.rate()));
        if law.tension_only {
            self.force = self.force.max(0.0).min(self.greatest_force(outset, world));
        }
        if !self.force.is_finite() {
            return self.end(self.event(EventKind::Fault), world, emit);
        }
        if self.material.strength.breaks_either_way(self.strain(), self.force) {
            let outset = outset.facing(!self.material.strength.breaks(self.strain(), self.force));
            if let Some(snap) = self.snap(outset, outset.speed) {
                self.settle(&snap, world);
            }
            let event = self.event(EventKind::Break).under_load(self.strain(), self.force);
            return self.end(event, world, emit);
        }
        if let Some(snap) = self.snap_between_steps(outset, world) {
            self.settle(&snap, world);
            let event = self.event(EventKind::Break).under_load(snap.strain, snap.force);
            return self.end(event, world, emit);
        }
        if self.force != 0.0 {
            self.spring.keep_awake(&law, (self.force, chord), world);
        }
        let lag = self.spring.catch_up(&law, world);
        self.unseen_speed = self.speed_owed(outset, world).unwrap_or(lag);
        true
    }

    #[inline]
    fn flow(&mut self, emit: &mut impl FnMut(StretchEvent)) {
        let strength = &self.material.strength;
        if strength.yield_strain.or(strength.compression.yield_strain).is_none() {
            return;
        }
        let flow = strength.flow_either_way(self.strain().into(), self.plastic);
        self.plastic += flow;
        if flow != 0.0 && !std::mem::replace(&mut self.yielded, true) {
            let force = self.law(0.0).limited(f32::INFINITY.copysign(flow as f32));
            emit(self.event(EventKind::Yield).under_load(self.strain(), force));
        }
    }

    /// The force law, with the hardening that the next `ahead` seconds of lengthening will bring.
    #[inline]
    fn law(&self, ahead: f32) -> Law {
        let Material { length, stiffness, strength, .. } = self.material;
        let yield_force = |strength: Strength, sign: f32| {
            let first = strength.yield_strain?;
            if strength.hardening == 0.0 {
                return Some(stiffness * length * first);
            }
            let (strain, plastic) = (
                sign * (self.strain() + self.spring.span.rate() * ahead / length),
                f64::from(sign) * self.plastic,
            );
            Some(
                stiffness
                    * length
                    * strength.elastic_limit(plastic + strength.flow(strain.into(), plastic))?
                        as f32,
            )
        };
        Law {
            rest: self.rest_length(),
            stiffness,
            damping: self.material.damping,
            tension_only: self.material.tension_only,
            yield_force: yield_force(strength, 1.0),
            crush_force: yield_force(strength.mirrored(), -1.0),
        }
    }

    pub(crate) fn event(&self, kind: EventKind) -> StretchEvent {
        StretchEvent::new(kind, &self.label, self.spring.span.middle())
    }

    fn end(
        &mut self,
        event: StretchEvent,
        world: &mut RapierSets<'_>,
        mut emit: impl FnMut(StretchEvent),
    ) -> bool {
        self.spring.withdraw(world);
        emit(event);
        false
    }
}
