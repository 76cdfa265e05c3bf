//! Garments and bone chains.

use bevy::app::AnimationSystems;
use bevy::asset::RenderAssetUsages;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};

use super::prelude::*;

/// The chest is this far above the character's origin.
const CHEST: f32 = 1.0;

fn cape_points() -> impl Iterator<Item = Vect> {
    (0..12).map(|i| v(0.1 * (i % 3) as f32, CHEST - 0.1 * (i / 3) as f32))
}

fn cape_triangles() -> impl Iterator<Item = [u32; 3]> {
    (0..9).filter(|i| i % 3 < 2).flat_map(|i| [[i, i + 3, i + 1], [i + 1, i + 3, i + 4]])
}

/// How far the animation has moved the chest after some frames.
fn sway(frames: usize) -> Vect {
    v(0.2 * (1.0 - (0.3 * frames as f32).cos()), 0.0)
}

#[derive(Component)]
struct Animated(usize);

/// Returns the character and its chest, which an animation sways.
fn hero(game: &mut Game, place: Transform) -> [Entity; 2] {
    let animate = |mut joints: Query<(&mut Transform, &mut Animated)>| {
        for (mut transform, mut animated) in &mut joints {
            *transform = placed(v(0.0, CHEST) + sway(animated.0));
            animated.0 += 1;
        }
    };
    game.0.add_systems(PostUpdate, animate.in_set(AnimationSystems));
    let hero = game.spawn((Skeleton::default(), place));
    [hero, game.spawn((Transform::default(), Animated(0), ChildOf(hero)))]
}

fn cape(game: &mut Game, [hero, chest]: [Entity; 2], garment: Garment) -> Entity {
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(cape_points().map(|it| placed(it).translation)),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(vec![[0; 4]; 12]),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; 12])
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_COLOR,
            Vec::from_iter((0..12).map(|i| [f32::from(i > 2); 4])),
        )
        .with_inserted_indices(Indices::U32(cape_triangles().flatten().collect()));
    let mesh = game.world().resource_mut::<Assets<Mesh>>().add(mesh);
    let unbind = vec![Mat4::from_translation(Vec3::NEG_Y * CHEST)];
    let inverse_bindposes =
        game.world().resource_mut::<Assets<SkinnedMeshInverseBindposes>>().add(unbind);
    let skin = SkinnedMesh { inverse_bindposes, joints: vec![chest] };
    game.spawn((MeshHandle::from(mesh), skin, garment, ChildOf(hero)))
}

/// Plays the twin of [`hero`], whose chest has these joints below it.
fn twin<H>(
    below: &[Vect],
    frames: usize,
    dress: impl FnOnce(&mut plain::StretchMut, rapier_stretch::SkeletonHandle) -> H,
) -> (PhysicsHost, H) {
    let pose = |frame| {
        let joints = [Vect::ZERO].into_iter().chain(below.iter().copied());
        joints.map(move |it| plain::JointPose::from_translation(v(0.0, CHEST) + sway(frame) + it))
    };
    let mut host = host(DT);
    let mut stretch = host.stretch().unwrap();
    let parents = (0..=below.len()).map(|joint| joint.checked_sub(1));
    let skeleton = stretch.add_skeleton(plain::SkeletonBuilder::new(parents, pose(0))).unwrap();
    let worn = dress(&mut stretch, skeleton);
    for frame in 0..frames {
        host.stretch().unwrap().skeleton_mut(skeleton).unwrap().set_pose(pose(frame)).unwrap();
        host.step();
    }
    (host, worn)
}

#[test]
fn a_cape_follows_this_frames_animation_as_in_the_library() {
    let mut game = Game::new();
    let hero = hero(&mut game, default());
    let cape = cape(&mut game, hero, Garment::pinned(0..3).blend_time(0.05));
    game.run(20);
    let (host, twin) = twin(&[], 20, |stretch, skeleton| {
        let cape = plain::GarmentBuilder::new(skeleton, cape_points(), cape_triangles());
        stretch.add_garment(cape.on_joint(0).pins(0..3).blend_time(0.05)).unwrap()
    });
    assert_eq!(game.errors(), [""; 0]);
    assert_all_near(
        &game.vertices(cape),
        host.stretch_ref().unwrap().garment(twin).unwrap().positions(),
        1e-3,
    );
    assert_eq!(game.get::<WornState>(cape).blend_weight, 1.0);
    assert!(!game.has::<SkinnedMesh>(cape));

    game.world().entity_mut(cape).remove::<Garment>();
    game.run(1);
    assert!(
        game.has::<SkinnedMesh>(cape)
            && game.mesh(cape).contains_attribute(Mesh::ATTRIBUTE_JOINT_INDEX)
    );
    assert_eq!(game.context().stretch().skeletons().count(), 0);
}

#[test]
fn a_cape_stays_on_a_scaled_character_that_physics_moves() {
    let mode = TimestepMode::Interpolated { dt: DT, time_scale: 1.0, substeps: 2 };
    let mut game = Game::in_mode(mode, 0.011);
    let [body, chest] = hero(&mut game, Transform::from_scale(Vec3::splat(2.0)));
    game.insert(
        body,
        (
            RigidBody::KinematicVelocityBased,
            Velocity::linear(v(3.0, 0.0)),
            TransformInterpolation::default(),
        ),
    );
    let cape = cape(&mut game, [body, chest], Garment::painted(0.05).blend_time(0.05));
    game.run(1);
    for _ in 0..20 {
        game.run(1);
        let skin = cape_points().map(|it| game.position(chest) + 2.0 * (it - v(0.0, CHEST)));
        let (skin, drawn) = (Vec::from_iter(skin), game.vertices(cape));
        assert_all_near(&drawn[..3], &skin[..3], 1e-3);
        assert_all_near(&drawn, &skin, 0.102);
    }
    assert!(game.get::<WornState>(cape).is_simulated);
}

#[test]
fn a_bone_collider_keeps_a_cape_out() {
    let mut game = Game::new();
    let [body, chest] = hero(&mut game, default());
    game.world().entity_mut(chest).remove::<Animated>().insert(placed(v(0.0, CHEST)));
    let cape = cape(&mut game, [body, chest], Garment::pinned(0..3).blend_time(0.05));
    let hip = Transform::from_xyz(-0.05, -0.3, 0.02);
    let hip = game.spawn((hip, BoneCollider::sphere(0.1), ChildOf(chest)));
    game.run(30);
    assert!(game.vertices(cape).iter().all(|it| it.distance(game.position(hip)) > 0.099));
}

#[test]
fn hair_that_no_animation_touches_swings_as_in_the_library() {
    let mut game = Game::new();
    let [_, chest] = hero(&mut game, default());
    let root =
        game.spawn((placed(v(0.1, 0.0)), BoneChain::default().stiffness(2.0), ChildOf(chest)));
    let tip = game.spawn((placed(v(0.2, 0.0)), ChildOf(root)));
    game.run(40);
    let (host, twin) = twin(&[v(0.1, 0.0), v(0.3, 0.0)], 40, |stretch, skeleton| {
        stretch.add_bone_chain(plain::BoneChainBuilder::new(skeleton, 1).stiffness(2.0)).unwrap()
    });
    assert!(game.position(tip).y < CHEST - 0.01, "it droops");
    assert_near(
        game.position(tip),
        host.stretch_ref().unwrap().bone_chain(twin).unwrap().poses()[1].translation,
        1e-3,
    );

    game.world().entity_mut(root).remove::<BoneChain>();
    game.run(1);
    assert_eq!(game.get::<Transform>(root).rotation, Quat::IDENTITY);
}
