//! However bevy_rapier is set up, a pendulum swings as it does in the plain library.

use bevy::ecs::system::SystemParam;

use super::prelude::*;

/// Returns its bob and its rope.
fn pendulum(game: &mut Game) -> [Entity; 2] {
    let bob = game.ball(v(1.0, 0.0), 5.0);
    [bob, game.spawn(Rope::between(v(0.0, 0.0), bob).segments(4))]
}

/// Where its bob is after these steps, under this gravity.
fn expected(steps: usize, dt: f32, gravity: f32) -> Vect {
    let mut host = host(dt);
    host.world_mut().gravity = v(0.0, -gravity);
    let bob = plain_ball(&mut host, v(1.0, 0.0), 5.0);
    host.stretch()
        .unwrap()
        .add_rope(plain::RopeBuilder::between(v(0.0, 0.0), bob).segments(4))
        .unwrap();
    step(&mut host, steps);
    host.world().bodies[bob].translation()
}

#[track_caller]
fn check(mut game: Game, frames: usize, (steps, dt): (usize, f32)) {
    let [bob, _] = pendulum(&mut game);
    game.run(frames);
    assert!(game.position(bob).y < -0.3, "it has swung");
    assert_near(game.position(bob), expected(steps, dt, G), 1e-4);
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn fixed_steps_with_and_without_substeps() {
    check(Game::new(), 20, (20, DT));
    check(Game::in_mode(TimestepMode::Fixed { dt: DT, substeps: 3 }, 0.1), 20, (60, DT / 3.0));
}

#[test]
fn variable_steps_follow_the_frame_up_to_their_limit() {
    let mode = TimestepMode::Variable { max_dt: DT, time_scale: 0.5, substeps: 2 };
    check(Game::in_mode(mode, 0.02), 30, (60, 0.005));
    check(Game::in_mode(mode, 0.1), 20, (40, DT / 2.0));
}

#[test]
fn interpolated_frames_take_any_number_of_steps() {
    // A tick is taken as soon as any of it is due.
    let mode = |time_scale, substeps| TimestepMode::Interpolated { dt: DT, time_scale, substeps };
    check(Game::in_mode(mode(1.0, 1), 0.007), 50, (21, DT));
    check(Game::in_mode(mode(1.0, 2), 0.045), 8, (44, DT / 2.0));
    check(Game::in_mode(mode(0.5, 1), 0.045), 13, (36, DT / 2.0));
}

#[test]
fn in_the_fixed_schedule() {
    let game =
        Game::with_plugins(TimestepMode::Fixed { dt: 1.0 / 64.0, substeps: 1 }, 0.041, |app| {
            let rapier = RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule();
            app.add_plugins((<RapierStretchPlugin>::default().in_fixed_schedule(), rapier));
        });
    // 0.328 s hold 20 ticks of Bevy's 64 Hz.
    check(game, 8, (20, 1.0 / 64.0));
}

#[derive(SystemParam)]
struct NoContacts<'w> {
    _time: Res<'w, Time>,
}

impl BevyPhysicsHooks for NoContacts<'_> {
    fn filter_contact_pair(&self, _: PairFilterContextView) -> Option<SolverFlags> {
        None
    }
}

#[test]
fn the_games_hooks_are_called() {
    let mut game = Game::with_plugins(FIXED, DT, |app| {
        app.add_plugins((
            RapierPhysicsPlugin::<NoContacts>::default(),
            RapierStretchPlugin::<NoContacts>::default(),
        ));
    });
    // It is in the bob's way, and clear of the rope's.
    game.spawn((Collider::ball(0.1), placed(v(1.1, -0.4)), ActiveHooks::FILTER_CONTACT_PAIRS));
    check(game, 20, (20, DT));
}

#[test]
fn with_other_hooks_than_rapiers_no_step_is_taken_twice() {
    let mut game = Game::with_plugins(FIXED, DT, |app| {
        app.add_plugins((
            RapierPhysicsPlugin::<NoContacts>::default(),
            <RapierStretchPlugin>::default(),
        ));
    });
    let ball = game.ball(v(0.0, 0.0), 1.0);
    game.run(30);
    assert_share(game.get::<Velocity>(ball).linear.y, -0.5 * G, 1e-3);
}

#[test]
fn collision_events_come_once_with_substeps() {
    let mut game = Game::in_mode(TimestepMode::Fixed { dt: DT, substeps: 4 }, DT);
    game.spawn((Collider::ball(0.1), Sensor, placed(v(0.0, -0.3)), ActiveEvents::COLLISION_EVENTS));
    game.ball(v(0.0, 0.0), 1.0);
    game.run(30);
    let events: Vec<_> = game.world().resource_mut::<Messages<CollisionEvent>>().drain().collect();
    assert!(matches!(events[..], [CollisionEvent::Started(..), CollisionEvent::Stopped(..)]));
}

