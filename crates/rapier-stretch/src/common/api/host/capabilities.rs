//! Capabilities in running order, around a step that someone else takes.

use std::any::{Any, TypeId, type_name};
use std::fmt;

use super::capability::Capability;
use super::common::rapier::*;
use super::common::world::{
    Field, Forces, RapierSets, StepContext, Substeps, add_weights, colliders_of,
    refresh_broad_phase,
};
use super::rollback::hash_bodies;
use crate::base::{Result, Snapshot, StateHasher, StretchError, check};

/// A set of [`Capability`]s with no world of its own, for a game that runs Rapier's step itself.
///
/// They share one gravity field and one ledger of forces. A [`PhysicsHost`](super::PhysicsHost) is
/// such a set together with a world, and gives the same bits.
#[derive(Default)]
pub struct Capabilities {
    /// In running order.
    pub(super) slots: Vec<Slot>,
    forces: Forces,
    substeps: Substeps,
    /// The field of the step in progress.
    field: Option<Field>,
}

pub(super) struct Slot {
    pub capability: Box<dyn Capability>,
    pub enabled: bool,
    /// It has prepared for a step that it has yet to finish.
    pub prepared: bool,
}

/// A set of [`Capabilities`] between two steps: the state of each, and which are enabled.
#[derive(Clone, Debug)]
pub struct CapabilitiesSnapshot(Vec<SavedSlot>);

#[derive(Clone, Debug)]
struct SavedSlot {
    identity: (&'static str, TypeId),
    enabled: bool,
    state: Snapshot,
}

impl Capabilities {
    /// Adds a capability, disabled. Its name must be new.
    pub fn register(&mut self, capability: impl Capability) -> Result<()> {
        let name = capability.name();
        if self.index_of(name).is_ok() {
            return Err(StretchError::DuplicateCapability { name });
        }
        let order = capability.order();
        let index = self.slots.partition_point(|s| s.capability.order() <= order);
        let slot = Slot { capability: Box::new(capability), enabled: false, prepared: false };
        self.slots.insert(index, slot);
        Ok(())
    }

    /// Switches a capability on or off, if it is not so already. It keeps its state.
    pub fn set_enabled<'a>(
        &mut self,
        name: &str,
        enabled: bool,
        world: impl Into<RapierSets<'a>>,
    ) -> Result<()> {
        let index = self.index_of(name)?;
        self.slots[index].switch(enabled, &mut world.into());
        Ok(())
    }

    /// Whether a capability is switched on.
    pub fn is_enabled(&self, name: &str) -> Result<bool> {
        Ok(self.slots[self.index_of(name)?].enabled)
    }

    /// The names of the registered capabilities, in running order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.slots.iter().map(|slot| slot.capability.name())
    }

    /// The first capability of type `C`, enabled or not.
    pub fn get<C: Capability>(&self) -> Result<&C> {
        let mut all = self.slots.iter().map(|s| &*s.capability as &dyn Any);
        all.find_map(|capability| capability.downcast_ref())
            .ok_or_else(|| self.unknown(type_name::<C>()))
    }

    /// The first capability of type `C`, enabled or not, to change.
    pub fn get_mut<C: Capability>(&mut self) -> Result<&mut C> {
        self.get::<C>()?;
        let mut all = self.slots.iter_mut().map(|s| &mut *s.capability as &mut dyn Any);
        let capability = all.find_map(|capability| capability.downcast_mut());
        Ok(capability.expect("it was found just above"))
    }

    /// Call this just before your own `PhysicsPipeline::step`, with the same sets and parameters.
    ///
    /// The step's length is `integration_parameters.dt`, and may vary. With zero, this call and
    /// [`after_step`](Self::after_step) do nothing; skip Rapier's step then, too.
    pub fn before_step<'a>(&mut self, world: impl Into<RapierSets<'a>>) -> Result<()> {
        let mut step = StepContext::new(world.into());
        step.world.check()?;
        self.forces.restore(&mut step.world);
        for slot in &mut self.slots {
            slot.prepared = slot.enabled && step.dt() > 0.0;
            if slot.prepared {
                slot.capability.prepare(&mut step, &mut self.forces);
            }
        }
        self.forces.apply(&mut step.world);

        // Last of all, since it depends on the substeps that the capabilities have asked for.
        self.field = step.field;
        if let Some(field) = &self.field {
            self.substeps.count(&step.world);
            add_weights(field, &self.substeps, &mut step.world, &mut self.forces);
            self.forces.apply(&mut step.world);
        }
        Ok(())
    }

    /// Call this just after your own `PhysicsPipeline::step`. It does nothing unless
    /// [`before_step`](Self::before_step) came first.
    pub fn after_step<'a>(&mut self, world: impl Into<RapierSets<'a>>) -> Result<()> {
        let mut step = StepContext::new(world.into());
        step.world.check()?;
        if self.slots.iter().any(|slot| slot.prepared) {
            self.substeps.count(&step.world);
        }
        self.forces.restore(&mut step.world);
        (step.field, step.substeps) = (self.field.take(), Some(&self.substeps));
        let joints = step.world.impulse_joints.len();
        for slot in &mut self.slots {
            if std::mem::take(&mut slot.prepared) && step.dt() > 0.0 {
                slot.capability.finish(&mut step);
            }
        }
        if step.world.impulse_joints.len() < joints {
            step.world.flush_joint_changes();
        }
        Ok(())
    }

    /// Call this after [`after_step`](Self::after_step), so that scene queries find the bodies where the capabilities
    /// have put them. Without it, a fast body that a rope has just caught can be missed until the next step.
    pub fn refresh_broad_phase(
        &self,
        broad_phase: &mut BroadPhaseBvh,
        parameters: &IntegrationParameters,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
    ) {
        let moved = self
            .slots
            .iter()
            .filter(|slot| slot.enabled)
            .map(|slot| slot.capability.moved_bodies());
        refresh_broad_phase(
            moved.flat_map(|it| colliders_of(it, bodies)),
            broad_phase,
            (parameters, bodies, colliders),
        );
    }

    /// As [`PhysicsHost::shift_origin`](super::PhysicsHost::shift_origin). Scene queries follow after the next step.
    pub fn shift_origin<'a>(
        &mut self,
        new_origin: impl Into<Vector>,
        world: impl Into<RapierSets<'a>>,
    ) -> Result<()> {
        let (new_origin, mut world) =
            (check::vector("new_origin", new_origin.into())?, world.into());
        world.translate(-new_origin);
        self.slots
            .iter_mut()
            .for_each(|slot| slot.capability.on_shift_origin(new_origin, &mut world));
        Ok(())
    }

    /// As [`PhysicsHost::clear`](super::PhysicsHost::clear).
    pub fn clear<'a>(&mut self, world: impl Into<RapierSets<'a>>) {
        let mut world = world.into();
        self.forces.restore(&mut world);
        for slot in &mut self.slots {
            slot.prepared = false;
            slot.capability.on_clear(&mut world);
        }
    }

    /// Disables every capability, which leaves nothing of theirs in the world. Call it before
    /// dropping the set, since `Drop` cannot reach the world.
    pub fn withdraw<'a>(&mut self, world: impl Into<RapierSets<'a>>) {
        let mut world = world.into();
        self.forces.restore(&mut world);
        self.slots.iter_mut().for_each(|slot| slot.switch(false, &mut world));
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        self.names().position(|known| known == name).ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &str) -> StretchError {
        StretchError::UnknownCapability { name: name.into(), registered: self.names().collect() }
    }
}

