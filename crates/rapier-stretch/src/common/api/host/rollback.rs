//! Taking a host back to an earlier moment, and telling whether two hosts agree.

use std::fmt;

use super::PhysicsHost;
use super::capabilities::CapabilitiesSnapshot;
use super::common::rapier::*;
use super::common::space;
use crate::base::{Clock, Result, StateHasher};

/// A whole [`PhysicsHost`] between two steps: its world, its clock and its capabilities.
pub struct HostSnapshot {
    /// With empty pipelines. Its colliders share their shapes with the host's.
    world: PhysicsWorld,
    capabilities: CapabilitiesSnapshot,
    clock: Clock,
}

/// Rollback.
impl PhysicsHost {
    /// A copy in memory of all that affects later steps.
    pub fn snapshot(&self) -> HostSnapshot {
        HostSnapshot {
            world: copy_of(&self.world),
            capabilities: self.capabilities.snapshot(),
            clock: self.clock,
        }
    }

    /// Goes back to a snapshot of a host with the same capabilities, as
    /// [`Capabilities::restore`](super::Capabilities::restore) does, and takes the world and the clock along.
    ///
    /// The world gets a new `PhysicsPipeline`, since the old one has caches of the abandoned steps. A
    /// thread pool that was set on it must be set again.
    pub fn restore(&mut self, snapshot: &HostSnapshot) -> Result<()> {
        self.capabilities.restore(&snapshot.capabilities)?;
        let abandoned = std::mem::replace(&mut self.world, copy_of(&snapshot.world));
        self.world.physics_pipeline.counters = abandoned.physics_pipeline.counters;
        self.clock = snapshot.clock;
        Ok(())
    }

    /// The [state hash](super::Capabilities::state_hash) of its world and its capabilities.
    pub fn state_hash(&self) -> u64 {
        self.capabilities.state_hash(&self.world.bodies)
    }
}

impl Clone for HostSnapshot {
    fn clone(&self) -> Self {
        Self { world: copy_of(&self.world), capabilities: self.capabilities.clone(), ..*self }
    }
}

impl fmt::Debug for HostSnapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut snapshot = f.debug_struct("HostSnapshot");
        snapshot.field("capabilities", &self.capabilities).finish_non_exhaustive()
    }
}

/// Every field is named, so that one which Rapier adds cannot be forgotten.
fn copy_of(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        ccd_solver: world.ccd_solver.clone(),
        physics_pipeline: PhysicsPipeline::new(),
        collision_pipeline: CollisionPipeline::new(),
    }
}

pub(super) fn hash_bodies(bodies: &RigidBodySet, hasher: &mut StateHasher) {
    for (handle, body) in bodies.iter() {
        let (index, generation) = handle.into_raw_parts();
        let flags = [body.is_enabled(), body.is_sleeping()].map(u32::from);
        for integer in [index, generation].into_iter().chain(flags) {
            hasher.integer(integer.into());
        }
        let axes = Vector::AXES.map(|axis| *body.rotation() * axis);
        for vector in [body.translation(), body.linvel()].into_iter().chain(axes) {
            hasher.floats(vector.to_array());
        }
        hasher.floats(space::angular_parts(body.vels().angvel));
    }
}
