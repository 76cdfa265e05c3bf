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
        self.predict_rope_pulls(state, &mut step.world, forces);
        self.predict_particle_pulls(state, &mut step.world, forces);
        self.tune_link_joints(state, step, forces);
    }

    /// Solves the ropes, cloths and soft bodies, and corrects the bodies that they act on.
    pub fn after_rapier(&mut self, state: &mut State, step: &mut StepContext<'_>) {
        self.profiler.resume();
        self.environment.follow(step, &state.atmosphere, state.effort);
        let world = &mut step.world;

        self.sweep_colliders(state, world);
        self.wake_disturbed(state, world);
        self.gather_attachments(state, world);
        self.build_islands(state);
        self.solve_particle_islands(state, world);
        // Ropes come after whatever else moves bodies, or they would take its moves for teleports.
        self.solve_coupled_islands(state, world);
        self.part_broken_ropes(state);
        self.note_pinned_bodies(state, world);
        self.finish_links(state, world);

        state.atmosphere.time += f64::from(world.dt());
    }
}
