//! A mesh skirt on a runner who is made of twelve capsules.

use std::f32::consts::TAU;

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use crate::engines::{self, Driven, OURS, Result};
use crate::gauge;
use crate::race::{Entrant, Race};

/// Particles round the skirt and down it.
const ROUND: u32 = 32;
const DOWN: u32 = 16;
/// In m/s and Hz.
const SPEED: f32 = 3.0;
const CADENCE: f32 = 1.4;

pub fn race() -> Result<Race> {
    let place = |i: u32| {
        let (angle, share) =
            (TAU * (i % ROUND) as f32 / ROUND as f32, (i / ROUND) as f32 / (DOWN - 1) as f32);
        let radius = 0.2 + 0.25 * share;
        Vector::new(radius * angle.cos(), 1.0 - 0.65 * share, radius * angle.sin())
    };
    let vertices: Vec<_> = (0..ROUND * DOWN).map(place).collect();
    let cells = (0..ROUND * (DOWN - 1)).map(|a| [a, a - a % ROUND + (a + 1) % ROUND]);
    let triangles: Vec<_> =
        cells.clone().flat_map(|[a, b]| [[a, b, b + ROUND], [a, b + ROUND, a + ROUND]]).collect();
    let threads: Vec<_> = cells.flat_map(|[a, b]| [[a, b], [a, a + ROUND]]).collect();

    let enter = |setting, has_colliders| {
        Entrant::twice(OURS, setting, gauge::strains(&vertices, &threads), || {
            let mut world = PhysicsWorld::new();
            let hips = world.insert_body(RigidBodyBuilder::kinematic_position_based());
            let mut limbs = Vec::new();
            for (pose, length, radius) in bones(0.0).into_iter().filter(|_| has_colliders) {
                let capsule = ColliderBuilder::capsule_from_endpoints(
                    Vector::ZERO,
                    -Vector::Y * length,
                    radius,
                );
                limbs.push(
                    world
                        .insert(RigidBodyBuilder::kinematic_position_based().pose(pose), capsule)
                        .0,
                );
            }
            let mut host = engines::host(world)?;
            let skirt = ClothBuilder::mesh(vertices.iter().copied(), triangles.iter().copied())
                .damping(1.0);
            host.stretch()?.add_cloth(
                skirt.pinned(Pins::from_iter(0..ROUND as usize)).attach(hips).can_sleep(false),
            )?;
            Ok(Driven::new(host, move |host: &mut PhysicsHost, step| {
                let (time, bodies) = ((step + 1) as f32 / 60.0, &mut host.world_mut().bodies);
                bodies[hips].set_next_kinematic_translation(path(time));
                limbs
                    .iter()
                    .zip(bones(time))
                    .for_each(|(&limb, bone)| bodies[limb].set_next_kinematic_position(bone.0));
            }))
        })
    };
    Ok(Race {
        steps: 360,
        entrants: vec![enter("no colliders", false)?, enter("12 capsules", true)?],
    })
}

/// The runner gets up to speed in a second.
fn path(time: f32) -> Vector {
    Vector::Z * SPEED * if time < 1.0 { 0.5 * time * time } else { time - 0.5 }
}

/// Where each starts, its length and its radius: two legs of three, two arms of two, the hips and the chest.
fn bones(time: f32) -> Vec<(Pose, f32, f32)> {
    let mut bones = Vec::new();
    let mut limb = |from: Vector, parts: &[[f32; 3]]| {
        parts.iter().fold(path(time) + from, |joint, &[angle, length, radius]| {
            let pose = Pose::new(joint, Vector::X * angle * time.min(1.0));
            bones.push((pose, length, radius));
            pose * (-Vector::Y * length)
        })
    };
    for side in [-1.0, 1.0] {
        let (swing, lift) =
            (side * (TAU * CADENCE * time).sin(), (side * (TAU * CADENCE * time).cos()).max(0.0));
        let (thigh, shin) = (-0.45 * swing, -0.45 * swing + 0.6 * lift);
        limb(
            Vector::new(0.09 * side, 0.9, 0.0),
            &[[thigh, 0.42, 0.075], [shin, 0.42, 0.055], [shin - 1.5, 0.15, 0.04]],
        );
        limb(
            Vector::new(0.3 * side, 1.45, 0.0),
            &[[0.5 * swing, 0.28, 0.045], [0.5 * swing - 1.2, 0.28, 0.04]],
        );
    }
    limb(Vector::Y * 1.45, &[[0.0, 0.3, 0.15], [0.0, 0.2, 0.15]]);
    bones
}
