//! Two cliffs, the bridge between them, and the banner. The way runs along +x.

use bevy::color::palettes::css;
use bevy::prelude::*;
use bevy_rapier_stretch::dim3::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::{InLevel, Studio};

/// From cliff to cliff, in m. The near edge is at the origin.
const SPAN: f32 = 4.0;
const PLANKS: usize = 8;
const HALF_WIDTH: f32 = 0.6;
const SAG: f32 = 0.2;
const GATE: f32 = SPAN + 1.8;

#[derive(Component)]
pub struct Banner;

pub fn spawn(mut studio: Studio, mut commands: Commands) {
    let mut block = |size: Vec3, at: Vec3, color| {
        let collider = Collider::cuboid(0.5 * size.x, 0.5 * size.y, 0.5 * size.z);
        let look = studio.solid(Cuboid::from_size(size), color);
        commands.spawn((
            InLevel,
            RigidBody::Fixed,
            collider,
            look,
            Transform::from_translation(at),
        ));
    };
    for x in [-2.5, SPAN + 2.5] {
        block(Vec3::new(4.9, 6.0, 5.0), Vec3::new(x, -3.0, 0.0), css::DARK_OLIVEGREEN);
    }
    for side in [-1.0, 1.0] {
        for x in [-0.2, SPAN + 0.2] {
            block(
                Vec3::new(0.1, 1.0, 0.1),
                Vec3::new(x, 0.5, side * HALF_WIDTH),
                css::SADDLE_BROWN,
            );
        }
        block(Vec3::new(0.14, 2.4, 0.14), Vec3::new(GATE, 1.2, side * 0.95), css::SADDLE_BROWN);
    }
    block(Vec3::new(0.14, 0.14, 2.3), Vec3::new(GATE, 2.47, 0.0), css::SADDLE_BROWN);

    commands.spawn((
        (InLevel, Banner, StretchMeshSync::default(), studio.paint(css::GOLDENROD)),
        Cloth::grid(15, 20, 0.1).pinned(Pins::Top).preset(ClothPreset::Canvas),
        Transform::from_xyz(GATE, 2.37, -0.7)
            .with_rotation(Quat::from_rotation_y(-std::f32::consts::FRAC_PI_2)),
    ));
    spawn_bridge(&mut studio, &mut commands);
}

/// The planks lie on two cables, and grip them with their corners. The sword cuts cables too.
fn spawn_bridge(studio: &mut Studio, commands: &mut Commands) {
    let deck = |x: f32, z| Vec3::new(x, -0.03 - 4.0 * SAG * x * (SPAN - x) / (SPAN * SPAN), z);
    let pitch = SPAN / PLANKS as f32;
    let corners = |plank: usize| [0.15, 0.85].map(|share| (plank as f32 + share) * pitch);
    let hemp = (InLevel, StretchMeshSync::with_radius(0.02), studio.paint(css::BURLYWOOD));

    let cables = [-HALF_WIDTH, HALF_WIDTH].map(|z| {
        let rail = Rope::between(Vec3::new(-0.14, 0.9, z), Vec3::new(SPAN + 0.14, 0.9, z));
        commands.spawn((rail.length(SPAN + 0.32).segments(10).mass(1.5), hemp.clone()));
        let way = (0..PLANKS).flat_map(corners).map(|x| deck(x, z));
        let cable = Rope::between(deck(0.0, z), deck(SPAN, z)).via(way).segments(PLANKS).mass(4.0);
        (commands.spawn((cable, hemp.clone())).id(), z)
    });
    let size = Vec3::new(0.9 * pitch, 0.05, 2.0 * HALF_WIDTH + 0.1);
    let wood = studio.solid(Cuboid::from_size(size), css::PERU);
    for plank in 0..PLANKS {
        let [near, far] = corners(plank).map(|x| deck(x, 0.0));
        let tilt = Quat::from_rotation_arc(Vec3::X, (far - near).normalize());
        let body = (RigidBody::Dynamic, Collider::cuboid(0.5 * size.x, 0.5 * size.y, 0.5 * size.z));
        let weight = (
            ColliderMassProperties::Mass(8.0),
            Damping { linear_damping: 1.0, angular_damping: 1.0 },
        );
        let place = Transform::from_translation(near.midpoint(far)).with_rotation(tilt);
        let mut plank = commands.spawn((InLevel, body, weight, place, wood.clone()));
        for (cable, z) in cables {
            for end in [-0.5, 0.5] {
                plank.with_child((
                    Grip::new(cable),
                    Transform::from_xyz(end * near.distance(far), 0.0, z),
                ));
            }
        }
    }
}

pub fn cheer(mut cuts: MessageReader<CutEvent>, banners: Query<(), With<Banner>>) {
    for cut in cuts.read().filter(|cut| banners.contains(cut.entity)) {
        info!("The sword has cut {} threads of the banner.", cut.torn);
    }
}
