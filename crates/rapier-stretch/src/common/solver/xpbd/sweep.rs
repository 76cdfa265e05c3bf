//! How far the particles of one object may move in a step.

use super::common::rapier::*;
use crate::numerics::particles::Flight;

/// A particle looks this many times as far as it would fly in a step.
const FORESIGHT: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub dt: f32,
    /// How far from a surface a particle rests.
    pub radius: f32,
    /// How far from its straight path a particle's constraints may take it.
    pub slack: f32,
    /// The furthest that a particle is lifted out of an overlap.
    pub lift: f32,
    pub gravity: Vector,
}

impl Sweep {
    /// Where a particle would get to, with nothing in its way.
    pub fn travel(&self, velocity: Vector) -> Vector {
        (velocity + self.gravity * self.dt) * self.dt
    }

    /// How far around itself a particle at `speed` looks for solids.
    pub fn reach(&self, speed: f32) -> f32 {
        self.radius + self.slack + FORESIGHT * (speed + self.gravity.length() * self.dt) * self.dt
    }

    /// The same, as the kernels take it.
    pub fn flight(&self) -> Flight<DIM> {
        let Self { dt, radius, lift, gravity, .. } = *self;
        let (reach, lead) = (self.reach(0.0), FORESIGHT * dt);
        Flight { dt, gravity: gravity.into(), radius, lift, reach, lead }
    }
}
