//! Saving a host, or a set of capabilities, for another run of the game.

mod census;
mod file;

pub(crate) use file::{OpenSave, between_steps, write_save};

use super::capabilities::Capabilities;
use super::{PhysicsHost, common};
use crate::base::{Clock, Result};
use common::rapier::*;
use common::save::schema;
use common::world::RapierSets;

/// Saves.
impl PhysicsHost {
    /// The state of every capability, which are enabled, and the clock of `advance`, as bytes that every later
    /// release can [`load`](Self::load). Save the [`world`](Self::world) at the same moment, with Rapier's serde.
    ///
    /// If you have removed a joint of your own since the latest step, call
    /// [`flush_joint_changes`](RapierSets::flush_joint_changes) first.
    pub fn save(&self) -> Result<Vec<u8>> {
        let PhysicsWorld { bodies, colliders, impulse_joints, .. } = &self.world;
        self.capabilities.write(schema::Census::of(bodies, colliders, impulse_joints), self.clock)
    }

    /// Replaces the world, and the capabilities' state with the save that was made with that world.
    ///
    /// Every capability in the save must be registered, and any other is left as it is. As for a
    /// [restore](Self::restore), subscribers stay, and `on_enable` and `on_disable` are not called. If the save was
    /// made with a wind or gravity function, set that first.
    ///
    /// A save that is damaged, is from a later release, or does not match the world is an
    /// error, and changes nothing.
    pub fn load(&mut self, mut world: PhysicsWorld, save: &[u8]) -> Result<()> {
        self.clock = self.capabilities.read(save, (&mut world).into())?;
        self.world = world;
        Ok(())
    }
}

/// Saves.
impl Capabilities {
    /// As [`PhysicsHost::save`], between two steps of `world`.
    pub fn save<'a>(&self, world: impl Into<RapierSets<'a>>) -> Result<Vec<u8>> {
        let RapierSets { bodies, colliders, impulse_joints, .. } = world.into();
        self.write(schema::Census::of(bodies, colliders, impulse_joints), Clock::default())
    }

    /// As [`PhysicsHost::load`], once you have loaded `world` yourself.
    pub fn load<'a>(&mut self, world: impl Into<RapierSets<'a>>, save: &[u8]) -> Result<()> {
        self.read(save, world.into()).map(drop)
    }

    fn write(&self, world: schema::Census, clock: Clock) -> Result<Vec<u8>> {
        between_steps(self.slots.iter().any(|slot| slot.prepared))?;
        write_save(self.slots.iter().map(|slot| (&*slot.capability, slot.enabled)), world, clock)
    }

    fn read(&mut self, save: &[u8], mut world: RapierSets<'_>) -> Result<Clock> {
        between_steps(self.slots.iter().any(|slot| slot.prepared))?;
        let capabilities: Vec<_> = self.slots.iter().map(|slot| &*slot.capability).collect();
        let OpenSave { clock, states } = OpenSave::read(save, &capabilities, &mut world)?;
        let before = self.snapshot();
        for (index, saved) in states.into_iter().enumerate() {
            let (slot, Some((state, enabled))) = (&mut self.slots[index], saved) else { continue };
            slot.enabled = enabled;
            if let Err(error) = slot.capability.restore(&state) {
                return self.restore(&before).and(Err(error));
            }
        }
        world.requeue_joints();
        Ok(clock)
    }
}
