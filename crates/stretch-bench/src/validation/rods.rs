//! Rods.

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use super::{G, Study, after};
use crate::engines::{self, OURS, RAPIER, Result};
use crate::scenes::rods::{Joints, MASS, end_of_chain, jointed, last, ours};

pub fn cantilever() -> Result<Study> {
    Study {
        name: "rod-cantilever",
        title: "A rod bends",
        about: "A rod of 1 m, 0.1 kg and 32 segments is clamped level. Its tip drops by m·g·L³/(8·E·I). Rapier's rod is a chain of\n\
                ball joints with angular springs, at its default settings.",
        axes: ["E·I in N·m²", "Drop in mm"],
        inputs: &[3.0, 10.0, 30.0, 100.0, 1000.0],
        exact: |bending| 1e3 * MASS * G / (8.0 * bending),
        answers: Vec::new(),
    }
    .with(OURS, |bending| Ok(-1e3 * last(&after(4.0, ours(bending)?)).y))?
    .with(RAPIER, |bending| Ok(-1e3 * end_of_chain(&after(4.0, jointed(bending, Joints::Impulse, 4))).y))
}

pub fn torsion() -> Result<Study> {
    const TWISTING: f32 = 0.5;
    Study {
        name: "rod-torsion",
        title: "A rod twists",
        about: "A rod of 1 m with G·J = 0.5 N·m² is clamped at both ends, and one clamp is turned by θ. The torque is G·J·θ/L.",
        axes: ["Twist in radians", "Torque in N·m"],
        inputs: &[0.1, 0.3, 1.0, 3.0, 10.0],
        exact: |angle| TWISTING * angle,
        answers: Vec::new(),
    }
    .with(OURS, |angle| {
        let mut host = engines::host(PhysicsWorld::new())?;
        let rod = RopeBuilder::new(Vector::ZERO, Vector::X).clamp_from().clamp_to().rod(true);
        let rod = host.stretch()?.add_rope(rod.bending_stiffness(1.0).twist_stiffness(TWISTING))?;
        host.stretch()?.rope_mut(rod)?.turn_clamp(RopeEnd::To, Vector::X * angle)?;
        (0..120).for_each(|_| host.step());
        Ok(host.stretch_ref()?.rope(rod)?.end_moments()[0].x)
    })
}
