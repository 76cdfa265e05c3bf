//! What a capability sees of one step.

use std::fmt;

use super::common::rapier::*;
use super::gravity::Field;
use super::sets::RapierSets;
use super::substeps::Substeps;

/// What a capability sees of one step.
#[non_exhaustive]
pub struct StepContext<'a> {
    /// The Rapier world.
    pub world: RapierSets<'a>,
    /// What stands in for the world's gravity in this step.
    pub(crate) field: Option<Field>,
    /// After Rapier's step, the substeps that it took.
    pub(crate) substeps: Option<&'a Substeps>,
}

impl<'a> StepContext<'a> {
    pub(crate) fn new(world: RapierSets<'a>) -> Self {
        Self { world, field: None, substeps: None }
    }

    /// The length of the step, in s. It is never zero.
    pub fn dt(&self) -> f32 {
        self.world.dt()
    }

    /// The acceleration of gravity at a point in world space, in m/s²: that of the `gravity`
    /// capability's field while it is enabled, and otherwise the world's. It is always finite.
    pub fn gravity_at(&self, point: Vector) -> Vector {
        self.field.as_ref().and_then(|field| field(point)).unwrap_or(self.world.gravity)
    }

    /// After Rapier's step: how many substeps it took for a joint between these bodies.
    pub(crate) fn substeps_of(&self, bodies: [RigidBodyHandle; 2]) -> usize {
        self.substeps.map_or(self.world.base_substeps(), |substeps| substeps.of(bodies))
    }
}

impl fmt::Debug for StepContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StepContext").field("world", &self.world).finish_non_exhaustive()
    }
}