/// Rollback.
impl Capabilities {
    /// A copy in memory of every capability's state. Take it between steps, with a copy of the world.
    pub fn snapshot(&self) -> CapabilitiesSnapshot {
        let save = |slot: &Slot| SavedSlot {
            identity: slot.identity(),
            enabled: slot.enabled,
            state: slot.capability.snapshot(),
        };
        CapabilitiesSnapshot(self.slots.iter().map(save).collect())
    }

    /// Goes back to a snapshot of a set with the same capabilities; any other is refused. The Rapier
    /// world must be taken back to the same moment, so `on_enable` and `on_disable` are not called.
    ///
    /// Subscribers stay, and the same calls hand out the same handles again. Steps that are run again
    /// emit their events again. If a capability of yours refuses its own snapshot, this stops there.
    pub fn restore(&mut self, snapshot: &CapabilitiesSnapshot) -> Result<()> {
        let identities = snapshot.0.iter().map(|saved| saved.identity);
        if !identities.clone().eq(self.slots.iter().map(Slot::identity)) {
            let found: Vec<_> = identities.map(|(name, _)| name).collect();
            let allowed = format!("of the capabilities {:?}", self.names().collect::<Vec<_>>());
            return Err(StretchError::invalid("snapshot", format_args!("of {found:?}"), allowed));
        }
        for (slot, saved) in self.slots.iter_mut().zip(&snapshot.0) {
            slot.capability.restore(&saved.state)?;
            (slot.enabled, slot.prepared) = (saved.enabled, false);
        }
        (self.forces, self.field) = (Forces::default(), None);
        Ok(())
    }

    /// A hash of the bodies' poses, velocities and sleep, of which capabilities are enabled, and of what
    /// each [adds](Capability::hash_state). Equal states give equal hashes on every platform.
    ///
    /// Settings, colliders and joints are left out: a difference there shows once it moves something.
    pub fn state_hash(&self, bodies: &RigidBodySet) -> u64 {
        let mut hasher = StateHasher::default();
        hash_bodies(bodies, &mut hasher);
        for slot in &self.slots {
            hasher.integer(slot.enabled.into());
            slot.capability.hash_state(&mut hasher);
        }
        hasher.finish()
    }
}

/// Each name, and whether it is enabled.
impl fmt::Debug for Capabilities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.slots.iter().map(|it| (it.capability.name(), it.enabled)))
            .finish()
    }
}

impl Slot {
    fn identity(&self) -> (&'static str, TypeId) {
        (self.capability.name(), (&*self.capability as &dyn Any).type_id())
    }

    fn switch(&mut self, enabled: bool, world: &mut RapierSets<'_>) {
        self.prepared &= enabled;
        match (std::mem::replace(&mut self.enabled, enabled), enabled) {
            (false, true) => self.capability.on_enable(world),
            (true, false) => self.capability.on_disable(world),
            _ => {}
        }
    }
}
