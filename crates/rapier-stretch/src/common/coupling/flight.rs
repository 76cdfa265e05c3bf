//! The motion of a body whose step is redone.

use super::common::rapier::*;
use super::common::space;
use super::common::world::{
    Block, BodyState, Point, SpatialVector64, narrow_angular, turned, wide, wide_angular,
};
use super::solver_body::Mobility;
use crate::numerics::bdf2::{Bdf2, Motion};

/// Iterations for the spin in the middle of a substep.
const MIDPOINT_ITERATIONS: usize = 3;

/// It lasts from step to step, for the history that makes it second order.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub linear: Motion<DIM>,
    pub angular: Motion<DIM>,
    /// From everything but the ropes and its own tumbling. It is taken as constant over the step.
    pub acceleration: SpatialVector64,
    /// Present if it tumbles.
    gyroscope: Option<Gyroscope>,
    /// What its tumbling adds to the turn of this substep.
    precession: Point,
}

/// A body's inertia `I`, its inverse, and a root `W·Wᵀ = I⁻¹`, all in its own frame.
///
/// With no torque, the angular momentum `R·I·Rᵀ·ω` stays the same while the rotation `R` changes. The implicit
/// midpoint rule on that keeps the energy too.
#[derive(Clone, Copy, Debug)]
struct Gyroscope {
    inertia: Block,
    inverse: Block,
    root: Block,
}

impl Gyroscope {
    fn of(body: &RigidBody, mobility: &Mobility) -> Option<Self> {
        let root = matrix_of_turn(*body.rotation()).tr_mul(&mobility.angular);
        let inverse = root * root.transpose();
        Some(Self { inertia: inverse.try_inverse()?, inverse, root })
    }

    /// The spin at the rotation `to` that has the same momentum as `spin` at `from`.
    fn carried(&self, spin: Point, [from, to]: [Rotation; 2]) -> Point {
        let [from, to] = [from, to].map(matrix_of_turn);
        to * (self.inverse * to.tr_mul(&(from * (self.inertia * from.tr_mul(&spin)))))
    }
}

fn matrix_of_turn(rotation: Rotation) -> Block {
    Block::from_columns(&Vector::AXES.map(|axis| wide(rotation * axis)))
}

impl Flight {
    pub fn new(linear: Motion<DIM>, angular: Motion<DIM>) -> Self {
        Self {
            linear,
            angular,
            acceleration: SpatialVector64::default(),
            gyroscope: None,
            precession: Point::zeros(),
        }
    }

    /// Prepares to redo the `substeps` in which Rapier took `body` from `start` to where it is, in `dt` seconds.
    /// The `foreseen` acceleration is left out of it.
    pub fn begin_step(
        &mut self,
        (body, mobility): (&RigidBody, &Mobility),
        start: &BodyState,
        foreseen: SpatialVector64,
        (dt, substeps): (f32, usize),
    ) {
        self.linear.kick(start.velocity.linear - self.linear.velocity);
        self.angular.kick(start.velocity.angular - self.angular.velocity);
        self.gyroscope = space::tumbles(body).then(|| Gyroscope::of(body, mobility)).flatten();

        let mut unforced = start.velocity;
        if self.gyroscope.is_some() {
            let outset = (start.pose.rotation, narrow_angular(start.velocity.angular));
            unforced.angular =
                wide_angular(space::tumbled(body, outset, substeps, dt / substeps as f32));
        }
        self.acceleration =
            (BodyState::of(body).velocity - unforced) * (1.0 / f64::from(dt)) - foreseen;
    }

    pub fn velocity(&self) -> SpatialVector64 {
        SpatialVector64 { linear: self.linear.velocity, angular: self.angular.velocity }
    }

    /// Its move in a substep that starts at `rotation`, if no rope pulls. Turns its `mobility` to suit.
    pub fn coast(
        &mut self,
        bdf: &Bdf2,
        rotation: Rotation,
        mobility: &mut Mobility,
    ) -> SpatialVector64 {
        self.precession = Point::zeros();
        if let Some(gyroscope) = &self.gyroscope {
            let spin = self.angular.velocity;
            let middle = (0..MIDPOINT_ITERATIONS).fold(spin, |middle, _| {
                gyroscope.carried(spin, [rotation, turned(rotation, middle * (0.5 * bdf.h))])
            });
            self.precession = (middle - spin) * bdf.h;
            mobility.angular = matrix_of_turn(rotation) * gyroscope.root;
        }
        SpatialVector64 {
            linear: self.linear.coast(bdf, self.acceleration.linear, 0.0),
            angular: self.angular.coast(bdf, self.acceleration.angular, 0.0) + self.precession,
        }
    }

    /// Ends a substep that has `moved` it from one of two `rotations` to the other.
    pub fn commit(&mut self, bdf: &Bdf2, moved: SpatialVector64, rotations: [Rotation; 2]) {
        self.linear.commit(bdf, moved.linear);
        self.angular.commit(bdf, moved.angular - self.precession);
        if let Some(gyroscope) = &self.gyroscope {
            self.angular
                .kick(gyroscope.carried(self.angular.velocity, rotations) - self.angular.velocity);
        }
    }
}
