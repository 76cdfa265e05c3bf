//! Ropes that collide with themselves: one that is wound on a drum and off again, and one that falls in a coil.

use std::f32::consts::TAU;

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use super::world_with_floor;
use crate::engines::{self, Driven, OURS, Result};
use crate::gauge::{self, Gauge};
use crate::race::{Entrant, Race};

/// In m: the drum's radius and half its width, how much rope it takes on, and how much is left hanging then.
const RADIUS: f32 = 0.2;
const HALF_WIDTH: f32 = 0.1;
const WOUND: f32 = 8.0;
const HANGING: f32 = 1.5;
/// In kg.
const LOAD: f32 = 20.0;
/// The steps in which it winds on and off, and those in which it then stands still.
const STEPS: [usize; 2] = [960, 120];

pub fn drum() -> Result<Race> {
    // The first point is the end on the drum, and the last is the load.
    let shortfall = |points: &[Vector]| WOUND + HANGING + points[points.len() - 1].y;
    let gauges = vec![
        Gauge::peak("lift", "m", shortfall),
        Gauge::last("rope left on the drum", "m", shortfall),
    ];
    Ok(Race {
        steps: STEPS[0] + STEPS[1],
        entrants: vec![Entrant::twice(OURS, "defaults", gauges, winding)?],
    })
}

fn winding() -> Result<Driven<impl FnMut(&mut PhysicsHost, usize)>> {
    let (mut world, lying) = (PhysicsWorld::new(), Vector::X * (0.25 * TAU));
    let core = ColliderBuilder::cylinder(HALF_WIDTH, RADIUS).rotation(lying);
    let drum = world.insert(RigidBodyBuilder::kinematic_velocity_based(), core).0;
    for side in [-1.0, 1.0] {
        let flange = ColliderBuilder::cylinder(0.02, 2.0 * RADIUS).rotation(lying);
        world.insert_collider(
            flange.translation(Vector::Z * (side * (HALF_WIDTH + 0.02))),
            Some(drum),
        );
    }
    let top = Vector::new(RADIUS + 0.01, 0.0, 0.02 - HALF_WIDTH);
    let load = RigidBodyBuilder::dynamic()
        .translation(top - Vector::Y * (WOUND + HANGING))
        .linear_damping(0.5);
    let load = world.insert(load, ColliderBuilder::ball(0.1).mass(LOAD)).0;
    let mut host = engines::host(world)?;
    let rope = RopeBuilder::between(Anchor::on(drum, top), load).radius(0.01).segments(128);
    host.stretch()?.add_rope(rope.self_collision(true).collide_attached(true).can_sleep(false))?;

    // The drum turns by `angle·sin²(π·t/T)`.
    let (angle, period) = (WOUND / top.x, STEPS[0] as f32 / 60.0);
    Ok(Driven::new(host, move |host: &mut PhysicsHost, step| {
        let spin = 0.5 * angle * TAU / period * (TAU * (step as f32 + 0.5) / STEPS[0] as f32).sin();
        host.world_mut().bodies[drum]
            .set_angvel(Vector::Z * if step < STEPS[0] { spin } else { 0.0 }, true);
    }))
}

/// A rope of so many `segments` of 5 cm lies in a flat spiral, whose turns touch.
pub fn coil(setting: &str, segments: usize) -> Result<Entrant> {
    let height = |points: &[Vector]| 100.0 * points.iter().map(|it| it.y).fold(0.0, gauge::worse);
    Entrant::new(OURS, setting, vec![Gauge::peak("height", "cm", height)], || {
        let mut angle = 0.0_f32;
        let points = Vec::from_iter((0..=segments).map(|_| {
            let radius = 0.2 + 0.021 * angle / TAU;
            angle += 0.05 / radius;
            Vector::new(radius * angle.cos(), 0.01, radius * angle.sin())
        }));
        let mut host = engines::host(world_with_floor())?;
        let rope =
            RopeBuilder::new(points[0], points[segments]).via(points[1..segments].iter().copied());
        host.stretch()?
            .add_rope(rope.radius(0.01).segments(segments).self_collision(true).can_sleep(false))?;
        Ok(host)
    })
}