#[test]
fn a_pause_changes_nothing_but_the_time() {
    let pauses: [fn(&mut RapierConfiguration, bool); 2] = [
        |it, paused| it.physics_pipeline_active = !paused,
        |it, paused| {
            it.simulation_mode =
                if paused { SimulationMode::CollisionOnly } else { SimulationMode::Full }
        },
    ];
    for pause in pauses {
        let mut game = Game::new();
        let ([bob, rope], context) = (pendulum(&mut game), game.default_context());
        game.run(10);
        pause(&mut game.edit(context), true);
        let before = *game.get::<RopeState>(rope);
        game.run(10);
        assert_eq!(*game.get::<RopeState>(rope), before);
        pause(&mut game.edit(context), false);
        game.run(10);
        assert_near(game.position(bob), expected(20, DT, G), 1e-4);
    }
}

#[test]
fn contexts_keep_their_own_gravity_and_their_own_time() {
    let mut game =
        Game::in_mode(TimestepMode::Interpolated { dt: DT, time_scale: 1.0, substeps: 1 }, 0.024);
    let paused = RapierConfiguration {
        gravity: v(0.0, -1.6),
        physics_pipeline_active: false,
        ..RapierConfiguration::new(1.0)
    };
    let moon = game.spawn((RapierContextSimulation::default(), paused));
    let (here, there) = (pendulum(&mut game), pendulum(&mut game));
    there.into_iter().for_each(|entity| game.insert(entity, RapierContextEntityLink(moon)));
    game.run(3);
    game.edit::<RapierConfiguration>(moon).physics_pipeline_active = true;
    game.run(12);
    // 0.36 s and 0.288 s.
    assert_near(game.position(here[0]), expected(22, DT, G), 1e-4);
    assert_near(game.position(there[0]), expected(18, DT, 1.6), 1e-4);
    assert_eq!(game.context().stretch().ropes().count(), 1);

    here.into_iter().for_each(|entity| game.insert(entity, RapierContextEntityLink(moon)));
    game.run(2);
    assert_eq!(game.context().stretch().ropes().count(), 0);
    assert_eq!(game.get::<StretchContext>(moon).stretch().ropes().count(), 2);
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn pixels_give_the_same_swing_as_metres() {
    let mut game = Game::with_plugins(FIXED, DT, |app| {
        let rapier = RapierPhysicsPlugin::<NoUserData>::default().with_length_unit(100.0);
        app.add_plugins((rapier, <RapierStretchPlugin>::default()));
    });
    let bob = game.ball(v(100.0, 0.0), 5.0);
    game.insert(bob, Collider::ball(10.0));
    game.spawn(Rope::between(v(0.0, 0.0), bob).segments(4));
    game.run(20);
    assert_near(game.position(bob) / 100.0, expected(20, DT, G), 1e-3);
}

#[test]
fn switched_off_it_holds_nothing_up() {
    let mut game = Game::new();
    let (ball, context) = (game.ball(v(0.0, -1.0), 5.0), game.default_context());
    game.spawn(Rope::between(v(0.0, 0.0), ball).segments(4));
    game.run(10);
    game.edit::<StretchConfiguration>(context).enabled = false;
    game.run(12);
    assert_share(game.get::<Velocity>(ball).linear.y, -0.2 * G, 0.01);
}

#[test]
fn an_attractor_holds_a_moon_in_orbit_until_it_is_despawned() {
    let mut game = Game::new();
    let context = game.default_context();
    game.edit::<RapierConfiguration>(context).gravity = Vect::ZERO;
    let planet =
        game.spawn((Attractor::new(0.5, 8.0), placed(v(3.0, 0.0)).with_scale(Vec3::splat(2.0))));
    // At twice its radius gravity is 2 m/s², so a circle takes √(2 · 2) m/s.
    let moon = game.ball(v(5.0, 0.0), 1.0);
    game.edit::<Velocity>(moon).linear = v(0.0, 2.0);
    game.run(60);
    assert_near(game.position(moon), v(3.0 + 2.0 * 1f32.cos(), 2.0 * 1f32.sin()), 0.01);

    game.world().despawn(planet);
    game.spawn(GravityField::from_fn(|_| v(3.0, 0.0)));
    let before = game.get::<Velocity>(moon).linear;
    game.run(20);
    assert_near(game.get::<Velocity>(moon).linear - before, v(1.0, 0.0), 0.01);
}
