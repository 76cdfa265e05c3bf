//! A body that nothing but the rope holds, integrated together with the rope.

use nalgebra::SVector;

use super::super::anchor::Mover;
use super::super::rapier::*;
use super::super::space;
use super::chain::{Point, narrow, wide};
use super::end::mobility;
use super::solver::Tie;
use crate::bdf::{Bdf, Motion};

type Angular = SVector<f64, ANG_DIM>;

fn wide_angular(value: AngVector) -> Angular {
    space::angular_parts(value).map(f64::from).into()
}

fn narrow_angular(value: Angular) -> AngVector {
    space::angular_from(std::array::from_fn(|axis| value[axis] as f32))
}

/// A body's state, as Rapier has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct BodyState {
    pose: Pose,
    linvel: Vector,
    angvel: AngVector,
}

impl BodyState {
    pub fn of(body: &RigidBody) -> Self {
        Self { pose: *body.position(), linvel: body.linvel(), angvel: body.angvel() }
    }

    /// Whether forces alone can have taken `body` from this state to its present one in `dt`. If not,
    /// Rapier has stopped it short of a wall.
    pub fn flew_to(&self, body: &RigidBody, dt: f32) -> bool {
        let start = self.pose.transform_point(body.local_center_of_mass());
        let expected = start + self.linvel.midpoint(body.linvel()) * dt;
        let change =
            self.linvel.distance(body.linvel()) + body.linear_damping() * self.linvel.length() * dt;
        let rounding =
            16.0 * f32::EPSILON * (start.length() + body.local_center_of_mass().length());
        expected.distance(body.center_of_mass())
            <= (0.6 * change + 1e-3 * self.linvel.length()) * dt + rounding
    }
}

/// Our own copy of a body's motion. It lasts from step to step, for its `f64` position and for the
/// history that makes it second order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    center: Point,
    rotation: Rotation,
    linear: Motion<DIM>,
    angular: Motion<ANG_DIM>,
    /// What was last written to the body.
    written: BodyState,
    /// From the centre of mass to the anchor, in the body's frame.
    local_arm: Vector,
    /// Of everything but the rope, during this step.
    acceleration: Point,
    angular_acceleration: Angular,
    /// The body, with the arm and the inertia of the current substep.
    mover: Mover,
    inv_inertia: AngularInertia,
}

impl Flight {
    /// Starts to redo the step that took `body` from `start`, in which `applied` (a force and a torque)
    /// stood in for the rope. What else changed its velocity is taken as constant over the step.
    pub fn redo(
        previous: Option<Self>,
        start: BodyState,
        (body, mover): (&RigidBody, Mover),
        local_anchor: Vector,
        applied: (Vector, AngVector),
        dt: f32,
    ) -> Self {
        let (center, mut linear, mut angular) = match previous {
            Some(flight) if flight.written.pose == start.pose => {
                (flight.center, flight.linear, flight.angular)
            }
            _ => (
                wide(start.pose.transform_point(body.local_center_of_mass())),
                Motion::steady(wide(start.linvel)),
                Motion::steady(wide_angular(start.angvel)),
            ),
        };
        linear.kick(wide(start.linvel) - linear.velocity);
        angular.kick(wide_angular(start.angvel) - angular.velocity);
        let turning =
            (body.angvel() - start.angvel) / dt - space::spin(mover.inv_inertia, applied.1);
        Self {
            center,
            rotation: start.pose.rotation,
            linear,
            angular,
            written: start,
            local_arm: local_anchor - body.local_center_of_mass(),
            acceleration: wide((body.linvel() - start.linvel) / dt - mover.inv_mass * applied.0),
            angular_acceleration: wide_angular(turning),
            mover,
            inv_inertia: mover.inv_inertia,
        }
    }

    /// How the body holds the rope in the next substep. `pull` is the rope's latest force on it.
    pub fn tie(&mut self, bdf: &Bdf, pull: Point) -> Tie {
        let (shift, turn) = self.coast(bdf);
        self.mover.arm = self.turned(turn) * self.local_arm;
        // The pull swings the arm back into line like a spring. Taking that implicitly, as added
        // inertia, keeps a small body on a taut rope from shaking.
        let restoring = (bdf.beta * bdf.beta * pull.norm()) as f32 * self.local_arm.length();
        let share = 1.0 / (1.0 + restoring * space::largest_inv_inertia(self.inv_inertia));
        self.mover.inv_inertia = self.inv_inertia * share;
        Tie {
            target: self.center + shift + wide(self.mover.arm),
            compliance: mobility(&self.mover) * (bdf.beta * bdf.beta),
        }
    }

    /// Ends the substep, in which the rope pulled with `pull`.
    pub fn commit(&mut self, bdf: &Bdf, pull: Point) {
        let (shift, turn) = self.coast(bdf);
        let push = pull * (bdf.beta * bdf.beta);
        let shift = shift + wide(self.mover.inv_mass).component_mul(&push);
        let moment = space::moment(self.mover.arm, narrow(push));
        let turn = turn + wide_angular(space::spin(self.mover.inv_inertia, moment));
        self.center += shift;
        self.rotation = self.turned(turn);
        self.linear.commit(bdf, shift);
        self.angular.commit(bdf, turn);
    }

    pub fn anchor(&self) -> Point {
        self.center + wide(self.rotation * self.local_arm)
    }

    /// Replaces Rapier's result with ours, if ours is finite.
    pub fn write(&mut self, body: &mut RigidBody) {
        let translation = narrow(self.center - wide(self.rotation * body.local_center_of_mass()));
        let state = BodyState {
            pose: Pose::from_parts(translation, self.rotation),
            linvel: narrow(self.linear.velocity),
            angvel: narrow_angular(self.angular.velocity),
        };
        let spin_is_finite = space::angular_parts(state.angvel).iter().all(|w| w.is_finite());
        if state.pose.is_finite() && state.linvel.is_finite() && spin_is_finite {
            body.set_position(state.pose, false);
            body.set_linvel(state.linvel, false);
            body.set_angvel(state.angvel, false);
            self.written = state;
        }
    }

    fn coast(&self, bdf: &Bdf) -> (Point, Angular) {
        let shift = self.linear.coast(bdf, self.acceleration, 0.0);
        (shift, self.angular.coast(bdf, self.angular_acceleration, 0.0))
    }

    fn turned(&self, turn: Angular) -> Rotation {
        (rotation_from_angle(narrow_angular(turn)) * self.rotation).normalize()
    }
}
