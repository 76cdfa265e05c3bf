//! The part of cloth and soft bodies in a step.

use super::super::host::{Forces, RapierSets};
use super::State;

impl State {
    pub(super) fn prepare_swarms(&mut self, world: &mut RapierSets<'_>, forces: &mut Forces) {
        for (_, cloth) in self.cloths.iter_mut() {
            cloth.swarm.particles.lanes = self.lanes;
            if cloth.stepped && !cloth.is_faulted() {
                cloth.follow_teleports(world);
                cloth.swarm.partners.prepare(world, forces);
            } else {
                cloth.swarm.stand_still(world);
            }
        }
        for (_, shell) in self.shells.iter_mut() {
            shell.swarm.particles.lanes = self.lanes;
            shell.swarm.partners.prepare(world, forces);
        }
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
}
