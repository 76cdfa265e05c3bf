//! The wind.

use bevy::prelude::*;

use super::bevy_rapier::prelude::Vect;
use super::context::StretchContext;
use super::plain;
use super::scene::Membership;
use crate::error::{ComponentError, Report};

/// The wind that ropes, cloth, clothes and hair feel. It blows everywhere in its entity's context, which may have one.
///
/// For a wind that is a function of place and time, leave this out and call `set_wind` on
/// [`StretchContext::stretch_mut`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct Wind {
    /// In world space, in m/s.
    pub velocity: Vect,
    /// Default: none.
    pub gusts: Option<Gusts>,
}

/// Changes of a [`Wind`]'s speed, which travel with it.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Gusts {
    /// The most that they change the speed by, as a share of it, from 0 to 10.
    pub strength: f32,
    /// About how often they turn, in s.
    pub period: f32,
    /// The same seed gives the same gusts.
    pub seed: u64,
}

impl Wind {
    /// A steady wind of this `velocity`, in m/s.
    pub fn new(velocity: Vect) -> Self {
        Self { velocity, gusts: None }
    }

    /// Adds [`Gusts`].
    pub fn gusts(self, strength: f32, period: f32, seed: u64) -> Self {
        Self { gusts: Some(Gusts { strength, period, seed }), ..self }
    }

    fn plain(self) -> plain::Wind {
        let steady = plain::Wind::steady(self.velocity);
        match self.gusts {
            Some(Gusts { strength, period, seed }) => steady.gusts(strength, period, seed),
            None => steady,
        }
    }
}

/// The wind that a context was last given.
#[derive(Component, Default)]
pub(super) struct AppliedWind(Wind);

pub(super) fn sync(
    mut contexts: Query<(Entity, &mut StretchContext, &mut AppliedWind)>,
    winds: Query<(Entity, &Wind)>,
    membership: Membership,
    mut report: Report,
) {
    for (context, mut own, mut applied) in &mut contexts {
        let mut winds =
            winds.iter().filter(|&(entity, _)| membership.context_of(entity) == Some(context));
        let (entity, &wind) = winds.next().unwrap_or((context, const { &CALM }));
        for (other, _) in winds {
            let error = ComponentError::Needs("be the only one with a `Wind` in its context");
            report.note::<Wind>(other, [error]);
        }
        if wind != applied.0 {
            let result = own.stretch_mut().set_wind(wind.plain()).map_err(Into::into);
            report.check::<Wind, _>(entity, result);
            applied.0 = wind;
        }
    }
}

const CALM: Wind = Wind { velocity: Vect::ZERO, gusts: None };
