//! One step of a cloth.

use super::super::StretchEvent;
use super::super::rapier::*;
use super::super::surroundings::Surroundings;
use super::{Cloth, reach};
use crate::check::MAX_SUBSTEPS;
use crate::particles::Tethers;
use crate::{EventKind, STANDARD_GRAVITY, clock};

/// By default, substeps are short enough that the solver gives way by this strain at the top of a
/// hanging cloth, before the tethers take up most of it.
const SAG_STRAIN: f32 = 0.02;
/// The default substeps stay between these lengths, in s.
const SUBSTEP_RANGE: (f32, f32) = (1.0 / 3840.0, 1.0 / 600.0);

/// What is the same in every substep of a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Substep {
    pub h: f32,
    pub gravity: Vector,
}

impl Cloth {
    pub(crate) fn step(&mut self, around: &Surroundings<'_>, mut emit: impl FnMut(StretchEvent)) {
        if self.swarm.faulted {
            return;
        }
        let _span = tracing::debug_span!("stretch.cloth", name = self.name()).entered();
        let gravity = around.gravity * self.swarm.surface.gravity_scale;
        self.locate_pins(around).into_iter().for_each(&mut emit);
        self.swarm.follow_partners(around);
        let pin_speed = self.aim_pins(around);
        let mut tethers = self.tethers.take().unwrap_or_else(|| self.tie_tethers());
        tethers.follow_pins(&self.swarm.particles, self.swarm.origin.into(), pin_speed > 0.0);
        let led_speed = pin_speed.max(self.aim_leash(around.dt));
        self.swarm.find_contacts(around, self.fabric.spacing + led_speed * around.dt);
        self.feel_air(around);

        let substeps = self.substeps(around, gravity);
        let h = around.dt / substeps as f32;
        let mut tear = None;
        for done in 0..substeps {
            let (elapsed, remaining) = ((done + 1) as f32 * h, (substeps - done - 1) as f32 * h);
            self.swarm.begin_substep(done as f32 * h, h, around.dt);
            let particles = &mut self.swarm.particles;
            if let Some(air) = &mut self.air {
                self.fabric.blow(air, particles, &self.swarm.slots, h);
            }
            particles.predict(gravity.into(), self.settings.damping, h);
            self.fabric.solve(particles, &self.settings, (&tethers, elapsed), h);
            self.leash.iter().for_each(|leash| particles.solve_tethers(&leash.tethers, elapsed));
            self.swarm.solve_contacts(remaining, h);
            self.swarm.particles.settle(h);
            self.tear_worst_thread(&mut tear);
        }

        self.latest = Some(Substep { h, gravity });
        self.publish(pin_speed > 0.0, around.dt);
        match tear {
            Some(event) => {
                self.take_stock();
                emit(event);
            }
            None => self.tethers = Some(tethers),
        }
        if self.swarm.faulted {
            emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
        }
    }

    /// In one pass, an edge that carries `n` particles gives way by about `n·g·h²`. The default
    /// substep keeps that small: at the top of a thread, and for cloth that can tear, at the most
    /// loaded pin. The bodies on it count as load, shared among the threads. It also resolves the
    /// threads' own stiffness, where they have one.
    fn substeps(&self, around: &Surroundings<'_>, gravity: Vector) -> usize {
        if let Some(substeps) = self.settings.substeps {
            return substeps;
        }
        let fabric = &self.fabric;
        let g = gravity.length().max(STANDARD_GRAVITY * around.length_unit);
        let mass = fabric.density * fabric.spacing * fabric.spacing;
        let firmness = fabric.firmness(&self.settings);
        let sagging = |strain: f32, load: f32| strain * firmness * fabric.spacing / (load * g);
        let borne = self.swarm.contacts.burden / (mass * g * fabric.span);
        let mut h_squared = sagging(SAG_STRAIN, fabric.span + borne);
        if let Some(tear_strain) = self.settings.tear_strain {
            let load = self.built.div_ceil(self.pins.len().max(1));
            h_squared = h_squared.min(sagging(0.2 * tear_strain, load as f32));
        }
        if let Some(stiffness) = fabric.stiffness.stretch {
            h_squared = h_squared.min(0.05 * mass / stiffness);
        }
        let longest = h_squared.sqrt().clamp(SUBSTEP_RANGE.0, SUBSTEP_RANGE.1);
        clock::substeps(around.dt, longest.min(self.swarm.longest_substep()), MAX_SUBSTEPS)
    }

    /// Tethers leave room for all the stretch that the cloth is meant to have. Tight ones would carry
    /// the load that should tear it.
    pub(super) fn tie_tethers(&self) -> Tethers<DIM> {
        let room = match (self.settings.tear_strain, self.fabric.stiffness.stretch) {
            (Some(strain), _) => 1.0 + 1.1 * strain,
            (None, Some(_)) => self.settings.stretch_limit.unwrap_or(f32::INFINITY),
            (None, None) => 1.0,
        };
        let pins = self.led_pins().filter(|_| room.is_finite());
        let slot = |index| self.swarm.slot(index);
        let tethers = reach::nearest_pins(&self.fabric, pins)
            .map(|(index, pin, distance)| (slot(index), slot(pin), distance * room));
        Tethers::new(&self.swarm.particles, tethers)
    }
}
