//! One step of a cloth.

use super::super::{StretchEvent, skin};
use super::super::rapier::*;
use super::super::surroundings::Surroundings;
use super::fabric::THREADS;
use super::{Cloth, reach};
use crate::check::MAX_SUBSTEPS;
use crate::particles::{Air, Tethers};
use crate::{EventKind, STANDARD_GRAVITY, clock};

/// The drag coefficient of a sheet that faces the wind.
const DRAG: f32 = 1.2;
/// The drag coefficient of a flag along the wind, on the area of one side. Its ripples make it
/// several times the skin friction of a flat plate.
const SKIN_DRAG: f32 = 0.06;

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
    pub air: Option<Air<DIM>>,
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
        self.swarm.find_contacts(around, self.fabric.spacing + pin_speed * around.dt);

        let substeps = self.substeps(around, gravity);
        let (h, air) = (around.dt / substeps as f32, self.air(around));
        let mut tear = None;
        for done in 0..substeps {
            let (elapsed, remaining) = ((done + 1) as f32 * h, (substeps - done - 1) as f32 * h);
            self.swarm.begin_substep(done as f32 * h, h, around.dt);
            let particles = &mut self.swarm.particles;
            if let Some(air) = &air {
                particles.apply_air(air, &self.fabric.grid, &self.fabric.slopes, h);
            }
            particles.predict(gravity.into(), self.settings.damping, h);
            self.fabric.solve(particles, &self.settings, (&tethers, elapsed), h);
            self.swarm.solve_contacts(remaining, h);
            self.swarm.particles.settle(h);
            self.tear_worst_edges(&mut tear);
        }

        self.latest = Some(Substep { h, gravity, air });
        self.publish(pin_speed > 0.0, around.dt);
        match tear {
            Some(event) => {
                (self.triangles, self.pieces) = (self.fabric.triangles(), self.fabric.pieces());
                self.swarm.faces = skin::faces_of_sheet(&self.triangles);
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
        let threads = self.nu().max(self.nv()) as f32;
        let borne = self.swarm.contacts.burden / (mass * g * threads);
        let mut h_squared = sagging(SAG_STRAIN, threads + borne);
        if let Some(tear_strain) = self.settings.tear_strain {
            let load = fabric.grid.len().div_ceil(self.pins.len().max(1));
            h_squared = h_squared.min(sagging(0.2 * tear_strain, load as f32));
        }
        if let Some(stiffness) = fabric.stiffness.stretch {
            h_squared = h_squared.min(0.05 * mass / stiffness);
        }
        let longest = h_squared.sqrt().clamp(SUBSTEP_RANGE.0, SUBSTEP_RANGE.1);
        clock::substeps(around.dt, longest.min(self.swarm.longest_substep()), MAX_SUBSTEPS)
    }

    fn air(&self, around: &Surroundings<'_>) -> Option<Air<DIM>> {
        let unit = around.length_unit;
        let per_drag = 0.5 * around.atmosphere.density / (unit * unit * unit) / self.fabric.density;
        // In a wind exactly in its plane, a flat cloth would have no side to flutter to.
        let wind = around.atmosphere.wind + Vector::splat(1e-4 * around.atmosphere.wind.length());
        (per_drag > 0.0).then_some(Air {
            wind: wind.into(),
            pressure: per_drag * DRAG,
            skin: per_drag * SKIN_DRAG,
        })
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

    /// Tears at most the worst weft edge and the worst warp edge. That relieves the edges in line with
    /// them and loads those beside them, so an overload runs as one crack and does not shred the cloth.
    fn tear_worst_edges(&mut self, event: &mut Option<StretchEvent>) {
        let Some(strain) = self.settings.tear_strain else {
            return;
        };
        let limit = self.fabric.spacing * (1.0 + strain);
        for direction in 0..THREADS.len() {
            let (threads, particles) = (&self.fabric.threads[direction], &self.swarm.particles);
            if particles.longest_edge(threads, true) > limit
                && let Some((slot, length)) = particles.find_longest_edge(threads)
                && length.is_finite()
            {
                self.fabric.tear(direction, slot);
                let position = self.swarm.origin + self.swarm.local(slot);
                let event = event.get_or_insert_with(|| {
                    StretchEvent::new(EventKind::Tear, &self.label, position)
                });
                event.strain.get_or_insert(length / self.fabric.spacing - 1.0);
                event.torn += 1;
            }
        }
    }
}
