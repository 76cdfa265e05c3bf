//! Soft balls of 162 particles, dropped side by side on a floor.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use super::{DAMPING, world_with_floor};
use crate::engines::{self, OURS, RAPIER, Result};
use crate::gauge::{self, Gauge};
use crate::race::{Entrant, Race};

/// In m and kg.
const RADIUS: f32 = 0.3;
const MASS: f32 = 2.0;
const SUBDIVISIONS: usize = 2;

pub fn race() -> Result<Race> {
    Ok(Race { steps: 240, entrants: vec![ours("defaults", 20)?, rapier(20)?] })
}

/// A metre apart, and a metre up.
fn centers(count: usize) -> impl Iterator<Item = Vector> {
    (0..count).map(|i| Vector::new((i % 15) as f32 - 7.0, 1.0, (i / 15) as f32 - 7.0))
}

/// How far the volume of the worst ball is from that of `rest`: in the worst step, and at the end.
fn gauges(rest: &[Vector], faces: &[[u32; 3]]) -> Vec<Gauge> {
    let (count, volume, faces) = (rest.len(), gauge::volume(rest, faces), faces.to_vec());
    let error = move |points: &[Vector]| {
        let shares = points.chunks(count).map(|ball| gauge::volume(ball, &faces) / volume);
        shares.map(|share| 100.0 * (share - 1.0).abs()).fold(0.0, gauge::worse)
    };
    vec![Gauge::peak("worst volume error", "%", error.clone()), Gauge::last("at rest", "%", error)]
}

pub fn ours(setting: &str, count: usize) -> Result<Entrant> {
    let ball =
        |center| SoftShellBuilder::ball(center, RADIUS).subdivisions(SUBDIVISIONS).mass(MASS);
    let model = ball(Vector::ZERO).standalone(Vector::ZERO)?;
    Entrant::new(OURS, setting, gauges(model.positions(), model.faces()), || {
        let mut host = engines::host(world_with_floor())?;
        for center in centers(count) {
            host.stretch()?.add_soft_shell(ball(center).can_sleep(false))?;
        }
        Ok(host)
    })
}

fn rapier(count: usize) -> Result<Entrant> {
    let ball = |center| {
        let ball = SoftBodyBuilder::sphere(center, RADIUS, SUBDIVISIONS);
        ball.mass(MASS).linear_damping(DAMPING).can_sleep(false)
    };
    let mut studio = PhysicsWorld::new();
    let model = studio.insert_soft_body(ball(Vector::ZERO));
    let model = &studio.soft_bodies[model];
    let rest: Vec<_> = model.particle_positions().collect();
    Entrant::new(RAPIER, "defaults", gauges(&rest, model.boundary()), || {
        let mut world = world_with_floor();
        for center in centers(count) {
            world.insert_soft_body(ball(center));
        }
        Ok(world)
    })
}
