//! Winches.

use std::collections::BTreeMap;

use bevy::prelude::*;
use rapier_stretch::{RopeEnd, RopeHandle};

use super::Rope;
use super::common::context::StretchContext;
use crate::error::{ComponentError, Report};

/// A drum at a tied end of its entity's [`Rope`], which pays the rope out and reels it in. Removing it stops the drum.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct Winch {
    /// The end that it is at. Default: `From`.
    #[reflect(remote = ReflectedEnd)]
    pub end: RopeEnd,
    /// How fast it pays out unstretched rope, in m/s. A negative speed reels in, and zero holds.
    pub speed: f32,
    /// The tension at which it stalls, in N. A greater pull drags rope off it, unless it has a ratchet. Default: none.
    pub max_force: Option<f32>,
    /// The rope's rest length below which it does not reel in, in m. Default: none.
    pub min_length: Option<f32>,
    /// The rope's rest length beyond which it gives no more, in m. Default: none.
    pub max_length: Option<f32>,
    /// Whether it holds a pull that is over its `max_force`. Default: false.
    pub ratchet: bool,
}

#[bevy::reflect::reflect_remote(RopeEnd)]
enum ReflectedEnd {
    From,
    To,
}

impl Winch {
    /// A winch at the `from` end that pays out `speed` m/s.
    pub fn new(speed: f32) -> Self {
        Self { speed, ..default() }
    }

    /// Sets [`end`](#structfield.end).
    pub fn at(self, end: RopeEnd) -> Self {
        Self { end, ..self }
    }

    /// Sets [`max_force`](#structfield.max_force), in N.
    pub fn max_force(self, force: f32) -> Self {
        Self { max_force: Some(force), ..self }
    }

    /// Sets [`min_length`](#structfield.min_length), in m.
    pub fn min_length(self, length: f32) -> Self {
        Self { min_length: Some(length), ..self }
    }

    /// Sets [`max_length`](#structfield.max_length), in m.
    pub fn max_length(self, length: f32) -> Self {
        Self { max_length: Some(length), ..self }
    }

    /// Sets [`ratchet`](#structfield.ratchet).
    pub fn ratchet(self, ratchet: bool) -> Self {
        Self { ratchet, ..self }
    }

    fn plain(&self) -> rapier_stretch::Winch {
        rapier_stretch::Winch::new(self.speed)
            .max_force(self.max_force)
            .min_length(self.min_length)
            .max_length(self.max_length)
            .ratchet(self.ratchet)
    }
}

/// The ends at which a context's ropes have been given a winch.
#[derive(Component, Default)]
pub(crate) struct Winches(BTreeMap<Entity, RopeEnd>);

impl Winches {
    pub(super) fn forget(&mut self, rope: Entity) {
        self.0.remove(&rope);
    }
}

pub(super) fn sync(
    mut contexts: Query<(&mut StretchContext, &mut Winches)>,
    winches: Query<(Entity, &Winch, Has<Rope>)>,
    mut report: Report,
) {
    for (entity, ..) in winches.iter().filter(|(_, _, has_rope)| !has_rope) {
        report.note::<Winch>(entity, [ComponentError::Needs("have a `Rope`")]);
    }
    for (mut context, mut running) in &mut contexts {
        let is_gone = |&entity: &Entity, end: &mut RopeEnd| {
            !winches.get(entity).is_ok_and(|(_, winch, _)| winch.end == *end)
        };
        for (entity, end) in running.0.extract_if(.., is_gone) {
            if let Some(rope) = context.handle(entity) {
                // An end that has come loose has lost its winch already.
                let stopped = rapier_stretch::Winch::new(0.0);
                context.stretch_mut().rope_mut(rope).and_then(|it| it.set_winch(end, stopped)).ok();
            }
        }
        for (entity, winch, _) in &winches {
            let Some((handle, rope)) =
                context.handle::<RopeHandle>(entity).zip(context.rope(entity))
            else {
                continue;
            };
            let is_loose = rope.anchors()[usize::from(winch.end == RopeEnd::To)].is_none();
            let waits = is_loose && running.0.contains_key(&entity);
            if !waits && rope.winch(winch.end) != Some(winch.plain()) {
                let rope = context.stretch_mut().rope_mut(handle);
                let result = rope.and_then(|rope| rope.set_winch(winch.end, winch.plain()));
                if report.check::<Winch, _>(entity, result.map_err(Into::into)).is_none() {
                    continue;
                }
            }
            running.0.insert(entity, winch.end);
        }
    }
}
