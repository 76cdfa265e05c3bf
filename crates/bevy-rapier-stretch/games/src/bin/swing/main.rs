//! A 2D puzzle. Drag across the ropes to cut them, so that the sweet swings through the stars and drops into the net.

mod levels;

use bevy::color::palettes::css;
use bevy::prelude::*;
use bevy_rapier_stretch::dim2::prelude::*;
use bevy_rapier2d::prelude::*;

use levels::{LEVELS, Level, Tether};

const PIXELS_PER_METER: f32 = 100.0;
const SWEET_RADIUS: f32 = 22.0;
const NET_WIDTH: f32 = 200.0;
/// How long the sweet must lie in the net, in s.
const SETTLING_TIME: f32 = 1.0;

#[derive(Resource, Default)]
struct Progress {
    level: usize,
    stars: usize,
    time_in_net: f32,
}

/// It is despawned with the level. A piece that is cut off a rope gets this too.
#[derive(Component, Clone)]
struct InLevel;

#[derive(Component)]
struct Sweet;

#[derive(Component)]
struct Star;

fn main() {
    let window = Window { resolution: (900, 700).into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(PIXELS_PER_METER))
        .add_plugins(RapierStretchPlugin::<NoUserData>::default())
        .insert_resource(ClearColor(Color::srgb(0.13, 0.16, 0.24)))
        .init_resource::<Progress>()
        .add_systems(Startup, (spawn_camera, start_level))
        .add_systems(Update, (swipe, collect_stars, judge, show_progress))
        .run();
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn(Camera2d);
}

fn start_level(
    old: Query<Entity, With<InLevel>>,
    mut progress: ResMut<Progress>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<ColorMaterial>>),
    mut commands: Commands,
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    *progress = Progress { level: progress.level, ..default() };
    let Level { sweet, tethers, stars, net, jelly } = LEVELS[progress.level];
    let mut paint = |color: Srgba| (InLevel, MeshMaterial2d(materials.add(Color::from(color))));
    let mut shape = |mesh: Mesh, at: Vec2| {
        (Mesh2d(meshes.add(mesh)), Transform::from_translation(at.extend(1.0)))
    };

    let body =
        (RigidBody::Dynamic, Collider::ball(SWEET_RADIUS), ColliderMassProperties::Mass(0.3));
    let look = (shape(Circle::new(SWEET_RADIUS).into(), sweet), paint(css::TOMATO));
    let air = Damping { linear_damping: 0.3, angular_damping: 1.0 };
    let sweet = commands.spawn((Sweet, body, air, look)).id();
    for &tether in tethers {
        let (Tether::Rope(peg) | Tether::Elastic(peg)) = tether;
        commands.spawn((shape(Circle::new(9.0).into(), peg), paint(css::LIGHT_STEEL_BLUE)));
        let mut line = commands.spawn(StretchMeshSync::with_radius(3.0));
        match tether {
            Tether::Rope(_) => line
                .insert((Rope::between(peg, sweet).segments(12).mass(0.05), paint(css::BURLYWOOD))),
            Tether::Elastic(_) => {
                let band = Link::between(peg, sweet).length(80.0).stiffness(3.0).damping(0.3);
                line.insert((band.tension_only(true), paint(css::LIGHT_GREEN)))
            }
        };
    }
    for &star in stars {
        let sensor = (Collider::ball(16.0), Sensor, ActiveEvents::COLLISION_EVENTS);
        commands.spawn((
            Star,
            sensor,
            shape(Rhombus::new(26.0, 36.0).into(), star),
            paint(css::GOLD),
        ));
    }
    if let Some(at) = jelly {
        let shelf = shape(Rectangle::new(160.0, 16.0).into(), at - 58.0 * Vec2::Y);
        commands.spawn((Collider::cuboid(80.0, 8.0), shelf, paint(css::SLATE_GRAY)));
        let jelly = (SoftShell::ball(50.0).mass(3.0), Transform::from_translation(at.extend(0.0)));
        commands.spawn((jelly, StretchMeshSync::default(), paint(css::ORCHID)));
    }

    // A hammock: a slack rope between two posts.
    let posts = [-0.5, 0.5].map(|side| net + side * NET_WIDTH * Vec2::X);
    let hammock = Rope::between(posts[0], posts[1])
        .via([net - 80.0 * Vec2::Y])
        .segments(16)
        .mass(0.2)
        .radius(4.0);
    commands.spawn((hammock.drag(3.0), StretchMeshSync::default(), paint(css::SKY_BLUE)));
    for post in posts {
        commands.spawn((shape(Circle::new(7.0).into(), post), paint(css::LIGHT_STEEL_BLUE)));
    }
}

/// Cuts along the line that the mouse has been dragged since the last frame.
fn swipe(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut last: Local<Option<Vec2>>,
    (mut gizmos, mut commands): (Gizmos, Commands),
) {
    let cursor = window.cursor_position().filter(|_| mouse.pressed(MouseButton::Left));
    let point = cursor.and_then(|cursor| camera.0.viewport_to_world_2d(camera.1, cursor).ok());
    if let (Some(from), Some(to)) = (std::mem::replace(&mut *last, point), point) {
        commands.queue(Cut::blade([from, to]));
        gizmos.line_2d(from, to, Color::WHITE);
    }
}

fn collect_stars(
    mut collisions: MessageReader<CollisionEvent>,
    stars: Query<Entity, With<Star>>,
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    for collision in collisions.read() {
        if let &CollisionEvent::Started(a, b, _) = collision
            && let Ok(star) = stars.get(a).or(stars.get(b))
        {
            commands.entity(star).despawn();
            progress.stars += 1;
        }
    }
}

/// Goes on once the sweet has settled in the net, and starts again if it is lost.
fn judge(
    sweet: Single<&Transform, With<Sweet>>,
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    mut progress: ResMut<Progress>,
    mut commands: Commands,
) {
    let at = sweet.translation.truncate();
    let net = Rect::from_center_size(
        LEVELS[progress.level].net - 45.0 * Vec2::Y,
        Vec2::new(NET_WIDTH, 90.0),
    );
    progress.time_in_net =
        if net.contains(at) { progress.time_in_net + time.delta_secs() } else { 0.0 };
    let is_won = progress.time_in_net > SETTLING_TIME;
    if is_won {
        info!("Level {} is solved, with {} stars.", progress.level + 1, progress.stars);
        progress.level = (progress.level + 1) % LEVELS.len();
    }
    if is_won || at.y < -600.0 || keys.just_pressed(KeyCode::KeyR) {
        commands.run_system_cached(start_level);
    }
}

fn show_progress(progress: Res<Progress>, mut window: Single<&mut Window>) {
    let (level, stars) = (progress.level + 1, progress.stars);
    let title = format!("Swing: level {level}, {stars} stars. Drag to cut. R starts again.");
    if window.title != title {
        window.title = title;
    }
}
