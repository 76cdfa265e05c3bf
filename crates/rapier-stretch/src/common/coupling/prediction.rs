//! What a body is given before Rapier's step, and how that step is followed afterwards.

use super::common::rapier::*;
use super::common::space;
use super::common::world::{
    F32_ROUNDING, Forces, Point, RapierSets, SpatialVector64, TELEPORT_SPEED, direction, narrow,
    narrow_angular, turned, wide, wide_angular,
};
use super::solver_body::{Flight, Mobility, Path, SolverBody};
use super::track::Track;
use crate::numerics::bdf2::Motion;

/// In m/s².
const GREATEST_ACCELERATION: f64 = 300.0;
/// In radians a step.
pub const QUICK_TURN: f64 = 0.2;

/// A body's state, as Rapier has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState {
    pub pose: Pose,
    pub velocity: SpatialVector64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    /// The pose that it was left in after the previous step.
    pub(super) left_at: Option<Pose>,
    /// Before Rapier's step, unless it was not known then.
    pub(super) start: Option<BodyState>,
    /// The game has moved it since the previous step or, after Rapier's step, made it leap in that.
    pub teleported: bool,
    /// The ropes' mean force over its latest two waking steps, the latest first.
    pub(super) means: [SpatialVector64; 2],
    /// The force that Rapier was given for the ropes.
    pub applied: SpatialVector64,
    /// The ropes' mean force in this step, and whether any held or touched it.
    pub pull: SpatialVector64,
    pub engaged: bool,
    /// A rope is tied to it or gripped by it, and so goes where it goes.
    pub tied: bool,
    /// A rope or a link that is awake holds it or may touch it in this step.
    pub stirred: bool,
    /// A rope on it is still creeping or running.
    pub restless: bool,
    /// Of all the bodies that it was solved with, in kg.
    pub island_mass: f64,
    pub(super) calm_for: f32,
}

impl BodyState {
    pub fn of(body: &RigidBody) -> Self {
        let moves = body.is_enabled() && !body.is_fixed();
        let velocity = if moves {
            SpatialVector64::new(body.linvel(), body.angvel())
        } else {
            SpatialVector64::default()
        };
        Self { pose: *body.position(), velocity }
    }

    pub fn center(&self, local: Vector) -> Point {
        wide(self.pose.translation) + wide(self.pose.rotation * local)
    }

    pub fn is_finite(&self) -> bool {
        self.pose.is_finite() && self.velocity.norm() < f32::MAX.into()
    }

    /// Whether forces alone can have taken `body` from this state to `end` in `dt`. If not, Rapier has
    /// stopped it short of a wall.
    fn flew_to(&self, end: &Self, body: &RigidBody, dt: f64) -> bool {
        let (local, [v0, v1]) =
            (body.local_center_of_mass(), [self, end].map(|s| s.velocity.linear));
        let expected = self.center(local) + (v0 + v1) * (0.5 * dt);
        let change = (v1 - v0).norm() + f64::from(body.linear_damping()) * v0.norm() * dt;
        let rounding = f64::from(F32_ROUNDING) * (expected.norm() + f64::from(local.length()));
        (expected - end.center(local)).norm() <= (0.6 * change + 1e-3 * v0.norm()) * dt + rounding
    }
}

/// What can be expected to last of two steps' forces. A jolt or a shake is not worth repeating.
fn lasting(a: Point, b: Point) -> Point {
    let (lesser, greater) = if a.norm() < b.norm() { (a, b) } else { (b, a) };
    lesser * direction(lesser).dot(&direction(greater)).max(0.0)
}

/// Whether a body has a joint or a contact.
fn is_constrained(body: RigidBodyHandle, world: &RapierSets<'_>) -> bool {
    world.multibody_joints.rigid_body_link(body).is_some()
        || world.jointed(body).next().is_some()
        || world.touching(body).next().is_some()
}

