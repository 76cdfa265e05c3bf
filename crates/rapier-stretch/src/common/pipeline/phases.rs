//! The phases of a step, in their order.

use tracing::info_span;

use super::Pipeline;
use super::attachments::Attachment;
use super::common::world::Effort;
use super::common::world::{Forces, RapierSets, StepContext};
use super::islands::Batch;
use super::prepare::Surroundings;
use super::sleep::let_island_sleep;
use super::state::State;
use crate::base::Cost;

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

    /// Gives each body that objects hold or touch the force that they last had on it.
    pub(super) fn predict_pulls(
        &mut self,
        state: &mut State,
        world: &mut RapierSets<'_>,
        forces: &mut Forces,
    ) {
        let _span = info_span!("stretch.predict").entered();
        self.gather_attachments(state, world);
        let State { objects, solver_bodies, .. } = state;
        solver_bodies.release_all();
        for (_, rope) in objects.ropes.iter().filter(|(_, rope)| rope.minds_bodies()) {
            rope.bodies(world).for_each(|(body, tied)| solver_bodies.keep(body, tied, world));
        }
        let linked = self.attachments.all.iter().flat_map(Attachment::bodies);
        linked.for_each(|body| solver_bodies.keep(body, true, world));
        let met = objects.particle_bodies().flat_map(|(_, body)| body.met.engaged());
        met.for_each(|body| solver_bodies.keep(body, false, world));

        if objects.has_particles() {
            self.environment.motions.begin_step(world);
        }
        solver_bodies.predict(world, &mut self.environment.motions, forces);
        self.profiler.lap(|profile| &mut profile.ropes);
    }

    /// Brings objects up with the bodies that have jumped, or have gone on during a pause.
    pub(super) fn follow_teleports(&mut self, state: &mut State, world: &mut RapierSets<'_>) {
        let paused = std::mem::take(&mut state.paused);
        for (_, rope) in state.objects.ropes.iter_mut().filter(|(_, rope)| rope.minds_bodies()) {
            if paused {
                rope.resume(world);
            }
            rope.follow_teleports(&state.solver_bodies, world);
        }
        let cloths = state.objects.cloths.iter_mut().map(|(_, cloth)| cloth);
        for cloth in cloths.filter(|cloth| !cloth.stepped || cloth.is_faulted()) {
            cloth.body.particles.lanes = state.lanes;
            cloth.body.stand_still(world);
        }
        for (_, object) in state.objects.deformables() {
            object.body_mut().particles.lanes = state.lanes;
            object.follow_teleports(paused, world);
        }
        self.profiler.lap(|profile| &mut profile.cloths);
    }

    /// Asks Rapier for the substeps that pulls and links need, and sets the links' joints up for those.
    pub(super) fn tune_link_joints(
        &mut self,
        state: &mut State,
        step: &mut StepContext<'_>,
        forces: &mut Forces,
    ) {
        let (objects, planner, most) =
            (&mut state.objects, &mut self.planner, state.max_rapier_substeps);

        for body in &state.solver_bodies.all {
            let extra = body
                .substeps_for_pull(&step.world)
                .min(most)
                .saturating_sub(step.world.base_substeps());
            if extra > 0 {
                forces.raise_effort(body.body, Effort { substeps: extra, passes: 0 });
                planner.expect(body.body, extra);
            }
        }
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
            self.environment.motions.sweep_colliders(world);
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

    /// Lets each object that is awake find what is near it.
    pub(super) fn prepare_objects(&mut self, state: &mut State, step: &StepContext<'_>) {
        let around = Surroundings { step, environment: &self.environment, filter: &self.filter };
        state.budget.warn(&state.objects.cloths);
        state.solver_bodies.rewind(step, &self.environment.motions);
        self.islands.pairs.find(&mut state.objects, &self.attachments, self.environment.dt);
        self.scheduler.prepare_ropes(state, &self.islands.pairs, around);
        self.profiler.lap(|profile| &mut profile.ropes);
        for batch in Batch::OF_PARTICLES {
            self.scheduler.prepare_particles(
                batch,
                &mut state.objects,
                &self.islands.pairs,
                around,
            );
            self.profiler.lap(|profile| batch.phase(profile));
        }
    }

    /// Finds the objects and bodies that act on each other, and wakes those among them that sleep.
    pub(super) fn build_islands(&mut self, state: &mut State, step: &StepContext<'_>) {
        let around = Surroundings { step, environment: &self.environment, filter: &self.filter };
        self.islands.build(state, &self.attachments, around);

        let profile = &mut self.profiler.profile;
        profile.ropes.asleep =
            state.objects.ropes.iter().filter(|(_, rope)| rope.is_sleeping()).count();
        for (object, body) in
            state.objects.particle_bodies().filter(|(_, body)| body.sleep.is_asleep())
        {
            let batch = if self.islands.pairs.is_coupled(object) {
                Batch::Coupled
            } else {
                Batch::of(object, body)
            };
            batch.phase(profile).asleep += 1;
        }
        self.profiler.lap(|profile| &mut profile.ropes);
    }

    /// Shares the limit on work among the islands, which settles their substeps.
    pub(super) fn ration_work(&mut self, state: &mut State) {
        state.objects.accounts_mut().for_each(|account| account.cost = Cost::default());
        self.work_limit.ration(&mut self.islands, state, &self.environment);
    }

    /// Steps the cloths and soft bodies that no rope or tie reaches.
    pub(super) fn solve_particle_islands(&mut self, state: &mut State, world: &RapierSets<'_>) {
        for batch in Batch::OF_PARTICLES {
            let _span = batch.span().entered();
            let phase = batch.phase(&mut self.profiler.profile);
            self.scheduler.run_particle_islands((&mut self.islands, batch), state, world, phase);
            self.profiler.lap(|profile| batch.phase(profile));
        }
    }

    /// Steps the ropes with all that they hold or touch.
    pub(super) fn solve_coupled_islands(&mut self, state: &mut State, step: &StepContext<'_>) {
        let _span = Batch::Coupled.span().entered();
        let around = Surroundings { step, environment: &self.environment, filter: &self.filter };
        let phase = &mut self.profiler.profile.ropes;
        self.scheduler.run_coupled_islands(
            (&mut self.islands, &mut self.attachments),
            state,
            around,
            phase,
        );
        self.attachments.report(&mut state.objects, |object| self.islands.has(object));
    }

    /// Adds the objects' costs to the profile.
    pub(super) fn add_up_costs(&mut self, state: &State) {
        state.objects.costs().for_each(|(_, cost)| self.profiler.profile.cost.add(cost));
    }

    /// Corrects the rigid bodies. Those of an island that has faulted keep the motion that Rapier gave them.
    pub(super) fn write_back(&mut self, state: &mut State, world: &mut RapierSets<'_>) {
        for island in self.islands.all().iter().filter(|island| island.outcome.sound) {
            state.solver_bodies.write_back(
                (&island.members, &island.rows),
                &self.environment,
                world,
            );
        }
        state.solver_bodies.end_step(world);
    }

    /// Puts the islands to sleep that have come to rest.
    pub(super) fn let_islands_sleep(&mut self, state: &mut State, world: &RapierSets<'_>) {
        for island in self.islands.all() {
            let parts = (island, &self.attachments, &self.islands.pairs);
            let_island_sleep(
                parts,
                &mut state.objects,
                (&self.environment, world),
                &mut self.sleep_scratch,
            );
        }
    }

    /// Makes two ropes of each that has broken, and keeps ties on their bit of rope.
    pub(super) fn part_broken_ropes(&mut self, state: &mut State) {
        state.objects.follow_shifts();
        state.objects.part_broken_ropes(&mut state.events.sink());
        self.profiler.lap(|profile| &mut profile.ropes);
    }

    /// Notes where the bodies of pins have ended up, to know a teleport by.
    pub(super) fn note_pinned_bodies(&mut self, state: &mut State, world: &RapierSets<'_>) {
        state.objects.deformables().for_each(|(_, object)| object.body_mut().note_bodies(world));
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
