//! Links, and what they are tied to.

use super::prelude::*;

fn spring(to: impl Into<Anchor>) -> Link {
    Link::between(v(0.0, 0.0), to).stiffness(400.0).damping(40.0)
}

#[test]
fn a_spring_bounces_as_in_the_library_and_follows_its_component() {
    let (mut game, mut host) = (Game::new(), host(DT));
    let (lamp, twin) = (game.ball(v(0.0, -1.0), 2.0), plain_ball(&mut host, v(0.0, -1.0), 2.0));
    let link = game.spawn(spring(lamp));
    let plain = plain::LinkBuilder::new(v(0.0, 0.0), twin).stiffness(400.0).damping(40.0);
    host.stretch().unwrap().add_link(plain).unwrap();
    game.run(10);
    step(&mut host, 10);
    assert_near(game.position(lamp), host.world().bodies[twin].translation(), 1e-5);

    game.edit::<Link>(link).settings.stiffness = Some(200.0);
    game.run(70);
    assert_share(game.get::<LinkState>(link).length - 1.0, 2.0 * G / 200.0, 0.02);
    assert_share(game.get::<LinkState>(link).force, 2.0 * G, 0.02);

    game.world().entity_mut(link).remove::<Link>();
    game.run(12);
    assert!(!game.has::<LinkState>(link));
    assert_share(game.get::<Velocity>(lamp).linear.y, -0.2 * G, 0.02);
}

#[test]
fn a_break_is_a_message_and_a_trigger_and_takes_the_component() {
    #[derive(Component)]
    struct Snapped;

    let mut game = Game::new();
    let anvil = game.ball(v(0.0, -1.0), 50.0);
    let link = game.spawn((spring(anvil).break_force(100.0), StretchMeshSync::default()));
    game.world().entity_mut(link).observe(|event: On<StretchEvent>, mut commands: Commands| {
        commands.entity(event.entity).insert(Snapped);
    });
    game.run(30);
    let [event] = game.heard::<StretchEvent>() else { panic!("there is one event") };
    assert_eq!((event.entity, event.kind), (link, EventKind::Break));
    assert!(event.force.unwrap() >= 100.0);
    assert!(game.has::<Snapped>(link));
    assert!(
        !game.has::<Link>(link) && !game.has::<LinkState>(link) && !game.has::<MeshHandle>(link)
    );
}

#[test]
fn a_game_may_despawn_what_breaks_at_once() {
    let mut game = Game::in_mode(TimestepMode::Fixed { dt: DT, substeps: 4 }, DT);
    game.0.add_observer(|event: On<StretchEvent>, mut commands: Commands| {
        [event.entity]
            .into_iter()
            .chain(event.piece)
            .for_each(|it| commands.entity(it).try_despawn());
    });
    let anvil = game.ball(v(0.0, -1.0), 50.0);
    game.spawn(spring(anvil).break_force(100.0));
    game.spawn(Rope::between(v(0.0, 0.0), anvil).segments(4).break_force(100.0));
    game.run(30);
    let stretch = game.context().stretch();
    assert_eq!((stretch.links().count(), stretch.ropes().count()), (0, 0));
    assert_eq!(game.heard::<StretchEvent>().len(), 2);
}

#[test]
fn an_infinite_limit_lifts_a_presets() {
    let mut game = Game::new();
    let anvil = game.ball(v(0.0, -1.0), 50.0);
    let wire = Link::between(v(0.0, 0.0), anvil).preset(LinkPreset::CopperWire);
    let link = game.spawn(wire.yield_strain(f32::INFINITY));
    game.run(20);
    // Copper yields at 234 N, and the anvil weighs twice that.
    assert_eq!(game.get::<LinkState>(link).plastic_set, 0.0);
    assert_near(game.position(anvil), v(0.0, -1.0), 0.01);
    assert_eq!((game.errors().len(), game.heard::<StretchEvent>().len()), (0, 0));
}

#[test]
fn anchors_are_scaled_with_their_entities() {
    let mut game = Game::new();
    let beam =
        game.spawn((RigidBody::Fixed, placed(v(1.0, 0.0)).with_scale(Vec3::new(2.0, 3.0, 1.0))));
    let barge = game.spawn((
        RigidBody::KinematicVelocityBased,
        placed(v(0.0, -5.0)).with_scale(Vec3::splat(2.0)),
    ));
    let hook = game.spawn((placed(v(1.0, 0.0)).with_scale(Vec3::splat(0.5)), ChildOf(barge)));
    let link =
        game.spawn(Link::between(Anchor::on(beam, v(1.0, 1.0)), Anchor::on(hook, v(0.0, 1.0))));
    game.run(1);
    assert_all_near(&game.get::<LinkState>(link).ends, &[v(3.0, 3.0), v(2.0, -4.0)], 1e-5);

    game.edit::<Transform>(beam).scale = Vec3::ONE;
    game.run(1);
    assert_near(game.get::<LinkState>(link).ends[0], v(2.0, 1.0), 1e-5);
}

#[test]
fn despawning_an_anchor_lets_go() {
    let mut game = Game::new();
    let (nail, lamp) = (game.spawn(Transform::default()), game.ball(v(0.0, -1.0), 2.0));
    let link = game.spawn(Link::between(nail, lamp));
    game.run(2);
    game.world().despawn(nail);
    game.run(2);
    assert_eq!(game.heard::<StretchEvent>()[0].kind, EventKind::Detach);
    assert!(!game.has::<Link>(link));
    assert_eq!(game.errors(), [""; 0]);
}

#[test]
fn all_that_is_put_into_rapier_names_an_entity() {
    let mut game = Game::new();
    let (nail, lamp) = (game.spawn(Transform::default()), game.ball(v(0.0, -1.0), 2.0));
    let links = [game.spawn(spring(lamp)), game.spawn(Link::between(nail, lamp))];
    game.run(2);
    let context = game.default_context();
    let (bodies, joints) =
        (game.get::<RapierRigidBodySet>(context), game.get::<RapierContextJoints>(context));
    let mut owners: Vec<_> =
        bodies.bodies.iter().filter_map(|(it, _)| bodies.rigid_body_entity(it)).collect();
    owners.extend(
        joints.impulse_joints.iter().map(|(_, it)| Entity::from_bits(it.data.user_data as u64)),
    );
    let mut expected = [nail, lamp, context, links[0], links[1]];
    owners.sort();
    expected.sort();
    assert_eq!(owners, expected);
}
