//! The dynamic bodies that one cloth or soft body pushes and pulls.
//!
//! Before Rapier's step a body is given the force that the object last had on it, so that Rapier
//! solves that force with the body's joints and contacts. In the object's substeps the body follows the
//! straight path that Rapier gave it, plus a correction: the force is taken back, and the pushes that
//! really happen are added. At rest the two cancel. The correction is then written to the body.

use std::ops::{Add, Mul};

use super::super::host::{Forces, RapierSets};
use super::super::rapier::*;
use super::super::space;
use super::support::{self, Support};
use crate::STANDARD_GRAVITY;

/// A force is worth a body's notice from this share of the body's weight and load on.
const NOTICED: f32 = 0.02;
/// A loaded body stays awake while it is faster than this, in m/s. Rapier would put it to sleep at the
/// top of a slow bounce.
const STILL: f32 = 5e-3;

/// A linear and an angular quantity: a move and a turn, their rates, or a force and a torque.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    pub linear: Vector,
    pub angular: AngVector,
}

impl Twist {
    /// The motion of the end of `arm`.
    pub fn at(self, arm: Vector) -> Vector {
        self.linear + space::swing(self.angular, arm)
    }

    fn is_finite(self) -> bool {
        self.at(Vector::ONE).is_finite()
    }
}

impl Add for Twist {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Mul<f32> for Twist {
    type Output = Self;

    fn mul(self, scale: f32) -> Self {
        Self { linear: self.linear * scale, angular: self.angular * scale }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Partner {
    pub body: RigidBodyHandle,
    /// Before Rapier's step, unless the body was not known then.
    start: Option<Pose>,
    /// The object's mean force on it in its latest two waking steps, the latest first.
    pub(super) means: [Twist; 2],
    /// The force that Rapier was given.
    applied: Twist,
    /// Whether a pin or a contact has needed it in this step.
    pub engaged: bool,
    pub mass: f32,
    inv_mass: Vector,
    inv_inertia: AngularInertia,
    /// Where Rapier left its centre of mass, relative to the object's origin.
    center: Vector,
    /// The velocity along Rapier's path.
    pub path: Twist,
    /// The correction and its rate.
    pub offset: Twist,
    speed: Twist,
    /// The sum of this step's impulses.
    impulse: Twist,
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
impl Partner {
    /// From its centre of mass to `point`, when `remaining` seconds of the step are left.
    pub fn arm(&self, point: Vector, remaining: f32) -> Vector {
        point - (self.center - self.path.linear * remaining + self.offset.linear)
    }

    /// The inverse mass of the end of `arm` along the unit vector `direction`.
    pub fn mobility(&self, arm: Vector, direction: Vector) -> f32 {
        let force = Twist { linear: direction, angular: space::moment(arm, direction) };
        self.response(force).at(arm).dot(direction)
    }

    /// Pushes the end of `arm` by `push`, a mass times a distance, within a substep of `h`.
    pub fn push(&mut self, arm: Vector, push: Vector, h: f32) {
        self.shift(arm, push, h);
        self.impulse =
            self.impulse + Twist { linear: push, angular: space::moment(arm, push) } * (1.0 / h);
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
        let moved = self.response(Twist { linear: push, angular: space::moment(arm, push) });
        self.offset = self.offset + moved;
        self.speed = self.speed + moved * (1.0 / h);
    }

    pub fn predict(&mut self, h: f32) {
        self.speed = self.speed + self.response(self.applied) * -h;
        self.offset = self.offset + self.speed * h;
    }

    fn response(&self, force: Twist) -> Twist {
        let angular = space::spin(self.inv_inertia, force.angular);
        Twist { linear: self.inv_mass * force.linear, angular }
    }
}

/// Its dealings with Rapier.
impl Partner {
    /// Takes up the path that Rapier has just given the body.
    fn follow(&mut self, origin: Vector, world: &RapierSets<'_>) {
        let body = &world.bodies[self.body];
        let (end, local) = (*body.position(), body.local_center_of_mass());
        let path = match self.start {
            Some(start) if start == end => Twist::default(),
            Some(start) => {
                let swung = end.rotation * local - start.rotation * local;
                let turn = space::turn_of(end.rotation * start.rotation.inverse());
                // Two poses cannot tell a fast spin from a slow one the other way.
                let spun = body.angvel() * world.dt();
                let fast = space::angular_parts(spun).iter().any(|angle| angle.abs() > 1.0);
                let angular = if fast { spun } else { turn };
                Twist { linear: end.translation - start.translation + swung, angular }
                    * (1.0 / world.dt())
            }
            None => Twist { linear: body.linvel(), angular: body.angvel() },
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

    /// Writes the correction to the body. A sleeping one is left alone while its load stays the same.
    fn correct(&mut self, world: &mut RapierSets<'_>) {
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
        if load > noticed && body.linvel().length() > STILL * unit {
            world.put_off_sleep(self.body);
        }
    }

    fn is_loaded(&self) -> bool {
        self.means != <[Twist; 2]>::default()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Partners {
    pub all: Vec<Partner>,
}

impl Partners {
    /// Before Rapier's step: gives each body the force that is expected.
    pub fn prepare(&mut self, world: &RapierSets<'_>, forces: &mut Forces) {
        self.all.retain(|partner| is_movable(partner.body, world));
        for partner in &mut self.all {
            partner.start = Some(*world.bodies[partner.body].position());
            // A jolt is not worth repeating, so the smaller of two steps' forces is taken.
            let [a, b] = partner.means;
            let pull = if a.linear.length_squared() < b.linear.length_squared() { a } else { b };
            partner.applied = Twist::default();
            if pull != Twist::default() && forces.add_force(partner.body, pull.linear).is_ok() {
                partner.applied.linear = pull.linear;
                if forces.add_torque(partner.body, pull.angular).is_ok() {
                    partner.applied.angular = pull.angular;
                }
            }
        }
    }

    /// After Rapier's step, and before any [`meet`](Self::meet).
    pub fn follow(&mut self, origin: Vector, world: &RapierSets<'_>) {
        self.all.retain(|partner| is_movable(partner.body, world));
        self.all.iter_mut().for_each(|partner| partner.follow(origin, world));
    }

    /// The index of a body's partner, if the body can be moved.
    pub fn meet(
        &mut self,
        body: RigidBodyHandle,
        origin: Vector,
        world: &RapierSets<'_>,
    ) -> Option<usize> {
        self.all.iter().position(|partner| partner.body == body).or_else(|| {
            is_movable(body, world).then(|| {
                let mut partner = Partner { body, ..Partner::default() };
                partner.follow(origin, world);
                self.all.push(partner);
                self.all.len() - 1
            })
        })
    }

    /// After the object's step: corrects the bodies, and forgets those that have left.
    pub fn correct(&mut self, world: &mut RapierSets<'_>) {
        self.all.iter_mut().for_each(|partner| partner.correct(world));
        if self.all.iter().any(|partner| partner.offset != Twist::default()) {
            world.bodies.propagate_modified_body_positions_to_colliders(world.colliders);
        }
        self.all.retain(|partner| partner.engaged || partner.is_loaded());
    }

    /// Forgets the bodies, and wakes those that bore a load.
    pub fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        self.all.drain(..).filter(Partner::is_loaded).for_each(|partner| world.wake(partner.body));
    }
}
