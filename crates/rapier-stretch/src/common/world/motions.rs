//! How bodies moved in Rapier's step.
//!
//! A body's velocity after the step does not tell. It may have hit something on the way, and a position-based
//! kinematic body ends with no velocity if continuous collision detection has split the step.

use std::f32::consts::{PI, TAU};

use super::common::rapier::*;
use super::common::space;
use super::math::{Point, wide, wide_angular};
use super::sets::RapierSets;
use super::spatial::{SpatialVector32, SpatialVector64};

/// A body's state, as Rapier has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyState {
    pub pose: Pose,
    pub velocity: SpatialVector64,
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
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Motions {
    /// By the index of a body's handle: the handle, the latest step in which it was noted, and its state then.
    starts: Vec<Option<(RigidBodyHandle, u64, BodyState)>>,
    step: u64,
    /// The colliders that moved, each with a box around its whole path. Rapier's broad phase knows only where
    /// they ended up, which for a fast one can be beyond an object.
    pub swept: Vec<(ColliderHandle, Aabb)>,
}

impl Motions {
    /// Before Rapier's step: notes where the bodies that are awake start from.
    pub fn begin_step(&mut self, world: &RapierSets<'_>) {
        self.step += 1;
        world.islands.active_bodies().for_each(|body| self.note(body, world));
        if world.integration_parameters.max_ccd_substeps > 1 {
            // One that has just been woken or added is not among those yet.
            let kinematic = world.bodies.iter().filter(|(_, body)| body.is_kinematic());
            kinematic.for_each(|(body, _)| self.note(body, world));
        }
    }

    /// Notes the same of one more body.
    pub fn note(&mut self, body: RigidBodyHandle, world: &RapierSets<'_>) {
        let index = body.into_raw_parts().0 as usize;
        let Some(state) = world.bodies.get(body).map(BodyState::of).filter(BodyState::is_finite)
        else {
            return;
        };
        if self.starts.len() <= index {
            self.starts.resize(index + 1, None);
        }
        self.starts[index] = Some((body, self.step, state));
    }

    /// A body's state before Rapier's step, if it was noted.
    pub fn start(&self, body: RigidBodyHandle) -> Option<BodyState> {
        let (noted, step, state) = (*self.starts.get(body.into_raw_parts().0 as usize)?)?;
        (noted == body && step == self.step).then_some(state)
    }

    /// How far a body's centre of mass has moved in Rapier's step, and how far it has turned. It is `None` for a
    /// kinematic body that has leapt, and so has not swept through what lay between.
    pub fn travel(
        &self,
        handle: RigidBodyHandle,
        world: &RapierSets<'_>,
    ) -> Option<SpatialVector64> {
        let (body, dt) = (&world.bodies[handle], f64::from(world.dt()));
        let (end, local) = (BodyState::of(body), body.local_center_of_mass());
        let mut travel = end.velocity * dt;
        let (spun, by_pose) =
            (travel.angular.norm(), body.body_type() == RigidBodyType::KinematicPositionBased);
        if let Some(start) = self.start(handle) {
            travel.linear = end.center(local) - start.center(local);
            // Two poses cannot tell a fast spin from a slow one the other way.
            if end.pose.rotation == start.pose.rotation {
                travel.angular = Point::zeros();
            } else if by_pose || spun < 1.0 {
                travel.angular =
                    wide_angular(space::turn_of(end.pose.rotation * start.pose.rotation.inverse()));
            }
        } else if by_pose && spun > PI.into() {
            // Rapier takes the long way round from a quaternion to its negative.
            travel.angular *= 1.0 - f64::from(TAU) / spun;
        }
        let leap = f64::from(world.teleport_speed()) * dt;
        (!body.is_kinematic() || travel.linear.norm() < leap).then_some(travel)
    }

    /// The steady velocity that would have made that move.
    pub fn velocity(&self, handle: RigidBodyHandle, world: &RapierSets<'_>) -> SpatialVector32 {
        let (body, travel) = (&world.bodies[handle], self.travel(handle, world));
        if travel.is_some() && body.body_type() == RigidBodyType::KinematicVelocityBased {
            return SpatialVector32 { linear: body.linvel(), angular: body.angvel() };
        }
        (travel.unwrap_or_default() * (1.0 / f64::from(world.dt()))).narrow()
    }
}
