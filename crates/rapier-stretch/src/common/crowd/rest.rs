//! How cloths and soft bodies fall asleep.

use super::super::contact::Nearby;
use super::super::rapier::*;
use super::super::sleep::Bed;
use super::super::surroundings::Conditions;
use super::Deformable;

/// A speed under this, in m/s, may be the rounding of a short substep. Only the way that
/// it goes in many steps tells.
const ROUNDING: f32 = 0.02;

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct Bedtime {
    pub nearby: Nearby,
    bodies: Vec<RigidBodyHandle>,
}

impl dyn Deformable + '_ {
    /// After its step: returns whether it is ready to sleep.
    pub fn is_drowsy(&mut self, conditions: &Conditions<'_>) -> bool {
        let swarm = self.swarm_mut();
        let unit = conditions.step.world.length_unit();
        let calm = swarm.surface.can_sleep && swarm.speed() < ROUNDING * unit && !swarm.faulted;
        let mut slumber = std::mem::take(&mut swarm.slumber);
        let calm = calm && slumber.has_stayed(swarm.positions(), unit);
        swarm.slumber = slumber;
        swarm.slumber.note_calm(calm, conditions.step.dt())
    }

    /// Returns whether it could.
    pub fn fall_asleep(&mut self, conditions: &Conditions<'_>, bedtime: &mut Bedtime) -> bool {
        self.pinned_bodies(&mut bedtime.bodies);
        let swarm = self.swarm_mut();
        swarm.hold_pose();
        let bounds = swarm.bounds().add_half_extents(Vector::splat(2.0 * swarm.thickness));
        let bed = Bed { bounds, groups: swarm.surface.groups };
        swarm.slumber.fall_asleep(bed, bedtime.bodies.drain(..), conditions, &mut bedtime.nearby)
    }
}
