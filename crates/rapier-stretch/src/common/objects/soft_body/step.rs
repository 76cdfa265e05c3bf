//! One step of a soft body.

use super::SoftShell;
use super::common::collision::{ColliderSource, Interior};
use super::common::rapier::*;
use super::common::solver::xpbd::{BulkStep, Deformable, ParticleBody, XpbdSubstep, cancel_torque};
use super::common::world::{Environment, LONGEST_SUBSTEP, SHORTEST_SUBSTEP, StretchEvent};
use crate::base::operations::SKIN_PARTICLE;
use crate::base::{EventKind, Label, Meter, SubstepCount, check, clock};

/// By default, `ω·h` of an edge is at most this, so that one pass gives it its true stiffness.
pub(super) const EDGE_RESOLUTION: f32 = 0.5;
/// In one default substep, the bodies on it press the whole skin in by at most this share of an edge.
const DENT: f32 = 0.005;
/// The longest default substep, in s, of a body that can fold and is among others. Its skin may be one of many layers.
const PILED_SUBSTEP: f32 = 1.0 / 480.0;
/// How fast the volume follows a new `pressure`, as a share of itself per second. All at once, the
/// skin would burst outwards and the body would jump.
const INFLATION_RATE: f32 = 3.0;
/// Untangling deflates it to no less than this share of its volume. A slacker skin would crumple, and tangle again.
const LEAST_SHARE: f32 = 0.8;

impl Deformable for SoftShell {
    fn label(&self) -> &Label {
        &self.label
    }

    fn body(&self) -> &ParticleBody {
        &self.body
    }

    fn body_mut(&mut self) -> &mut ParticleBody {
        &mut self.body
    }

    fn self_collision(&self) -> Option<&[Vector]> {
        self.settings.self_collision().then_some(&self.lattice.rest)
    }

    fn interior(&self) -> Interior {
        Interior::Hollow
    }

    fn accept_shape(&mut self) {
        let least = self.inflation.min(LEAST_SHARE * self.settings.pressure());
        self.inflation = (self.interior.measure(&self.body) / self.rest_volume)
            .max(least)
            .min(check::MAX_PRESSURE);
    }

    fn carry(&mut self, motion: Pose) {
        self.body.carry(motion);
        if let Some(form) = &mut self.shape_matching {
            form.rotation = (motion.rotation * form.rotation).normalize();
        }
    }

    fn begin_step(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) -> SubstepCount {
        self.fill(environment.dt);
        let (body, drive) = ((&mut self.body, &self.label), (&self.drive, self.calming));
        self.latest = BulkStep::begin(body, drive, environment, colliders);
        self.settings
            .substeps()
            .map_or_else(|| self.default_substeps(environment.dt), |it| SubstepCount::new(it, it))
    }

    fn own_work(&self) -> u64 {
        SKIN_PARTICLE * self.body.slots.len() as u64
    }

    fn deform(&mut self, &XpbdSubstep { h, .. }: &XpbdSubstep) {
        self.inflate(h);
        if self.settings.viscosity() > 0.0 {
            self.body.calm((self.viscous_rate() * h).min(1.0), 0.0);
        }
        self.body.particles.predict(self.latest.gravity.into(), 0.0, h);
        // What a pin takes from the constraints could not be told from their stray torque.
        self.body.loosen_led_pins();
        if let Some(form) = &mut self.shape_matching {
            form.solve(&mut self.body.particles, libm::powf(self.inflation, 1.0 / DIM as f32), h);
        }
        if self.settings.self_collision() {
            self.lattice.cusps.solve(&mut self.body.particles, self.inflation.min(1.0));
        }
        self.body.particles.solve_gathered_edges(&self.lattice.edges, h);
        let gas = self.gas();
        match gas {
            Some(gas) => {
                self.interior.press(&mut self.body, |volume, give| gas.push(volume, give, h))
            }
            None => self.interior.solve(&mut self.body, self.inflation * self.rest_volume),
        }
        if self.inflation > 1.0 || gas.is_some() || self.body.contacts.burden > 0.0 {
            cancel_torque(&mut self.body.particles);
        }
        self.body.tighten_led_pins();
    }

    fn settle(&mut self, substep: &XpbdSubstep, _: &mut Meter) {
        self.body.solve_solids(substep);
        self.body.particles.settle(substep.h);
    }

    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent)) {
        self.latest.end(&mut self.body, dt, emit);
        if self.body.faulted {
            emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
        } else {
            self.volume = self.interior.measure(&self.body);
        }
    }
}

impl SoftShell {
    fn default_substeps(&self, dt: f32) -> SubstepCount {
        let loaded =
            (DENT * self.body.spacing * self.settings.mass() / self.body.contacts.burden).sqrt();
        let is_in_a_pile = self.settings.self_collision() && self.body.contacts.jostling.is_some();
        let form_frequency = self.shape_matching.as_ref().map_or(0.0, |form| form.frequency);
        let own = (EDGE_RESOLUTION
            / self.lattice.frequency(self.settings.mass()).max(form_frequency))
        .min((1.0 / self.viscous_rate()).max(SHORTEST_SUBSTEP))
        .min(LONGEST_SUBSTEP);
        let longest = own
            .min(if is_in_a_pile { PILED_SUBSTEP } else { own })
            .min(loaded.max(SHORTEST_SUBSTEP))
            .min(self.body.longest_substep());
        let [base, wanted] = [own, longest].map(|it| clock::substeps(dt, it, check::MAX_SUBSTEPS));
        SubstepCount::new(base, wanted)
    }

    /// The rate in 1/s at which its viscosity `η` slows the motion of the skin that is not rigid. In an even shear of a ball of
    /// radius `r`, the skin then loses the power that the filling would.
    ///
    /// ```text
    /// γ = 2·DIM·η·V / (m·r²)
    /// ```
    fn viscous_rate(&self) -> f32 {
        let (settings, radius) = (&self.settings, self.settings.basis.radius);
        2.0 * DIM as f32 * settings.viscosity() * self.rest_volume
            / (settings.mass() * radius * radius)
    }

    fn inflate(&mut self, h: f32) {
        let growth = 1.0 + INFLATION_RATE * h;
        self.inflation =
            self.settings.pressure().clamp(self.inflation / growth, self.inflation * growth);
    }
}
