//! The `gravity` capability: a field in place of the world's one vector.

mod field;
#[cfg(feature = "serde")]
mod save;

use std::fmt;
use std::sync::{Arc, Once};

pub use field::GravityField;

#[cfg(feature = "serde")]
use crate::base::envelope;

use super::common;
use super::host::Capability;
use crate::base::{Result, Snapshot, check};
use common::rapier::*;
use common::world::{Field, Forces, RapierSets, StepContext};

/// The `gravity` capability. While it is enabled, bodies, ropes, cloth and soft bodies follow its
/// [`GravityField`] and not the world's gravity, each by its own `gravity_scale`.
#[derive(Clone)]
pub struct Gravity {
    field: Arc<GravityField>,
    /// The field as a step sees it.
    guarded: Field,
    /// The field has changed, so sleeping bodies must wake.
    changed: bool,
    scratch: Vec<RigidBodyHandle>,
}

impl Gravity {
    /// The name that a host knows it by.
    pub const NAME: &'static str = "gravity";

    /// The capability with this field.
    pub fn new(field: GravityField) -> Result<Self> {
        let field = Arc::new(field.checked()?);
        Ok(Self { guarded: guard(field.clone()), field, changed: false, scratch: Vec::new() })
    }

    /// Its field.
    pub fn field(&self) -> &GravityField {
        &self.field
    }

    /// Replaces the field from the next step on. If it differs, every body wakes then.
    pub fn set_field(&mut self, field: GravityField) -> Result<()> {
        if !field.equals(&self.field) {
            *self = Self { changed: true, ..Self::new(field)? };
        }
        Ok(())
    }

    /// Until its next step, a body's mass leaves out a new `additional_mass`.
    fn update_masses(&mut self, world: &mut RapierSets<'_>) {
        let doubtful = world.bodies.iter().filter(|(_, body)| {
            let awake = body.is_dynamic() && !body.is_sleeping();
            awake && body.mass_properties().additional_local_mprops.is_some()
        });
        self.scratch.extend(doubtful.map(|(handle, _)| handle));
        for body in self.scratch.drain(..) {
            world.bodies[body].recompute_mass_properties_from_colliders(world.colliders);
        }
    }

    fn wake_all(&mut self, world: &mut RapierSets<'_>) {
        self.scratch.extend(world.bodies.iter().map(|(handle, _)| handle));
        self.scratch.drain(..).for_each(|body| world.wake(body));
        world.soft_bodies.iter_mut().for_each(|(_, soft)| soft.wake_up());
    }
}

impl Capability for Gravity {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    /// Before the others, so that they see its field.
    fn order(&self) -> i32 {
        -1000
    }

    fn prepare(&mut self, step: &mut StepContext<'_>, _: &mut Forces) {
        if std::mem::take(&mut self.changed) {
            self.wake_all(&mut step.world);
        }
        self.update_masses(&mut step.world);
        step.field = Some(self.guarded.clone());
    }

    fn on_enable(&mut self, world: &mut RapierSets<'_>) {
        self.wake_all(world);
    }

    fn on_disable(&mut self, world: &mut RapierSets<'_>) {
        self.wake_all(world);
    }

    fn on_shift_origin(&mut self, new_origin: Vector, _: &mut RapierSets<'_>) {
        let mut field = GravityField::clone(&self.field);
        field.origin += new_origin;
        field.attractors.iter_mut().for_each(|attractor| attractor.center -= new_origin);
        self.field = Arc::new(field);
        self.guarded = guard(self.field.clone());
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.clone())
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.clone_from(snapshot.get()?);
        Ok(())
    }

    #[cfg(feature = "serde")]
    fn save_state(&self) -> Result<Vec<u8>> {
        envelope::seal(&self.to_saved())
    }

    #[cfg(feature = "serde")]
    fn load_state(&self, state: &[u8], _: &RapierSets<'_>) -> Result<Snapshot> {
        self.with_saved(envelope::open(state)?).map(Snapshot::new).map_err(|flaw| flaw.into_error())
    }
}

impl fmt::Debug for Gravity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gravity").field("field", &self.field).finish_non_exhaustive()
    }
}

/// Keeps whatever the game's function returns from reaching a solver unchecked.
fn guard(field: Arc<GravityField>) -> Field {
    let warned = Once::new();
    Arc::new(move |point| {
        let warn = |error: &_| {
            warned.call_once(|| tracing::warn!(%error, ?point, "the world's gravity is used there"))
        };
        check::vector("the gravity field", field.at(point)).inspect_err(warn).ok()
    })
}
