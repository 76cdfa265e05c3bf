//! The part of cloth and soft bodies in a step.

use tracing::info_span;

use super::super::contact::Streaks;
use super::super::host::{Forces, RapierSets, StepContext};
use super::super::surroundings::Surroundings;
use super::State;

impl State {
    pub(super) fn prepare_swarms(&mut self, world: &mut RapierSets<'_>, forces: &mut Forces) {
        for (_, cloth) in self.cloths.iter_mut() {
            if cloth.stepped && !cloth.is_faulted() {
                cloth.follow_teleports(world);
                cloth.swarm.partners.prepare(world, forces);
            } else {
                cloth.swarm.stand_still(world);
            }
        }
        for (_, shell) in self.shells.iter_mut() {
            shell.swarm.partners.prepare(world, forces);
        }
    }

    pub(super) fn step_swarms(&mut self, step: &mut StepContext<'_>, streaks: &mut Streaks) {
        if self.cloths.iter().len() + self.shells.iter().len() > 0 {
            streaks.find(&step.world);
        }
        self.step_cloths(step, streaks);
        self.step_shells(step, streaks);
        self.atmosphere.time += f64::from(step.dt());
    }

    pub(super) fn note_pinned_bodies(&mut self, world: &RapierSets<'_>) {
        for (_, cloth) in self.cloths.iter_mut().filter(|(_, cloth)| cloth.stepped) {
            cloth.note_bodies(world);
        }
    }

    pub(super) fn withdraw_swarms(&mut self, world: &mut RapierSets<'_>) {
        self.cloths.iter_mut().for_each(|(_, cloth)| cloth.swarm.stand_still(world));
        self.shells.iter_mut().for_each(|(_, shell)| shell.swarm.stand_still(world));
    }

    fn step_cloths(&mut self, step: &mut StepContext<'_>, streaks: &Streaks) {
        let _span = info_span!("stretch.cloths").entered();
        self.budget.warn(&self.cloths);
        for (handle, cloth) in self.cloths.iter_mut().filter(|(_, cloth)| cloth.stepped) {
            let around =
                Surroundings::at(cloth.bounds().center(), (step, streaks), &self.atmosphere);
            cloth.swarm.particles.lanes = self.lanes;
            cloth.step(&around, |event| self.events.push(Some(handle.into()), event));
            cloth.swarm.correct_partners(&mut step.world);
        }
    }

    fn step_shells(&mut self, step: &mut StepContext<'_>, streaks: &Streaks) {
        let _span = info_span!("stretch.soft_bodies").entered();
        for (handle, shell) in self.shells.iter_mut() {
            let around =
                Surroundings::at(shell.bounds().center(), (step, streaks), &self.atmosphere);
            shell.swarm.particles.lanes = self.lanes;
            shell.step(&around, |event| self.events.push(Some(handle.into()), event));
            shell.swarm.correct_partners(&mut step.world);
        }
    }
}
