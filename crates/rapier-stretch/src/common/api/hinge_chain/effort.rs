//! How much work Rapier's solver must do for a chain to be firm.
//!
//! Each pass of the solver hands a load on by one hinge. Substeps are enough for a pull along the
//! chain. A moment, from a limit or a motor, spreads far more slowly and needs more passes too.

use super::HingeChain;
use super::common::rapier::*;
use super::common::world::RapierSets;
use crate::base::STANDARD_GRAVITY;

/// The substeps in the time √(l/g) that a segment of length `l` takes to swing.
const SUBSTEPS_PER_SWING: f32 = 300.0;
const MAX_DEFAULT_SUBSTEPS: usize = 128;
const PASSES_PER_SEGMENT: usize = 2;
/// A longer chain bends in the same short arcs, and needs no more.
const MAX_CHAIN_PASSES: usize = 24;

/// The substeps for a chain whose shortest segment is `shortest` long.
pub(super) fn default_substeps(shortest: f32, world: &RapierSets<'_>) -> usize {
    let gravity = world.gravity.length().max(STANDARD_GRAVITY * world.length_unit());
    let swings = world.dt() * (gravity / shortest).sqrt();
    ((swings * SUBSTEPS_PER_SWING).round() as usize).min(MAX_DEFAULT_SUBSTEPS)
}

impl HingeChain {
    /// Gives the segments the passes that its limits and motors need. Rapier would put a slowly driven
    /// chain to sleep, so it may sleep only while no motor runs.
    pub(super) fn suit_effort(&self, world: &mut RapierSets<'_>) {
        let (mut bent, mut driven) = (false, false);
        for joint in self.hinges.iter().filter_map(|&hinge| world.impulse_joints.get(hinge)) {
            let motor = joint.data.motor(JointAxis::AngX).filter(|motor| motor.max_force > 0.0);
            bent |= motor.is_some() || joint.data.limits(JointAxis::AngX).is_some();
            driven |= motor.is_some_and(|motor| motor.target_vel != 0.0);
        }
        let passes =
            if bent { (PASSES_PER_SEGMENT * self.segments.len()).min(MAX_CHAIN_PASSES) } else { 0 };
        let wait = if driven { f32::MAX } else { RigidBodyActivation::default_time_until_sleep() };
        for &segment in &self.segments {
            if let Some(body) = world.bodies.get_mut(segment) {
                body.set_additional_pgs_iterations(passes);
                body.activation_mut().time_until_sleep = wait;
            }
        }
    }
}
