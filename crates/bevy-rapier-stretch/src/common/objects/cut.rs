//! Cutting.

use bevy::prelude::*;
use rapier_stretch::{Cuts, StretchError};

use super::common::bevy_rapier::prelude::Vect;
use super::common::context::{Context, ContextItem};
use super::common::events::{self, CutEvent};
use super::common::scene::Membership;
use super::common::space::{self, DIM};
use super::{Link, pieces, readings};
use crate::error::{ComponentError, Report, Result};

/// A command that cuts: `commands.queue(Cut::blade(corners))`.
///
/// It sends a [`CutEvent`] for each object that it goes through. It works while physics is paused, too.
#[derive(Clone, Copy, Debug, PartialEq, TypePath)]
pub struct Cut {
    target: Target,
    context: Option<Entity>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    Blade([Vect; DIM]),
    Rope(Entity, f32),
}

impl Cut {
    /// Cuts every link, rope and cloth that crosses a triangle in 3D, or a segment in 2D. The `corners` are in world
    /// space, in m. For a sword, give what its edge has swept since the last frame. If that has not moved, it cuts nothing.
    pub fn blade(corners: [Vect; DIM]) -> Self {
        Self { target: Target::Blade(corners), context: None }
    }

    /// Cuts one rope, at `distance` metres of unstretched rope from its `from` end.
    pub fn rope(rope: Entity, distance: f32) -> Self {
        Self { target: Target::Rope(rope, distance), context: None }
    }

    /// The Rapier context that a blade cuts in. Default: the default context.
    pub fn in_context(self, context: Entity) -> Self {
        Self { context: Some(context), ..self }
    }

    fn make(self, context: &mut ContextItem) -> Result<Cuts> {
        match self.target {
            Target::Blade(corners) if is_flat(corners) => Ok(Cuts::default()),
            Target::Blade(corners) => Ok(context.stretch().cut(corners)?),
            Target::Rope(entity, distance) => {
                let missing = ComponentError::entity("rope", entity, "a working `Rope`");
                let rope = context.own.handle(entity).ok_or(missing)?;
                let mut cuts = Cuts::default();
                cuts.ropes.push((rope, context.stretch().cut_rope(rope, distance)?));
                Ok(cuts)
            }
        }
    }
}

/// Whether a blade has no area, or in 2D no length.
fn is_flat(corners: [Vect; DIM]) -> bool {
    let side = |corner: usize| space::lift(corners[corner] - corners[0], Vec3::ZERO);
    side(1).cross(if DIM == 3 { side(DIM - 1) } else { Vec3::Z }) == Vec3::ZERO
}

impl Command for Cut {
    type Out = bevy::prelude::Result;

    fn apply(self, world: &mut World) -> Self::Out {
        world.run_system_cached_with(cut, self)?;
        Ok(world.run_system_cached(readings::read::<Link>)?)
    }
}

fn cut(
    In(cut): In<Cut>,
    mut contexts: Query<Context>,
    membership: Membership,
    (mut report, mut commands): (Report, Commands),
) {
    let subject = match cut.target {
        Target::Rope(rope, _) => rope,
        Target::Blade(_) => cut.context.unwrap_or(Entity::PLACEHOLDER),
    };
    let here = cut.context.or_else(|| membership.context_of(subject));
    let Some(mut context) = here.and_then(|here| contexts.get_mut(here).ok()) else {
        let error = StretchError::invalid("context", here, "the entity of a Rapier context");
        return report.note::<Cut>(subject, [error.into()]);
    };
    let here = context.entity;
    let subject = if subject == Entity::PLACEHOLDER { here } else { subject };
    let Some(cuts) = report.check::<Cut, _>(subject, cut.make(&mut context)) else { return };

    let own = &mut *context.own;
    for entity in cuts.links.into_iter().filter_map(|link| own.entity(link)) {
        events::send(&mut commands, CutEvent { entity, piece: None, torn: 0 });
    }
    for (rope, piece) in cuts.ropes {
        let Some(entity) = own.entity(rope) else { continue };
        let piece = Some(pieces::spawn(here, own, entity, piece, &mut commands));
        events::send(&mut commands, CutEvent { entity, piece, torn: 0 });
    }
    for (cloth, torn) in cuts.cloths {
        let Some(entity) = own.entity(cloth) else { continue };
        events::send(&mut commands, CutEvent { entity, piece: None, torn });
    }
}
