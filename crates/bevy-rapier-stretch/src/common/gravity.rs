//! Gravity that varies from place to place.

use bevy::prelude::*;

use super::bevy_rapier::prelude::{RapierConfiguration, Vect};
use super::context::Context;
use super::plain::{self, Gravity};
use super::scene::{Membership, Places};
use super::space;
use crate::error::{ComponentError, Report};

/// Makes its entity a planet, which pulls on bodies, ropes, cloth and soft bodies.
///
/// Outside its radius the pull falls with the square of the distance, and inside it falls evenly to zero. It adds to
/// `RapierConfiguration::gravity`, so set that to zero in space.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Attractor {
    /// In m. It grows with the entity's scale.
    pub radius: f32,
    /// The acceleration at that radius, in m/s². A negative one repels.
    pub surface_gravity: f32,
}

impl Attractor {
    /// A ball of `radius` m, with `surface_gravity` in m/s².
    pub fn new(radius: f32, surface_gravity: f32) -> Self {
        Self { radius, surface_gravity }
    }
}

/// Gravity as a function of place, instead of `RapierConfiguration::gravity`. It acts everywhere in its entity's
/// context, which may have one.
#[derive(Component, Clone, Debug, TypePath)]
pub struct GravityField(plain::GravityField);

impl GravityField {
    /// The acceleration in m/s² that `function` gives for a point in world space, in m.
    pub fn from_fn(function: impl Fn(Vect) -> Vect + Send + Sync + 'static) -> Self {
        Self(plain::GravityField::from_fn(function))
    }
}

/// What a context's field was last made from.
#[derive(Component, Default, PartialEq)]
pub(super) struct AppliedGravity {
    uniform: Vect,
    field: Option<Entity>,
    attractors: Vec<(Vect, Attractor)>,
}

pub(super) fn sync(
    mut contexts: Query<(Context, &mut AppliedGravity)>,
    fields: Query<(Entity, Ref<GravityField>)>,
    attractors: Query<(Entity, &Attractor)>,
    (membership, places): (Membership, Places),
    mut report: Report,
) {
    for (mut context, mut applied) in &mut contexts {
        let is_here = |entity| membership.context_of(entity) == Some(context.entity);
        let mut fields = fields.iter().filter(|(entity, _)| is_here(*entity));
        let given = fields.next();
        for (other, _) in fields {
            let error =
                ComponentError::Needs("be the only one with a `GravityField` in its context");
            report.note::<GravityField>(other, [error]);
        }
        let mut wanted = AppliedGravity {
            uniform: context.configuration.gravity,
            field: given.as_ref().map(|(entity, _)| *entity),
            attractors: Vec::new(),
        };
        for (entity, &attractor) in attractors.iter().filter(|(entity, _)| is_here(*entity)) {
            let global = places.global(entity);
            let radius = attractor.radius * space::flatten(global.scale()).abs().max_element();
            let placed = (space::flatten(global.translation()), Attractor { radius, ..attractor });
            let alone = Gravity::new(add(default(), &placed)).map_err(Into::into);
            wanted.attractors.extend(report.check::<Attractor, _>(entity, alone).map(|_| placed));
        }
        if wanted == *applied && !given.as_ref().is_some_and(|(_, field)| field.is_changed()) {
            continue;
        }
        let is_needed = given.is_some() || !wanted.attractors.is_empty();
        let base = given.map_or(plain::GravityField::uniform(wanted.uniform), |it| it.1.0.clone());
        let field = wanted.attractors.iter().fold(base, add);
        let result = context.own.capability_mut::<Gravity>().set_field(field);
        let result = result.and_then(|()| context.set_enabled::<Gravity>(is_needed));
        report.check::<RapierConfiguration, _>(context.entity, result.map_err(Into::into));
        *applied = wanted;
    }
}

fn add(field: plain::GravityField, (center, it): &(Vect, Attractor)) -> plain::GravityField {
    field.attractor(*center, it.radius, it.surface_gravity)
}
