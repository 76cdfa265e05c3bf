//! What a solver needs to know of an anchor.

use super::common::rapier::*;
use super::common::space;

/// An anchor's state at one moment: all that a solver needs to know of what it is on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub position: Vector,
    pub velocity: Vector,
    /// Present if a force can move the anchor.
    pub mover: Option<Mover>,
    /// It is on a body that is disabled.
    pub disabled: bool,
}

impl Site {
    pub fn fixed(position: Vector) -> Self {
        Self { position, velocity: Vector::ZERO, mover: None, disabled: false }
    }

    /// The dynamic body, unless it sleeps.
    pub fn awake(&self) -> Option<Mover> {
        self.mover.filter(|mover| !mover.asleep)
    }
}

/// A dynamic body, seen from an anchor on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mover {
    pub body: RigidBodyHandle,
    pub asleep: bool,
    /// It is about to fall asleep.
    pub drowsy: bool,
    /// It is so fast that Rapier sweeps it, and may have stopped it short of a wall.
    pub swept: bool,
    /// From the centre of mass to the anchor.
    pub arm: Vector,
    pub inv_mass: Vector,
    pub inv_inertia: AngularInertia,
}

impl Mover {
    /// The change of the anchor's velocity that `impulse` gives.
    pub fn response(&self, impulse: Vector) -> Vector {
        let spin = space::spin(self.inv_inertia, space::moment(self.arm, impulse));
        self.inv_mass * impulse + space::swing(spin, self.arm)
    }

    /// A bound on the anchor's inverse mass in any direction, in 1/kg.
    pub fn mobility(&self) -> f32 {
        let turning = space::largest_inv_inertia(self.inv_inertia) * self.arm.length_squared();
        self.inv_mass.max_element() + turning
    }
}
