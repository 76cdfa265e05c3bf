//! A 3D game. Walk a caped hero over a rope bridge, and slash the banner on the other side.

mod hero;
mod level;
mod outfit;

use bevy::prelude::*;
use bevy_rapier_stretch::dim3::prelude::*;
use bevy_rapier3d::prelude::*;

/// Makes the meshes and the materials of the game.
#[derive(bevy::ecs::system::SystemParam)]
struct Studio<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Studio<'_> {
    /// A matt colour that shows from both sides, as cloth needs.
    fn paint(&mut self, color: Srgba) -> MeshMaterial3d<StandardMaterial> {
        MeshMaterial3d(self.materials.add(StandardMaterial {
            base_color: color.into(),
            perceptual_roughness: 0.9,
            double_sided: true,
            cull_mode: None,
            ..default()
        }))
    }

    fn solid(
        &mut self,
        mesh: impl Into<Mesh>,
        color: Srgba,
    ) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
        (Mesh3d(self.meshes.add(mesh)), self.paint(color))
    }
}

fn main() {
    let title = "Bridge: the arrow keys walk, and Space slashes. R starts again.".into();
    let window = Window { title, resolution: (960, 600).into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::default())
        .add_plugins(RapierStretchPlugin::<NoUserData>::default())
        .insert_resource(ClearColor(Color::srgb(0.55, 0.7, 0.9)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, (set_stage, level::spawn, hero::spawn))
        .add_systems(Update, (hero::walk, hero::slash, follow_hero, level::cheer, start_again))
        .run();
}

/// It is despawned when the game starts again.
#[derive(Component, Clone)]
struct InLevel;

fn set_stage(mut commands: Commands) {
    commands.spawn((Camera3d::default(), StretchViewpoint));
    commands.spawn((
        DirectionalLight { shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(-2.0, 5.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn(Wind::new(Vec3::new(-1.0, 0.0, 0.8)).gusts(0.6, 2.0, 1));
}

fn follow_hero(
    hero: Single<&Transform, (With<hero::Hero>, Without<Camera>)>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let target = Vec3::new(hero.translation.x + 1.0, 0.9, 0.0);
    **camera =
        Transform::from_translation(target + Vec3::new(-3.6, 1.4, 3.8)).looking_at(target, Vec3::Y);
}

fn start_again(
    hero: Single<&Transform, With<hero::Hero>>,
    old: Query<Entity, With<InLevel>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyR) || hero.translation.y < -10.0 {
        old.iter().for_each(|entity| commands.entity(entity).despawn());
        commands.run_system_cached(level::spawn);
        commands.run_system_cached(hero::spawn);
    }
}
