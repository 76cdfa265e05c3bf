//! The force and torque on a joint, from the impulses that Rapier leaves on it.
//!
//! Those are the last substep's, one for each row of the solver. Rapier has made the rows orthogonal
//! under the bodies' inverse masses `W`, by taking each locked row `j` out of every later row `i`:
//!
//! ```text
//! Jᵢ ← Jᵢ − Jⱼ·(Jᵢ·W·Jⱼ)/(Jⱼ·W·Jⱼ)
//! ```
//!
//! So an impulse says little until its row is rebuilt. The load is then `Σ impulseᵢ·Jᵢ / h`.

use super::common::rapier::*;
use super::common::world::RapierSets;
use super::common::{axes, space};
use super::order::on_multibody;

/// What a joint carries, its limits and motors included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointLoad {
    /// The size of the force, in N.
    pub force: f32,
    /// The size of the torque about its anchor, in N·m.
    pub torque: f32,
}

impl JointLoad {
    pub(super) fn max(self, other: Self) -> Self {
        Self { force: self.force.max(other.force), torque: self.torque.max(other.torque) }
    }
}

/// A force at the joint's second anchor, and a torque.
#[derive(Clone, Copy, Default)]
struct Row {
    linear: Vector,
    angular: AngVector,
}

impl Row {
    fn plus(self, other: Self, times: f32) -> Self {
        Self {
            linear: self.linear + other.linear * times,
            angular: self.angular + other.angular * times,
        }
    }

    /// The load that gives this impulse in `time`.
    fn spread_over(self, time: f32) -> JointLoad {
        let torque = dot(self.angular, self.angular).sqrt();
        JointLoad { force: self.linear.length() / time, torque: torque / time }
    }
}

/// A body's inverse inertia. Rapier keeps the one from the start of a step for all its substeps.
pub(super) fn inv_inertia(body: &RigidBody) -> AngularInertia {
    body.mass_properties().effective_world_inv_inertia
}

/// A joint as it stood at one moment.
pub(super) struct Stance<'a> {
    joint: &'a ImpulseJoint,
    bodies: [&'a RigidBody; 2],
    frames: [Pose; 2],
    /// The arm to the anchor, the inverse mass and the inverse inertia of each body that can move.
    movers: [Option<(Vector, Vector, AngularInertia)>; 2],
    /// On a multibody link, Rapier leaves the rows as they are and couples no axes.
    plain: bool,
}

impl<'a> Stance<'a> {
    /// The joint as it stood `ago` seconds before now.
    pub fn new(
        joint: &'a ImpulseJoint,
        inv_inertias: [AngularInertia; 2],
        ago: f32,
        world: &'a RapierSets<'_>,
    ) -> Self {
        let bodies = [joint.body1(), joint.body2()].map(|body| &world.bodies[body]);
        let poses = bodies.map(|body| earlier_pose(body, ago));
        let frames = [poses[0] * joint.data.local_frame1, poses[1] * joint.data.local_frame2];
        let movers = [0, 1].map(|end| {
            let center = poses[end].transform_point(bodies[end].local_center_of_mass());
            let inv_mass = bodies[end].mass_properties().effective_inv_mass;
            let arm = frames[1].translation - center;
            bodies[end].is_dynamic().then_some((arm, inv_mass, inv_inertias[end]))
        });
        Self { joint, bodies, frames, movers, plain: on_multibody(joint, world) }
    }

    /// The load in a substep of this length that began from here.
    pub fn load(&self, substep: f32) -> JointLoad {
        let data = &self.joint.data;
        let locked = self.locked_rows();
        let mut total = Row::default();
        for (axis, row) in locked_order().zip(locked) {
            total = total.plus(row, self.joint.impulses[axis]);
        }
        for axis in (0..SPATIAL_DIM).filter(|&axis| !has(data.locked_axes, axis)) {
            if has(data.limit_axes, axis) {
                let row = self.orthogonal(self.free_row(axis), &locked);
                total = total.plus(row, data.limits[axis].impulse);
            }
            if has(data.motor_axes, axis) {
                total = total.plus(self.free_row(axis), data.motors[axis].impulse);
            }
        }
        total.spread_over(substep)
    }

