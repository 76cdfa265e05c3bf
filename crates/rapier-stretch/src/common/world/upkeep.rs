//! Bringing the parts of a Rapier world up to date that its own step would.

use super::common::rapier::*;
use super::sets::RapierSets;

impl RapierSets<'_> {
    /// Tells the islands of the impulse joints that have been removed since Rapier's latest step.
    ///
    /// Rapier queues that news for its next step, and its serde leaves the queue out. So if you remove a joint of
    /// your own, or a body that has one, call this before you save. The library does so for the joints that it
    /// removes. It costs about as much as a copy of the joints.
    pub fn flush_joint_changes(&mut self) {
        // A step of no length in a world with nothing else reads the queue, and does no more.
        let mut scratch = PhysicsWorld::new();
        scratch.integration_parameters.dt = 0.0;
        scratch.impulse_joints.clone_from(self.impulse_joints);
        std::mem::swap(self.islands, &mut scratch.islands);
        scratch.step();
        std::mem::swap(self.islands, &mut scratch.islands);
    }

    /// After a load: queues anew the news of the joints that had been added since Rapier's latest step.
    #[cfg(feature = "serde")]
    pub(crate) fn requeue_joints(&mut self) {
        drop(self.impulse_joints.iter_mut());
    }

    /// Moves every body, collider and soft body of Rapier's by `shift`.
    pub(crate) fn translate(&mut self, shift: Vector) {
        let moved = |pose: &Pose| Pose::from_parts(pose.translation + shift, pose.rotation);
        for (_, body) in self.bodies.iter_mut() {
            let target = moved(body.next_position());
            body.set_position(moved(body.position()), false);
            body.set_next_kinematic_position(target);
        }
        for (_, collider) in self.colliders.iter_mut().filter(|(_, it)| it.parent().is_none()) {
            collider.set_position(moved(collider.position()));
        }
        self.bodies.propagate_modified_body_positions_to_colliders(self.colliders);
        for (_, soft) in self.soft_bodies.iter_mut() {
            for index in 0..soft.num_particles() {
                let target = soft.particles()[index].kinematic_target();
                soft.set_particle_position(index, soft.particle_position(index) + shift);
                target
                    .into_iter()
                    .for_each(|it| soft.set_particle_kinematic_target(index, it + shift));
            }
        }
    }
}

/// Tells the broad phase where `colliders` are now, so that scene queries find them there.
pub(crate) fn refresh_broad_phase(
    colliders: impl Iterator<Item = ColliderHandle>,
    broad_phase: &mut BroadPhaseBvh,
    (parameters, bodies, set): (&IntegrationParameters, &RigidBodySet, &ColliderSet),
) {
    for (handle, collider) in
        colliders.filter_map(|it| Some((it, set.get(it).filter(|it| it.is_enabled())?)))
    {
        let bounds = collider.compute_broad_phase_aabb(parameters, bodies);
        if bounds.mins.is_finite() && bounds.maxs.is_finite() {
            broad_phase.set_aabb(parameters, handle, bounds);
        }
    }
}

/// The colliders of the `moved` bodies.
pub(crate) fn colliders_of<'a>(
    moved: &'a [RigidBodyHandle],
    bodies: &'a RigidBodySet,
) -> impl Iterator<Item = ColliderHandle> + 'a {
    moved.iter().filter_map(|&body| bodies.get(body)).flat_map(RigidBody::colliders).copied()
}
