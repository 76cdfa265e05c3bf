//! The part of cloth and soft bodies in a step.

use tracing::{debug_span, info_span};

use super::super::contact::Streaks;
use super::super::crowd::{Crowd, Deformable, take_group};
use super::super::host::{Forces, RapierSets, StepContext};
use super::super::surroundings::Surroundings;
use super::State;
use crate::ObjectHandle;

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

    /// Those that meet no others go first, one by one. Those that meet ropes are left to the ropes' step.
    pub(super) fn step_swarms(
        &mut self,
        step: &mut StepContext<'_>,
        streaks: &Streaks,
        crowd: &mut Crowd,
    ) {
        self.budget.warn(&self.cloths);
        let dt = step.dt();
        let mut step_together = |handles: &[ObjectHandle], members: &mut [&mut dyn Deformable]| {
            members.iter_mut().for_each(|member| member.swarm_mut().particles.lanes = self.lanes);
            if self.rigging.adopt(handles.iter().copied()) {
                return;
            }
            let around = |point| Surroundings::at(point, (step, streaks), &self.atmosphere);
            crowd.step(members, dt, around, |index, event| {
                self.events.push(Some(handles[index]), event)
            });
            members
                .iter_mut()
                .for_each(|member| member.swarm_mut().correct_partners(&mut step.world));
        };

        let mut waiting: Vec<(ObjectHandle, &mut dyn Deformable)> = Vec::new();
        let span = info_span!("stretch.cloths").entered();
        for (handle, cloth) in
            self.cloths.iter_mut().filter(|(_, it)| it.stepped && !it.is_faulted())
        {
            if cloth.swarm.collide_objects {
                waiting.push((handle.into(), cloth));
            } else {
                let _span = debug_span!("stretch.cloth", name = cloth.name()).entered();
                step_together(&[handle.into()], &mut [cloth]);
            }
        }
        drop(span);
        let span = info_span!("stretch.soft_bodies").entered();
        for (handle, shell) in self.shells.iter_mut().filter(|(_, shell)| !shell.is_faulted()) {
            if shell.swarm.collide_objects {
                waiting.push((handle.into(), shell));
            } else {
                let _span = debug_span!("stretch.soft_body", name = shell.name()).entered();
                step_together(&[handle.into()], &mut [shell]);
            }
        }
        drop(span);
        while !waiting.is_empty() {
            let _span = info_span!("stretch.crowd").entered();
            let group = take_group(&mut waiting, |(_, member)| member.swarm(), dt);
            let (handles, mut members): (Vec<_>, Vec<_>) = group.into_iter().unzip();
            step_together(&handles, &mut members);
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
