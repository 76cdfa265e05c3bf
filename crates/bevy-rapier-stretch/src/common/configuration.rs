//! The settings of a whole context.

use bevy::prelude::*;
use rapier_stretch::StretchError;

use super::context::{Context, ContextItem};
use super::plain::{JointStrength, Stretch};
use crate::error::Report;

/// The settings of a whole simulation. It is on the entity of each Rapier context, beside `RapierConfiguration`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct StretchConfiguration {
    /// While this is false, links, ropes, cloth, soft bodies and what characters wear keep their state, stand still
    /// and hold nothing up. Default: true.
    pub enabled: bool,
    /// In kg/m³, whatever the unit of length. Default: 1.2.
    pub air_density: f32,
    /// How many particles of cloths and garments may be stepped. Default: 4,000.
    pub particle_budget: usize,
    /// A factor on the number of substeps, from 0.1 to 16. Default: 1.
    pub effort: f32,
    /// The work that contacts and loads may add to a step. See [`Stretch::set_work_limit`], which has the default.
    pub work_limit: Option<u64>,
}

impl Default for StretchConfiguration {
    fn default() -> Self {
        let stretch = Stretch::default();
        Self {
            enabled: true,
            air_density: stretch.air_density(),
            particle_budget: stretch.particles().budget,
            effort: stretch.effort(),
            work_limit: stretch.work_limit(),
        }
    }
}

pub(super) fn sync(
    mut contexts: Query<(Context, &StretchConfiguration), Changed<StretchConfiguration>>,
    mut report: Report,
) {
    for (mut context, configuration) in &mut contexts {
        let errors = configuration.apply(&mut context).into_iter().filter_map(Result::err);
        report.note::<StretchConfiguration>(context.entity, errors.map(Into::into));
    }
}

impl StretchConfiguration {
    fn apply(&self, context: &mut ContextItem) -> [Result<(), StretchError>; 4] {
        let entity = context.entity;
        let stretch = context.own.stretch_mut();
        // bevy_rapier reads every body's `user_data` as an entity, and panics on zero.
        stretch.set_ground_user_data(entity.to_bits());
        stretch.set_particle_budget(self.particle_budget);
        stretch.set_work_limit(self.work_limit);
        [
            stretch.set_air_density(self.air_density),
            stretch.set_effort(self.effort),
            context.set_enabled::<Stretch>(self.enabled),
            context.set_enabled::<JointStrength>(true),
        ]
    }
}
