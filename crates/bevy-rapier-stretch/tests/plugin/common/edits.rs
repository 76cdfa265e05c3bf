//! What a running object keeps through the game's edits and teleports.

use super::prelude::*;

#[test]
fn an_anchor_that_jumps_flings_no_load() {
    for kind in [RigidBody::Fixed, RigidBody::KinematicPositionBased] {
        for takes_the_load in [false, true] {
            let mut game = Game::new();
            let (hook, load) =
                (game.spawn((kind, Transform::IDENTITY)), game.ball(v(0.0, -2.0), 10.0));
            game.spawn(Rope::between(hook, load).segments(4));
            game.run(5);
            game.edit::<Transform>(hook).translation.x += 3.0;
            game.edit::<Transform>(load).translation.x += if takes_the_load { 3.0 } else { 0.0 };
            game.run(10);
            let speed = game.get::<Velocity>(load).linear.length();
            assert!(speed < if takes_the_load { 0.3 } else { 3.0 }, "{kind:?}: {speed}");
        }
    }
}

#[test]
fn a_soft_body_stays_in_place_under_a_new_parent() {
    let mut game = Game::new();
    let parent = game.spawn(placed(v(-3.0, 0.0)));
    let ball =
        game.spawn((SoftShell::ball(0.3).subdivisions(1), placed(v(1.0, 0.0)), GravityScale(0.0)));
    game.run(3);
    game.world().entity_mut(ball).set_parent_in_place(parent);
    game.run(3);
    assert_near(game.get::<SoftShellState>(ball).center, v(1.0, 0.0), 1e-3);
}

#[test]
fn a_cloth_keeps_its_cuts_when_its_pins_change() {
    let mut game = Game::new();
    let cloth = game.spawn(Cloth::grid(4, 4, 0.1).pinned(Pins::Top));
    game.run(2);
    game.command(Cut::blade(blade(v(-1.0, -0.15), v(0.12, -0.15))));
    game.run(2);
    let torn = game.get::<ClothState>(cloth).torn;
    assert!(torn > 0);
    for (pinned, count) in [(Pins::Corners, 2), (Pins::None, 0), ([1].into(), 1)] {
        game.edit::<Cloth>(cloth).pinned = pinned;
        game.run(2);
        assert_eq!(game.context().cloth(cloth).unwrap().pins().len(), count);
        assert_eq!(game.get::<ClothState>(cloth).torn, torn);
    }
}

#[test]
fn a_rope_that_is_laid_anew_stays_reeled_and_where_it_was() {
    let mut game = Game::new();
    let hook = game.spawn(Transform::IDENTITY);
    let rope = game.spawn((
        Rope::hanging(hook, v(0.0, -3.0)).length(3.0).segments(4).drag(10.0),
        Winch::new(-2.0).min_length(2.0),
    ));
    game.run(40);
    game.edit::<Transform>(hook).translation.x += 10.0;
    game.run(2);
    game.edit::<Rope>(rope).settings.segments = Some(6);
    game.run(2);
    assert_share(game.get::<RopeState>(rope).rest_length, 2.0, 0.01);
    assert_near(game.get::<RopeState>(rope).ends[1], v(10.0, -2.0), 0.1);
}

#[test]
fn a_grip_goes_with_its_piece() {
    let mut game = Game::new();
    let rope = game.spawn(Rope::hanging(v(0.0, 0.0), v(0.0, -4.0)).segments(4).mass(0.4));
    let climber = game.ball(v(0.0, -3.0), 20.0);
    game.insert(climber, Grip::new(rope));
    game.run(3);
    game.command(Cut::rope(rope, 1.0));
    game.run(3);
    let piece = game.get::<Grip>(climber).rope;
    assert_ne!(piece, rope);
    for edited in [rope, piece] {
        game.edit::<Rope>(edited).settings.segments = Some(5);
        game.run(2);
        assert_eq!(game.get::<GripState>(climber).rope, piece);
        assert_share(game.get::<GripState>(climber).distance, 2.0, 0.05);
    }
}

#[test]
fn a_link_keeps_its_length_when_its_anchor_becomes_a_body() {
    let mut game = Game::new();
    let (hook, load) = (game.spawn(Transform::IDENTITY), game.ball(v(0.0, -1.0), 2.0));
    let link = game.spawn(Link::between(hook, load).stiffness(100.0).damping(25.0));
    game.run(45);
    game.insert(hook, RigidBody::KinematicPositionBased);
    game.run(45);
    assert_share(game.get::<LinkState>(link).length, 1.0 + 2.0 * G / 100.0, 0.01);
}
