//! The parts of a Rapier world that a capability works on.

use std::fmt;

use super::common::rapier::*;
use super::common::space;
use super::tolerances::WILD;
use crate::base::{Result, check};

/// A Rapier world, borrowed. A host makes one from its `PhysicsWorld`; a game that runs its own
/// `PhysicsPipeline` fills one in from what it passes to `PhysicsPipeline::step`.
pub struct RapierSets<'a> {
    /// In m/s².
    pub gravity: Vector,
    /// The parameters of this step. Its `dt` may differ from one step to the next.
    pub integration_parameters: &'a IntegrationParameters,
    /// The island manager.
    pub islands: &'a mut IslandManager,
    /// The broad phase.
    pub broad_phase: &'a BroadPhaseBvh,
    /// The narrow phase.
    pub narrow_phase: &'a NarrowPhase,
    /// The rigid bodies.
    pub bodies: &'a mut RigidBodySet,
    /// The colliders.
    pub colliders: &'a mut ColliderSet,
    /// The impulse joints.
    pub impulse_joints: &'a mut ImpulseJointSet,
    /// The multibody joints.
    pub multibody_joints: &'a mut MultibodyJointSet,
    /// Rapier's own soft bodies.
    pub soft_bodies: &'a mut SoftBodySet,
}

impl<'a> From<&'a mut PhysicsWorld> for RapierSets<'a> {
    fn from(world: &'a mut PhysicsWorld) -> Self {
        Self {
            gravity: world.gravity,
            integration_parameters: &world.integration_parameters,
            islands: &mut world.islands,
            broad_phase: &world.broad_phase,
            narrow_phase: &world.narrow_phase,
            bodies: &mut world.bodies,
            colliders: &mut world.colliders,
            impulse_joints: &mut world.impulse_joints,
            multibody_joints: &mut world.multibody_joints,
            soft_bodies: &mut world.soft_bodies,
        }
    }
}

/// Lends the sets on, and keeps them.
impl<'a> From<&'a mut RapierSets<'_>> for RapierSets<'a> {
    fn from(sets: &'a mut RapierSets<'_>) -> Self {
        Self {
            gravity: sets.gravity,
            integration_parameters: sets.integration_parameters,
            islands: sets.islands,
            broad_phase: sets.broad_phase,
            narrow_phase: sets.narrow_phase,
            bodies: sets.bodies,
            colliders: sets.colliders,
            impulse_joints: sets.impulse_joints,
            multibody_joints: sets.multibody_joints,
            soft_bodies: sets.soft_bodies,
        }
    }
}

impl fmt::Debug for RapierSets<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sets = f.debug_struct("RapierSets");
        sets.field("gravity", &self.gravity).field("dt", &self.dt()).finish_non_exhaustive()
    }
}

impl RapierSets<'_> {
    /// The length of the step, in s.
    pub fn dt(&self) -> f32 {
        self.integration_parameters.dt
    }

    /// The world's units of length in one metre.
    pub fn length_unit(&self) -> f32 {
        self.integration_parameters.length_unit
    }

    /// The substeps that Rapier takes for a body that asks for no more.
    pub(crate) fn base_substeps(&self) -> usize {
        self.integration_parameters.num_solver_iterations.max(1)
    }

    /// A kinematic body that moves this fast has been teleported, in m/s. It is just under the speed to which Rapier
    /// limits the others.
    pub(crate) fn teleport_speed(&self) -> f32 {
        let limit = self.integration_parameters.normalized_max_linear_velocity;
        0.9975
            * limit.max(IntegrationParameters::default().normalized_max_linear_velocity)
            * self.length_unit()
    }

    /// Scene queries on every collider.
    pub(crate) fn queries(&self) -> QueryPipeline<'_> {
        let dispatcher = self.narrow_phase.query_dispatcher();
        self.broad_phase.as_query_pipeline(
            dispatcher,
            self.bodies,
            self.colliders,
            QueryFilter::new(),
        )
    }

    /// Checks the settings that the game may have written directly.
    pub(crate) fn check(&self) -> Result<()> {
        check::time_step(self.dt())?;
        check::vector("gravity", self.gravity)?;
        check::length_unit(self.length_unit())?;
        Ok(())
    }

    /// Whether a solver may move a body by `shift`, and give it `velocity` and `spin`. At a hundred times
    /// Rapier's top speed the solve has run wild, and Rapier would overflow on the body's joints and contacts.
    pub(crate) fn can_take(&self, shift: Vector, velocity: Vector, spin: AngVector) -> bool {
        /// In rad/s: that speed at a millimetre from the axis.
        const WILD_SPIN: f32 = 1e3 * WILD;
        [shift, velocity].iter().all(|it| it.length() < WILD * self.length_unit())
            && space::angular_parts(spin).iter().all(|it| it.abs() < WILD_SPIN)
    }

    /// Wakes a body, if it exists and is simulated.
    pub(crate) fn wake(&mut self, body: RigidBodyHandle) {
        if self.bodies.get(body).is_some_and(|body| body.is_dynamic() && body.is_enabled()) {
            self.islands.wake_up(self.bodies, body, true);
        }
    }

    /// Whether a body is awake, and about to sleep.
    #[inline]
    pub(crate) fn is_drowsy(&self, body: &RigidBody) -> bool {
        let activation = body.activation();
        !activation.sleeping
            && activation.time_since_can_sleep + 2.0 * self.dt() >= activation.time_until_sleep
    }

    /// Restarts the wait of an awake body that is about to sleep, and returns whether it was. Writing
    /// to a body costs Rapier its caches, so one that is further from sleep is left alone.
    pub(crate) fn put_off_sleep(&mut self, body: RigidBodyHandle) -> bool {
        let drowsy = self.bodies.get(body).is_some_and(|it| it.is_dynamic() && self.is_drowsy(it));
        if drowsy {
            self.wake(body);
        }
        drowsy
    }

    /// Removes a body, if it exists, with its colliders and joints.
    pub(crate) fn remove_body(&mut self, body: RigidBodyHandle) {
        let Self { islands, colliders, impulse_joints, multibody_joints, soft_bodies, .. } = self;
        self.bodies.remove(
            body,
            islands,
            colliders,
            impulse_joints,
            multibody_joints,
            soft_bodies,
            true,
        );
    }

    /// The bodies that `body` has a joint with, once for each joint.
    pub(crate) fn jointed(&self, body: RigidBodyHandle) -> impl Iterator<Item = RigidBodyHandle> {
        let joints = self.impulse_joints.attached_joints(body);
        joints
            .map(move |(a, b, ..)| if a == body { b } else { a })
            .chain(self.multibody_joints.attached_bodies(body))
    }

    /// The colliders that were in contact with `body` in Rapier's latest step.
    pub(crate) fn touching(&self, body: RigidBodyHandle) -> impl Iterator<Item = ColliderHandle> {
        let own = self.bodies.get(body).map_or(&[][..], RigidBody::colliders);
        own.iter().flat_map(|&own| {
            let pairs = self.narrow_phase.contact_pairs_with(own);
            pairs.filter(|pair| pair.has_any_active_contact()).map(move |pair| {
                if pair.collider1 == own { pair.collider2 } else { pair.collider1 }
            })
        })
    }
}
