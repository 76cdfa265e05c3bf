//! A Rapier joint as constraint rows.

use super::common::rapier::*;
use super::common::space;
use super::common::world::{Point, RapierSets, SpatialVector64, direction, wide, wide_angular};
use super::constraint_rows::{BodyPair, RowLaw, UNBOUNDED};
use super::solver_body::Mobility;

/// A lock is rigid from this `ω·h` on. It then gives way by under a hundredth of what a free body would.
const STIFF_LOCK: f64 = 10.0;
/// A joint's tension counts once it would swing a body at this `(ω·dt)²`.
const QUICK_SWING: f64 = 0.25;
/// Its stiffness is overstated by this factor. That damps only the correction, which lags behind such a swing.
const SWING_MARGIN: f64 = 3.0;
/// The force of a motor that is there only to measure Rapier's substep, and moves nothing.
pub const CLOCK_FORCE: f32 = 1e-20;

impl BodyPair<'_> {
    /// Locked axes are rigid, a limit that bears a load is too, and motors are springs.
    ///
    /// Under a rope's load, Rapier's few passes leave a chain of joints open and still opening. Taken for
    /// rigid, such a chain would shake on a stiff rope, so with `closing` its joints are shut as well.
    pub(super) fn add_joint(
        &mut self,
        joint: &GenericJoint,
        impulse: Vector,
        closing: bool,
        world: &RapierSets<'_>,
    ) {
        let ([Some(first), Some(second)], true) = (self.bodies, joint.is_enabled()) else { return };
        let bodies = [first, second];
        let frames =
            [*first.position() * joint.local_frame1, *second.position() * joint.local_frame2];
        let (dt, unit) = (f64::from(world.dt()), f64::from(world.length_unit()));
        let per_impulse = 1.0 / self.substep;
        let rigid = self.law_of_locks(joint.softness);
        if closing {
            let impulse = wide(impulse).norm();
            self.add_tension(frames, bodies, self.pull.max(impulse * per_impulse), dt);
        }

        for axis in 0..SPATIAL_DIM {
            let has = |mask: JointAxesMask| mask.bits() & (1 << axis) != 0;
            let Some(forces) = unit_forces(axis, has(joint.coupled_axes), frames, bodies) else {
                continue;
            };
            let [a, b] = [0, 1].map(|i| {
                forces[i].dot(&SpatialVector64::new(bodies[i].linvel(), bodies[i].angvel()))
            });
            let speed = b - a;
            if has(joint.locked_axes) {
                // A gap that is not from this step's opening is Rapier's to close, as it gains no speed so.
                let (opening, most) = (speed * dt, 2.0 * speed.abs() * dt + 1e-3 * unit);
                let gap =
                    forces[1].linear.dot(&wide(frames[1].translation - frames[0].translation));
                let gap = if axis < DIM { gap.min(most).max(-most) } else { 0.5 * opening };

                self.add(
                    forces,
                    match rigid {
                        RowLaw::Rigid(_) if closing => RowLaw::Closing { gap, opening },
                        law => law,
                    },
                    UNBOUNDED,
                );
                continue;
            }
            // A positive impulse holds the second body back.
            let load = -f64::from(joint.limits[axis].impulse) * per_impulse;
            if has(joint.limit_axes) && load != 0.0 {
                let bounds =
                    if load > 0.0 { [-load, f64::INFINITY] } else { [f64::NEG_INFINITY, -load] };
                self.add(forces, rigid, bounds);
            }
            if has(joint.motor_axes) && joint.motors[axis].max_force > CLOCK_FORCE {
                let motor = &joint.motors[axis];
                self.add_motor(forces, motor, -f64::from(motor.impulse) * per_impulse, speed);
            }
        }
    }

    /// A joint under `tension` turns each body back into line: its geometric stiffness (Tournier et al. 2015). The
    /// other rows keep their arms for a whole step of `dt`, and without this a light hand would flap on its rope.
    fn add_tension(&mut self, frames: [Pose; 2], bodies: [&RigidBody; 2], tension: f64, dt: f64) {
        for side in 0..2 {
            let arm = wide(frames[side].translation - bodies[side].center_of_mass());
            let stiffness = SWING_MARGIN * tension / arm.norm();
            for axis in Vector::AXES {
                let torque = SpatialVector64 {
                    linear: Point::zeros(),
                    ..SpatialVector64::of_force(wide(axis), arm)
                };
                let mobility = Mobility::of(bodies[side])
                    .map_or(0.0, |it| it.acceleration(torque).dot(&torque));
                if stiffness * mobility * dt * dt > QUICK_SWING {
                    let mut forces = [SpatialVector64::default(); 2];
                    forces[side] = torque;
                    self.add(
                        forces,
                        RowLaw::Spring { stiffness, damping: 0.0, per_mass: false, speed: 0.0 },
                        UNBOUNDED,
                    );
                }
            }
        }
    }

    /// A joint's locks and limits are springs if its `softness` is slow enough for Rapier's substeps to show it.
    fn law_of_locks(&self, softness: SpringCoefficients<f32>) -> RowLaw {
        let frequency = f64::from(softness.angular_frequency());
        if frequency * self.substep > STIFF_LOCK {
            return RowLaw::Rigid(0.0);
        }
        let damping = 2.0 * f64::from(softness.damping_ratio) * frequency;
        RowLaw::Spring { stiffness: frequency * frequency, damping, per_mass: true, speed: 0.0 }
    }

    /// A motor that bears `load`, between bodies that part at `speed`.
    fn add_motor(
        &mut self,
        forces: [SpatialVector64; 2],
        motor: &JointMotor,
        load: f64,
        speed: f64,
    ) {
        let (stiffness, mut damping, mut damped) =
            (f64::from(motor.stiffness), f64::from(motor.damping), 0.0);
        if damping < 0.0 {
            // A link's damping cancels the lag of Rapier's substeps. A rope's pull has no such lag, so the
            // share of the load that it brings would gain energy.
            let share = (self.pull / load.abs().max(f64::MIN_POSITIVE)).min(1.0);
            (damping, damped) = (-0.5 * share * damping, speed);
        }
        if stiffness + damping > 0.0 {
            let (most, per_mass) =
                (f64::from(motor.max_force), motor.model == MotorModel::AccelerationBased);
            let bounds = [(-most - load).min(0.0), (most - load).max(0.0)];
            self.add(
                forces,
                RowLaw::Spring { stiffness, damping, per_mass, speed: damped },
                bounds,
            );
        }
    }
}

/// A unit force or torque along one of a joint's axes, as each body feels it.
fn unit_forces(
    axis: usize,
    coupled: bool,
    frames: [Pose; 2],
    bodies: [&RigidBody; 2],
) -> Option<[SpatialVector64; 2]> {
    let [first, second] = frames.map(|frame| frame.translation);
    let (along, points) = match axis.checked_sub(DIM) {
        None if coupled => (direction(wide(second - first)), [first, second]),
        None => (wide(frames[0].rotation * Vector::AXES[axis]), [second; 2]),
        Some(_) if coupled => return None,
        Some(axis) => {
            let angular = wide_angular(space::turn_axis(frames[0].rotation, axis));
            return Some([SpatialVector64 { linear: Point::zeros(), angular }; 2]);
        }
    };
    Some(
        [0, 1].map(|i| {
            SpatialVector64::of_force(along, wide(points[i] - bodies[i].center_of_mass()))
        }),
    )
}
