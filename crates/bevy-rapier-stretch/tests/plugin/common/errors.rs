//! Bad components, and settings as an inspector sees them.

use bevy::reflect::structs::Struct;
use rapier_stretch::{
    BoneChainSetting, ClothSetting, GarmentSetting, LinkSetting, RopeSetting, SoftShellSetting,
    SoftSolidSetting,
};

use super::prelude::*;

/// Spawns a bundle in a game that has a dynamic body, and expects one error with these words.
#[track_caller]
fn refused<B: Bundle>(bundle: impl FnOnce(&mut Game, Entity) -> B, words: &[&str]) {
    let mut game = Game::new();
    let ball = game.ball(v(0.0, -1.0), 1.0);
    let bundle = bundle(&mut game, ball);
    let entity = game.spawn((bundle, Name::new("suspect")));
    game.run(4);
    let errors = game.errors();
    let [error] = &errors[..] else { panic!("there is not one error: {errors:?}") };
    for word in [&entity.to_string(), "suspect"].iter().chain(words) {
        assert!(error.contains(word), "{error:?} lacks {word:?}");
    }
    assert!(game.position(ball).is_finite());
}

#[test]
fn a_bad_value_is_named_once() {
    let origin = v(0.0, 0.0);
    refused(
        |_, ball| Link::between(origin, ball).stiffness(-1.0),
        &["`Link`", "`stiffness` is -1"],
    );
    refused(|_, ball| Rope::between(origin, ball).mass(f32::NAN), &["`Rope`", "`mass` is NaN"]);
    refused(|_, ball| Rope::between(Vect::NAN, ball), &["`from`"]);
    refused(|_, ball| (Rope::between(origin, ball), Friction::new(f32::NAN)), &["`friction`"]);
    refused(|_, ball| (Rope::between(origin, ball), Winch::new(f32::NAN)), &["`Winch`", "`speed`"]);
    refused(
        |_, ball| (Rope::between(origin, ball), StretchMeshSync::with_radius(-1.0)),
        &["`radius`"],
    );
    refused(|_, _| Cloth::grid(usize::MAX, 3, 0.1), &["`Cloth`", "`columns`"]);
    refused(|_, _| Cloth::grid(3, 3, 0.1).pinned([9]), &["9"]);
    refused(|_, _| (Cloth::grid(3, 3, 0.1), Transform::from_scale(Vec3::ZERO)), &["`Transform`"]);
    refused(|_, _| SoftShell::ball(0.0), &["`radius`"]);
    refused(|_, _| HingeChain::new(origin, v(1.0, 0.0), 2).mass(0.0), &["`mass`"]);
    refused(|_, _| HingeChain::new(origin, v(1.0, 0.0), usize::MAX), &["`HingeChain`"]);
    refused(|_, _| Wind::new(Vect::NAN), &["`Wind`"]);
    refused(|_, _| Attractor::new(-1.0, 1.0), &["`radius`"]);
}

#[test]
fn so_is_a_bad_scale_on_a_falling_body() {
    let mut game = Game::new();
    let ball = game.spawn(SoftShell::ball(0.3).subdivisions(1));
    game.run(2);
    game.edit::<Transform>(ball).scale = Vec3::ZERO;
    game.run(5);
    let errors = game.errors();
    assert!(errors.len() == 1 && errors[0].contains("scaled by [0, 0, 0]"), "{errors:?}");
}

#[test]
fn so_is_a_wrong_entity() {
    let origin = v(0.0, 0.0);
    let despawned = |game: &mut Game| {
        let entity = game.spawn(());
        game.world().despawn(entity);
        entity
    };
    refused(|game, _| Rope::between(origin, despawned(game)), &["`to`", "exists"]);
    refused(
        |game, _| Cloth::grid(3, 3, 0.1).pinned(Pins::Top).attach(despawned(game)),
        &["`holder`"],
    );
    refused(
        |game, _| HingeChain::new(origin, v(1.0, 0.0), 2).attach_to(despawned(game)),
        &["`to`"],
    );
    refused(
        |game, _| Link::between(origin, game.spawn(SoftShell::ball(0.1).subdivisions(1))),
        &["on_particle"],
    );
    refused(|_, ball| Grip::new(ball), &["`rope`"]);
    refused(|_, ball| (Link::between(origin, ball), RapierContextEntityLink(ball)), &["context"]);
    refused(|_, ball| (Link::between(origin, ball), Rope::between(origin, ball)), &["one object"]);
    refused(|_, _| Winch::new(1.0), &["`Rope`"]);
    refused(|_, _| BreakableJoint::default(), &["`ImpulseJoint`"]);
    refused(|_, _| BoneChain::default(), &["`Skeleton`"]);
    refused(|_, _| BoneCollider::sphere(0.1), &["`Skeleton`"]);
    refused(|_, _| Garment::pinned([0]), &["`Mesh3d`"]);
}

#[test]
fn a_bad_change_leaves_the_object_running_and_can_be_mended() {
    let mut game = Game::new();
    let load = game.ball(v(0.0, -1.0), 5.0);
    let rope = game.spawn(Rope::between(v(0.0, 0.0), load).segments(2).mass(1.0));
    game.run(1);
    game.edit::<Rope>(rope).settings.mass = Some(-1.0);
    game.run(10);
    game.edit::<Rope>(rope).settings.segments = Some(0);
    game.run(10);
    assert_eq!(game.errors().len(), 2);
    assert_share(game.get::<RopeState>(rope).force, 6.0 * G, 0.02);

    let mut component = game.edit::<Rope>(rope);
    (component.settings.mass, component.settings.segments) = (Some(3.0), Some(2));
    game.run(20);
    assert_share(game.get::<RopeState>(rope).force, 8.0 * G, 0.02);
}

#[test]
fn an_inspector_can_change_a_setting() {
    let mut game = Game::new();
    let link = game.spawn(Link::between(v(0.0, 0.0), v(1.0, 0.0)).length(0.5));
    game.run(1);
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let component =
        registry.read().get_type_data::<ReflectComponent>(std::any::TypeId::of::<Link>()).cloned();
    let mut reflected = component.unwrap().reflect_mut(game.world().entity_mut(link)).unwrap();
    reflected.reflect_path_mut("settings.stiffness").unwrap().apply(&Some(10.0_f32));
    game.run(1);
    assert_share(game.get::<LinkState>(link).force, 5.0, 1e-3);
}

#[test]
fn every_setting_and_preset_of_the_library_is_offered() {
    const IN_RAPIERS_COMPONENTS: [&str; 4] =
        ["friction", "gravity_scale", "collision_groups", "solver_groups"];
    macro_rules! check {
        ($($settings:ident $all:ident),*) => {$(
            for name in $all::ALL.iter().map(|it| it.info().name) {
                assert_ne!($settings::default().field(name).is_some(), IN_RAPIERS_COMPONENTS.contains(&name), "{name}");
            }
        )*};
    }
    check!(LinkSettings LinkSetting, RopeSettings RopeSetting, ClothSettings ClothSetting);
    check!(SoftShellSettings SoftShellSetting, SoftSolidSettings SoftSolidSetting);
    check!(GarmentSettings GarmentSetting, BoneChainSettings BoneChainSetting);

    let variants = |info: &bevy::reflect::TypeInfo| info.as_enum().unwrap().variant_len();
    assert_eq!(
        variants(<ClothPreset as bevy::reflect::Typed>::type_info()),
        rapier_stretch::ClothPreset::ALL.len()
    );
    assert_eq!(
        variants(<LinkPreset as bevy::reflect::Typed>::type_info()),
        rapier_stretch::LinkPreset::ALL.len()
    );
}
