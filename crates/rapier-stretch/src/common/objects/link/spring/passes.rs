//! Steps that Rapier splits into passes, when `max_ccd_substeps` is over 1 and a fast body is about to hit something.
//!
//! It does not tell how long the passes were.

use super::common::coupling::CLOCK_FORCE;
use super::common::rapier::*;
use super::common::world::{RapierSets, wide_angular};

/// Rapier sweeps a body that moves half its thickness in a step. This leaves room for what its forces add.
const FAST: f32 = 0.25;

/// The most passes that the next step may have.
pub(super) fn most_passes(world: &RapierSets<'_>) -> usize {
    let (most, dt) = (world.integration_parameters.max_ccd_substeps, world.dt());
    let may_hit = |body: &RigidBody| {
        let turn = wide_angular(body.angvel()).norm() as f32 * body.mass_properties().max_extent();
        let reach = (body.linvel().length() + turn + world.gravity.length() * dt) * dt;
        let colliders = body.colliders().iter().filter_map(|&it| world.colliders.get(it));
        colliders.filter(|own| reach > FAST * own.shape().ccd_thickness()).any(|own| {
            let (bounds, queries) =
                (own.compute_aabb().add_half_extents(Vector::splat(reach)), world.queries());
            queries
                .intersect_aabb_conservative(bounds)
                .any(|(_, other)| other.parent() != own.parent())
        })
    };
    let bodies = world.islands.active_bodies().filter_map(|body| world.bodies.get(body));
    if most > 1 && bodies.filter(|body| body.is_dynamic()).any(may_hit) { most } else { 1 }
}

/// Gives a joint a motor that always strains against its cap, which is too small to move anything. Its impulse is
/// then that cap times the length of the last substep.
pub(super) fn add_clock(joint: &mut GenericJoint) {
    joint
        .set_motor_model(JointAxis::AngX, MotorModel::ForceBased)
        .set_motor_velocity(JointAxis::AngX, 1e6, 1.0)
        .set_motor_max_force(JointAxis::AngX, CLOCK_FORCE);
}

pub(super) fn has_clock(joint: &GenericJoint) -> bool {
    joint.motor_axes.contains(JointAxesMask::ANG_X)
}

/// What a joint's clock has measured, in s.
pub(super) fn last_substep(joint: &GenericJoint) -> Option<f32> {
    let h = joint.motor(JointAxis::AngX)?.impulse.abs() / CLOCK_FORCE;
    (h > 0.0).then_some(h)
}
