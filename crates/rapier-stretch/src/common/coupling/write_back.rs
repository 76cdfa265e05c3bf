//! Writing what the solvers have done to a rigid body back to Rapier.

use super::common::rapier::*;
use super::common::space;
use super::common::world::{
    RapierSets, SpatialVector32, SpatialVector64, XPBD_REST_SPEED, narrow, narrow_angular, turned,
    wide,
};
use super::multibody;
use super::prediction::BodyState;
use super::solver_bodies::{IslandBody, SolverBodies};
use super::solver_body::{Flight, Path, SolverBody};
use super::track::Track;
use super::xpbd_body::{XpbdSolverBodies, XpbdSolverBody};
use crate::base::STANDARD_GRAVITY;

/// A force is worth a body's notice from this share of the body's weight and load on.
const NOTICED: f32 = 0.02;

/// For the implicit solver.
impl SolverBodies {
    /// Writes back the bodies of an island that has been solved. If they sleep, and the pull on all of them is the
    /// one that they fell asleep with, they are left alone.
    pub fn write_back(&mut self, island: &[IslandBody], world: &mut RapierSets<'_>) {
        let members = || island.iter().map(|member| &self.all[member.solver_body]);
        let disturbed = members().any(|member| member.is_disturbed(world));
        self.multibodies.clear();
        for member in members().filter(|member| member.is_changed()) {
            if world.bodies[member.body].is_sleeping() {
                if !disturbed {
                    continue;
                }
                world.wake(member.body);
            }
            match world.multibody_joints.rigid_body_link(member.body) {
                Some(link) if self.multibodies.contains(&link.multibody) => {}
                Some(link) => self.multibodies.push(link.multibody),
                None => member.write_back(world),
            }
        }
        for &multibody in &self.multibodies {
            let member = |body| members().find(|member| member.body == body);
            let correction = |body| member(body).map(SolverBody::correction).unwrap_or_default();
            multibody::correct(multibody, correction, world);
        }
    }

    /// Ends the step, once every island has been written back.
    pub fn end_step(&mut self, world: &mut RapierSets<'_>) {
        self.all.iter_mut().for_each(|body| body.settle(world));
        if self.all.iter().any(SolverBody::is_changed) {
            world.bodies.propagate_modified_body_positions_to_colliders(world.colliders);
        }
    }
}

impl SolverBody {
    /// Whether its motion is no longer the one that Rapier gave it.
    pub(super) fn is_changed(&self) -> bool {
        let corrected = self.correction() != <[SpatialVector64; 2]>::default();
        self.mobility.is_some() && (corrected || matches!(self.path, Path::Flight(_)))
    }

    /// What the ropes have changed of Rapier's result, as a move and a velocity, if it follows a track.
    pub(super) fn correction(&self) -> [SpatialVector64; 2] {
        match self.path {
            Path::Track(track) => [track.offset, track.speed],
            Path::Flight(_) => Default::default(),
        }
    }

    /// Replaces Rapier's result with ours, unless ours has run wild.
    pub(super) fn write_back(&self, world: &mut RapierSets<'_>) {
        let body = &world.bodies[self.body];
        let (rotation, velocity) = match self.path {
            Path::Flight(Flight { linear, angular, .. }) => (
                self.rotation,
                SpatialVector64 { linear: linear.velocity, angular: angular.velocity },
            ),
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
}

/// For XPBD.
impl XpbdSolverBodies {
    /// After the object's step: corrects the bodies, and forgets those that have left.
    pub fn write_back(&mut self, world: &mut RapierSets<'_>) {
        self.all.iter_mut().for_each(|solver_body| solver_body.write_back(world));
        if self.all.iter().any(|solver_body| solver_body.offset != SpatialVector32::default()) {
            world.bodies.propagate_modified_body_positions_to_colliders(world.colliders);
        }
        self.all.retain(|solver_body| solver_body.engaged || solver_body.is_loaded());
    }
}

impl XpbdSolverBody {
    /// Writes the correction to the body. A sleeping one is left alone while its load stays the same.
    fn write_back(&mut self, world: &mut RapierSets<'_>) {
        let (dt, unit) = (world.dt(), world.length_unit());
        let pull = self.impulse * (1.0 / dt);
        let finite = (self.offset + self.speed + pull).is_finite();
        if !(finite && world.can_take(self.offset.linear, self.speed.linear, self.speed.angular)) {
            self.means = Default::default();
            return;
        }
        let load = self.response(pull).linear.length();
        let noticed = NOTICED * (STANDARD_GRAVITY * unit + load);
        let disturbed = self.response(pull + self.applied * -1.0).linear.length() > noticed;
        if disturbed {
            world.wake(self.body);
        } else if world.bodies[self.body].is_sleeping() {
            return;
        }
        self.means = [pull, self.means[0]];
        if (self.offset, self.speed) == Default::default() {
            return;
        }

        let body = &mut world.bodies[self.body];
        let (mut pose, local) = (*body.position(), body.local_center_of_mass());
        let rotation = space::turned(pose.rotation, self.offset.angular);
        pose.translation += self.offset.linear + (pose.rotation * local - rotation * local);
        body.set_position(Pose::from_parts(pose.translation, rotation), false);
        body.set_linvel(body.linvel() + self.speed.linear, false);
        body.set_angvel(body.angvel() + self.speed.angular, false);
        if load > noticed && body.linvel().length() > XPBD_REST_SPEED * unit {
            world.put_off_sleep(self.body);
        }
    }
}