    /// What it takes to stop, over `time`, the bodies' motion along the locked axes. An impulse from the
    /// game is stopped in the first substep, and so leaves no trace in the last.
    pub fn kick(&self, time: f32) -> JointLoad {
        let [a, b] = self.bodies;
        let anchor = self.frames[1].translation;
        let linear = b.velocity_at_point(anchor) - a.velocity_at_point(anchor);
        let rows = self.locked_rows().into_iter().filter(|_| !self.plain);
        let total = rows.fold(Row::default(), |total, row| {
            let speed = row.linear.dot(linear) + dot(row.angular, b.angvel() - a.angvel());
            let norm = self.product(row, row);
            if norm > 0.0 { total.plus(row, speed / norm) } else { total }
        });
        total.spread_over(time)
    }

    /// In Rapier's order. That of an axis that is not locked is zero.
    fn locked_rows(&self) -> [Row; SPATIAL_DIM] {
        let mut rows = [Row::default(); SPATIAL_DIM];
        for (count, axis) in locked_order().enumerate() {
            if has(self.joint.data.locked_axes, axis) {
                rows[count] = self.orthogonal(self.locked_row(axis), &rows[..count]);
            }
        }
        rows
    }

    fn locked_row(&self, axis: usize) -> Row {
        let rotations = self.frames.map(|frame| frame.rotation);
        match axis.checked_sub(DIM) {
            Some(axis) => Row { angular: axes::locked_axis(rotations, axis), ..Row::default() },
            None => Row { linear: rotations[0] * Vector::AXES[axis], ..Row::default() },
        }
    }

    /// The row of a limit or a motor. Coupled axes share one, which is the first one's.
    fn free_row(&self, axis: usize) -> Row {
        let rotations = self.frames.map(|frame| frame.rotation);
        let coupled = |axis: &usize| !self.plain && has(self.joint.data.coupled_axes, *axis);
        let mut row = Row::default();
        if !coupled(&axis) && axis < DIM {
            row.linear = rotations[0] * Vector::AXES[axis];
        } else if !coupled(&axis) {
            row.angular = axes::turning_axis(rotations[0], axis - DIM);
        } else if (0..DIM).find(coupled) == Some(axis) {
            let gap = self.frames[1].translation - self.frames[0].translation;
            let along = (0..DIM).filter(coupled).map(|axis| rotations[0] * Vector::AXES[axis]);
            row.linear = along.map(|e| e * e.dot(gap)).sum::<Vector>().normalize_or_zero();
        } else if (DIM..SPATIAL_DIM).find(coupled) == Some(axis)
            && let Some(twist) = (DIM..SPATIAL_DIM).find(|axis| !coupled(axis))
        {
            let [first, second] = rotations.map(|frame| frame * Vector::AXES[twist - DIM]);
            let swing = space::moment(first, second);
            row.angular = swing / dot(swing, swing).sqrt().max(f32::MIN_POSITIVE);
        }
        row
    }

    fn orthogonal(&self, row: Row, earlier: &[Row]) -> Row {
        earlier.iter().filter(|_| !self.plain).fold(row, |row, &other| {
            let norm = self.product(other, other);
            if norm > 0.0 { row.plus(other, -self.product(row, other) / norm) } else { row }
        })
    }

    /// `a·W·b`.
    fn product(&self, a: Row, b: Row) -> f32 {
        let each = self.movers.iter().flatten().map(|&(arm, inv_mass, inv_inertia)| {
            let moment = |row: Row| row.angular + space::moment(arm, row.linear);
            a.linear.dot(inv_mass * b.linear) + dot(moment(a), space::spin(inv_inertia, moment(b)))
        });
        each.sum()
    }
}

/// Where `body` was `time` seconds ago.
fn earlier_pose(body: &RigidBody, time: f32) -> Pose {
    let rotation = rotation_from_angle(body.angvel() * -time) * *body.rotation();
    let center = body.center_of_mass() - body.linvel() * time;
    Pose::from_parts(center - rotation * body.local_center_of_mass(), rotation)
}

fn locked_order() -> impl Iterator<Item = usize> {
    (DIM..SPATIAL_DIM).chain(0..DIM)
}

fn has(axes: JointAxesMask, axis: usize) -> bool {
    axes.bits() & (1 << axis) != 0
}

fn dot(a: AngVector, b: AngVector) -> f32 {
    space::angular_parts(a).iter().zip(space::angular_parts(b)).map(|(a, b)| a * b).sum()
}
