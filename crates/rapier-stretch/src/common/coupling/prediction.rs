//! What a body is given before Rapier's step, and how that step is followed afterwards.

use super::common::rapier::*;
use super::common::world::{
    BODY_CALM_TIME, BodyState, F32_ROUNDING, Forces, Motions, Point, RapierSets, SpatialVector32,
    SpatialVector64, StepContext, direction, turned, wide, wide_angular,
};
use super::flight::Flight;
use super::solver_body::{Mobility, SolverBody};
use super::track::Track;
use crate::numerics::bdf2::Motion;

/// The most that is foreseen for a body with no joints, in m/s².
const GREATEST_ACCELERATION: f64 = 300.0;
/// The same for one that an object lies on. Rapier's soft contacts would let it sink and rock under more.
const GREATEST_PRESSING: f64 = 30.0;
/// The most that `a·h²` may be for a jointed body in one of Rapier's substeps, in m.
const LONGEST_PULL: f32 = 1e-3;
/// In radians a step.
pub const QUICK_TURN: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// The pose that it was left in after the previous step.
    pub(super) left_at: Option<Pose>,
    /// It was known before Rapier's step.
    pub(super) kept: bool,
    /// The game has moved it since the previous step or, after Rapier's step, made it leap in that.
    pub teleported: bool,
    /// The objects' mean force over its latest two waking steps, the latest first.
    pub(super) means: [SpatialVector64; 2],
    /// The force that Rapier was given for the objects, or that the body sleeps under.
    pub applied: SpatialVector64,
    /// The objects' mean force in this step, and whether any held or touched it.
    pub pull: SpatialVector64,
    pub engaged: bool,
    /// A rope is tied to it or gripped by it, and so goes where it goes.
    pub tied: bool,
    /// A cloth or a soft body acts on it in this step, which leaves it some jitter.
    pub on_particles: bool,
    /// A rope on it is still creeping or running.
    pub restless: bool,
    /// Of all the bodies that it was solved with, in kg.
    pub island_mass: f64,
    pub(super) calm_for: f32,
    /// The correction to its pose that has been kept from Rapier, so that the body can fall asleep.
    pub(super) unwritten: SpatialVector64,
}

impl Default for Record {
    fn default() -> Self {
        let zero = SpatialVector64::default();
        Self {
            left_at: None,
            kept: false,
            teleported: false,
            means: [zero; 2],
            applied: zero,
            pull: zero,
            engaged: false,
            tied: false,
            on_particles: false,
            restless: false,
            island_mass: 0.0,
            // Until an object unsettles it, it may sleep as it would have.
            calm_for: BODY_CALM_TIME,
            unwritten: zero,
        }
    }
}

/// Whether forces alone can have taken `body` from `start` to where it is in `dt`. If not, Rapier has
/// stopped it short of a wall.
fn has_flown(body: &RigidBody, start: &BodyState, dt: f64) -> bool {
    let (local, end) = (body.local_center_of_mass(), BodyState::of(body));
    let [v0, v1] = [start, &end].map(|state| state.velocity.linear);
    let expected = start.center(local) + (v0 + v1) * (0.5 * dt);
    let change = (v1 - v0).norm() + f64::from(body.linear_damping()) * v0.norm() * dt;
    let rounding = f64::from(F32_ROUNDING) * (expected.norm() + f64::from(local.length()));
    (expected - end.center(local)).norm() <= (0.6 * change + 1e-3 * v0.norm()) * dt + rounding
}

/// What can be expected to last of two steps' forces. A jolt or a shake is not worth repeating.
fn lasting(a: Point, b: Point) -> Point {
    let (lesser, greater) = if a.norm() < b.norm() { (a, b) } else { (b, a) };
    lesser * direction(lesser).dot(&direction(greater)).max(0.0)
}

