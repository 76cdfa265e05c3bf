//! A Rapier joint as rows of the rig.

use super::super::super::host::RapierSets;
use super::super::super::rapier::*;
use super::super::super::space;
use super::super::math::{Screw, direction, wide};
use super::rig::{Law, Pair, UNBOUNDED};

impl Pair<'_> {
    /// Locked axes are rigid, a limit that bears a load is too, and motors are springs.
    pub(super) fn add_joint(&mut self, joint: &GenericJoint, world: &RapierSets<'_>) {
        let ([Some(first), Some(second)], true) = (self.bodies, joint.is_enabled()) else { return };
        let frames =
            [*first.position() * joint.local_frame1, *second.position() * joint.local_frame2];
        let chord = wide(frames[1].translation - frames[0].translation);
        let substeps = world.integration_parameters.num_solver_iterations.max(1);
        let per_impulse = substeps as f64 / f64::from(world.dt());

        for axis in 0..SPATIAL_DIM {
            let has = |mask: JointAxesMask| mask.bits() & (1 << axis) != 0;
            let coupled = has(joint.coupled_axes);
            let mut add = |law, bounds| match axis.checked_sub(DIM) {
                None if coupled => {
                    let arms = [(0, first), (1, second)]
                        .map(|(i, b)| frames[i].translation - b.center_of_mass());
                    self.add(
                        arms.map(|arm| Screw::of_force(direction(chord), wide(arm))),
                        law,
                        bounds,
                    );
                }
                None => {
                    let along = wide(frames[0].rotation * Vector::AXES[axis]);
                    self.add_linear(along, frames[1].translation, law, bounds);
                }
                Some(_) if coupled => {}
                Some(axis) => {
                    self.add_angular(space::turn_axis(frames[0].rotation, axis), law, bounds)
                }
            };
            if has(joint.locked_axes) {
                add(Law::Rigid(0.0), UNBOUNDED);
                continue;
            }
            // A positive impulse holds the second body back.
            let load = -f64::from(joint.limits[axis].impulse) * per_impulse;
            if has(joint.limit_axes) && load != 0.0 {
                let bounds =
                    if load > 0.0 { [-load, f64::INFINITY] } else { [f64::NEG_INFINITY, -load] };
                add(Law::Rigid(0.0), bounds);
            }
            let motor = &joint.motors[axis];
            let (stiffness, damping) =
                (f64::from(motor.stiffness), f64::from(motor.damping.max(0.0)));
            if has(joint.motor_axes) && stiffness + damping > 0.0 {
                let per_mass = motor.model == MotorModel::AccelerationBased;
                let (most, load) =
                    (f64::from(motor.max_force), -f64::from(motor.impulse) * per_impulse);
                let bounds = [(-most - load).min(0.0), (most - load).max(0.0)];
                add(Law::Spring { stiffness, damping, per_mass }, bounds);
            }
        }
    }
}
