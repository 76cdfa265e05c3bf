//! Cloth and soft bodies.

use std::f32::consts::FRAC_PI_2;

use super::prelude::*;

fn particles(game: &Game, cloth: Entity) -> &[Vect] {
    game.context().cloth(cloth).unwrap().positions()
}

#[test]
fn a_flag_flies_as_in_the_library() {
    let (mut game, mut host) = (Game::new(), host(DT));
    let wind = v(3.0, 0.0);
    game.spawn(Wind::new(wind).gusts(0.5, 1.0, 7));
    let flag = Cloth::grid(5, 4, 0.1).pinned(Pins::Top).preset(ClothPreset::Silk);
    let flag = game.spawn((flag, placed(v(1.0, 2.0))));
    let mut stretch = host.stretch().unwrap();
    stretch.set_wind(plain::Wind::steady(wind).gusts(0.5, 1.0, 7)).unwrap();
    let twin = plain::ClothBuilder::grid(5, 4, 0.1).origin(v(1.0, 2.0)).pinned(plain::Pins::Top);
    let twin = stretch.add_cloth(twin.preset(rapier_stretch::ClothPreset::Silk)).unwrap();
    game.run(20);
    step(&mut host, 20);
    assert!(particles(&game, flag)[15].x > 1.0005, "the wind has moved it");
    // In 3D it has fluttered 0.1 m out of its plane, which magnifies rounding.
    assert_all_near(
        particles(&game, flag),
        host.stretch_ref().unwrap().cloth(twin).unwrap().positions(),
        1e-2,
    );
}

#[test]
fn a_curtain_on_a_still_entity_falls_asleep() {
    let mut game = Game::new();
    let parent = game.spawn(Transform::from_rotation(Quat::from_rotation_z(0.01)));
    let curtain =
        game.spawn((Cloth::grid(3, 3, 0.1).pinned(Pins::Top).damping(10.0), ChildOf(parent)));
    game.run(150);
    assert!(game.get::<ClothState>(curtain).is_sleeping);
}

#[test]
fn the_transform_places_turns_and_scales_a_cloth() {
    for scale in [Vec3::splat(2.0), Vec3::new(2.0, 0.5, 1.0), Vec3::new(-2.0, 2.0, 2.0)] {
        let mut game = Game::new();
        let parent =
            game.spawn(placed(v(1.0, 0.0)).with_rotation(Quat::from_rotation_z(FRAC_PI_2)));
        let cloth = Cloth::grid(3, 3, 0.1).pinned(Pins::Corners);
        let cloth =
            game.spawn((cloth, Transform::from_scale(scale), GravityScale(0.0), ChildOf(parent)));
        game.run(2);
        let global = *game.get::<GlobalTransform>(cloth);
        let corner = |i: usize| {
            flatten(global * Vec3::new(0.1 * (i % 3) as f32, -0.1 * (i / 3) as f32, 0.0))
        };
        assert_all_near(particles(&game, cloth), &Vec::from_iter((0..9).map(corner)), 1e-4);
        assert_eq!(Vec::from_iter(game.context().cloth(cloth).unwrap().pins()), [0, 2]);
    }
}

#[test]
fn pins_come_and_go_without_a_new_cloth() {
    let mut game = Game::new();
    let hand = game.spawn(placed(v(0.2, 0.0)));
    let cloth = game.spawn(Cloth::grid(3, 3, 0.1).pin_to(0, v(0.0, 0.0)));
    game.run(1);
    let handle = game.context().handle::<rapier_stretch::ClothHandle>(cloth);
    game.edit::<Cloth>(cloth).pins = vec![ClothPin { vertex: 2, anchor: hand.into() }];
    game.run(15);
    assert_eq!(game.context().handle(cloth), handle);
    assert_near(particles(&game, cloth)[2], v(0.2, 0.0), 1e-4);
    assert!(particles(&game, cloth)[0].y < -0.05);
}

