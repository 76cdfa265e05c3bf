//! The phases of a step, in their order.

use tracing::info_span;

use super::Pipeline;
use super::attachments::Attachment;
use super::common::world::{Forces, RapierSets, StepContext};
use super::islands::Batch;
use super::sleep::{begin_awake, count_coupled_sleepers};
use super::state::State;

/// Before Rapier's step.
impl Pipeline {
    /// Gives each link between bodies a joint, and this step's force law.
    pub(super) fn install_link_joints(&mut self, state: &mut State, world: &mut RapierSets<'_>) {
        let _span = info_span!("stretch.links").entered();
        self.planner.reset();
        state.objects.retain_links(&mut state.events, |link, emit| {
            let kept = link.prepare(&mut state.ground, world, emit);
            if kept {
                self.planner.count(&link.spring);
            }
            kept
        });
        self.profiler.lap(|profile| &mut profile.links);
    }

    /// Gives each body that ropes hold or touch the force that they last had on it.
    pub(super) fn predict_rope_pulls(
        &mut self,
        state: &mut State,
        world: &mut RapierSets<'_>,
        forces: &mut Forces,
    ) {
        let _span = info_span!("stretch.ropes").entered();
        self.gather_attachments(state, world);
        let (ropes, solver_bodies) = (&mut state.objects.ropes, &mut state.solver_bodies);
        solver_bodies.release_all();
        for (_, rope) in ropes.iter().filter(|(_, rope)| rope.minds_bodies()) {
            rope.bodies(world).for_each(|(body, tied)| solver_bodies.keep(body, tied, world));
        }
        let linked = self.attachments.all.iter().flat_map(Attachment::bodies);
        linked.for_each(|body| solver_bodies.keep(body, true, world));
        solver_bodies.predict(world, forces);
        for (_, rope) in ropes.iter_mut().filter(|(_, rope)| rope.minds_bodies()) {
            rope.follow_teleports(solver_bodies);
        }
        self.profiler.lap(|profile| &mut profile.ropes);
    }

    /// Does the same for the bodies that cloths and soft bodies are pinned to or touch.
    pub(super) fn predict_particle_pulls(
        &mut self,
        state: &mut State,
        world: &mut RapierSets<'_>,
        forces: &mut Forces,
    ) {
        for (_, cloth) in state.objects.cloths.iter_mut() {
            cloth.body.particles.lanes = state.lanes;
            if cloth.stepped && !cloth.is_faulted() {
                cloth.follow_teleports(world);
                cloth.body.solver_bodies.predict(world, forces);
            } else {
                cloth.body.stand_still(world);
            }
        }
        for (_, shell) in state.objects.soft_bodies.iter_mut() {
            shell.body.particles.lanes = state.lanes;
            shell.body.solver_bodies.predict(world, forces);
        }
        self.profiler.lap(|profile| &mut profile.cloths);
    }

    /// Asks Rapier for the substeps that the links need, and sets their joints up for those.
    pub(super) fn tune_link_joints(
        &mut self,
        state: &mut State,
        step: &mut StepContext<'_>,
        forces: &mut Forces,
    ) {
        let (objects, planner, most) =
            (&mut state.objects, &mut self.planner, state.max_rapier_substeps);
        if objects.springs().next().is_none() {
            return;
        }
        let _span = info_span!("stretch.joints").entered();
        if planner.is_demanding(most, &step.world) {
            objects.springs().for_each(|it| planner.request(it, most, &step.world, forces));
        }
        planner.spread(&step.world);
        objects.springs().for_each(|spring| planner.tune(spring, step));
        self.profiler.lap(|profile| &mut profile.links);
    }
}

/// After Rapier's step.
impl Pipeline {
    /// Finds the colliders that have moved, and a box around the path of each.
    pub(super) fn sweep_colliders(&mut self, state: &State, world: &RapierSets<'_>) {
        if state.objects.has_particles() {
            self.environment.swept.find(world);
        }
    }

