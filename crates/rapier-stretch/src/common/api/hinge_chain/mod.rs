//! Hinge chains: rigid segments on Rapier's own hinges.

mod assembly;
mod builder;
mod effort;

pub use builder::HingeChainBuilder;

use super::common;
use crate::base::{Result, StretchError, check};
use common::rapier::*;
use common::space;
use common::world::RapierSets;

/// The handles of a chain of rigid segments. They are ordinary bodies and joints of the game's, to
/// change or remove as any other; dropping this leaves them in the world.
#[derive(Clone, Debug)]
pub struct HingeChain {
    segments: Vec<RigidBodyHandle>,
    hinges: Vec<ImpulseJointHandle>,
    /// The fixed body for an end that is hinged to the world.
    ground: Option<RigidBodyHandle>,
}

impl HingeChain {
    /// Its segments, from the first end. Each has its origin in its middle and its x axis along it.
    pub fn segments(&self) -> &[RigidBodyHandle] {
        &self.segments
    }

    /// Its hinges, from the first end, with those that hold its ends.
    pub fn hinges(&self) -> &[ImpulseJointHandle] {
        &self.hinges
    }

    /// How far a hinge has turned since it was built, in radians, within ±π: the later body against
    /// the earlier one, anticlockwise about the hinge's axis.
    pub fn angle(
        &self,
        hinge: usize,
        bodies: &RigidBodySet,
        joints: &ImpulseJointSet,
    ) -> Result<f32> {
        let joint = joints.get(self.handle(hinge)?).ok_or_else(|| gone(hinge))?;
        let frame = |body, local: Pose| {
            bodies.get(body).map(|body| body.rotation() * local.rotation).ok_or_else(|| gone(hinge))
        };
        let first = frame(joint.body1(), joint.data.local_frame1)?;
        let second = frame(joint.body2(), joint.data.local_frame2)?;
        Ok(space::angular_parts(space::turn_of(first.inverse() * second))[0])
    }

    /// Drives a hinge at `speed` rad/s, with a torque of at most `max_torque` N·m, and wakes the chain.
    /// A speed of zero is a brake, and a torque of zero frees the hinge. While any motor runs, the
    /// chain does not sleep.
    pub fn set_motor<'a>(
        &self,
        hinge: usize,
        speed: f32,
        max_torque: f32,
        world: impl Into<RapierSets<'a>>,
    ) -> Result<()> {
        let (handle, motor) = (self.handle(hinge)?, Motor { speed, max_torque }.checked()?);
        let mut world = world.into();
        let joint = world.impulse_joints.get_mut(handle, true).ok_or_else(|| gone(hinge))?;
        motor.drive(&mut joint.data);
        self.suit_effort(&mut world);
        Ok(())
    }

    /// Takes whatever is left of it out of the world, and wakes what it held.
    pub fn remove<'a>(self, world: impl Into<RapierSets<'a>>) {
        let mut world = world.into();
        self.segments.into_iter().chain(self.ground).for_each(|body| world.remove_body(body));
    }

    fn handle(&self, hinge: usize) -> Result<ImpulseJointHandle> {
        check_hinge(hinge, self.hinges.len()).map(|hinge| self.hinges[hinge])
    }
}

#[derive(Clone, Copy, Debug)]
struct Motor {
    speed: f32,
    max_torque: f32,
}

impl Motor {
    /// How fast the motor closes in on its speed, in 1/s: within any substep, if it has the torque.
    const GAIN: f32 = 1e9;

    fn checked(self) -> Result<Self> {
        check::finite("speed", self.speed)?;
        check::non_negative("max_torque", self.max_torque)?;
        Ok(self)
    }

    fn drive(&self, joint: &mut GenericJoint) {
        joint
            .set_motor_model(JointAxis::AngX, MotorModel::AccelerationBased)
            .set_motor_velocity(JointAxis::AngX, self.speed, Self::GAIN)
            .set_motor_max_force(JointAxis::AngX, self.max_torque);
    }
}

fn check_hinge(hinge: usize, hinges: usize) -> Result<usize> {
    check::require(
        hinge < hinges,
        "hinge",
        hinge,
        &format!("less than {hinges}, the number of hinges"),
    )
}

fn gone(hinge: usize) -> StretchError {
    StretchError::invalid("hinge", hinge, "one that is still in the world")
}
