//! Our joints and our one body, as they appear in the game's sets.

use super::Spring;
use super::common::rapier::*;
use super::common::space;
use super::common::world::RapierSets;

/// The high 64 bits of the `user_data` of all that we put in the world.
const TAG: u128 = (u64::from_be_bytes(*b"stretch!") as u128) << 64;
const LOW_BITS: u128 = u64::MAX as u128;

pub fn is_ours(user_data: u128) -> bool {
    user_data & !LOW_BITS == TAG
}

pub(super) fn exists(joint: ImpulseJointHandle, world: &RapierSets<'_>) -> bool {
    let joint = world.impulse_joints.get(joint);
    joint.is_some_and(|joint| is_ours(joint.data.user_data))
}

/// The fixed body that joints to world points are made on. It is created when first needed.
#[derive(Clone, Debug, Default)]
pub struct Ground {
    pub body: Option<RigidBodyHandle>,
    pub user_data: u64,
}

impl Ground {
    fn existing(&self, world: &RapierSets<'_>) -> Option<RigidBodyHandle> {
        let ours = |&body: &_| world.bodies.get(body).is_some_and(|b| is_ours(b.user_data));
        self.body.filter(ours)
    }

    fn get_or_create(&mut self, world: &mut RapierSets<'_>) -> RigidBodyHandle {
        let body = self.existing(world).unwrap_or_else(|| {
            let user_data = TAG | u128::from(self.user_data);
            world.bodies.insert(RigidBodyBuilder::fixed().user_data(user_data))
        });
        *self.body.insert(body)
    }

    /// Removes the body if no joint needs it any more.
    pub fn remove_if_unused(&mut self, world: &mut RapierSets<'_>) {
        if let Some(body) = self.existing(world)
            && world.jointed(body).next().is_none()
        {
            self.body = None;
            world.remove_body(body);
        }
    }

    /// Puts the body back, after a move of the whole world.
    pub fn stay_at_origin(&self, world: &mut RapierSets<'_>) {
        if let Some(body) = self.existing(world) {
            world.bodies[body].set_position(Pose::IDENTITY, false);
        }
    }
}

impl Spring {
    /// Creates the joint, if the ends are on different bodies and those are enabled.
    pub(super) fn attach(
        &mut self,
        user_data: u128,
        ground: &mut Ground,
        world: &mut RapierSets<'_>,
    ) {
        let [a, b] = self.anchors;
        let usable = |body| world.bodies.get(body).is_some_and(RigidBody::is_enabled);
        if a.body() == b.body() || ![a.body(), b.body()].into_iter().flatten().all(usable) {
            return;
        }
        self.solved_force = None;
        for body in [a.body(), b.body()].into_iter().flatten() {
            // Until its first step, a body's inverse mass leaves out its `additional_mass`.
            world.bodies[body].recompute_mass_properties_from_colliders(world.colliders);
        }
        let joint = GenericJointBuilder::new(JointAxesMask::empty())
            .local_anchor1(a.local())
            .local_anchor2(b.local())
            .motor_model(JointAxis::LinX, MotorModel::ForceBased)
            .user_data(TAG | user_data & LOW_BITS);
        let [a, b] = [a, b].map(|end| end.body().unwrap_or_else(|| ground.get_or_create(world)));
        self.joint = Some(world.impulse_joints.insert(a, b, joint, false));
        self.wake(world);
    }

    /// Follows a move of the whole world by `shift`.
    pub fn translate(&mut self, shift: Vector, world: &mut RapierSets<'_>) {
        self.anchors.iter_mut().for_each(|anchor| anchor.translate(shift));
        self.span.ends.iter_mut().for_each(|site| site.position += shift);
        let handle = self.joint.filter(|&joint| exists(joint, world));
        if let Some(joint) = handle.and_then(|joint| world.impulse_joints.get_mut(joint, false)) {
            joint
                .data
                .set_local_anchor1(self.anchors[0].local())
                .set_local_anchor2(self.anchors[1].local());
        }
    }

    /// Rapier would spin a kinematic body a whole turn on its way from a quaternion to its negative, and the joint
    /// would feel that.
    pub(super) fn align_kinematic_ends(&self, world: &mut RapierSets<'_>) {
        for (anchor, _) in
            self.anchors.iter().zip(&self.span.ends).filter(|(_, site)| site.mover.is_none())
        {
            let Some((handle, body)) =
                anchor.body().and_then(|it| Some((it, world.bodies.get(it)?)))
            else {
                continue;
            };
            let next = body.next_position().rotation;
            let aligned = space::aligned(next, *body.rotation());
            if aligned != next {
                world.bodies[handle].set_next_kinematic_rotation(aligned);
            }
        }
    }
}
