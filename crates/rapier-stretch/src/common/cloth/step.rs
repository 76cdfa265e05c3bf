//! One step of a cloth.

use super::super::StretchEvent;
use super::super::crowd::{Deformable, Tick};
use super::super::rapier::*;
use super::super::surroundings::Surroundings;
use super::super::swarm::Swarm;
use super::{Cloth, reach};
use crate::check::MAX_SUBSTEPS;
use crate::particles::Tethers;
use crate::{EventKind, STANDARD_GRAVITY, clock};

/// By default, substeps are short enough that the solver gives way by this strain at the top of a
/// hanging cloth, before the tethers take up most of it.
const SAG_STRAIN: f32 = 0.02;
/// With its stays, a grid carries this many times the load at about the same worst strain, and at
/// little over half the mean strain.
const STAYED_LOAD: f32 = 6.0;
/// By default, rigid threads give way by this strain under their `tear_force`.
const TEARING_STRAIN: f32 = 0.1;
/// The default substeps stay between these lengths, in s.
const SUBSTEP_RANGE: (f32, f32) = (1.0 / 3840.0, 1.0 / 600.0);

/// What the parts of a step hand on to each other.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    pub h: f32,
    pub gravity: Vector,
    pins_move: bool,
    /// Those that the step began with. A tear outdates them, but they serve until its end.
    tethers: Option<Tethers<DIM>>,
    pub tear: Option<StretchEvent>,
    /// The strain that no loose thread tears below, from when it is first needed until a tear.
    pub safe_strain: Option<f32>,
}

impl Deformable for Cloth {
    fn swarm(&self) -> &Swarm {
        &self.swarm
    }

    fn swarm_mut(&mut self) -> &mut Swarm {
        &mut self.swarm
    }

    fn self_collision(&self) -> Option<&[Vector]> {
        self.settings.self_collision.then_some(&self.fabric.rest)
    }

    fn is_closed(&self) -> bool {
        false
    }

    fn is_fragile(&self) -> bool {
        self.settings.can_tear()
    }

    fn pinned_bodies(&self, bodies: &mut Vec<RigidBodyHandle>) {
        bodies.extend(self.pins().filter_map(|pin| self.anchor(pin)?.body()));
    }

    fn begin_step(
        &mut self,
        around: &Surroundings<'_>,
        emit: &mut dyn FnMut(StretchEvent),
    ) -> usize {
        self.locate_pins(around).into_iter().for_each(emit);
        self.swarm.follow_partners(around);
        let pin_speed = self.aim_pins(around);
        let mut tethers = self.tethers.take().unwrap_or_else(|| self.tie_tethers());
        tethers.follow_pins(&self.swarm.particles, self.swarm.origin.into(), pin_speed > 0.0);
        let led_speed = pin_speed.max(self.aim_leash(around.dt));
        self.swarm.find_contacts(around, self.fabric.spacing + led_speed * around.dt);
        self.feel_air(around.atmosphere, around.length_unit);

        let gravity = around.gravity * self.swarm.surface.gravity_scale;
        let (pins_move, tethers) = (pin_speed > 0.0, Some(tethers));
        self.latest = Progress { gravity, pins_move, tethers, ..Progress::default() };
        self.substeps(around, gravity)
    }

    fn deform(&mut self, &Tick { h, dt, elapsed, .. }: &Tick) {
        self.swarm.begin_substep(elapsed, h, dt);
        let particles = &mut self.swarm.particles;
        if let Some(air) = &mut self.air {
            self.fabric.blow(air, particles, &self.swarm.slots, h);
        }
        particles.predict(self.latest.gravity.into(), self.settings.damping, h);
        if let Some(tethers) = &self.latest.tethers {
            self.fabric.solve(particles, &self.settings, (tethers, elapsed + h), h);
        }
        if let Some(leash) = &self.leash {
            particles.solve_tethers(&leash.tethers, elapsed + h);
        }
    }

    fn settle(&mut self, &Tick { h, remaining, .. }: &Tick) {
        self.swarm.solve_contacts(remaining, h);
        self.swarm.particles.settle(h);
        self.latest.h = h;
        self.tear_worst_thread();
    }

    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent)) {
        self.publish(self.latest.pins_move, dt);
        self.tethers = self.latest.tethers.take();
        if let Some(event) = self.latest.tear.take() {
            self.take_stock();
            emit(event);
        }
        if self.swarm.faulted {
            emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
        }
    }
}

impl Cloth {
    /// In one pass, an edge that carries `n` particles gives way by about `n·g·h²`. The default
    /// substep keeps that small: at the top of a thread, and for cloth that can tear, at the most
    /// loaded pin. The wind counts as gravity, and the bodies on it as load shared among the threads. It
    /// also resolves the threads' own stiffness, where they have one.
    fn substeps(&self, around: &Surroundings<'_>, gravity: Vector) -> usize {
        if let Some(substeps) = self.settings.substeps {
            return substeps;
        }
        let fabric = &self.fabric;
        let g = gravity.length().max(STANDARD_GRAVITY * around.length_unit);
        let g = g.max(self.wind_load(around));
        let mass = fabric.density * fabric.spacing * fabric.spacing;
        let firmness = fabric.firmness(&self.settings);
        let sagging = |strain: f32, load: f32| strain * firmness * fabric.spacing / (load * g);
        let borne = self.swarm.contacts.burden / (mass * g * fabric.span);
        let sharing = if fabric.stays(&self.settings).is_empty() { 1.0 } else { STAYED_LOAD };
        let mut h_squared = sagging(SAG_STRAIN, fabric.span / sharing + borne);
        if let Some(tear_strain) = self.settings.tear_strain {
            let load = self.built.div_ceil(self.pins.len().max(1));
            h_squared = h_squared.min(sagging(0.2 * tear_strain, load as f32));
        }
        if let (Some(force), None) = (self.settings.tear_force, fabric.stiffness.stretch) {
            h_squared = h_squared.min(TEARING_STRAIN * firmness * mass / (2.0 * force));
        }
        if let Some(stiffness) = fabric.stiffness.stretch {
            h_squared = h_squared.min(0.05 * mass / stiffness);
        }
        if self.settings.self_collision {
            let h = self.swarm.folding_substep();
            h_squared = h_squared.min(h * h);
        }
        let longest = h_squared.sqrt().clamp(SUBSTEP_RANGE.0, SUBSTEP_RANGE.1);
        clock::substeps(around.dt, longest.min(self.swarm.longest_substep()), MAX_SUBSTEPS)
    }

    /// Tethers leave room for all the stretch that the cloth is meant to have. Tight ones would carry
    /// the load that should tear it.
    pub(super) fn tie_tethers(&self) -> Tethers<DIM> {
        let room = match (self.settings.tear_strain, self.fabric.stiffness.stretch) {
            _ if self.settings.tear_force.is_some() => f32::INFINITY,
            (Some(strain), _) => 1.0 + 1.1 * strain,
            (None, Some(_)) => self.settings.stretch_limit.unwrap_or(f32::INFINITY),
            (None, None) => 1.0,
        };
        if room.is_infinite() {
            return Tethers::new(&self.swarm.particles, []);
        }
        let slot = |index| self.swarm.slot(index);
        let tethers = reach::nearest_pins(&self.fabric, self.led_pins())
            .map(|(index, pin, distance)| (slot(index), slot(pin), distance * room));
        Tethers::new(&self.swarm.particles, tethers)
    }
}
