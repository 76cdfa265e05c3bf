//! A Rapier world with capabilities around its step. It knows no capability by type.

mod capabilities;
mod capability;
mod rollback;
#[cfg(feature = "serde")]
mod save;

use std::fmt;

pub use capabilities::{Capabilities, CapabilitiesSnapshot};
pub use capability::Capability;
pub use rollback::HostSnapshot;
#[cfg(feature = "serde")]
pub(crate) use save::{OpenSave, between_steps, write_save};

use super::common;
use crate::base::{Advance, Clock, Result, StretchError, check};
use common::rapier::*;
use common::world::{RapierSets, refresh_broad_phase};

/// Owns a Rapier world, and runs its enabled [`Capability`]s around each step.
pub struct PhysicsHost {
    world: PhysicsWorld,
    capabilities: Capabilities,
    clock: Clock,
    max_catch_up: u32,
}

impl PhysicsHost {
    /// A host with no capabilities, which steps exactly as `world` would.
    pub fn new(world: PhysicsWorld) -> Self {
        Self {
            world,
            capabilities: Capabilities::default(),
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
        self.capabilities.withdraw(&mut self.world);
        self.world
    }

    /// Adds a capability, disabled. Its name must be new.
    pub fn register(&mut self, capability: impl Capability) -> Result<()> {
        self.capabilities.register(capability)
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
        self.capabilities.set_enabled(name, enabled, &mut self.world)
    }

    /// Whether a capability is switched on.
    pub fn is_enabled(&self, name: &str) -> Result<bool> {
        self.capabilities.is_enabled(name)
    }

    /// The names of the registered capabilities, in running order.
    pub fn capability_names(&self) -> impl Iterator<Item = &'static str> {
        self.capabilities.names()
    }

    /// The first capability of type `C`, enabled or not.
    pub fn capability<C: Capability>(&self) -> Result<&C> {
        self.capabilities.get()
    }

    /// The first capability of type `C`, enabled or not, together with the world.
    pub fn capability_mut<C: Capability>(&mut self) -> Result<(&mut C, RapierSets<'_>)> {
        Ok((self.capabilities.get_mut()?, (&mut self.world).into()))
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
        if let Err(error) = self.try_step_with_events(hooks, events) {
            tracing::warn!(%error, "the step was skipped");
        }
    }

    /// [`step`](Self::step), with bad world settings as an error.
    pub fn try_step(&mut self) -> Result<()> {
        self.try_step_with_events(&(), &())
    }

    /// [`step_with_events`](Self::step_with_events), with bad world settings as an error.
    pub fn try_step_with_events(
        &mut self,
        hooks: &dyn PhysicsHooks,
        events: &dyn EventHandler,
    ) -> Result<()> {
        let _span = tracing::info_span!("host.step").entered();
        self.capabilities.before_step(&mut self.world)?;
        if self.world.integration_parameters.dt > 0.0 {
            tracing::info_span!("rapier.step")
                .in_scope(|| self.world.step_with_events(hooks, events));
        }
        self.capabilities.after_step(&mut self.world)?;
        let PhysicsWorld { broad_phase, integration_parameters, bodies, colliders, .. } =
            &mut self.world;
        if integration_parameters.dt > 0.0 {
            self.capabilities.refresh_broad_phase(
                broad_phase,
                integration_parameters,
                bodies,
                colliders,
            );
        }
        Ok(())
    }

    /// Takes as many steps of the world's `dt` as fit into the time that has passed, given that
    /// `elapsed` more seconds have. The remainder is carried to the next call.
    pub fn advance(&mut self, elapsed: f32) -> Result<Advance> {
        self.advance_with(elapsed, Self::try_step)
    }

    /// [`advance`](Self::advance), where `step` takes each step. Put there what must be done once a step, around
    /// a call of [`try_step`](Self::try_step) or [`try_step_with_events`](Self::try_step_with_events).
    ///
    /// The first error ends the frame, and its remaining steps are dropped.
    pub fn advance_with<E: From<StretchError>>(
        &mut self,
        elapsed: f32,
        mut step: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<Advance, E> {
        check::non_negative("elapsed", elapsed)?;
        RapierSets::from(&mut self.world).check()?;
        let dt = check::positive("dt", self.world.integration_parameters.dt)?;
        let advance = self.clock.advance(elapsed, dt, self.max_catch_up);
        for _ in 0..advance.steps {
            step(self)?;
        }
        Ok(advance)
    }

    /// The most steps that one `advance` takes; time beyond that is dropped. Default: 8.
    pub fn set_max_catch_up(&mut self, steps: u32) -> Result<()> {
        self.max_catch_up = check::within("max_catch_up", steps, 1..=u32::MAX)?;
        Ok(())
    }
}

/// The life of a level.
impl PhysicsHost {
    /// Makes the point `new_origin` the origin, in m. Every body, collider and object moves by its negative, with
    /// the wind's gusts and the gravity field, and all go on as they would have.
    ///
    /// A large game does this to keep the player near zero, where `f32` is precise. It wakes everything.
    #[doc(alias = "floating_origin", alias = "rebase")]
    pub fn shift_origin(&mut self, new_origin: impl Into<Vector>) -> Result<()> {
        self.capabilities.shift_origin(new_origin, &mut self.world)?;
        let PhysicsWorld { broad_phase, integration_parameters, bodies, colliders, .. } =
            &mut self.world;
        refresh_broad_phase(
            colliders.iter().map(|(it, _)| it),
            broad_phase,
            (integration_parameters, bodies, colliders),
        );
        Ok(())
    }

    /// Removes every link, rope, cloth and soft body, and forgets every breakable joint, with no events. The game's
    /// own bodies and joints stay, and so do subscribers and settings, such as the wind and the gravity field.
    pub fn clear(&mut self) {
        self.capabilities.clear(&mut self.world);
    }

    /// [Clears](Self::clear) the capabilities, goes on with another world, and returns the old one.
    ///
    /// Load a level with this, and not by assigning to [`world_mut`](Self::world_mut). A new world hands out the
    /// same handles again, so the old ropes would take hold of the new bodies.
    pub fn replace_world(&mut self, world: PhysicsWorld) -> PhysicsWorld {
        self.clear();
        self.clock = Clock::default();
        std::mem::replace(&mut self.world, world)
    }
}

impl fmt::Debug for PhysicsHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PhysicsHost")
            .field("capabilities", &self.capabilities)
            .finish_non_exhaustive()
    }
}
