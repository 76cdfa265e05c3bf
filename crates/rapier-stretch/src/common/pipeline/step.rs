//! One step, as a list of phases. Rapier's own step comes between the two halves.

use super::Pipeline;
use super::common::world::{Forces, StepContext};
use super::state::State;

impl Pipeline {
    /// Tells Rapier of the pulls that it can solve itself, and of those that are expected.
    pub fn before_rapier(
        &mut self,
        state: &mut State,
        step: &mut StepContext<'_>,
        forces: &mut Forces,
    ) {
        self.profiler.begin_step();
        state.events.begin_step();

        state.follow_settings();
        self.install_link_joints(state, &mut step.world);
        self.predict_pulls(state, &mut step.world, forces);
        self.follow_teleports(state, &mut step.world);
        self.tune_link_joints(state, step, forces);
    }

    /// Solves the ropes, cloths and soft bodies, and corrects the bodies that they act on.
    pub fn after_rapier(&mut self, state: &mut State, step: &mut StepContext<'_>) {
        self.profiler.resume();
        self.environment.follow(step, &state.atmosphere, state.effort);

        self.sweep_colliders(state, &step.world);
        self.wake_disturbed(state, &step.world);
        self.gather_attachments(state, &step.world);
        self.prepare_objects(state, step);
        self.build_islands(state, step);
        self.ration_work(state);
        self.solve_particle_islands(state, &step.world);
        self.solve_coupled_islands(state, step);
        self.step_characters(state, &step.world);

        self.add_up_costs(state);
        let world = &mut step.world;
        self.write_back(state, world);
        self.let_islands_sleep(state, world);
        self.part_broken_ropes(state);
        self.note_pinned_bodies(state, world);
        self.finish_links(state, world);

        state.atmosphere.time += f64::from(world.dt());
    }
}