    /// Wakes each sleeping object around which anything has changed.
    pub(super) fn wake_disturbed(&mut self, state: &mut State, world: &RapierSets<'_>) {
        for (_, sleep) in state.objects.sleep_states_mut() {
            sleep.keep_watch((&self.environment, world), &mut self.sleep_scratch.nearby);
        }
    }

    /// Lists the ties between objects, and undoes every tie to something that is gone.
    pub(super) fn gather_attachments(&mut self, state: &mut State, world: &RapierSets<'_>) {
        let State { objects, events, .. } = state;
        for (handle, rope) in objects.ropes.iter_mut().filter(|(_, rope)| rope.minds_bodies()) {
            rope.drop_lost_holds(handle, world, &mut events.sink());
        }
        self.attachments.gather(objects, world, &mut events.sink());
        objects.forget_detached(events.latest());
    }

    /// Finds the objects that may act on each other, and the islands that XPBD can solve alone.
    pub(super) fn build_islands(&mut self, state: &mut State) {
        self.islands.build(&mut state.objects, &self.attachments, self.environment.dt);
        self.profiler.lap(|profile| &mut profile.ropes);
    }

    /// Steps the cloths and soft bodies that no rope or tie reaches, and writes their bodies back.
    pub(super) fn solve_particle_islands(&mut self, state: &mut State, world: &mut RapierSets<'_>) {
        state.budget.warn(&state.objects.cloths);
        for batch in Batch::ALL {
            let _span = batch.span().entered();
            let phase = batch.phase(&mut self.profiler.profile);
            phase.asleep += self.islands.particle.asleep(batch);
            let islands = self.islands.particle.awake(batch);
            self.scheduler.run_particle_islands(islands, state, &self.environment, world, phase);
            self.profiler.lap(|profile| batch.phase(profile));
        }
    }

    /// Steps the ropes with all that they hold or touch, and writes those bodies back.
    pub(super) fn solve_coupled_islands(&mut self, state: &mut State, world: &mut RapierSets<'_>) {
        let _span = info_span!("stretch.ropes").entered();
        let Self { environment, attachments, islands, rope_filter, .. } = self;
        let phase = &mut self.profiler.profile.ropes;
        state.solver_bodies.rewind(world);
        begin_awake(state, attachments, &islands.pairs, environment, world);
        phase.asleep += count_coupled_sleepers(&state.objects, &islands.pairs);
        self.scheduler.run_coupled_islands(
            (islands, attachments),
            state,
            (environment, rope_filter),
            world,
            phase,
        );
        attachments.report(&mut state.objects, |object| islands.has_stepped(object));
        // The result of the implicit solver replaces Rapier's, so XPBD's corrections must follow it.
        let members = state.objects.deformables().take_while(|_| !islands.pairs.is_empty());
        for (_, member) in members.filter(|&(handle, _)| islands.has_stepped(handle)) {
            member.body_mut().write_back(world);
        }
        state.solver_bodies.end_step(world);
    }

    /// Makes two ropes of each that has broken, and keeps ties on their bit of rope.
    pub(super) fn part_broken_ropes(&mut self, state: &mut State) {
        state.objects.follow_shifts();
        state.objects.part_broken_ropes(&mut state.events.sink());
        self.profiler.lap(|profile| &mut profile.ropes);
    }

    /// Notes where the bodies of the cloths' pins have ended up, to know a teleport by.
    pub(super) fn note_pinned_bodies(&mut self, state: &mut State, world: &RapierSets<'_>) {
        for (_, cloth) in state.objects.cloths.iter_mut().filter(|(_, cloth)| cloth.stepped) {
            cloth.note_bodies(world);
        }
    }

    /// Reads each link's force, and lets it yield or break.
    pub(super) fn finish_links(&mut self, state: &mut State, world: &mut RapierSets<'_>) {
        let _span = info_span!("stretch.links").entered();
        state.objects.retain_links(&mut state.events, |link, emit| link.finish(world, emit));
        state.ground.remove_if_unused(world);
        self.profiler.profile.links.awake = state.objects.links.iter().len();
        self.profiler.lap(|profile| &mut profile.links);
    }
}
