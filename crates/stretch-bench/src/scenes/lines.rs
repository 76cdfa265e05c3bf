//! A loaded rope and chains of links, beside Rapier's spring joints.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use crate::engines::{self, OURS, RAPIER, Result};
use crate::gauge::Gauge;
use crate::race::{Entrant, Race};

/// The rope: its length in m, its mass and its load in kg, its E·A in N, and its damping in N·s/m.
const LENGTH: f32 = 2.0;
const MASS: f32 = 0.5;
const LOAD: f32 = 80.0;
const RIGIDITY: f32 = 1e5;
const ROPE_DAMPING: f32 = 20.0;
const SEGMENTS: usize = 32;

/// The chains: bodies of 1 kg in each, and a link's length in m, stiffness in N/m and damping in N·s/m.
const BEADS: usize = 100;
const LINK_LENGTH: f32 = 1.0;
const LINK_STIFFNESS: f32 = 1e4;
const LINK_DAMPING: f32 = 0.0;

/// Released level, a load pulls with 3·m·g at the bottom, so the right peak strain is 2.35 %.
pub fn rope_swing() -> Result<Race> {
    Ok(Race { steps: 100, entrants: vec![ropes("defaults", 1)?, jointed_rope()?] })
}

/// Released unstretched, a chain's top link peaks at twice the weight below it: a strain of 19.6 %.
pub fn links() -> Result<Race> {
    Ok(Race { steps: 120, entrants: vec![linked_chains("defaults", 100)?, jointed_chains(100)?] })
}

/// A body that does not sleep, and has no collider.
fn bead(world: &mut PhysicsWorld, place: Vector, mass: f32) -> RigidBodyHandle {
    let mass = MassProperties::new(Vector::ZERO, mass, Vector::splat(0.004 * mass));
    let body = RigidBodyBuilder::dynamic().translation(place).additional_mass_properties(mass);
    world.insert_body(body.can_sleep(false))
}

/// Of the last rope, whose load is the last point and whose top is at the origin.
fn rope_gauges() -> Vec<Gauge> {
    let strain = |points: &[Vector]| 100.0 * (points[points.len() - 1].length() / LENGTH - 1.0);
    vec![Gauge::peak("peak strain", "%", strain)]
}

pub fn ropes(setting: &str, count: usize) -> Result<Entrant> {
    Entrant::new(OURS, setting, rope_gauges(), || {
        let mut host = engines::host(PhysicsWorld::new())?;
        for top in (0..count).rev().map(|i| Vector::Z * i as f32) {
            let load = bead(host.world_mut(), top + Vector::X * LENGTH, LOAD);
            let rope = RopeBuilder::between(top, load).segments(SEGMENTS).mass(MASS);
            let rope = rope.area(1e-4).youngs_modulus(RIGIDITY / 1e-4).damping(ROPE_DAMPING);
            host.stretch()?.add_rope(rope.can_sleep(false))?;
        }
        Ok(host)
    })
}

fn jointed_rope() -> Result<Entrant> {
    Entrant::new(RAPIER, "spring joints", rope_gauges(), || {
        let (mut world, count) = (PhysicsWorld::new(), SEGMENTS as f32);
        let length = LENGTH / count;
        let mut above = world.insert_body(RigidBodyBuilder::fixed());
        for node in 1..=SEGMENTS {
            let mass = MASS / count + if node == SEGMENTS { LOAD } else { 0.0 };
            let body = bead(&mut world, Vector::X * (length * node as f32), mass);
            let joint = SpringJointBuilder::new(length, RIGIDITY / length, ROPE_DAMPING * count);
            world.insert_impulse_joint(above, body, joint.spring_model(MotorModel::ForceBased));
            above = body;
        }
        Ok(world)
    })
}

/// A world of hanging chains, and the pairs of bodies to join. The first hangs from the origin.
fn chains(count: usize) -> (PhysicsWorld, Vec<[RigidBodyHandle; 2]>) {
    let (mut world, mut pairs) = (PhysicsWorld::new(), Vec::new());
    for top in (0..count).map(|i| Vector::X * i as f32) {
        let mut above = world.insert_body(RigidBodyBuilder::fixed().translation(top));
        for depth in 1..=BEADS {
            let body = bead(&mut world, top - Vector::Y * (LINK_LENGTH * depth as f32), 1.0);
            pairs.push([std::mem::replace(&mut above, body), body]);
        }
    }
    (world, pairs)
}

fn chain_gauges() -> Vec<Gauge> {
    vec![Gauge::peak("peak strain", "%", |points| 100.0 * (points[0].length() / LINK_LENGTH - 1.0))]
}

/// The links can yield and break, and do neither.
pub fn linked_chains(setting: &str, count: usize) -> Result<Entrant> {
    Entrant::new(OURS, setting, chain_gauges(), || {
        let (world, pairs) = chains(count);
        let mut host = engines::host(world)?;
        for [a, b] in pairs {
            let link = LinkBuilder::new(a, b).length(LINK_LENGTH).stiffness(LINK_STIFFNESS);
            host.stretch()?
                .add_link(link.damping(LINK_DAMPING).yield_strain(0.3).break_strain(0.5))?;
        }
        Ok(host)
    })
}

fn jointed_chains(count: usize) -> Result<Entrant> {
    Entrant::new(RAPIER, "spring joints", chain_gauges(), || {
        let (mut world, pairs) = chains(count);
        for [a, b] in pairs {
            let joint = SpringJointBuilder::new(LINK_LENGTH, LINK_STIFFNESS, LINK_DAMPING);
            world.insert_impulse_joint(a, b, joint.spring_model(MotorModel::ForceBased));
        }
        Ok(world)
    })
}
