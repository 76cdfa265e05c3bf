//! What ropes, cloth and soft bodies know of the world around them during one step.

use std::fmt;

use super::common::rapier::*;
use super::gravity::Field;
use super::motions::Motions;
use super::step_context::StepContext;
use super::wind::Atmosphere;

/// All that acts on objects from outside, apart from bodies and colliders. It stays the same for a whole
/// step, while those are written to.
#[derive(Clone, Default)]
pub(crate) struct Environment {
    /// The length of the step, in s.
    pub dt: f32,
    /// The world's units of length in one metre.
    pub length_unit: f32,
    /// A factor on every object's substeps.
    pub effort: f32,
    /// In m/s², wherever `field` does not say otherwise.
    pub gravity: Vector,
    pub field: Option<Field>,
    pub atmosphere: Atmosphere,
    pub motions: Motions,
}

impl Environment {
    /// Takes on the conditions of a step of Rapier's.
    pub fn follow(&mut self, step: &StepContext<'_>, atmosphere: &Atmosphere, effort: f32) {
        (self.dt, self.length_unit, self.effort) = (step.dt(), step.world.length_unit(), effort);
        self.gravity = step.world.gravity;
        self.field.clone_from(&step.field);
        self.atmosphere.clone_from(atmosphere);
    }

    /// The acceleration of gravity at a point, in m/s².
    pub fn gravity_at(&self, point: Vector) -> Vector {
        self.field.as_ref().and_then(|field| field(point)).unwrap_or(self.gravity)
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Environment")
            .field("gravity", &self.gravity)
            .field("atmosphere", &self.atmosphere)
            .finish_non_exhaustive()
    }
}
