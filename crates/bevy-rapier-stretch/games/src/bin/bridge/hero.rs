//! The hero: a capsule that physics moves, with an animated figure inside.

use std::f32::consts::PI;

use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::color::palettes::css;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::prelude::*;
use bevy_rapier_stretch::dim3::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::{InLevel, Studio, outfit};

/// In m/s.
const WALKING_SPEED: f32 = 2.5;
/// In s.
const SLASH_TIME: f32 = 0.35;
/// From the shoulder to the tip of the sword, in m.
const REACH: f32 = 1.4;

#[derive(Component)]
pub struct Hero;

/// What is drawn of the hero. It faces +x in its own frame.
#[derive(Component)]
pub struct Figure;

/// The shoulder of the sword arm.
#[derive(Component, Default)]
pub struct SwordArm {
    /// The share of a slash that is done.
    progress: Option<f32>,
    /// Where the tip of the sword was in the last frame of the slash.
    tip: Option<Vec3>,
}

pub fn spawn(
    mut studio: Studio,
    (mut clips, mut graphs): (ResMut<Assets<AnimationClip>>, ResMut<Assets<AnimationGraph>>),
    mut bind_poses: ResMut<Assets<SkinnedMeshInverseBindposes>>,
    mut commands: Commands,
) {
    let body = (RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, Velocity::zero());
    let capsule = (Collider::capsule_y(0.6, 0.3), ColliderMassProperties::Mass(70.0));
    let slippery = Friction { coefficient: 0.0, combine_rule: CoefficientCombineRule::Min };
    let place = (Transform::from_xyz(-1.2, 0.9, 0.0), Visibility::default());
    let hero = commands.spawn((Hero, InLevel, body, capsule, slippery, place)).id();

    let mut joint = |parent, at: Vec3, limb: Option<(Mesh, Srgba)>| {
        let mut joint = commands.spawn((
            Transform::from_translation(at),
            Visibility::default(),
            ChildOf(parent),
        ));
        limb.into_iter().for_each(|(mesh, color)| _ = joint.insert(studio.solid(mesh, color)));
        joint.id()
    };
    let limb = |radius, length: f32, color| {
        Some((
            Mesh::from(Capsule3d::new(radius, length)).translated_by(Vec3::NEG_Y * 0.5 * length),
            color,
        ))
    };
    let figure = joint(hero, Vec3::ZERO, None);
    let chest = joint(figure, Vec3::Y * 0.42, limb(0.16, 0.36, css::STEEL_BLUE));
    let head = joint(chest, Vec3::Y * 0.3, Some((Sphere::new(0.13).into(), css::WHEAT)));
    let legs = [-0.09, 0.09]
        .map(|z| joint(figure, Vec3::new(0.0, -0.05, z), limb(0.075, 0.77, css::DIM_GRAY)));
    joint(chest, Vec3::new(0.0, 0.03, -0.22), limb(0.05, 0.5, css::STEEL_BLUE));
    let arm = joint(chest, Vec3::new(0.0, 0.03, 0.22), limb(0.05, 0.5, css::STEEL_BLUE));
    joint(arm, Vec3::NEG_Y * 0.55, limb(0.015, REACH - 0.55, css::SILVER));
    let plait = joint(head, Vec3::new(-0.15, 0.08, 0.0), limb(0.035, 0.1, css::SIENNA));
    (0..2).fold(plait, |above, _| joint(above, Vec3::NEG_Y * 0.1, limb(0.03, 0.1, css::SIENNA)));

    outfit::dress([figure, chest, head, plait], legs, &mut studio, &mut bind_poses, &mut commands);
    commands.entity(arm).insert(SwordArm::default());

    let mut walk = AnimationClip::default();
    for (leg, (name, swing)) in legs.into_iter().zip([("left leg", 0.5), ("right leg", -0.5)]) {
        let target = AnimationTargetId::from_name(&Name::new(name));
        let keys = [0.0, swing, 0.0, -swing, 0.0].map(Quat::from_rotation_z);
        let curve = AnimatableKeyframeCurve::new([0.0, 0.2, 0.4, 0.6, 0.8].into_iter().zip(keys));
        let curve = AnimatableCurve::new(
            animated_field!(Transform::rotation),
            curve.expect("the keys are in order"),
        );
        walk.add_curve_to_target(target, curve);
        commands.entity(leg).insert((target, AnimatedBy(figure)));
    }
    let (graph, walk) = AnimationGraph::from_clip(clips.add(walk));
    let mut player = AnimationPlayer::default();
    player.play(walk).repeat();
    commands.entity(figure).insert((Figure, player, AnimationGraphHandle(graphs.add(graph))));
}

pub fn walk(
    mut velocity: Single<&mut Velocity, With<Hero>>,
    figure: Single<(&mut Transform, &mut AnimationPlayer), With<Figure>>,
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way =
        Vec3::new(axis(ArrowLeft, ArrowRight), 0.0, axis(ArrowUp, ArrowDown)).normalize_or_zero();
    let wanted = (way * WALKING_SPEED).with_y(velocity.linear.y);
    velocity.linear.smooth_nudge(&wanted, 10.0, time.delta_secs());

    let (mut transform, mut player) = figure.into_inner();
    if way != Vec3::ZERO {
        transform.rotation.smooth_nudge(
            &Quat::from_rotation_y((-way.z).atan2(way.x)),
            10.0,
            time.delta_secs(),
        );
    }
    for (_, walk) in player.playing_animations_mut().filter(|_| way == Vec3::ZERO) {
        walk.rewind();
    }
}

/// Swings the sword across the hero's front, and cuts with the triangle that it sweeps in each frame.
pub fn slash(
    arm: Single<(&mut SwordArm, &mut Transform, &GlobalTransform)>,
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    mut commands: Commands,
) {
    let (mut arm, mut transform, global) = arm.into_inner();
    let tip = arm.progress.map(|_| *global * (Vec3::NEG_Y * REACH));
    if let (Some(from), Some(to)) = (std::mem::replace(&mut arm.tip, tip), tip) {
        commands.queue(Cut::blade([global.translation(), from, to]));
    }
    // A slash takes several frames however long they are, or it would cut a corner.
    let step = (time.delta_secs() / SLASH_TIME).min(0.1);
    arm.progress = match arm.progress {
        Some(done) => (done < 1.0).then_some(done + step),
        None => keys.just_pressed(KeyCode::Space).then_some(0.0),
    };
    transform.rotation = match arm.progress {
        Some(done) => {
            Quat::from_rotation_y(PI * (0.8 * done - 0.35))
                * Quat::from_rotation_z(1.7 - 0.4 * done)
        }
        None => Quat::from_rotation_z(0.6),
    };
}
