//! Keeping a joint's rows in a known order.
//!
//! Among many joints Rapier solves some in SIMD batches, and does not tell which. A batch has its
//! linear rows before its angular ones, the other way round from a lone joint, so the same impulses
//! mean another load. A joint with an axis that is both limited and coupled is never batched, and on
//! a locked axis those two flags have no other effect.

use super::common::rapier::*;
use super::common::world::RapierSets;

/// Sets or clears the flags that keep a joint out of the batches.
pub(super) fn hold_apart(handle: ImpulseJointHandle, hold: bool, world: &mut RapierSets<'_>) {
    let Some(joint) = world.impulse_joints.get(handle) else { return };
    // A joint on a multibody is never batched, and there the flags would add a row.
    let (data, hold) = (&joint.data, hold && !on_multibody(joint, world));
    let held = data.locked_axes & data.limit_axes & data.coupled_axes & JointAxesMask::LIN_AXES;
    let flags = match hold {
        true if held.is_empty() => spare_axis(data),
        true => return,
        false => held,
    };
    // Writing to any joint makes Rapier reassemble them all.
    if !flags.is_empty()
        && let Some(joint) = world.impulse_joints.get_mut(handle, false)
    {
        joint.data.limit_axes.set(flags, hold);
        joint.data.coupled_axes.set(flags, hold);
    }
}

pub(super) fn on_multibody(joint: &ImpulseJoint, world: &RapierSets<'_>) -> bool {
    let link = |body| world.multibody_joints.rigid_body_link(body);
    link(joint.body1()).or(link(joint.body2())).is_some()
}

/// A locked linear axis to put the flags on, if the joint needs them.
fn spare_axis(data: &GenericJoint) -> JointAxesMask {
    let mixed = data.locked_axes.intersects(JointAxesMask::ANG_AXES);
    // A limit or a motor on coupled linear axes keeps a joint out already.
    let needed = mixed && !data.coupled_axes.intersects(JointAxesMask::LIN_AXES);
    let first = (data.locked_axes & JointAxesMask::LIN_AXES).iter().next();
    first.filter(|_| needed).unwrap_or(JointAxesMask::empty())
}
