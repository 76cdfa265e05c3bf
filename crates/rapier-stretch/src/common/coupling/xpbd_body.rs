//! The dynamic bodies that one cloth or soft body pushes and pulls.
//!
//! Before Rapier's step a body is given the force that the object last had on it, so that Rapier
//! solves that force with the body's joints and contacts. In the object's substeps the body follows the
//! straight path that Rapier gave it, plus a correction: the force is taken back, and the pushes that
//! really happen are added. At rest the two cancel. The correction is then written to the body.

use super::common::rapier::*;
use super::common::space;
use super::common::world::{Forces, RapierSets, SpatialVector32};
use super::support;
use super::support::Support;

#[derive(Clone, Debug, Default)]
pub struct XpbdSolverBody {
    pub body: RigidBodyHandle,
    /// Before Rapier's step, unless the body was not known then.
    start: Option<Pose>,
    /// The object's mean force on it in its latest two waking steps, the latest first.
    pub(super) means: [SpatialVector32; 2],
    /// The force that Rapier was given.
    pub applied: SpatialVector32,
    /// Whether a pin or a contact has needed it in this step.
    pub engaged: bool,
    pub mass: f32,
    inv_mass: Vector,
    inv_inertia: AngularInertia,
    /// Where Rapier left its centre of mass, relative to the object's origin.
    center: Vector,
    /// The velocity along Rapier's path.
    pub path: SpatialVector32,
    /// The correction and its rate.
    pub offset: SpatialVector32,
    pub speed: SpatialVector32,
    /// The sum of this step's impulses.
    pub impulse: SpatialVector32,
    supports: Vec<Support>,
}

/// Whether our solver can move a body. A multibody's link has no velocity of its own to correct.
pub fn is_movable(handle: RigidBodyHandle, world: &RapierSets<'_>) -> bool {
    let free = |body: &RigidBody| {
        body.is_dynamic()
            && body.is_enabled()
            && !body.is_soft_frame()
            && body.position().is_finite()
    };
    world.bodies.get(handle).is_some_and(free)
        && world.multibody_joints.rigid_body_link(handle).is_none()
}

/// Substeps.
impl XpbdSolverBody {
    /// From its centre of mass to `point`, when `remaining` seconds of the step are left.
    pub fn arm(&self, point: Vector, remaining: f32) -> Vector {
        point - (self.center - self.path.linear * remaining + self.offset.linear)
    }

    /// The inverse mass of the end of `arm` along the unit vector `direction`.
    pub fn mobility(&self, arm: Vector, direction: Vector) -> f32 {
        let force = SpatialVector32 { linear: direction, angular: space::moment(arm, direction) };
        self.response(force).at(arm).dot(direction)
    }

    /// Pushes the end of `arm` by `push`, a mass times a distance, within a substep of `h`.
    pub fn push(&mut self, arm: Vector, push: Vector, h: f32) {
        self.shift(arm, push, h);
        self.impulse = self.impulse
            + SpatialVector32 { linear: push, angular: space::moment(arm, push) } * (1.0 / h);
    }

    /// Lets its supports undo the correction, as far as they can.
    pub fn lean_on_supports(&mut self, h: f32) {
        for index in 0..self.supports.len() {
            let Support { arm, normal, friction, load } = self.supports[index];
            let borne = load * h * h;
            let pressure =
                (-self.offset.at(arm).dot(normal) / self.mobility(arm, normal)).max(-borne);
            if !pressure.is_finite() {
                continue;
            }
            self.shift(arm, normal * pressure, h);
            let slip = (self.speed.at(arm) * h).reject_from_normalized(normal);
            if let Some(along) = slip.try_normalize() {
                let hold =
                    (slip.length() / self.mobility(arm, along)).min(friction * (borne + pressure));
                self.shift(arm, along * -hold, h);
            }
        }
    }

    fn shift(&mut self, arm: Vector, push: Vector, h: f32) {
        let moved =
            self.response(SpatialVector32 { linear: push, angular: space::moment(arm, push) });
        self.offset = self.offset + moved;
        self.speed = self.speed + moved * (1.0 / h);
    }

    pub fn predict(&mut self, h: f32) {
        self.speed = self.speed + self.response(self.applied) * -h;
        self.offset = self.offset + self.speed * h;
    }

