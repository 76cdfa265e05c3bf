//! Running the simulation around each of Rapier's steps.
//!
//! bevy_rapier takes any number of steps in one system, with no call between them. So that system is taken out of its
//! schedule, and is run from here once for each step.

mod clock;
mod motion;

use bevy::ecs::intern::Interned;
use bevy::ecs::schedule::{ScheduleCleanupPolicy, ScheduleLabel};
use bevy::ecs::system::SystemParamItem;
use bevy::prelude::*;

pub(super) use self::clock::{Clock, Pace};
pub(super) use self::motion::TiedBodies;
use super::bevy_rapier::plugin::systems::step_simulation;
use super::bevy_rapier::prelude::*;
use super::context::Context;
use super::plain::Stretch;
use super::{breakable, common, objects};

/// The schedule that physics runs in.
#[derive(Resource)]
pub(super) struct PhysicsSchedule(pub Interned<dyn ScheduleLabel>);

impl PhysicsSchedule {
    /// Whether it runs on Bevy's fixed clock, and not once a frame.
    pub fn is_fixed(&self) -> bool {
        let (first, pre) = (FixedFirst.intern(), FixedPreUpdate.intern());
        [first, pre, FixedUpdate.intern(), FixedPostUpdate.intern(), FixedLast.intern()]
            .contains(&self.0)
    }
}

/// Puts [`step`] in the place of bevy_rapier's system.
pub(super) fn take_over<Hooks>(world: &mut World)
where
    Hooks: 'static + BevyPhysicsHooks,
    for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
{
    let label = world.resource::<PhysicsSchedule>().0;
    let replaced = world.try_schedule_scope(label, |world, schedule| {
        let policy = ScheduleCleanupPolicy::RemoveSystemsOnly;
        let found = matches!(
            schedule.remove_systems_in_set(step_simulation::<Hooks>, world, policy),
            Ok(1..)
        );
        if found {
            schedule.add_systems(step::<Hooks>.in_set(PhysicsSet::StepSimulation));
        }
        found
    });
    if !replaced.unwrap_or(false) {
        error!(
            "nothing that stretches will move: `RapierStretchPlugin<{hooks}>` runs in {label:?}, and needs a \
             `RapierPhysicsPlugin<{hooks}>` of its dimension that steps in that schedule",
            hooks = std::any::type_name::<Hooks>(),
        );
    }
}

fn step<Hooks>(world: &mut World) -> Result
where
    Hooks: 'static + BevyPhysicsHooks,
    for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
{
    let mode = *world.resource::<TimestepMode>();
    let pace = Pace::new(mode, world.resource::<Time>().delta_secs());
    let steps = world.run_system_cached_with(begin_frame, pace)?;
    let set_mode = |world: &mut World, mode| {
        *world.resource_mut::<TimestepMode>().bypass_change_detection() = mode;
    };
    set_mode(world, TimestepMode::Fixed { dt: pace.step(), substeps: 1 });
    // With no step due, bevy_rapier still moves colliders and sends its events.
    for index in 0..steps.max(1) {
        world.run_system_cached_with(before_step, (pace, index))?;
        world.run_system_cached(step_simulation::<Hooks>)?;
        world.run_system_cached_with(after_step, index)?;
    }
    set_mode(world, mode);
    Ok(world.run_system_cached_with(end_frame, pace)?)
}

/// Returns the most steps that any context takes.
fn begin_frame(
    In(pace): In<Pace>,
    mut contexts: Query<(Context, &mut SimulationToRenderTime)>,
) -> usize {
    let mut most = 0;
    for (mut context, mut time) in &mut contexts {
        let configuration = *context.configuration;
        let (own, mut world) = context.split();
        own.clock.begin_frame(pace, &configuration, &mut time.diff);
        if own.clock.simulates(0) {
            let (steps, stretch) = (own.clock.steps, own.capabilities.get_mut::<Stretch>());
            own.tied.begin_frame(steps, pace.step(), &mut world, stretch.ok());
        }
        most = most.max(own.clock.steps);
    }
    most
}

fn before_step(
    In((pace, index)): In<(Pace, usize)>,
    mut contexts: Query<Context>,
    mut drawn: Query<(
        &RapierRigidBodyHandle,
        &RapierContextEntityLink,
        &mut TransformInterpolation,
    )>,
) {
    for mut context in &mut contexts {
        let clock = context.own.clock;
        // Contexts that were paused at different times are due different numbers of steps.
        context.configuration.bypass_change_detection().physics_pipeline_active =
            index < clock.steps;
        if pace.is_interpolated() && index + pace.substeps == clock.steps {
            for (body, _, mut drawn) in drawn.iter_mut().filter(|it| it.1.0 == context.entity) {
                let start = context.bodies.bodies.get(body.0).map(|body| *body.position());
                *drawn = TransformInterpolation { start, end: None };
            }
        }
        if clock.simulates(index) {
            context.simulation.integration_parameters.dt = pace.step();
            let (own, mut world) = context.split();
            own.tied.aim(index + 1, clock.steps, &mut world);
            let result = own.capabilities.before_step(world);
            own.clock.is_prepared = result.is_ok();
            if let Err(error) = result {
                bevy::log::error_once!(
                    "the Rapier context {} cannot be stepped: {error}",
                    context.entity
                );
            }
        }
    }
}

fn after_step(In(index): In<usize>, mut contexts: Query<Context>, mut commands: Commands) {
    for mut context in &mut contexts {
        let entity = context.entity;
        let (own, world) = context.split();
        if own.clock.simulates(index)
            && own.clock.is_prepared
            && own.capabilities.after_step(world).is_ok()
        {
            objects::send_events(entity, own, &mut commands);
            breakable::send_events(own, &mut commands);
            let (simulation, bodies) = (&mut *context.simulation, &context.bodies.bodies);
            context.own.capabilities.refresh_broad_phase(
                &mut simulation.broad_phase,
                &simulation.integration_parameters,
                bodies,
                &context.colliders.colliders,
            );
        }
    }
}

fn end_frame(In(pace): In<Pace>, mut contexts: Query<Context>) {
    for mut context in &mut contexts {
        let clock = context.own.clock;
        context.configuration.bypass_change_detection().physics_pipeline_active = clock.is_active;
        if clock.is_active {
            context.simulation.integration_parameters.dt = pace.tick;
        }
        if clock.simulates(0) {
            let (own, mut world) = context.split();
            own.tied.end_frame(&mut world);
        }
    }
}
