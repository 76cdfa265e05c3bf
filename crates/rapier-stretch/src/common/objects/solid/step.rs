//! One step of a solid.

use super::SoftSolid;
use super::common::collision::{ColliderSource, Interior};
use super::common::rapier::*;
use super::common::solver::xpbd::{BulkStep, Deformable, ParticleBody, XpbdSubstep};
use super::common::space;
use super::common::world::{Environment, LONGEST_SUBSTEP, SHORTEST_TIED_SUBSTEP, StretchEvent};
use crate::base::operations::CELL;
use crate::base::{EventKind, Label, Meter, SubstepCount, check, clock};
use crate::numerics::particles::Elasticity;

/// Yielding is a new dent, with an event of its own, after this long without any, in s.
pub(super) const YIELD_PAUSE: f32 = 0.5;
/// A step in which no cell gains this much plastic strain has not yielded.
const LEAST_FLOW: f32 = 1e-4;
/// It is warned about if it gets less than this share of its stiffness or its viscosity.
const NOTICEABLE: f32 = 0.9;

/// What the parts of a step hand on to each other.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    bulk: BulkStep,
    law: Elasticity,
    /// A bound on the plastic strain that any cell has gained.
    flow: f32,
}

impl Deformable for SoftSolid {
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
        self.settings.self_collision().then_some(&self.cage.rest)
    }

    fn interior(&self) -> Interior {
        Interior::Hollow
    }

    fn carry(&mut self, motion: Pose) {
        self.body.carry(motion);
        for cell in 0..self.cage.cells.len() {
            let mut memory = self.elements.memory(cell);
            memory.rotation = space::turned_quaternion(motion.rotation, memory.rotation);
            self.elements.set_memory(cell, memory);
        }
    }

    fn begin_step(
        &mut self,
        environment: &Environment,
        colliders: ColliderSource<'_>,
    ) -> SubstepCount {
        let dt = environment.dt;
        self.measure_reach();
        let (body, drive) = ((&mut self.body, &self.label), (&self.drive, self.settings.damping()));
        let bulk = BulkStep::begin(body, drive, environment, colliders);
        self.latest = Progress { bulk, ..Progress::default() };

        let own = self.material().longest_substep().clamp(SHORTEST_TIED_SUBSTEP, LONGEST_SUBSTEP);
        // Rounding must not leave a substep too long for the material.
        let base = ((dt / own).ceil() as usize).clamp(1, check::MAX_SUBSTEPS);
        let for_contacts = clock::substeps(dt, self.body.longest_substep(), check::MAX_SUBSTEPS);
        SubstepCount::new(base, base.max(for_contacts))
    }

    fn own_work(&self) -> u64 {
        CELL * self.cage.cells.len() as u64
    }

    fn deform(&mut self, &XpbdSubstep { h, elapsed, .. }: &XpbdSubstep) {
        if elapsed == 0.0 {
            self.latest.law = self.material().for_substep(h);
        }
        self.latest.flow +=
            self.body.particles.push_by_cells(&mut self.elements, &self.latest.law, h);
        self.body.particles.predict(self.latest.bulk.gravity.into(), 0.0, h);
    }

    fn settle(&mut self, substep: &XpbdSubstep, _: &mut Meter) {
        self.body.solve_solids(substep);
        self.body.particles.settle(substep.h);
    }

    fn end_step(&mut self, dt: f32, emit: &mut dyn FnMut(StretchEvent)) {
        self.latest.bulk.end(&mut self.body, dt, emit);
        if self.body.faulted {
            return emit(StretchEvent::new(EventKind::Fault, &self.label, self.center()));
        }
        self.warn_if_too_stiff();
        let has_yielded = self.latest.flow > LEAST_FLOW;
        if has_yielded && self.since_yield >= YIELD_PAUSE {
            emit(self.yield_event());
        }
        self.since_yield = if has_yielded { 0.0 } else { (self.since_yield + dt).min(YIELD_PAUSE) };
    }
}

impl SoftSolid {
    /// It is at the cell whose strain is furthest beyond its dent.
    fn yield_event(&self) -> StretchEvent {
        let (_, cell) = self.greatest(|[strain, plastic]| strain - plastic);
        let corners = self.cage.cells[cell].map(|it| self.positions()[it as usize]);
        let mut event = StretchEvent::new(
            EventKind::Yield,
            &self.label,
            corners.iter().sum::<Vector>() / (DIM + 1) as f32,
        );
        event.strain = Some(self.elements.memory(cell).sizes()[0]);
        event
    }

    /// The shares of its `youngs_modulus` and its `viscosity` that the shortest substep can bear.
    pub(crate) fn shares(&self) -> [f32; 2] {
        self.material().shares(SHORTEST_TIED_SUBSTEP)
    }

    fn warn_if_too_stiff(&mut self) {
        let [stiffness, viscosity] = self.shares();
        if stiffness.min(viscosity) < NOTICEABLE && !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(
                name = self.name(),
                youngs_modulus = stiffness * self.settings.youngs_modulus(),
                viscosity = viscosity * self.settings.viscosity(),
                "a solid is too stiff or too viscous for its cells, and gets these values: give it a larger `cell_size`",
            );
        }
    }
}
