//! The engines that race, behind one trait.

#[cfg(feature = "jolt")]
pub mod jolt;
#[cfg(feature = "jolt")]
pub mod jolt_crowd;

use std::time::{Duration, Instant};

use rapier_stretch::dim3::prelude::*;
use rapier3d::prelude::*;

use crate::gauge::Reading;

pub const OURS: &str = "rapier-stretch";
pub const RAPIER: &str = "Rapier 0.36";
pub const JOLT: &str = "Jolt 5.0";

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// One engine's copy of a scene.
pub trait Simulation {
    /// Advances by 1/60 s. Only this is timed.
    fn step(&mut self);
    /// What the gauges read: the particles of each object in turn, and then the dynamic bodies.
    fn points(&self) -> Vec<Vector>;

    /// Takes a step and times it, unless the scene has ended.
    fn timed_step(&mut self) -> Option<Duration> {
        let start = Instant::now();
        self.step();
        Some(start.elapsed())
    }

    /// Whether anything was awake in the latest step. Other steps do not count towards the median.
    fn is_awake(&self) -> bool {
        true
    }

    /// Quality figures that it keeps itself.
    fn readings(&self) -> Vec<Reading> {
        Vec::new()
    }
}

/// A host whose bodies are moved before each step, by a function of the step's number.
pub struct Driven<F> {
    host: PhysicsHost,
    drive: F,
    steps: usize,
}

impl<F> Driven<F> {
    pub fn new(host: PhysicsHost, drive: F) -> Self {
        Self { host, drive, steps: 0 }
    }
}

impl<F: FnMut(&mut PhysicsHost, usize)> Simulation for Driven<F> {
    fn step(&mut self) {
        (self.drive)(&mut self.host, self.steps);
        self.host.step();
        self.steps += 1;
    }

    fn points(&self) -> Vec<Vector> {
        self.host.points()
    }
}

/// A host around `world`, with no air and no particle budget.
pub fn host(world: PhysicsWorld) -> Result<PhysicsHost> {
    let mut host = PhysicsHost::new(world);
    host.register(Stretch::default())?;
    host.enable(Stretch::NAME)?;
    let mut stretch = host.stretch()?;
    stretch.set_air_density(0.0)?;
    stretch.set_particle_budget(usize::MAX);
    Ok(host)
}

/// Our time includes the host and Rapier's own step.
impl Simulation for PhysicsHost {
    fn step(&mut self) {
        PhysicsHost::step(self);
    }

    fn points(&self) -> Vec<Vector> {
        let stretch = self.stretch_ref().expect("the capability is registered");
        assert_eq!(stretch.particles().stepped, stretch.particles().asked);
        let garments = stretch.garments().flat_map(|(_, garment)| garment.positions());
        let tails = stretch.bone_chains().flat_map(|(_, chain)| chain.tails());
        let cloths = stretch.cloths().flat_map(|(_, cloth)| cloth.positions());
        let shells = stretch.soft_shells().flat_map(|(_, shell)| shell.positions());
        let solids = stretch.soft_solids().flat_map(|(_, solid)| solid.positions());
        let ropes = stretch.ropes().flat_map(|(_, rope)| rope.positions());
        cloths
            .chain(shells)
            .chain(solids)
            .chain(ropes)
            .chain(garments)
            .copied()
            .chain(tails)
            .chain(self.world().points())
            .collect()
    }
}

impl Simulation for PhysicsWorld {
    fn step(&mut self) {
        PhysicsWorld::step(self);
    }

    fn points(&self) -> Vec<Vector> {
        let particles = self.soft_bodies().flat_map(|(_, body)| body.particle_positions());
        let bodies = self.rigid_bodies().map(|(_, body)| body);
        let bodies = bodies.filter(|body| body.is_dynamic() && !body.is_soft_frame());
        particles.chain(bodies.map(RigidBody::translation)).collect()
    }
}
