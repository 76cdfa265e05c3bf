//! Breaking at the right moment within a step.
//!
//! A link can pass its limit, or stop a body altogether, between two steps. Neither end of the step
//! shows that moment, but energy does: it breaks if its ends would still be parting at the limit.
//!
//! A strut is the mirror image: its extensions, speeds and forces count inwards.

use super::Link;
use super::common::world::RapierSets;
use super::load_curve::LoadCurve;
use super::settings::Material;
use crate::base::Strength;

/// A slower impact than this may be the solver's own noise, in m/s.
const LEAST_IMPACT: f32 = 0.5;

/// A link at the start of a step.
#[derive(Clone, Copy)]
pub(super) struct Outset {
    length: f32,
    /// As the solver has it.
    rate: f32,
    plastic: f64,
    /// How fast its ends are parting.
    pub speed: f32,
    /// 1, or −1 if the rate, the plastic strain and the speed have been mirrored.
    sense: f32,
}

impl Outset {
    /// As a strut has it, if it is `pushed`.
    pub fn facing(self, pushed: bool) -> Self {
        let Self { length, rate, plastic, speed, sense } = self;
        if pushed {
            Self { length, rate: -rate, plastic: -plastic, speed: -speed, sense: -sense }
        } else {
            self
        }
    }
}

/// The point at which a link gives way.
pub(super) struct Snap {
    pub strain: f32,
    pub force: f32,
    /// How fast its ends are parting then.
    speed: f32,
    /// How far it yields on the way there.
    flow: f32,
    sense: f32,
}

impl Link {
    pub(super) fn outset(&mut self) -> Outset {
        let (span, unseen) = (&self.spring.span, std::mem::take(&mut self.unseen_speed));
        Outset {
            length: span.length(),
            rate: span.rate(),
            plastic: self.plastic,
            speed: span.rate() + unseen,
            sense: 1.0,
        }
    }

    /// If an impact has begun in the latest step and goes on in the next, how much faster the ends should
    /// be, by the energy that the link holds, than the solver has left them.
    pub(super) fn speed_owed(&self, outset: Outset, world: &RapierSets<'_>) -> Option<f32> {
        let (span, speed) = (&self.spring.span, outset.rate);
        let [start, end] = [outset.length, span.length()].map(|length| length - self.rest_length());
        let begun = || start <= 0.0 && end > 0.0 && self.spring.is_lone(world);
        let goes_on = speed > 0.0 && span.rate() > 0.0 && (self.spring.has_caught() || begun());
        let curve = goes_on.then(|| self.curve(outset))?;
        let extension = span.length() - curve.rest;
        let left = curve.speed_left(speed, extension.max(0.0), self.material.damping)?;
        Some(left - span.rate())
    }

    /// The most tension that there can have been in the latest step. A hard stop pulls harder than the
    /// cord that it stands in for, which `m·a + √((m·a)² + k·m·v²)` bounds if nothing else acts.
    pub(super) fn greatest_force(&self, outset: Outset, world: &RapierSets<'_>) -> f32 {
        if !(self.spring.has_caught() && self.spring.is_lone(world)) {
            return f32::INFINITY;
        }
        let Material { stiffness, damping, .. } = self.material;
        let (mass, speed) = (1.0 / self.spring.span.mobility(), outset.speed.max(0.0));
        let weight = mass * self.spring.ambient_pull().max(0.0);
        (weight + libm::hypotf(weight, speed * (stiffness * mass).sqrt())).max(damping * speed)
    }

