//! Saving the `stretch` capability for a game with no host.

use super::common::api::host::{Capability, OpenSave, between_steps, write_save};
use super::common::save::schema;
use super::view::StretchMut;
use crate::base::{Clock, Result, mismatched};

/// Saves, for a game with no host.
impl StretchMut<'_> {
    /// The capability's state, as bytes that every later release can [`load`](Self::load). Save the Rapier
    /// world at the same moment, between two steps.
    pub fn save(&self) -> Result<Vec<u8>> {
        between_steps(self.mid_step)?;
        let world = &self.world;
        let census = schema::Census::of(world.bodies, world.colliders, world.impulse_joints);
        write_save([(&*self.stretch as _, true)], census, Clock::default())
    }

    /// Replaces the capability's state with a save, in the world that was saved with it.
    ///
    /// Subscribers stay. If the save was made with a wind function, set that first.
    ///
    /// A save that is damaged, is from a later release, or does not
    /// match the world is an error, and changes nothing.
    pub fn load(&mut self, save: &[u8]) -> Result<()> {
        between_steps(self.mid_step)?;
        match &OpenSave::read(save, &[&*self.stretch], &mut self.world)?.states[0] {
            Some((state, _)) => self.stretch.restore(state).map(|()| self.world.requeue_joints()),
            None => Err(mismatched("no capability", "\"stretch\"")),
        }
    }
}