#[test]
fn a_jelly_lands_as_in_the_library_and_its_entity_follows() {
    let (mut game, mut host) = (Game::new(), host(DT));
    game.spawn((Collider::ball(5.0), placed(v(0.0, -5.0))));
    host.world_mut().colliders.insert(rapier::ColliderBuilder::ball(5.0).translation(v(0.0, -5.0)));
    let jelly = SoftShell::ball(0.1).subdivisions(1).mass(2.0);
    let jelly = game.spawn((
        jelly,
        placed(v(0.0, 0.4)).with_scale(Vec3::splat(2.0)),
        Velocity::linear(v(0.5, 0.0)),
    ));
    let twin = plain::SoftShellBuilder::ball(v(0.0, 0.4), 0.2)
        .subdivisions(1)
        .mass(2.0)
        .velocity(v(0.5, 0.0));
    let twin = host.stretch().unwrap().add_soft_shell(twin).unwrap();
    game.run(20);
    step(&mut host, 20);
    assert!(game.position(jelly).y > 0.1, "it has landed");
    assert_near(
        game.position(jelly),
        host.stretch_ref().unwrap().soft_shell(twin).unwrap().center(),
        1e-4,
    );
}

#[test]
fn a_jelly_is_turned_teleported_and_pushed() {
    let mut game = Game::new();
    let turned = Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let jelly = SoftShell::cuboid(v(0.3, 0.0) + 0.1).subdivisions(1).mass(2.0);
    let jelly = game.spawn((jelly, turned, GravityScale(0.0), Velocity::linear(v(0.6, 0.0))));
    game.run(1);
    let bounds = game.context().soft_shell(jelly).unwrap().bounds();
    assert_near(bounds.half_extents(), v(0.0, 0.3) + 0.1, 1e-3);

    game.edit::<Transform>(jelly).translation = Vec3::new(10.0, 0.0, 0.0);
    game.insert(jelly, ExternalImpulse { impulse: v(0.0, 1.2), ..default() });
    game.run(10);
    assert_near(game.get::<SoftShellState>(jelly).velocity, v(0.6, 0.6), 0.01);
    assert_near(game.position(jelly), v(10.1, 0.1), 0.01);
}

#[test]
fn soft_bodies_come_from_bevys_meshes_and_take_any_scale() {
    let mut game = Game::new();
    let scaled = Transform::from_scale(Vec3::new(0.4, 0.2, 0.2));
    for shell in
        [SoftShell::from_bevy_mesh(&round_mesh()).unwrap(), SoftShell::ball(1.0).subdivisions(2)]
    {
        let shell = game.spawn((shell, scaled));
        game.run(1);
        assert_eq!(game.errors(), [""; 0]);
        let bounds = game.context().soft_shell(shell).unwrap().bounds();
        assert_near(bounds.half_extents(), v(0.2, 0.0) + 0.2, 0.04);
    }
}

#[test]
fn a_pinned_solid_sags_as_in_the_library() {
    let (mut game, mut host) = (Game::new(), host(DT));
    let (half, wall) = (v(0.3, 0.0) + 0.1, Vect::splat(0.1) + v(0.0, 0.1));
    let bar = SoftSolid::cuboid(half).cell_size(0.2).pin(PinRegion::cuboid(v(-0.45, 0.0), wall));
    let bar = game.spawn((bar, placed(v(0.0, 1.0))));
    let twin = plain::SoftSolidBuilder::cuboid(v(0.0, 1.0), half).cell_size(0.2).pin_inside(
        rapier::SharedShape::new(rapier::Cuboid::new(wall)),
        rapier::Pose::from_translation(v(-0.45, 1.0)),
    );
    let twin = host.stretch().unwrap().add_soft_solid(twin).unwrap();
    game.run(20);
    step(&mut host, 20);
    assert!((0.8..0.999).contains(&game.position(bar).y), "{}", game.position(bar));
    let twin = host.stretch_ref().unwrap().soft_solid(twin).unwrap();
    assert_near(game.position(bar), twin.center(), 1e-4);
}

#[test]
fn an_external_force_drives_a_jelly_and_the_body_that_it_is_pinned_to() {
    let mut game = Game::new();
    let hub = (RigidBody::Dynamic, Collider::ball(0.05), ColliderMassProperties::Mass(2.0));
    let hub = game.spawn((hub, placed(v(0.0, 0.0)), GravityScale(0.0)));
    let jelly = SoftShell::ball(0.3).subdivisions(1).mass(2.0);
    let jelly = jelly.pin(PinRegion::ball(v(0.3, 0.0), 0.3).attach(hub));
    let force = ExternalForce { force: v(8.0, 0.0), ..default() };
    game.spawn((jelly, GravityScale(0.0), force));
    game.run(60);
    assert_near(game.position(hub), v(1.0, 0.0), 0.06);
}
