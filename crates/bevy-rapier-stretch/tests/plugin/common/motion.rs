//! What hangs on an entity that the game moves once a frame trails behind it, however that entity is made.

use super::prelude::*;

const FRAMES: usize = 12;

fn path(time: f32) -> Vect {
    v(2.0 * time, 0.0)
}

/// A cape and a cord on a kinematic body that is moved in every step.
fn expected(substeps: usize) -> [Vec<Vect>; 2] {
    let dt = DT / substeps as f32;
    let mut host = host(dt);
    let body = host.world_mut().insert_body(rapier::RigidBodyBuilder::kinematic_position_based());
    let mut stretch = host.stretch().unwrap();
    let cape = plain::ClothBuilder::grid(3, 4, 0.1).pinned([0]).attach(body);
    let cord = plain::RopeBuilder::new(v(0.0, 0.0), v(0.0, -1.0)).a(body).segments(3);
    let (cape, cord) = (stretch.add_cloth(cape).unwrap(), stretch.add_rope(cord).unwrap());
    step(&mut host, substeps);
    for done in 1..=FRAMES * substeps {
        host.world_mut().bodies[body].set_next_kinematic_translation(path(done as f32 * dt));
        host.step();
    }
    let stretch = host.stretch_ref().unwrap();
    [
        stretch.cloth(cape).unwrap().positions().to_vec(),
        stretch.rope(cord).unwrap().positions().to_vec(),
    ]
}

/// Returns the hero, the cape and the cord.
fn play(game: &mut Game, hero: impl Bundle) -> [Entity; 3] {
    let hero = game.spawn((Transform::default(), hero));
    let cape = game.spawn((Cloth::grid(3, 4, 0.1).pinned([0]), ChildOf(hero)));
    let cord = game.spawn(Rope::hanging(hero, v(0.0, -1.0)).segments(3));
    game.run(1);
    for frame in 1..=FRAMES {
        *game.edit(hero) = placed(path(frame as f32 * DT));
        game.run(1);
    }
    [hero, cape, cord]
}

#[test]
fn any_entity_that_physics_does_not_move_glides_through_the_substeps() {
    use RigidBody::{Fixed, KinematicPositionBased, KinematicVelocityBased};
    for substeps in [1, 3] {
        let [cape_at, cord_at] = expected(substeps);
        assert!(cord_at[3].x < 0.2, "it trails");
        for kind in [None, Some(Fixed), Some(KinematicPositionBased), Some(KinematicVelocityBased)]
        {
            let mut game = Game::in_mode(TimestepMode::Fixed { dt: DT, substeps }, DT);
            let [hero, cape, cord] = match kind {
                Some(kind) => play(&mut game, kind),
                None => play(&mut game, ()),
            };
            assert_all_near(game.context().cloth(cape).unwrap().positions(), &cape_at, 2e-3);
            assert_all_near(game.context().rope(cord).unwrap().positions(), &cord_at, 2e-3);
            let stopped_at = game.position(hero);
            game.run(3);
            assert_eq!(game.position(hero), stopped_at);
        }
    }
}

#[test]
fn a_cape_trails_a_dynamic_body_that_is_moved_by_its_transform() {
    let mut game = Game::new();
    let body = (RigidBody::Dynamic, AdditionalMassProperties::Mass(80.0), GravityScale(0.0));
    let [_, cape, _] = play(&mut game, body);
    assert_all_near(game.context().cloth(cape).unwrap().positions(), &expected(1)[0], 0.05);
}

#[test]
fn a_leap_is_a_teleport() {
    let mut game = Game::new();
    let nail = game.spawn(Transform::default());
    let cord = game.spawn(Rope::hanging(nail, v(0.0, -1.0)).segments(3));
    game.run(5);
    *game.edit(nail) = placed(v(3.0, 0.0));
    game.run(2);
    assert_near(game.get::<RopeState>(cord).ends[1], v(3.0, -1.0), 0.01);
}

#[test]
fn pins_follow_a_bone_that_moves_on_a_dynamic_body() {
    let mut game = Game::new();
    let hero = game.ball(v(0.0, 1.0), 80.0);
    game.insert(hero, LockedAxes::all());
    let hand = game.spawn((placed(v(0.5, 0.0)), ChildOf(hero)));
    let flag = game.spawn((Cloth::grid(3, 3, 0.1).pinned(Pins::Top).one_way(true), ChildOf(hand)));
    for _ in 0..10 {
        game.run(1);
        game.edit::<Transform>(hand).translation.x += 0.01;
    }
    game.run(1);
    assert_near(game.context().cloth(flag).unwrap().positions()[2], v(0.8, 1.0), 1e-3);
}
