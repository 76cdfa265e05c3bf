//! A carrier's dealings with Rapier: what it is given before the step, and written after.

use super::super::super::contact::JUMP_SPEED;
use super::super::super::host::{Forces, RapierSets};
use super::super::super::rapier::*;
use super::super::super::space;
use super::super::math::*;
use super::carrier::{Carrier, Flight, Mobility, Path};
use super::track::Track;
use crate::STANDARD_GRAVITY;
use crate::bdf::Motion;

/// A sleeping body wakes when the pull changes by this share of the pull and its own weight, or when
/// the ropes would have moved it by [`WAKING_MOVE`], in m.
const WAKING_CHANGE: f64 = 0.002;
const WAKING_MOVE: f64 = 1e-4;
/// A loaded body may sleep after it has been slower than this, in m/s, for [`CALM`] seconds. Rapier's own
/// limit is a hundred times that, which on a rope can be far from rest.
const STILL: f64 = 1e-3;
const CALM: f32 = 0.25;

/// In m/s².
const GREATEST_ACCELERATION: f64 = 300.0;
/// In radians a step.
pub const QUICK_TURN: f64 = 0.2;

/// A body's state, as Rapier has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState {
    pose: Pose,
    velocity: Screw,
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
    pub(super) means: [Screw; 2],
    /// The force that Rapier was given for the ropes.
    pub applied: Screw,
    /// The ropes' mean force in this step, and whether any held or touched it.
    pub pull: Screw,
    pub engaged: bool,
    /// A rope is tied to it or gripped by it, and so goes where it goes.
    pub tied: bool,
    /// A rope or a link that is awake holds it or may touch it in this step.
    pub stirred: bool,
    /// A rope on it is still creeping or running.
    pub restless: bool,
    /// Of all the bodies that it was solved with, in kg.
    pub group_mass: f64,
    pub(super) calm_for: f32,
}

impl BodyState {
    pub fn of(body: &RigidBody) -> Self {
        let moves = body.is_enabled() && !body.is_fixed();
        let velocity =
            if moves { Screw::new(body.linvel(), body.angvel()) } else { Screw::default() };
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
        let rounding =
            16.0 * f64::from(f32::EPSILON) * (expected.norm() + f64::from(local.length()));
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

impl Carrier {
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
        let mut pull =
            Screw { linear: lasting(a.linear, b.linear), angular: lasting(a.angular, b.angular) };
        // On a body that turns much in a step, the moment of the pull does not last either.
        let turn = start.velocity.angular.norm() * f64::from(world.dt());
        pull.angular *= (1.0 - turn * turn / (QUICK_TURN * QUICK_TURN)).max(0.0);
        // A light body that is jammed under a great pull is too much for Rapier's contacts. The rig bears the
        // rest. A joint is told all, since it may be one that breaks.
        let most = record.group_mass * GREATEST_ACCELERATION * f64::from(world.length_unit());
        if pull.linear.norm() > most && world.jointed(self.body).next().is_none() {
            pull = pull * (most / pull.linear.norm());
        }
        if !body.is_sleeping() && !is_constrained(self.body, world) {
            // A step that will be redone needs no torque.
            pull.angular = Point::zeros();
        }
        let (force, torque) = (narrow(pull.linear), narrow_angular(pull.angular));
        record.applied = Screw::default();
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
        let leapt = body.is_kinematic() && speed >= JUMP_SPEED.into();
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
            let travel = Screw { linear, angular: turn.map(wide_angular).unwrap_or_default() };
            let final_move =
                if self.mobility.is_some() { end.velocity.linear * dt } else { linear };
            Path::Track(Track::new(travel, final_move, foreseen))
        };
    }

    /// Whether it sleeps under a pull that is no longer the one that it fell asleep with.
    pub(super) fn is_disturbed(&self, world: &RapierSets<'_>) -> bool {
        let body = &world.bodies[self.body];
        let moved = (self.center - BodyState::of(body).center(self.local_center)).norm();
        body.is_sleeping()
            && (self.differs(self.record.applied, WAKING_CHANGE, world)
                || moved > WAKING_MOVE * f64::from(world.length_unit()))
    }

