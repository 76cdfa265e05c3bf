//! A rod is clamped level, and droops under its own weight.
//!
//! Jolt 5.0 has no rods, so the peer is a chain of Rapier's joints with an angular spring in each. They are impulse joints, or
//! those of a multibody.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use crate::engines::{self, OURS, RAPIER, Result};
use crate::gauge::Gauge;
use crate::race::{Entrant, Race};

const SEGMENTS: usize = 32;
/// Of a rod of 1 m, in kg.
pub const MASS: f32 = 0.1;
const RADIUS: f32 = 0.01;
/// In 1/s.
const DRAG: f32 = 8.0;
/// The rod's weight times the square of its length, in N·m². The heavy elastica then drops by `DROP`, in m (Bickley 1934).
const BENDING: f32 = MASS * 9.81;
const DROP: f32 = 0.1235;

#[derive(Clone, Copy, Debug)]
pub enum Joints {
    Impulse,
    Multibody,
}

pub fn race() -> Result<Race> {
    let error = |tip: fn(&[Vector]) -> Vector| {
        vec![Gauge::last("error", "%", move |points| 100.0 * (-tip(points).y / DROP - 1.0).abs())]
    };
    let mut entrants = vec![Entrant::new(OURS, "defaults", error(last), || ours(BENDING))?];
    for (joints, substeps) in [
        (Joints::Impulse, 4),
        (Joints::Impulse, 1024),
        (Joints::Multibody, 4),
        (Joints::Multibody, 16),
        (Joints::Multibody, 64),
    ] {
        let setting = format!("{joints:?} joints, {substeps} substeps");
        let build = || Ok(jointed(BENDING, joints, substeps));
        entrants.push(Entrant::new(RAPIER, setting, error(end_of_chain), build)?);
    }
    Ok(Race { steps: 120, entrants })
}

pub fn last(points: &[Vector]) -> Vector {
    points[points.len() - 1]
}

/// The points of a chain are the middles of its segments.
pub fn end_of_chain(points: &[Vector]) -> Vector {
    1.5 * last(points) - 0.5 * points[points.len() - 2]
}

pub fn ours(bending: f32) -> Result<PhysicsHost> {
    let mut host = engines::host(PhysicsWorld::new())?;
    let rod = RopeBuilder::new(Vector::ZERO, Vector::X).clamp_from().rod(true).segments(SEGMENTS);
    let rod = rod.mass(MASS).radius(RADIUS).bending_stiffness(bending).drag(DRAG);
    host.stretch()?.add_rope(rod.can_sleep(false))?;
    Ok(host)
}

pub fn jointed(bending: f32, joints: Joints, substeps: usize) -> PhysicsWorld {
    let (mut world, length) = (PhysicsWorld::new(), 1.0 / SEGMENTS as f32);
    world.integration_parameters.num_solver_iterations = substeps;
    let mass = MASS / SEGMENTS as f32;
    let across = mass * (length * length / 12.0 + RADIUS * RADIUS / 4.0);
    let inertia = Vector::new(0.5 * mass * RADIUS * RADIUS, across, across);
    let half = Vector::X * 0.5 * length;
    let mut before = world.insert_body(RigidBodyBuilder::fixed().translation(-half));
    for segment in 0..SEGMENTS {
        let body = RigidBodyBuilder::dynamic()
            .translation(half * (2 * segment + 1) as f32)
            .additional_mass_properties(MassProperties::new(Vector::ZERO, mass, inertia));
        let body = world.insert_body(body.linear_damping(DRAG).can_sleep(false));
        // The joint at the clamp stands for half a segment.
        let stiffness = bending / if segment == 0 { 0.5 * length } else { length };
        let ball = SphericalJointBuilder::new().local_anchor1(half).local_anchor2(-half);
        let spring = |joint: SphericalJointBuilder, axis| {
            joint.motor_model(axis, MotorModel::ForceBased).motor_position(
                axis,
                0.0,
                stiffness,
                0.01 * stiffness,
            )
        };
        let joint =
            [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ].into_iter().fold(ball, spring);
        let before = std::mem::replace(&mut before, body);
        match joints {
            Joints::Impulse => _ = world.insert_impulse_joint(before, body, joint),
            Joints::Multibody => _ = world.insert_multibody_joint(before, body, joint),
        }
    }
    world
}
