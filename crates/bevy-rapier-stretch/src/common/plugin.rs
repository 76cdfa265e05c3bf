//! The plugin, and the order of its systems.

use std::marker::PhantomData;

use bevy::app::AnimationSystems;
use bevy::ecs::intern::Interned;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::SystemParamItem;
use bevy::prelude::*;

use super::bevy_rapier::prelude::*;
use super::prelude::*;
use super::step::PhysicsSchedule;
use super::{breakable, characters, configuration, gravity, hinge_chain, objects, step, wind};

/// Simulates ropes, cloth, soft bodies and the rest in every Rapier context.
///
/// Add it beside `RapierPhysicsPlugin`, with the same `Hooks` and in the same schedule. It then runs bevy_rapier's
/// step itself, since it has work to do around each substep.
pub struct RapierStretchPlugin<Hooks = NoUserData> {
    schedule: Interned<dyn ScheduleLabel>,
    hooks: PhantomData<fn() -> Hooks>,
}

/// The plugin's systems, for ordering your own. The steps themselves are in `PhysicsSet::StepSimulation`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StretchSet {
    /// Makes, changes and removes objects to match their components. It follows `PhysicsSet::SyncBackend`.
    SyncBackend,
    /// Writes the readings, such as [`RopeState`]. It follows `PhysicsSet::Writeback`.
    Writeback,
    /// Reads the pose of each [`Skeleton`], in `PostUpdate`, after Bevy's animation.
    ReadPoses,
    /// Turns the joints of each [`BoneChain`], in `PostUpdate`, before transforms are propagated.
    WritePoses,
    /// Updates meshes and draws debug lines, in `PostUpdate`, after transforms are propagated.
    Render,
}

impl<Hooks> Default for RapierStretchPlugin<Hooks> {
    fn default() -> Self {
        Self { schedule: PostUpdate.intern(), hooks: PhantomData }
    }
}

impl<Hooks> RapierStretchPlugin<Hooks> {
    /// Runs it in `FixedUpdate`, for a `RapierPhysicsPlugin` that runs there.
    pub fn in_fixed_schedule(self) -> Self {
        self.in_schedule(FixedUpdate)
    }

    /// Runs it in the schedule that `RapierPhysicsPlugin` was given. Default: `PostUpdate`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }
}

impl<Hooks> Plugin for RapierStretchPlugin<Hooks>
where
    Hooks: 'static + BevyPhysicsHooks,
    for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
{
    fn build(&self, app: &mut App) {
        if app
            .try_register_required_components::<RapierContextSimulation, StretchContext>()
            .is_err()
        {
            error!("add `RapierStretchPlugin` once, and before any Rapier context is spawned");
            return;
        }
        register_types(app);
        order_sets(app, self.schedule);

        let sync = (configuration::sync, wind::sync, gravity::sync, breakable::sync, objects::sync);
        let writeback = (objects::writeback(), breakable::writeback);
        app.insert_resource(PhysicsSchedule(self.schedule))
            .add_systems(First, step::take_over::<Hooks>.run_if(run_once))
            .add_systems(self.schedule, hinge_chain::sync.before(PhysicsSet::SyncBackend))
            .add_systems(self.schedule, sync.chain().in_set(StretchSet::SyncBackend))
            .add_systems(self.schedule, writeback.chain().in_set(StretchSet::Writeback))
            .add_systems(PostUpdate, characters::systems());
        #[cfg(feature = "render")]
        super::render::add_to(app);
    }
}

fn order_sets(app: &mut App, physics: Interned<dyn ScheduleLabel>) {
    use PhysicsSet::{StepSimulation, SyncBackend, Writeback};
    app.configure_sets(
        physics,
        (
            StretchSet::SyncBackend
                .after(SyncBackend)
                .after(AnimationSystems)
                .before(StepSimulation),
            StretchSet::Writeback.after(Writeback).before(TransformSystems::Propagate),
        ),
    );
    app.configure_sets(
        PostUpdate,
        (
            StretchSet::ReadPoses
                .after(AnimationSystems)
                .after(StretchSet::SyncBackend)
                .before(StepSimulation),
            StretchSet::WritePoses
                .after(StretchSet::ReadPoses)
                .after(StretchSet::Writeback)
                .before(TransformSystems::Propagate),
            StretchSet::Render.after(StretchSet::WritePoses).after(TransformSystems::Propagate),
        ),
    );
}

fn register_types(app: &mut App) {
    app.register_type::<(Link, Rope, Winch, Grip, Cloth, SoftShell, HingeChain, BreakableJoint)>()
        .register_type::<(LinkState, RopeState, GripState, ClothState, SoftShellState)>()
        .register_type::<(SoftSolid, SoftSolidState)>()
        .register_type::<(HingeChainState, HingeSegment, BreakableJointState, WornState)>()
        .register_type::<(Skeleton, BoneCollider, BoneChain, StretchViewpoint)>()
        .register_type::<(StretchConfiguration, Wind, Attractor)>()
        .add_message::<StretchEvent>()
        .add_message::<CutEvent>()
        .add_message::<JointBreakEvent>()
        .add_message::<StretchErrorEvent>();
}