    pub fn response(&self, force: SpatialVector32) -> SpatialVector32 {
        let angular = space::spin(self.inv_inertia, force.angular);
        SpatialVector32 { linear: self.inv_mass * force.linear, angular }
    }
}

/// Its dealings with Rapier.
impl XpbdSolverBody {
    /// Takes up the path that Rapier has just given the body.
    fn follow(&mut self, origin: Vector, world: &RapierSets<'_>) {
        let body = &world.bodies[self.body];
        let (end, local) = (*body.position(), body.local_center_of_mass());
        let path = match self.start {
            Some(start) if start == end => SpatialVector32::default(),
            Some(start) => {
                let swung = end.rotation * local - start.rotation * local;
                let turn = space::turn_of(end.rotation * start.rotation.inverse());
                // Two poses cannot tell a fast spin from a slow one the other way.
                let spun = body.angvel() * world.dt();
                let fast = space::angular_parts(spun).iter().any(|angle| angle.abs() > 1.0);
                let angular = if fast { spun } else { turn };
                SpatialVector32 { linear: end.translation - start.translation + swung, angular }
                    * (1.0 / world.dt())
            }
            None => SpatialVector32 { linear: body.linvel(), angular: body.angvel() },
        };
        let mut supports = std::mem::take(&mut self.supports);
        let weight = world.gravity * (body.mass() * body.gravity_scale());
        support::find(body, weight + self.applied.linear, world, &mut supports);
        *self = Self {
            supports,
            body: self.body,
            means: self.means,
            applied: self.applied,
            mass: body.mass(),
            inv_mass: body.mass_properties().effective_inv_mass,
            inv_inertia: body.mass_properties().effective_world_inv_inertia,
            center: (end.translation - origin) + end.rotation * local,
            path,
            ..Self::default()
        };
    }

    pub fn is_loaded(&self) -> bool {
        self.means != <[SpatialVector32; 2]>::default()
    }
}

#[derive(Clone, Debug, Default)]
pub struct XpbdSolverBodies {
    pub all: Vec<XpbdSolverBody>,
}

impl XpbdSolverBodies {
    /// Before Rapier's step: gives each body the force that is expected.
    pub fn predict(&mut self, world: &RapierSets<'_>, forces: &mut Forces) {
        self.all.retain(|solver_body| is_movable(solver_body.body, world));
        for solver_body in &mut self.all {
            solver_body.start = Some(*world.bodies[solver_body.body].position());
            // A jolt is not worth repeating, so the smaller of two steps' forces is taken.
            let [a, b] = solver_body.means;
            let pull = if a.linear.length_squared() < b.linear.length_squared() { a } else { b };
            solver_body.applied = SpatialVector32::default();
            if pull != SpatialVector32::default()
                && forces.add_force(solver_body.body, pull.linear).is_ok()
            {
                solver_body.applied.linear = pull.linear;
                if forces.add_torque(solver_body.body, pull.angular).is_ok() {
                    solver_body.applied.angular = pull.angular;
                }
            }
        }
    }

    /// After Rapier's step, and before any [`meet`](Self::meet).
    pub fn follow(&mut self, origin: Vector, world: &RapierSets<'_>) {
        self.all.retain(|solver_body| is_movable(solver_body.body, world));
        self.all.iter_mut().for_each(|solver_body| solver_body.follow(origin, world));
    }

    /// The index of a body's solver body, if the body can be moved.
    pub fn meet(
        &mut self,
        body: RigidBodyHandle,
        origin: Vector,
        world: &RapierSets<'_>,
    ) -> Option<usize> {
        self.all.iter().position(|solver_body| solver_body.body == body).or_else(|| {
            is_movable(body, world).then(|| {
                let mut solver_body = XpbdSolverBody { body, ..XpbdSolverBody::default() };
                solver_body.follow(origin, world);
                self.all.push(solver_body);
                self.all.len() - 1
            })
        })
    }

    /// Forgets the bodies, and wakes those that bore a load.
    pub fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        self.all
            .drain(..)
            .filter(XpbdSolverBody::is_loaded)
            .for_each(|solver_body| world.wake(solver_body.body));
    }
}
