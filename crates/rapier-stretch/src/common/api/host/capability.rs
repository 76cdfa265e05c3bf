//! The trait that a host runs around Rapier's step.

use std::any::Any;

use super::common::rapier::*;
use super::common::world::{Forces, RapierSets, StepContext};
use crate::base::{Result, Snapshot, StateHasher};

/// Something that runs around Rapier's step, and can be switched on and off.
///
/// In each step the host calls [`prepare`](Self::prepare) on every enabled capability, steps Rapier,
/// and calls [`finish`](Self::finish) on each. A step of zero length calls nothing.
///
/// A step is never left half taken, so neither call can fail. Log what goes wrong, or keep it for the game to read.
pub trait Capability: Any + Send + Sync {
    /// The name that it is enabled and disabled by, unique in a host.
    fn name(&self) -> &'static str;

    /// Its place among the others: lower runs first, and equals run in the order of registration.
    /// `gravity` has −1,000, `strength` 500 and `stretch` 1,000. Default: 0.
    fn order(&self) -> i32 {
        0
    }

    /// Runs before Rapier's step. Whatever it adds to `forces` acts for this step only.
    fn prepare(&mut self, _step: &mut StepContext<'_>, _forces: &mut Forces) {}

    /// Runs after Rapier's step, when the game's own forces are back on the bodies.
    fn finish(&mut self, _step: &mut StepContext<'_>) {}

    /// Runs when it is switched on.
    fn on_enable(&mut self, _world: &mut RapierSets<'_>) {}

    /// Runs when it is switched off. From then on nothing of it may act in the world.
    fn on_disable(&mut self, _world: &mut RapierSets<'_>) {}

    /// The bodies that its latest [`finish`](Self::finish) has moved. The host tells the broad phase of them, so that
    /// scene queries find them where they are. Default: none.
    fn moved_bodies(&self) -> &[RigidBodyHandle] {
        &[]
    }

    /// Runs when the point `new_origin` has become the origin, and all of the Rapier world has been moved by its
    /// negative. Move your own world points likewise. It runs whether the capability is enabled or not.
    fn on_shift_origin(&mut self, _new_origin: Vector, _world: &mut RapierSets<'_>) {}

    /// Runs when a level ends. Take what you have put there out of `world`, and forget all its handles. It runs
    /// whether the capability is enabled or not.
    fn on_clear(&mut self, _world: &mut RapierSets<'_>) {}

    /// A copy of all the state that affects later steps.
    fn snapshot(&self) -> Snapshot;

    /// Goes back to a state from [`snapshot`](Self::snapshot). The Rapier world must be taken back to
    /// the same moment.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<()>;

    /// Adds its state to the [state hash](super::Capabilities::state_hash). Default: adds nothing.
    fn hash_state(&self, _hasher: &mut StateHasher) {}

    /// Its state for a [save](super::PhysicsHost::save), in any format that its later versions will read.
    /// Default: nothing.
    #[cfg(feature = "serde")]
    fn save_state(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    /// Reads what [`save_state`](Self::save_state) gave, for the world that is being loaded. The snapshot is
    /// [restored](Self::restore) once every capability has read its own. Default: the state that it has now.
    #[cfg(feature = "serde")]
    fn load_state(&self, _state: &[u8], _world: &RapierSets<'_>) -> Result<Snapshot> {
        Ok(self.snapshot())
    }
}
