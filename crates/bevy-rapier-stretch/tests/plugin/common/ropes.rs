//! Ropes, with their winches, grips and pieces.

use super::prelude::*;

#[derive(Component, Clone)]
struct Level;

/// 5 kg on 2 m of rope. Returns the load and the rope.
fn hoist(game: &mut Game) -> [Entity; 2] {
    let load = game.ball(v(0.0, -2.0), 5.0);
    let rope = Rope::between(v(0.0, 0.0), load).segments(4).mass(0.2);
    [load, game.spawn((rope, Level, StretchMeshSync::default()))]
}

#[test]
fn a_winch_reels_until_it_is_removed() {
    let mut game = Game::new();
    let [load, rope] = hoist(&mut game);
    game.insert(rope, Winch::new(-1.0));
    game.run(30);
    assert_share(game.get::<RopeState>(rope).rest_length, 1.5, 0.01);
    game.world().entity_mut(rope).remove::<Winch>();
    game.run(30);
    assert_share(game.get::<RopeState>(rope).rest_length, 1.5, 0.01);
    assert_near(game.position(load), v(0.0, -1.5), 0.02);
}

#[test]
fn a_grip_takes_hold_within_its_reach_and_climbs() {
    let mut game = Game::new();
    let rope = game.spawn(Rope::hanging(v(0.0, 0.0), v(0.0, -3.0)).segments(6).mass(0.3));
    let (climber, far) = (game.ball(v(0.0, -2.0), 60.0), game.ball(v(2.0, -2.0), 60.0));
    [climber, far].into_iter().for_each(|it| game.insert(it, Grip::new(rope).reach(0.5)));
    game.run(30);
    assert!(!game.has::<Grip>(far));
    assert_share(game.get::<GripState>(climber).force.y, 60.0 * G, 0.03);

    game.edit::<Grip>(climber).mode = GripMode::Climb { speed: -1.0 };
    game.run(30);
    assert_share(game.get::<GripState>(climber).distance, 1.5, 0.02);
    game.world().despawn(rope);
    game.run(1);
    assert!(!game.has::<Grip>(climber));
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn a_grip_with_no_body_weighs_on_the_rope() {
    let mut game = Game::new();
    let rope = game.spawn(Rope::hanging(v(0.0, 0.0), v(0.0, -3.0)).segments(6).mass(0.3));
    game.spawn((placed(v(0.0, -2.0)), Grip::new(rope).mass(60.0, Vect::ZERO)));
    game.run(40);
    assert_share(game.get::<RopeState>(rope).force, 60.3 * G, 0.03);
}

#[test]
fn over_a_guide_two_weights_make_atwoods_machine() {
    let mut game = Game::new();
    let (light, heavy) = (game.ball(v(-0.15, -3.0), 10.0), game.ball(v(0.15, -3.0), 30.0));
    let rope = game.spawn(Rope::between(light, heavy).via([v(0.0, 0.0)]).segments(6).mass(0.1));
    game.spawn(Grip::guide(rope).by(v(0.0, 0.0)));
    game.run(30);
    assert_share(game.get::<Velocity>(heavy).linear.y, -0.5 * 0.5 * G, 0.05);
}

#[test]
fn objects_may_be_tied_to_each_other_in_any_order() {
    let mut game = Game::new();
    let [sling, hoist] = [(); 2].map(|()| game.spawn(()));
    let load = game.ball(v(0.0, -2.0), 5.0);
    game.insert(sling, Rope::between(Anchor::on_rope(hoist, 1.0), load).segments(2).mass(0.5));
    game.insert(hoist, Rope::hanging(v(0.0, 0.0), v(0.0, -1.0)).segments(2).mass(0.5));
    game.run(30);
    assert_share(game.get::<RopeState>(hoist).force, 6.0 * G, 0.02);

    // What is tied to a rope follows it when it is laid anew.
    game.edit::<Rope>(hoist).settings.segments = Some(3);
    game.run(30);
    assert_share(game.get::<RopeState>(hoist).force, 6.0 * G, 0.02);
    assert_eq!((game.errors().len(), game.heard::<StretchEvent>().len()), (0, 0));
}

#[test]
fn ends_are_moved_tied_and_let_go_through_the_component() {
    let mut game = Game::new();
    let [load, rope] = hoist(&mut game);
    game.run(2);
    game.edit::<Rope>(rope).from = RopeTip::Tied(v(0.05, 0.0).into());
    game.run(1);
    assert_near(game.get::<RopeState>(rope).ends[0], v(0.05, 0.0), 1e-4);

    game.world().despawn(load);
    game.run(2);
    assert!(matches!(game.get::<Rope>(rope).to, RopeTip::Free(_)));

    let other = game.ball(v(0.0, -2.0), 20.0);
    game.edit::<Rope>(rope).to = RopeTip::Tied(other.into());
    game.run(40);
    assert_share(game.get::<RopeState>(rope).force, 20.2 * G, 0.05);
    game.edit::<Rope>(rope).from = RopeTip::Free(Vect::ZERO);
    game.run(12);
    assert_share(game.get::<Velocity>(other).linear.y, -0.2 * G, 0.05);
    assert_eq!(game.errors(), [""; 0]);
}

#[track_caller]
fn check_pieces(game: &mut Game, [load, rope]: [Entity; 2], piece: Entity) {
    let lengths = [rope, piece].map(|it| game.get::<RopeState>(it).rest_length);
    assert_share(lengths[0] + lengths[1], 2.0, 1e-3);
    assert!(matches!(game.get::<Rope>(rope).to, RopeTip::Free(_)));
    assert_eq!(game.get::<Rope>(piece).to, RopeTip::Tied(load.into()));
    assert_share(game.get::<Rope>(piece).settings.mass.unwrap(), 0.1 * lengths[1], 1e-3);
    assert!(game.has::<Level>(piece));
    assert_ne!(game.get::<MeshHandle>(rope), game.get::<MeshHandle>(piece));
    assert_near(game.get::<RopeState>(piece).ends[1], game.position(load), 1e-3);

    game.world().despawn(rope);
    game.run(1);
    assert_eq!(game.context().stretch().ropes().count(), 1);
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn a_cut_makes_an_entity_for_the_piece() {
    let mut game = Game::new();
    let [load, rope] = hoist(&mut game);
    game.run(2);
    game.command(Cut::blade(blade(v(-1.0, -0.7), v(1.0, -0.7))));
    game.run(5);
    let &[CutEvent { entity, piece: Some(piece), .. }] = game.heard() else {
        panic!("there is one cut")
    };
    assert_eq!(entity, rope);
    assert_share(game.get::<RopeState>(rope).rest_length, 0.7, 0.01);
    check_pieces(&mut game, [load, rope], piece);
}

#[test]
fn so_does_a_break() {
    let mut game = Game::new();
    let [load, rope] = hoist(&mut game);
    game.edit::<Rope>(rope).settings.break_force = Some(30.0);
    game.run(10);
    let &[StretchEvent { entity, piece: Some(piece), .. }] = game.heard() else {
        panic!("there is one break")
    };
    assert_eq!(entity, rope);
    check_pieces(&mut game, [load, rope], piece);
}

#[test]
fn pieces_can_be_cut_again_in_a_pause_and_a_winch_stays_with_its_end() {
    let mut game = Game::new();
    let ([_, rope], context) = (hoist(&mut game), game.default_context());
    game.insert(rope, Winch::new(0.0).at(RopeEnd::To));
    game.run(2);
    game.edit::<RapierConfiguration>(context).physics_pipeline_active = false;
    [-0.5, -1.0].into_iter().for_each(|y| game.command(Cut::blade(blade(v(-1.0, y), v(1.0, y)))));
    game.command(Cut::rope(rope, 0.25));
    game.run(1);
    let pieces: Vec<_> = game.heard::<CutEvent>().iter().filter_map(|it| it.piece).collect();
    for (&entity, length) in [rope].iter().chain(&pieces).zip([0.25, 0.5, 1.0, 0.25]) {
        assert_share(game.get::<RopeState>(entity).rest_length, length, 0.01);
        assert_eq!(game.has::<Winch>(entity), entity == pieces[1]);
    }
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn a_body_that_carries_its_own_rope_is_not_doubled() {
    let mut game = Game::new();
    let load = game.ball(v(0.0, -2.0), 5.0);
    game.insert(load, Rope::between(v(0.0, 0.0), load).segments(4));
    game.run(2);
    game.command(Cut::rope(load, 1.0));
    game.run(2);
    let piece = game.heard::<CutEvent>()[0].piece.unwrap();
    assert!(game.has::<RopeState>(piece) && !game.has::<RigidBody>(piece));
}

#[test]
fn a_ray_finds_the_entity_and_a_place_to_tie_to() {
    let mut game = Game::new();
    let [_, rope] = hoist(&mut game);
    game.run(1);
    let hit = game.context().cast_ray(v(-1.0, -0.5), v(1.0, 0.0), 5.0, 0.0).unwrap();
    let Some(Anchor::Rope { rope: found, distance }) = hit.anchor else {
        panic!("it is on a rope")
    };
    assert_eq!((hit.entity, found), (rope, rope));
    assert_share(distance, 0.5, 0.01);
}

#[test]
fn bevy_rapiers_components_set_gravity_and_groups() {
    let mut game = Game::new();
    game.spawn((
        Collider::ball(1.0),
        placed(v(0.0, -1.1)),
        CollisionGroups::new(Group::GROUP_1, Group::ALL),
    ));
    let rope = Rope::new(v(-0.2, 0.0), v(0.2, 0.0)).segments(2).drag(0.0).drag_coefficient(0.0);
    let rope =
        game.spawn((rope, GravityScale(0.5), CollisionGroups::new(Group::ALL, Group::GROUP_2)));
    game.run(30);
    assert_share(game.get::<RopeState>(rope).ends[0].y, -0.5 * 0.5 * G * 0.25, 0.03);
}

#[test]
fn a_clamped_rod_stands_out_until_it_is_unclamped() {
    let mut game = Game::new();
    let rod = Rope::hanging(v(0.0, 0.0), v(1.0, 0.0)).clamp_from().segments(8).mass(1.0);
    let rod = game.spawn(rod.bending_stiffness(50.0).bending_damping(0.05));
    game.run(40);
    assert_share(game.get::<RopeState>(rod).ends[1].y, -G / (8.0 * 50.0), 0.03);

    game.edit::<Rope>(rod).clamped[0] = false;
    game.run(25);
    assert!(game.get::<RopeState>(rod).ends[1].y < -0.5);
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn a_rod_with_new_segments_sags_as_before() {
    let (root, tip) = (v(0.0, 0.0), v(1.0, 0.0));
    let mut reversed = Rope::between(tip, root).clamp_to();
    reversed.from = RopeTip::Free(tip);
    for (rod, free) in [(Rope::hanging(root, tip).clamp_from(), 1), (reversed, 0)] {
        let mut game = Game::new();
        let rod = game.spawn(rod.mass(1.0).bending_stiffness(50.0).bending_damping(0.05));
        for segments in 8..11 {
            game.edit::<Rope>(rod).settings.segments = Some(segments);
            game.run(40);
            assert_share(game.get::<RopeState>(rod).ends[free].y, -G / (8.0 * 50.0), 0.03);
        }
    }
}

#[test]
fn a_blade_that_has_not_moved_is_no_mistake() {
    let mut game = Game::new();
    let [_, rope] = hoist(&mut game);
    game.run(1);
    game.command(Cut::blade(blade(v(0.0, -1.0), v(0.0, -1.0))));
    game.run(1);
    assert_share(game.get::<RopeState>(rope).rest_length, 2.0, 0.01);
    assert_eq!(game.errors(), [""; 0]);
}
