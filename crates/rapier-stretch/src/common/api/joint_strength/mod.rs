//! The `strength` capability: it breaks the game's own joints when they are overloaded.

mod breakable;
mod load;
mod order;
#[cfg(feature = "serde")]
mod save;
mod watched;

use std::collections::BTreeMap;
use std::sync::Arc;

use crossbeam_channel::Receiver;

pub use breakable::Breakable;
pub use load::JointLoad;

#[cfg(feature = "serde")]
use crate::base::envelope;

use super::common;
use super::host::Capability;
use crate::base::{Channels, Result, Snapshot, StretchError};
use common::rapier::*;
use common::world::{Forces, RapierSets, StepContext};
use order::hold_apart;
use watched::{Watched, bodies_of};

/// The `strength` capability: it reads the load on Rapier's impulse joints, and removes those that
/// carry more than they can take.
#[derive(Debug, Default)]
pub struct JointStrength {
    state: State,
    subscribers: Channels<JointBreak>,
}

/// All that a snapshot holds.
#[derive(Clone, Debug, Default)]
struct State {
    /// By the parts of the joint's handle.
    joints: BTreeMap<(u32, u32), Watched>,
    step: u64,
    events: Vec<JointBreak>,
}

/// The event `strength:break`: a joint was overloaded, and has been removed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBreak {
    /// The joint that is gone.
    pub joint: ImpulseJointHandle,
    /// The bodies that it joined.
    pub bodies: [RigidBodyHandle; 2],
    /// The name that its [`Breakable`] had.
    pub name: Option<Arc<str>>,
    /// The joint's own `user_data`.
    pub user_data: u128,
    /// The step in which it broke, counting from 1. Steps while disabled do not count.
    pub step: u64,
    /// Its anchor on the second body, in world space, in m.
    pub position: Vector,
    /// What it carried then.
    pub load: JointLoad,
}

impl JointBreak {
    /// The event's name in scene files and logs.
    pub const NAME: &'static str = "strength:break";
}

impl JointStrength {
    /// The name that a host knows it by.
    pub const NAME: &'static str = "strength";

    /// Watches a joint from the next step on, in place of any limits that it had, and wakes its
    /// bodies. A joint that the game removes is forgotten, with no event.
    pub fn add<'a>(
        &mut self,
        breakable: Breakable,
        world: impl Into<RapierSets<'a>>,
    ) -> Result<()> {
        let mut world = world.into();
        let breakable = breakable.checked()?.found_in(&world)?;
        for body in bodies_of(breakable.joint, &world).into_iter().flatten() {
            // Until its first step, a body's inverse mass leaves out its `additional_mass`.
            world.bodies[body].recompute_mass_properties_from_colliders(world.colliders);
            world.wake(body);
        }
        self.state.joints.insert(breakable.joint.into_raw_parts(), Watched::new(breakable));
        Ok(())
    }

    /// Stops watching a joint, which stays in the world.
    pub fn remove<'a>(
        &mut self,
        joint: ImpulseJointHandle,
        world: impl Into<RapierSets<'a>>,
    ) -> Result<()> {
        self.state.joints.remove(&joint.into_raw_parts()).ok_or_else(|| not_watched(joint))?;
        hold_apart(joint, false, &mut world.into());
        Ok(())
    }

    /// What a watched joint carried in the latest step. Asleep, it keeps its last reading.
    pub fn load(&self, joint: ImpulseJointHandle) -> Result<JointLoad> {
        let watched = self.state.joints.get(&joint.into_raw_parts());
        watched.map(|watched| watched.load).ok_or_else(|| not_watched(joint))
    }

    /// A new channel that gets every break from now on, in order. Sending never blocks, so drain the
    /// receiver or drop it.
    pub fn subscribe(&mut self) -> Receiver<JointBreak> {
        self.subscribers.subscribe()
    }

    /// The breaks of the latest step.
    pub fn events(&self) -> &[JointBreak] {
        &self.state.events
    }
}

impl Capability for JointStrength {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    /// Before `stretch`, which may move the bodies again.
    fn order(&self) -> i32 {
        500
    }

    fn prepare(&mut self, step: &mut StepContext<'_>, _: &mut Forces) {
        self.state.step += 1;
        self.state.events.clear();
        self.state.joints.values_mut().for_each(|watched| watched.prepare(&mut step.world));
    }

    fn finish(&mut self, step: &mut StepContext<'_>) {
        let _span = tracing::info_span!("strength.finish").entered();
        let State { joints, events, step: count } = &mut self.state;
        joints.retain(|_, watched| {
            let exists = watched.read(step).is_some();
            let breaks = exists && watched.breakable.breaks(watched.load);
            if breaks {
                events.extend(watched.part(*count, &mut step.world));
            } else {
                watched.keep_awake(&mut step.world);
            }
            exists && !breaks
        });
        self.subscribers.publish(events);
    }

    fn on_enable(&mut self, world: &mut RapierSets<'_>) {
        // A load may have come to rest on a joint meanwhile.
        for watched in self.state.joints.values() {
            let bodies = bodies_of(watched.breakable.joint, world);
            bodies.into_iter().flatten().for_each(|body| world.wake(body));
        }
    }

    fn on_disable(&mut self, world: &mut RapierSets<'_>) {
        for watched in self.state.joints.values() {
            hold_apart(watched.breakable.joint, false, world);
        }
        self.state.events.clear();
    }

    fn on_clear(&mut self, world: &mut RapierSets<'_>) {
        self.on_disable(world);
        self.state.joints.clear();
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.state.clone())
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.state.clone_from(snapshot.get()?);
        Ok(())
    }

    #[cfg(feature = "serde")]
    fn save_state(&self) -> Result<Vec<u8>> {
        envelope::seal(&self.to_saved())
    }

    #[cfg(feature = "serde")]
    fn load_state(&self, state: &[u8], _: &RapierSets<'_>) -> Result<Snapshot> {
        State::from_saved(envelope::open(state)?)
            .map(Snapshot::new)
            .map_err(|flaw| flaw.into_error())
    }
}

fn not_watched(joint: ImpulseJointHandle) -> StretchError {
    let allowed = "a joint that has been added, and is neither broken nor removed";
    StretchError::invalid("joint", joint.into_raw_parts(), allowed)
}
