//! A headless game, and its twin in the plain library.

use std::time::Duration;

use bevy::asset::AssetPlugin;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::time::TimeUpdateStrategy;

use super::prelude::*;

pub const G: f32 = 9.81;
pub const DT: f32 = 1.0 / 60.0;
pub const FIXED: TimestepMode = TimestepMode::Fixed { dt: DT, substeps: 1 };

pub struct Game(pub App);

/// Every message of one type so far.
#[derive(Resource)]
struct Heard<M>(Vec<M>);

impl Game {
    /// One step of [`DT`] in each frame.
    pub fn new() -> Self {
        Self::in_mode(FIXED, DT)
    }

    /// Its frames take `frame` seconds.
    pub fn in_mode(mode: TimestepMode, frame: f32) -> Self {
        Self::with_plugins(mode, frame, |app| {
            app.add_plugins((
                RapierPhysicsPlugin::<NoUserData>::default(),
                <RapierStretchPlugin>::default(),
            ));
        })
    }

    /// It has played its first frame, in which no time passes.
    pub fn with_plugins(mode: TimestepMode, frame: f32, add: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
            .init_asset::<Mesh>()
            .init_asset::<SkinnedMeshInverseBindposes>()
            .insert_resource(mode)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(frame)));
        add(&mut app);
        listen::<StretchEvent>(&mut app);
        listen::<CutEvent>(&mut app);
        listen::<JointBreakEvent>(&mut app);
        listen::<StretchErrorEvent>(&mut app);
        app.finish();
        app.update();
        Self(app)
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.0.update());
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn ball(&mut self, at: Vect, mass: f32) -> Entity {
        let collider = (Collider::ball(0.1), ColliderMassProperties::Mass(mass));
        self.spawn((RigidBody::Dynamic, placed(at), Velocity::zero(), collider))
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).expect("the entity has the component")
    }

    #[track_caller]
    pub fn edit<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world().get_mut(entity).expect("the entity has the component")
    }

    pub fn has<C: Component>(&self, entity: Entity) -> bool {
        self.0.world().get::<C>(entity).is_some()
    }

    /// Where it is drawn.
    pub fn position(&self, entity: Entity) -> Vect {
        flatten(self.get::<GlobalTransform>(entity).translation())
    }

    pub fn default_context(&self) -> Entity {
        let world = self.0.world();
        let mut contexts =
            world.try_query_filtered::<Entity, With<DefaultRapierContext>>().unwrap();
        contexts.single(world).unwrap()
    }

    pub fn context(&self) -> &StretchContext {
        self.get(self.default_context())
    }

    pub fn heard<M: Message>(&self) -> &[M] {
        &self.0.world().resource::<Heard<M>>().0
    }

    pub fn errors(&self) -> Vec<String> {
        self.heard::<StretchErrorEvent>().iter().map(ToString::to_string).collect()
    }

    pub fn command(&mut self, cut: Cut) {
        self.world().commands().queue(cut);
        self.world().flush();
    }

    pub fn mesh(&self, entity: Entity) -> &Mesh {
        self.0.world().resource::<Assets<Mesh>>().get(&self.get::<MeshHandle>(entity).0).unwrap()
    }

    /// Where the vertices of its mesh are drawn.
    pub fn vertices(&self, entity: Entity) -> Vec<Vect> {
        let local =
            self.mesh(entity).attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let global = *self.get::<GlobalTransform>(entity);
        local.iter().map(|&point| flatten(global * Vec3::from(point))).collect()
    }
}

fn listen<M: Message + Clone>(app: &mut App) {
    let note = |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
        heard.0.extend(messages.read().cloned());
    };
    app.add_message::<M>().insert_resource(Heard::<M>(Vec::new())).add_systems(Last, note);
}

pub fn placed(at: Vect) -> Transform {
    Transform::from_xyz(at.x, at.y, 0.0)
}

/// The plain library, with steps of `dt`.
pub fn host(dt: f32) -> PhysicsHost {
    let mut world = rapier::PhysicsWorld::new();
    world.integration_parameters.dt = dt;
    PhysicsHost::with_stretch(world)
}

/// The twin of [`Game::ball`].
pub fn plain_ball(host: &mut PhysicsHost, at: Vect, mass: f32) -> rapier::RigidBodyHandle {
    let body = rapier::RigidBodyBuilder::dynamic().translation(at);
    host.world_mut().insert(body, rapier::ColliderBuilder::ball(0.1).mass(mass)).0
}

pub fn step(host: &mut PhysicsHost, steps: usize) {
    (0..steps).for_each(|_| host.step());
}

#[track_caller]
pub fn assert_near(found: Vect, expected: Vect, tolerance: f32) {
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_all_near(found: &[Vect], expected: &[Vect], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    found
        .iter()
        .zip(expected)
        .for_each(|(&found, &expected)| assert_near(found, expected, tolerance));
}

#[track_caller]
pub fn assert_share(found: f32, expected: f32, share: f32) {
    assert!((found / expected - 1.0).abs() <= share, "{found} is not within {share} of {expected}");
}