    /// Where it breaks, if it broke within the latest step although it is whole at the end of it.
    pub(super) fn snap_between_steps(
        &self,
        outset: Outset,
        world: &RapierSets<'_>,
    ) -> Option<Snap> {
        let (material, span, outset) =
            (&self.material, &self.spring.span, outset.facing(outset.speed < 0.0));
        let (strength, rate) = (self.strength(outset), outset.sense * span.rate());
        strength.break_strain.or(strength.break_force)?;
        let slowed = rate < 0.0 || outset.speed - rate > LEAST_IMPACT * world.length_unit();
        (outset.speed > 0.0 && slowed).then_some(())?;
        let (speed, omega_squared) = (outset.speed, material.stiffness * span.mobility());
        let [start, end] = [outset.length, span.length()]
            .map(|length| outset.sense * (length - self.rest_length()));
        // The speed that the link has stopped, and not a wall.
        let stopped = if omega_squared * world.dt() * world.dt() > 1.0 {
            let taut = |extension: f32| extension >= -0.001 * self.rest_length();
            let reached = taut(end) || rate < 0.0 && (taut(start) || !material.tension_only);
            let lost = speed - rate.max(0.0);
            (reached && lost > LEAST_IMPACT * world.length_unit())
                .then(|| if self.spring.is_lone(world) { speed } else { lost })?
        } else {
            // A slower link has turned the ends round, and they still have the energy.
            let [before, after] = [start, end].map(|extension| extension.max(0.0));
            let stored = omega_squared * (after * after - before * before);
            let kept = (rate * rate + stored).max(0.0).sqrt();
            (rate < 0.0 && start.max(end) > 0.0).then_some(speed.min(kept))?
        };
        // One that yields far draws the impact out over more steps.
        let quick = |snap: &Snap| snap.flow <= speed * world.dt();
        self.snap(outset, stopped).and(self.snap(outset, speed)).filter(quick)
    }

    /// Where it breaks if its ends part at `speed` from the `outset`, and nothing else acts on them.
    pub(super) fn snap(&self, outset: Outset, speed: f32) -> Option<Snap> {
        let (material, curve) = (self.material, self.curve(outset));
        let (Strength { break_strain, break_force, .. }, sense) =
            (self.strength(outset), outset.sense);
        let set = sense * (curve.rest - material.length);
        let extension_at = |strain: f32| strain * material.length - set;
        let by_strain = break_strain.map(|strain| (extension_at(strain), material.damping));
        // Damping counts towards the force, so it brings that limit no further off.
        let by_force = break_force.map(|force| (curve.extension(force), 0.0));
        let snaps = by_strain.into_iter().chain(by_force).filter_map(|(extension, damping)| {
            Some(Snap {
                speed: curve.speed_left(speed, extension, damping)?,
                strain: sense * (extension + set) / material.length,
                force: sense * curve.force(extension),
                sense,
                flow: (extension - curve.elastic).max(0.0),
            })
        });
        snaps.max_by(|a, b| a.speed.total_cmp(&b.speed))
    }

    fn strength(&self, outset: Outset) -> Strength {
        if outset.sense < 0.0 { self.material.strength.mirrored() } else { self.material.strength }
    }

    fn curve(&self, outset: Outset) -> LoadCurve {
        let (Material { length, stiffness, .. }, strength) = (self.material, self.strength(outset));
        let rest = length + outset.sense * outset.plastic as f32 * length;
        let elastic = strength.elastic_limit(outset.plastic).map(|limit| limit as f32 * length);
        LoadCurve {
            rest,
            start: (outset.sense * (outset.length - rest)).max(0.0),
            stiffness,
            elastic: elastic.unwrap_or(f32::INFINITY),
            hardening: strength.hardening * stiffness,
            mobility: self.spring.span.mobility(),
        }
    }

    /// Gives the ends back what the link took from them after it had snapped. Where nothing else holds
    /// them, it also takes what it would have taken before.
    pub(super) fn settle(&self, snap: &Snap, world: &mut RapierSets<'_>) {
        let span = self.spring.span;
        let fastest = if self.spring.is_lone(world) {
            snap.speed + (snap.sense * self.spring.ambient_pull()).max(0.0) * world.dt()
        } else {
            f32::INFINITY
        };
        let change =
            snap.sense * (snap.sense * span.rate()).max(snap.speed).min(fastest) - span.rate();
        span.push(span.chord().normalize_or_zero() * (change / span.mobility()), world);
    }
}
