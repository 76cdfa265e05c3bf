//! A force and a torque on the whole of a soft body or a solid.

use super::body::ParticleBody;
use super::common::rapier::*;
use super::common::space;
use super::common::world::Environment;
use super::rigid_motion::RigidMotion;
use crate::base::{Result, check};

/// How much faster than its wobble a body that lay wholly on the ground would lose its spin.
const ROLLING_RESISTANCE: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drive {
    pub force: Vector,
    pub torque: [f32; ANG_DIM],
}

/// The public methods of an object with a `drive` field.
macro_rules! drive_methods {
    () => {
        /// The force that drives it, in N.
        pub fn force(&self) -> Vector {
            self.drive.force
        }

        /// Sets a force in N that acts on all of it, as its weight does. It lasts until it is set again.
        pub fn set_force(&mut self, force: impl Into<Vector>) -> Result<()> {
            self.drive.set_force(force.into())
        }

        /// The torque that drives it, in N·m.
        pub fn torque(&self) -> AngVector {
            self.drive.torque()
        }

        /// Sets a torque in N·m about its centre of mass, as for rolling it. It lasts until it is set again.
        pub fn set_torque(&mut self, torque: impl Into<AngVector>) -> Result<()> {
            self.drive.set_torque(torque.into())
        }
    };
}
pub(crate) use drive_methods;

impl Drive {
    pub fn set_force(&mut self, force: Vector) -> Result<()> {
        check::vector("force", force).map(|force| self.force = force)
    }

    pub fn torque(&self) -> AngVector {
        space::angular_from(self.torque)
    }

    pub fn set_torque(&mut self, torque: AngVector) -> Result<()> {
        check::vector("torque", space::angular_parts(torque)).map(|torque| self.torque = torque)
    }

    fn is_turning(&self) -> bool {
        self.torque != [0.0; ANG_DIM]
    }

    /// Draws each velocity towards the body's rigid motion, at `rate` in 1/s. On a collider the spin dies away too, by the
    /// share of the particles that lie there: that is its rolling resistance. It has none while a torque or a pin turns it.
    pub fn calm(&self, body: &mut ParticleBody, rate: f32, dt: f32) {
        let is_led = self.is_turning() || !body.pins.is_empty();
        let resting =
            if is_led { 0.0 } else { body.contacts.resting as f32 / body.slots.len() as f32 };
        let lost = |rate: f32| 1.0 - 1.0 / (1.0 + rate * dt);
        body.calm(lost(rate), lost(ROLLING_RESISTANCE * rate * resting));
    }

    /// Starts a step: gives `body` the spin that the torque adds, and returns its acceleration by gravity and the force.
    pub fn act(&self, body: &mut ParticleBody, environment: &Environment) -> Vector {
        let gravity = body.gravity(environment);
        if self.force == Vector::ZERO && !self.is_turning() {
            return gravity;
        }
        let (mass, rigid) = (body.masses.iter().sum::<f32>(), RigidMotion::of(&body.particles));
        let spin = rigid.spin_for(self.torque() * (environment.dt / mass));
        rigid.steer(&mut body.particles, Vector::ZERO, spin, 0.0);
        gravity + self.force / mass
    }
}
