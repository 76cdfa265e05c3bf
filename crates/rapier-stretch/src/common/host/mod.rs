//! A Rapier world with capabilities around its step. It knows no capability by type.

mod capability;
mod forces;
mod sets;

use std::any::{Any, type_name};

pub use capability::{Capability, StepContext};
pub(super) use forces::Effort;
pub use forces::Forces;
pub use sets::RapierSets;

use super::rapier::{EventHandler, PhysicsHooks, PhysicsWorld};
use crate::clock::Clock;
use crate::error::{Result, StretchError};
use crate::{Advance, check};

/// Owns a Rapier world, and runs its enabled [`Capability`]s around each step.
pub struct PhysicsHost {
    world: PhysicsWorld,
    /// In running order.
    slots: Vec<Slot>,
    forces: Forces,
    clock: Clock,
    max_catch_up: u32,
}

struct Slot {
    capability: Box<dyn Capability>,
    enabled: bool,
}

impl PhysicsHost {
    /// A host with no capabilities, which steps exactly as `world` would.
    pub fn new(world: PhysicsWorld) -> Self {
        Self {
            world,
            slots: Vec::new(),
            forces: Forces::default(),
            clock: Clock::default(),
            max_catch_up: 8,
        }
    }

    /// The Rapier world.
    pub fn world(&self) -> &PhysicsWorld {
        &self.world
    }

    /// The Rapier world, to change freely between steps.
    pub fn world_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.world
    }

    /// Disables every capability, and gives the world back with nothing of theirs in it.
    pub fn into_world(mut self) -> PhysicsWorld {
        for slot in enabled(&mut self.slots) {
            slot.on_disable(&mut (&mut self.world).into());
        }
        self.world
    }

    /// Adds a capability, disabled. Its name must be new.
    pub fn register(&mut self, capability: impl Capability) -> Result<()> {
        let name = capability.name();
        if self.index_of(name).is_ok() {
            return Err(StretchError::DuplicateCapability { name });
        }
        let order = capability.order();
        let index = self.slots.partition_point(|s| s.capability.order() <= order);
        let slot = Slot { capability: Box::new(capability), enabled: false };
        self.slots.insert(index, slot);
        Ok(())
    }

    /// Switches a capability on, if it is not on already.
    pub fn enable(&mut self, name: &str) -> Result<()> {
        self.set_enabled(name, true)
    }

    /// Switches a capability off, if it is not off already. It keeps its state.
    pub fn disable(&mut self, name: &str) -> Result<()> {
        self.set_enabled(name, false)
    }

    /// Switches a capability on or off.
    pub fn set_enabled(&mut self, name: &str, enabled: bool) -> Result<()> {
        let index = self.index_of(name)?;
        let slot = &mut self.slots[index];
        let world = &mut (&mut self.world).into();
        match (std::mem::replace(&mut slot.enabled, enabled), enabled) {
            (false, true) => slot.capability.on_enable(world),
            (true, false) => slot.capability.on_disable(world),
            _ => {}
        }
        Ok(())
    }

    /// Whether a capability is switched on.
    pub fn is_enabled(&self, name: &str) -> Result<bool> {
        Ok(self.slots[self.index_of(name)?].enabled)
    }

    /// The names of the registered capabilities, in running order.
    pub fn capabilities(&self) -> impl Iterator<Item = &'static str> {
        self.slots.iter().map(|slot| slot.capability.name())
    }

    /// The first capability of type `C`, enabled or not.
    pub fn capability<C: Capability>(&self) -> Result<&C> {
        let mut all = self.slots.iter().map(|s| &*s.capability as &dyn Any);
        all.find_map(|capability| capability.downcast_ref())
            .ok_or_else(|| self.unknown(type_name::<C>()))
    }

    /// The first capability of type `C`, enabled or not, together with the world.
    pub fn capability_mut<C: Capability>(&mut self) -> Result<(&mut C, RapierSets<'_>)> {
        self.capability::<C>()?;
        let mut all = self.slots.iter_mut().map(|s| &mut *s.capability as &mut dyn Any);
        let capability = all.find_map(|capability| capability.downcast_mut());
        let capability = capability.expect("it was found just above");
        Ok((capability, (&mut self.world).into()))
    }

    /// Takes one step of the world's `integration_parameters.dt`. A `dt` of zero does nothing.
    ///
    /// If the world's `dt`, `gravity` or `length_unit` is not valid, this logs a warning and does
    /// nothing; [`try_step`](Self::try_step) returns the error instead.
    pub fn step(&mut self) {
        self.step_with_events(&(), &());
    }

    /// [`step`](Self::step), with the game's hooks and event handler passed to Rapier.
    pub fn step_with_events(&mut self, hooks: &dyn PhysicsHooks, events: &dyn EventHandler) {
        if let Err(error) = self.try_step(hooks, events) {
            tracing::warn!(%error, "the step was skipped");
        }
    }

    /// [`step_with_events`](Self::step_with_events), with bad world settings as an error.
    pub fn try_step(&mut self, hooks: &dyn PhysicsHooks, events: &dyn EventHandler) -> Result<()> {
        let mut step = StepContext::new((&mut self.world).into());
        step.world.check()?;
        if step.dt() == 0.0 {
            return Ok(());
        }
        let _span = tracing::info_span!("host.step").entered();

        for capability in enabled(&mut self.slots) {
            capability.prepare(&mut step, &mut self.forces);
        }

        self.forces.apply(&mut self.world.bodies);
        tracing::info_span!("rapier.step").in_scope(|| self.world.step_with_events(hooks, events));
        self.forces.restore(&mut self.world.bodies);

        let mut step = StepContext::new((&mut self.world).into());
        for capability in enabled(&mut self.slots) {
            capability.finish(&mut step);
        }
        Ok(())
    }

    /// Takes as many steps of the world's `dt` as fit into the time that has passed, given that
    /// `elapsed` more seconds have. The remainder is carried to the next call.
    pub fn advance(&mut self, elapsed: f32) -> Result<Advance> {
        self.advance_with_events(elapsed, &(), &())
    }

    /// [`advance`](Self::advance), with the game's hooks and event handler passed to Rapier.
    pub fn advance_with_events(
        &mut self,
        elapsed: f32,
        hooks: &dyn PhysicsHooks,
        events: &dyn EventHandler,
    ) -> Result<Advance> {
        check::non_negative("elapsed", elapsed)?;
        RapierSets::from(&mut self.world).check()?;
        let dt = check::positive("dt", self.world.integration_parameters.dt)?;
        let advance = self.clock.advance(elapsed, dt, self.max_catch_up);
        for _ in 0..advance.steps {
            self.try_step(hooks, events)?;
        }
        Ok(advance)
    }

    /// The most steps that one `advance` takes; time beyond that is dropped. Default: 8.
    pub fn set_max_catch_up(&mut self, steps: u32) -> Result<()> {
        self.max_catch_up = check::within("max_catch_up", steps, 1..=u32::MAX)?;
        Ok(())
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        let index = self.capabilities().position(|known| known == name);
        index.ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: &str) -> StretchError {
        StretchError::UnknownCapability {
            name: name.into(),
            registered: self.capabilities().collect(),
        }
    }
}

fn enabled(slots: &mut [Slot]) -> impl Iterator<Item = &mut dyn Capability> {
    let slots = slots.iter_mut().filter(|slot| slot.enabled);
    slots.map(|slot| &mut *slot.capability)
}
