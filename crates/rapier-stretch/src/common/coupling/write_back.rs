//! Writing what the solvers have done to a rigid body back to Rapier. Nothing else corrects a body.

use super::ccd::free_share;
use super::common::rapier::*;
use super::common::space;
use super::common::world::{
    BodyState, Environment, RapierSets, SpatialVector64, narrow, turned, wide, wide_angular,
};
use super::constraint_rows::ConstraintRows;
use super::multibody;
use super::solver_bodies::{IslandBody, SolverBodies};
use super::solver_body::SolverBody;

impl SolverBodies {
    /// Writes back the bodies of an island that has been solved. Those that sleep under the pull that they fell
    /// asleep with are left alone.
    pub fn write_back(
        &mut self,
        (island, rows): (&[IslandBody], &ConstraintRows),
        environment: &Environment,
        world: &mut RapierSets<'_>,
    ) {
        self.due.resize(self.all.len(), false);
        for &IslandBody { solver_body: place, .. } in island {
            self.due[place] =
                self.all[place].mobility.is_some() && self.all[place].judge(environment, world);
        }
        self.spread_due(rows);

        self.multibodies.clear();
        for &IslandBody { solver_body: place, .. } in island {
            let body = self.all[place].body;
            match world.multibody_joints.rigid_body_link(body) {
                _ if self.all[place].mobility.is_none() => {}
                Some(link) if self.multibodies.contains(&link.multibody) => {}
                Some(link) => self.multibodies.push(link.multibody),
                None => self.write_body(place, world),
            }
        }
        for index in 0..self.multibodies.len() {
            self.write_multibody(self.multibodies[index], island, world);
        }
    }

    /// Ends the step, once every island has been written back.
    pub fn end_step(&mut self, world: &mut RapierSets<'_>) {
        self.all.iter_mut().for_each(|body| body.settle(world));
        if !self.moved.is_empty() {
            world.bodies.propagate_modified_body_positions_to_colliders(world.colliders);
        }
    }

    /// Bodies that are joined or touch are written together, or Rapier would find them apart.
    fn spread_due(&mut self, rows: &ConstraintRows) {
        let mut spreading = true;
        while std::mem::take(&mut spreading) {
            for [a, b] in rows.pairs() {
                if self.due[a] != self.due[b] {
                    (self.due[a], self.due[b], spreading) = (true, true, true);
                }
            }
        }
    }

    /// Replaces Rapier's result with ours, unless ours has run wild.
    fn write_body(&mut self, place: usize, world: &mut RapierSets<'_>) {
        let (solver_body, due) = (&self.all[place], self.due[place]);
        let (handle, body) = (solver_body.body, &world.bodies[solver_body.body]);
        let [offset, speed] = solver_body.correction(body);
        let velocity = solver_body
            .flight
            .map_or(BodyState::of(body).velocity + speed, |it| it.velocity())
            .narrow();
        let sound = offset.norm().is_finite()
            && world.can_take(narrow(offset.linear), velocity.linear, velocity.angular);
        self.all[place].record.unwritten =
            if sound && !due { offset } else { SpatialVector64::default() };
        if !sound || !due && body.is_sleeping() {
            return;
        }
        if body.is_sleeping() {
            world.wake(handle);
        }
        if due && offset != SpatialVector64::default() {
            let is_solved = |body| self.find(body).is_some();
            let share = free_share(handle, narrow(offset.linear), is_solved, world);
            let pose = self.all[place].pose_after(offset, share, &world.bodies[handle]);
            world.bodies[handle].set_position(pose, false);
            self.moved.push(handle);
        }
        if speed != SpatialVector64::default() {
            let body = &mut world.bodies[handle];
            body.set_linvel(velocity.linear, false);
            body.set_angvel(velocity.angular, false);
        }
    }

    fn write_multibody(
        &mut self,
        index: MultibodyIndex,
        island: &[IslandBody],
        world: &mut RapierSets<'_>,
    ) {
        let is_link = |place: &usize| {
            let link = world.multibody_joints.rigid_body_link(self.all[*place].body);
            link.is_some_and(|link| link.multibody == index) && self.all[*place].mobility.is_some()
        };
        let links: Vec<_> =
            island.iter().map(|member| member.solver_body).filter(is_link).collect();
        let (due, first) = (links.iter().any(|&place| self.due[place]), self.all[links[0]].body);
        for &place in &links {
            let SolverBody { track, record, .. } = &mut self.all[place];
            record.unwritten = if due { SpatialVector64::default() } else { track.offset };
        }
        if world.bodies[first].is_sleeping() {
            if !due {
                return;
            }
            world.wake(first);
        }
        let correction = |body| {
            let track =
                links.iter().map(|&place| &self.all[place]).find(|it| it.body == body)?.track;
            Some([track.offset * f64::from(due), track.speed])
        };
        let moved = multibody::correct(index, |body| correction(body).unwrap_or_default(), world);
        if let (Some(true), Some(multibody)) = (moved, world.multibody_joints.get_multibody(index))
        {
            self.moved.extend(multibody.links().map(MultibodyLink::rigid_body_handle));
        }
    }
}

impl SolverBody {
    /// What the objects have changed of Rapier's result for `body`, as a move and a velocity.
    pub(super) fn correction(&self, body: &RigidBody) -> [SpatialVector64; 2] {
        let Some(flight) = self.flight else { return [self.track.offset, self.track.speed] };
        let end = BodyState::of(body);
        let angular = wide_angular(space::turn_of(self.rotation * end.pose.rotation.inverse()));
        [
            SpatialVector64 { linear: self.center - end.center(self.local_center), angular },
            flight.velocity() - end.velocity,
        ]
    }

    /// The pose of `body` with the `share` of its `offset` that is free of walls.
    fn pose_after(&mut self, offset: SpatialVector64, share: f32, body: &RigidBody) -> Pose {
        self.stopped_short = share < 1.0;
        self.center -= offset.linear * f64::from(1.0 - share);
        let rotation = if self.flight.is_some() {
            self.rotation
        } else {
            turned(*body.rotation(), offset.angular)
        };
        Pose::from_parts(narrow(self.center - wide(rotation * self.local_center)), rotation)
    }
}