impl SolverBody {
    /// Before Rapier's step: notes where the body is, and gives it the pull that is expected.
    pub(super) fn predict(&mut self, world: &RapierSets<'_>, forces: &mut Forces) {
        let (body, record) = (&world.bodies[self.body], &mut self.record);
        let (start, local) = (BodyState::of(body), body.local_center_of_mass());
        record.teleported = record.left_at != Some(start.pose);
        if record.teleported || local != self.local_center {
            (self.center, self.local_center) = (start.center(local), local);
        }
        (self.rotation, record.start) = (start.pose.rotation, Some(start));

        if record.teleported && record.left_at.is_some() && !record.tied {
            record.means = Default::default();
        }
        let [a, b] = record.means;
        let mut pull = SpatialVector64 {
            linear: lasting(a.linear, b.linear),
            angular: lasting(a.angular, b.angular),
        };
        // On a body that turns much in a step, the moment of the pull does not last either.
        let turn = start.velocity.angular.norm() * f64::from(world.dt());
        pull.angular *= (1.0 - turn * turn / (QUICK_TURN * QUICK_TURN)).max(0.0);
        // A light body that is jammed under a great pull is too much for Rapier's contacts. The constraint
        // rows bear the rest. A joint is told all, since it may be one that breaks.
        let most = record.island_mass * GREATEST_ACCELERATION * f64::from(world.length_unit());
        if pull.linear.norm() > most && world.jointed(self.body).next().is_none() {
            pull = pull * (most / pull.linear.norm());
        }
        if !body.is_sleeping() && !is_constrained(self.body, world) {
            // A step that will be redone needs no torque.
            pull.angular = Point::zeros();
        }
        let (force, torque) = (narrow(pull.linear), narrow_angular(pull.angular));
        record.applied = SpatialVector64::default();
        if force != Vector::ZERO && forces.add_force(self.body, force).is_ok() {
            record.applied.linear = wide(force);
        }
        if pull.angular != Point::zeros() && forces.add_torque(self.body, torque).is_ok() {
            record.applied.angular = wide_angular(torque);
        }
    }

    /// After Rapier's step: goes back to its start, and chooses how to follow it.
    pub(super) fn rewind(&mut self, world: &RapierSets<'_>) {
        let (body, dt) = (&world.bodies[self.body], f64::from(world.dt()));
        let (end, local) = (BodyState::of(body), self.local_center);
        self.mobility = Mobility::of(body);
        let foreseen =
            self.mobility.map(|w| w.acceleration(self.record.applied)).unwrap_or_default();
        (self.record.pull, self.record.engaged, self.record.stirred) = Default::default();

        let speed = end.velocity.linear.norm() / f64::from(world.length_unit());
        let leapt = body.is_kinematic() && speed >= TELEPORT_SPEED.into();
        let undisturbed = !std::mem::replace(&mut self.record.teleported, leapt);

        let Some(start) = self.record.start.filter(|_| !leapt) else {
            let travel = end.velocity * if leapt { 0.0 } else { dt };
            self.center = end.center(local) - travel.linear;
            self.rotation = turned(end.pose.rotation, -travel.angular);
            self.path = Path::Track(Track::new(travel, travel.linear, foreseen));
            return;
        };
        let free =
            self.mobility.is_some() && !body.is_sleeping() && !is_constrained(self.body, world);
        self.path = if free && start.flew_to(&end, body, dt) {
            let steady = |velocity| Motion::steady(velocity);
            let (mut linear, mut angular) = match self.path {
                Path::Flight(flight) if undisturbed => (flight.linear, flight.angular),
                _ => (steady(start.velocity.linear), steady(start.velocity.angular)),
            };
            linear.kick(start.velocity.linear - linear.velocity);
            angular.kick(start.velocity.angular - angular.velocity);
            let acceleration = (end.velocity - start.velocity) * (1.0 / dt) - foreseen;
            Path::Flight(Flight { linear, angular, acceleration })
        } else {
            let turn = (end.pose.rotation != start.pose.rotation)
                .then(|| space::turn_of(end.pose.rotation * start.pose.rotation.inverse()));
            let linear = end.center(local) - start.center(local);
            let travel =
                SpatialVector64 { linear, angular: turn.map(wide_angular).unwrap_or_default() };
            let final_move =
                if self.mobility.is_some() { end.velocity.linear * dt } else { linear };
            Path::Track(Track::new(travel, final_move, foreseen))
        };
    }

    pub fn was_teleported(&self) -> bool {
        self.record.teleported
    }

    /// How far Rapier moved it, if it follows a track.
    pub(super) fn travel(&self) -> SpatialVector64 {
        if let Path::Track(track) = self.path {
            track.between([0.0, 1.0])
        } else {
            SpatialVector64::default()
        }
    }
}