    /// Whether the pull differs from `other` by over `share` of that and the body's weight.
    fn differs(&self, other: Screw, share: f64, world: &RapierSets<'_>) -> bool {
        let mass = world.bodies[self.body].mass();
        let weight = f64::from(mass.sqrt() * STANDARD_GRAVITY * world.length_unit());
        self.mobility.is_some_and(|w| {
            w.scale(self.record.pull - other).norm() > share * (w.scale(other).norm() + weight)
        })
    }

    /// If it sleeps and so do all that pull it, their pull stands. It may still be solved as a neighbour.
    pub(super) fn keep_sleeping_pull(&mut self, world: &RapierSets<'_>) {
        if let Path::Track(track) = &mut self.path
            && !self.record.stirred
            && world.bodies[self.body].is_sleeping()
        {
            (track.foreseen, self.record.pull) = (Screw::default(), self.record.applied);
        }
    }

    /// Whether ropes pulled it in its latest step, or in the latest that it was awake for.
    pub(super) fn is_loaded(&self) -> bool {
        [self.record.pull, self.record.means[0]] != [Screw::default(); 2]
    }

    pub fn was_teleported(&self) -> bool {
        self.record.teleported
    }

    /// Whether its motion is no longer the one that Rapier gave it.
    pub(super) fn is_changed(&self) -> bool {
        let corrected = self.correction() != <[Screw; 2]>::default();
        self.mobility.is_some() && (corrected || matches!(self.path, Path::Flight(_)))
    }

    /// How far Rapier moved it, if it follows a track.
    pub(super) fn travel(&self) -> Screw {
        if let Path::Track(track) = self.path {
            track.between([0.0, 1.0])
        } else {
            Screw::default()
        }
    }

    /// What the ropes have changed of Rapier's result, as a move and a velocity, if it follows a track.
    pub(super) fn correction(&self) -> [Screw; 2] {
        match self.path {
            Path::Track(track) => [track.offset, track.speed],
            Path::Flight(_) => Default::default(),
        }
    }

    /// Replaces Rapier's result with ours, unless ours has run wild.
    pub(super) fn write(&self, world: &mut RapierSets<'_>) {
        let body = &world.bodies[self.body];
        let (rotation, velocity) = match self.path {
            Path::Flight(Flight { linear, angular, .. }) => {
                (self.rotation, Screw { linear: linear.velocity, angular: angular.velocity })
            }
            Path::Track(Track { offset, speed, .. }) => {
                (turned(*body.rotation(), offset.angular), BodyState::of(body).velocity + speed)
            }
        };
        let translation = narrow(self.center - wide(rotation * self.local_center));
        let state = BodyState { pose: Pose::from_parts(translation, rotation), velocity };
        let shift = translation - body.translation();
        let (linear, angular) = (narrow(velocity.linear), narrow_angular(velocity.angular));
        if state.is_finite() && world.can_take(shift, linear, angular) {
            let body = &mut world.bodies[self.body];
            body.set_position(state.pose, false);
            body.set_linvel(linear, false);
            body.set_angvel(angular, false);
        }
    }

    /// Ends the step: keeps the pull for the next, and holds off sleep until the body has settled.
    pub(super) fn settle(&mut self, world: &mut RapierSets<'_>) {
        let body = &world.bodies[self.body];
        self.record.left_at = Some(*body.position());
        let rounding = 16.0 * f64::from(f32::EPSILON) * self.center.amax();
        let center = BodyState::of(body).center(self.local_center);
        let allowed = if body.is_sleeping() { f64::INFINITY } else { rounding };
        if !self.record.pull.norm().is_finite() || !self.center.norm().is_finite() {
            self.record = Record::default();
        } else if (self.center - center).norm() > allowed {
            self.center = center;
        }
        if self.mobility.is_none() {
            self.record.means = Default::default();
        }
        if self.mobility.is_none() || body.is_sleeping() {
            return;
        }
        let still = (STILL * f64::from(world.length_unit())).max(rounding / f64::from(world.dt()));
        let moving = self.record.restless || f64::from(body.linvel().length()) > still;
        let unsettled = self.differs(self.record.means[0], 0.5 * WAKING_CHANGE, world)
            || moving && self.differs(Screw::default(), WAKING_CHANGE, world);
        let record = &mut self.record;
        record.calm_for = if unsettled { 0.0 } else { record.calm_for + world.dt() };
        record.means = [record.pull, record.means[0]];

        if record.calm_for < CALM {
            world.put_off_sleep(self.body);
        }
    }
}
