//! One step of a cloth.

use std::f32::consts::SQRT_2;

use super::super::StretchEvent;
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
/// The share of its error that a rigid thread corrects in a pass, if it can tear. Corrected in full, an
/// overdrawn thread has all its stretch in the edges that are solved first, and tears far too soon.
const TEARABLE_FIRMNESS: f32 = 0.25;
/// The most passes in a substep that go into the stretch limit.
const MAX_LIMIT_PASSES: usize = 256;
/// The limit is given up when this many passes gain nothing.
const PATIENCE: usize = 16;

impl Cloth {
    pub(crate) fn step(&mut self, around: &Surroundings<'_>, mut emit: impl FnMut(StretchEvent)) {
        if self.swarm.faulted {
            return;
        }
        let _span = tracing::debug_span!("stretch.cloth", name = self.name()).entered();
        let gravity = around.gravity * self.swarm.surface.gravity_scale;
        let substeps = self.substeps(around, gravity);
        let h = around.dt / substeps as f32;
        let air = self.air(around);
        let mut tear = None;

        let pins_move = self.aim_pins(around.dt);
        let mut tethers = self.tethers.take().unwrap_or_else(|| self.tie_tethers());
        tethers.follow_pins(&self.swarm.particles, self.swarm.origin.into(), pins_move);
        self.swarm.find_contacts(around, self.fabric.spacing);

        for substep in 1..=substeps {
            let (elapsed, remaining) = (substep as f32 * h, (substeps - substep) as f32 * h);
            let particles = &mut self.swarm.particles;
            if let Some(air) = &air {
                particles.apply_air(air, &self.fabric.grid, &self.fabric.slopes, h);
            }
            particles.predict(gravity.into(), self.settings.damping, h);
            self.solve_shear_and_bending(h);
            self.solve_stretch(&tethers, elapsed, h);
            self.limit_stretch();
            let particles = &mut self.swarm.particles;
            particles.solve_contacts(&self.swarm.contacts, remaining, h);
            particles.settle(h);
            self.tear_worst_edges(&mut tear);
        }

        self.publish(pins_move);
        match tear {
            Some(event) => {
                (self.triangles, self.pieces) = (self.fabric.triangles(), self.fabric.pieces());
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
    /// loaded pin. It also resolves the threads' own stiffness, where they have one.
    fn substeps(&self, around: &Surroundings<'_>, gravity: Vector) -> usize {
        if let Some(substeps) = self.settings.substeps {
            return substeps;
        }
        let fabric = &self.fabric;
        let g = gravity.length().max(STANDARD_GRAVITY * around.length_unit);
        let sagging = |strain: f32, load: usize| {
            strain * self.firmness() * fabric.spacing / (load as f32 * g)
        };
        let mut h_squared = sagging(SAG_STRAIN, self.nu().max(self.nv()));
        if let Some(tear_strain) = self.settings.tear_strain {
            let load = fabric.grid.len().div_ceil(self.pins.len().max(1));
            h_squared = h_squared.min(sagging(0.2 * tear_strain, load));
        }
        if let Some(stiffness) = fabric.stiffness.stretch {
            let mass = fabric.density * fabric.spacing * fabric.spacing;
            h_squared = h_squared.min(0.05 * mass / stiffness);
        }
        let longest = h_squared.sqrt().clamp(SUBSTEP_RANGE.0, SUBSTEP_RANGE.1);
        clock::substeps(around.dt, longest, MAX_SUBSTEPS)
    }

    fn firmness(&self) -> f32 {
        match (self.settings.tear_strain, self.fabric.stiffness.stretch) {
            (Some(_), None) => TEARABLE_FIRMNESS,
            _ => 1.0,
        }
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

    /// Gives each pin the velocity that takes it to its target. Returns whether any moves.
    fn aim_pins(&mut self, dt: f32) -> bool {
        let mut any = false;
        for (&index, &target) in &self.pins {
            let slot = self.swarm.slot(index);
            let mut velocity = Vector::ZERO;
            if target != self.swarm.positions()[index] {
                velocity = (target - self.swarm.origin - self.swarm.local(slot)) / dt;
                any = true;
            }
            self.swarm.particles.set_velocity(slot, velocity.into());
        }
        any
    }

    /// Tethers leave room for all the stretch that the cloth is meant to have. Tight ones would carry
    /// the load that should tear it.
    fn tie_tethers(&self) -> Tethers<DIM> {
        let room = match (self.settings.tear_strain, self.fabric.stiffness.stretch) {
            (Some(strain), _) => 1.0 + 1.1 * strain,
            (None, Some(_)) => self.settings.stretch_limit.unwrap_or(f32::INFINITY),
            (None, None) => 1.0,
        };
        let pins = self.pins().filter(|_| room.is_finite());
        let slot = |index| self.swarm.slot(index);
        let tethers = reach::nearest_pins(&self.fabric, pins)
            .map(|(index, pin, distance)| (slot(index), slot(pin), distance * room));
        Tethers::new(&self.swarm.particles, tethers)
    }

    fn solve_shear_and_bending(&mut self, h: f32) {
        let (fabric, particles) = (&self.fabric, &mut self.swarm.particles);
        for bends in &fabric.bends {
            particles.solve_bends(bends, h);
        }
        for diagonals in &fabric.diagonals {
            particles.solve_edges(diagonals, fabric.spacing * SQRT_2, 1.0, h);
        }
    }

    fn solve_stretch(&mut self, tethers: &Tethers<DIM>, elapsed: f32, h: f32) {
        let firmness = self.firmness();
        let (fabric, particles) = (&self.fabric, &mut self.swarm.particles);
        // A second pass over compliant threads would double their stiffness.
        let rigid = fabric.stiffness.stretch.is_none();
        for _ in 0..if rigid { self.settings.iterations } else { 1 } {
            particles.solve_tethers(tethers, elapsed);
            for threads in &fabric.threads {
                particles.solve_edges(threads, fabric.spacing, firmness, h);
            }
        }
    }

    /// Shortens edges until none is past the limit, or the pins leave no way to.
    fn limit_stretch(&mut self) {
        let Some(ratio) = self.settings.stretch_limit else {
            return;
        };
        // Aiming at the limit itself would approach it from above for ever.
        let aim = self.fabric.spacing * (1.0 + 0.5 * (ratio - 1.0));
        let (mut best, mut best_pass) = (f32::INFINITY, 0);
        for pass in 0..MAX_LIMIT_PASSES {
            let excess = self.longest_thread(false) - self.fabric.spacing * ratio;
            if excess < 0.99 * best {
                (best, best_pass) = (excess, pass);
            }
            if excess <= 0.0 || pass - best_pass >= PATIENCE {
                break;
            }
            for threads in &self.fabric.threads {
                self.swarm.particles.limit_edges(threads, aim);
            }
        }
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

    /// Copies the positions out, with each pin exactly on its target.
    fn publish(&mut self, pins_moved: bool) {
        for (&index, &target) in self.pins.iter().filter(|_| pins_moved) {
            let local = target - self.swarm.origin;
            self.swarm.particles.set_position(self.swarm.slot(index), local.into());
        }
        self.swarm.publish();
        for (&index, &target) in &self.pins {
            self.swarm.report_at(index, target);
        }
    }
}