/// Whether a body has a joint or a contact.
pub fn is_constrained(body: RigidBodyHandle, world: &RapierSets<'_>) -> bool {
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
            record.unwritten = SpatialVector64::default();
        }
        (self.rotation, record.kept) =
            (turned(start.pose.rotation, record.unwritten.angular), true);
        if record.teleported && record.left_at.is_some() && !record.tied {
            record.means = Default::default();
        }

        self.record.applied = SpatialVector64::default();
        // Any write to a body costs Rapier its caches, so one that sleeps is given nothing.
        if body.is_sleeping() {
            return;
        }
        let SpatialVector32 { linear: force, angular: torque } = self.expected_pull(world).narrow();
        if force != Vector::ZERO && forces.add_force(self.body, force).is_ok() {
            self.record.applied.linear = wide(force);
        }
        if torque != AngVector::default() && forces.add_torque(self.body, torque).is_ok() {
            self.record.applied.angular = wide_angular(torque);
        }
    }

    fn expected_pull(&self, world: &RapierSets<'_>) -> SpatialVector64 {
        let (body, [a, b]) = (&world.bodies[self.body], self.record.means);
        let mut pull = SpatialVector64 {
            linear: lasting(a.linear, b.linear),
            angular: lasting(a.angular, b.angular),
        };
        // On a body that turns much in a step, the moment of the pull does not last either.
        let turn = wide_angular(body.angvel()).norm() * f64::from(world.dt());
        pull.angular *= (1.0 - turn * turn / (QUICK_TURN * QUICK_TURN)).max(0.0);
        // A great pull on a light body is too much for Rapier's contacts, and would squirt it out from under its
        // load. The constraint rows bear the rest. A joint is told all, since it may be one that breaks.
        let lain_on = !self.record.tied && pull.linear.dot(&wide(world.gravity)) > 0.0;
        let greatest = if lain_on { GREATEST_PRESSING } else { GREATEST_ACCELERATION };
        let most = f64::from(body.mass()) * greatest * f64::from(world.length_unit());

        if pull.linear.norm() > most && world.jointed(self.body).next().is_none() {
            pull = pull * (most / pull.linear.norm());
        }
        if pull.angular != Point::zeros()
            && !body.is_sleeping()
            && !is_constrained(self.body, world)
        {
            // A torque is foreseen only for the sake of joints and contacts.
            pull.angular = Point::zeros();
        }
        pull
    }

    /// Whether an impulse joint locks it to another dynamic body.
    pub(super) fn is_in_chain(&self, world: &RapierSets<'_>) -> bool {
        let is_dynamic = |body| world.bodies.get(body).is_some_and(RigidBody::is_dynamic);
        let mut joints = world.impulse_joints.attached_joints(self.body);
        joints.any(|(a, b, _, joint)| {
            !joint.data.locked_axes.is_empty() && is_dynamic(a) && is_dynamic(b)
        })
    }

    /// The substeps that Rapier needs to pass the foreseen pull on through the body's joints.
    ///
    /// One pass leaves a joint between a light and a heavy body open by a part of `a·h²`. A ragdoll on a rope would
    /// have to be closed up after every step, and would never sleep.
    pub fn substeps_for_pull(&self, world: &RapierSets<'_>) -> usize {
        let base = world.base_substeps();
        if self.record.applied.linear == Point::zeros() || !self.is_in_chain(world) {
            return base;
        }
        let acceleration =
            self.record.applied.linear.norm() as f32 / world.bodies[self.body].mass();
        let needed = world.dt() * (acceleration / (LONGEST_PULL * world.length_unit())).sqrt();
        // It is doubled as often as needed, and so seldom changes.
        base * ((needed / base as f32).min(1024.0).ceil() as usize).next_power_of_two()
    }

    /// After Rapier's step: goes back to its start, and chooses how to follow it.
    pub(super) fn rewind(&mut self, step: &StepContext<'_>, motions: &Motions) {
        let world = &step.world;
        let (body, dt) = (&world.bodies[self.body], f64::from(world.dt()));
        let (end, travel) = (BodyState::of(body), motions.travel(self.body, world));
        self.mobility = Mobility::of(body);
        if body.is_sleeping() {
            self.record.applied = self.expected_pull(world);
        }
        let record = &mut self.record;
        (record.pull, record.engaged, record.on_particles) = Default::default();
        let undisturbed = !std::mem::replace(&mut record.teleported, travel.is_none());
        let start = motions.start(self.body).filter(|_| record.kept && travel.is_some());
        let travel = travel.unwrap_or_default();
        if start.is_none() {
            self.center = end.center(self.local_center) - travel.linear;
            self.rotation = turned(end.pose.rotation, -travel.angular);
            record.unwritten = SpatialVector64::default();
        }

        let foreseen = self.mobility.map(|w| w.acceleration(record.applied)).unwrap_or_default();
        let final_move =
            if self.mobility.is_some() { end.velocity.linear * dt } else { travel.linear };
        self.track = Track::new(travel, final_move, foreseen);
        (self.track.offset, self.track.inherited) = (record.unwritten, record.unwritten);
        if !body.is_sleeping() {
            record.unwritten = SpatialVector64::default();
        }

        let history = self.flight.take().filter(|_| undisturbed);
        if let (Some(start), Some(mobility)) = (start, &self.mobility)
            && !body.is_sleeping()
            && !is_constrained(self.body, world)
            && has_flown(body, &start, dt)
        {
            let steady = || {
                Flight::new(
                    Motion::steady(start.velocity.linear),
                    Motion::steady(start.velocity.angular),
                )
            };
            let timing = (world.dt(), step.substeps_of([self.body; 2]));
            self.flight.insert(history.unwrap_or_else(steady)).begin_step(
                (body, mobility),
                &start,
                foreseen,
                timing,
            );
        }
    }

    pub fn was_teleported(&self) -> bool {
        self.record.teleported
    }

    /// Follows a move of the whole world by `shift`.
    pub fn translate(&mut self, shift: Vector) {
        self.center += wide(shift);
        self.record.left_at.iter_mut().for_each(|pose| pose.translation += shift);
    }
}
