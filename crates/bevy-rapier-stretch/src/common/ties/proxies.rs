//! Bodies that stand in for entities that have none.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::common::plain::RapierSets;
use super::common::rapier::{Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodySet};
use super::common::scene::{Places, sound};
use super::common::space;

/// For each such entity that something is tied to, a kinematic body with no collider that follows it.
#[derive(Debug, Default)]
pub(crate) struct Proxies(BTreeMap<Entity, RigidBodyHandle>);

impl Proxies {
    /// The proxy of an entity, which is at `pose`.
    pub fn of(&mut self, entity: Entity, pose: Pose, bodies: &mut RigidBodySet) -> RigidBodyHandle {
        *self.0.entry(entity).or_insert_with(|| {
            let body = RigidBodyBuilder::kinematic_position_based().pose(pose);
            bodies.insert(body.user_data(entity.to_bits().into()))
        })
    }

    /// Puts each on its entity, as bevy_rapier does with a body whose `Transform` has changed. One whose entity is gone
    /// is removed, which lets go of what it held.
    pub fn follow(&mut self, places: &Places, world: &mut RapierSets) {
        self.0.retain(|&entity, &mut handle| {
            if !places.exists(entity) {
                let RapierSets { bodies, islands, colliders, .. } = world;
                let (joints, multibodies) =
                    (&mut *world.impulse_joints, &mut *world.multibody_joints);
                bodies.remove(
                    handle,
                    islands,
                    colliders,
                    joints,
                    multibodies,
                    world.soft_bodies,
                    true,
                );
                return false;
            }
            if let Ok(pose) = sound(places.global(entity)).map(|it| space::pose_of(&it))
                && world.bodies.get(handle).is_some_and(|body| *body.position() != pose)
            {
                world.bodies[handle].set_position(pose, true);
            }
            true
        });
    }
}
