//! Entities for the pieces of a rope that has parted.

use bevy::prelude::*;
use rapier_stretch::{RopeEnd, RopeHandle};

use super::built::Record;
use super::common::bevy_rapier::prelude::{Collider, RapierContextEntityLink, RigidBody};
use super::common::context::StretchContext;
use super::{Built, Rope, RopeState, Spec, Winch, Winches};

/// Gives `piece`, which has come off the rope of `entity` in the context `here`, an entity of its own.
pub(super) fn spawn(
    here: Entity,
    context: &mut StretchContext,
    entity: Entity,
    piece: RopeHandle,
    commands: &mut Commands,
) -> Entity {
    let copy = commands.spawn_empty().id();
    context.bind(copy, piece.into());
    commands.queue(move |world: &mut World| {
        copy_components(world, entity, copy);
        world.entity_mut(copy).insert(RapierContextEntityLink(here));
        world.run_system_cached_with(share_out, (here, [entity, copy], piece))
    });
    copy
}

/// The piece looks like the rope, and has the game's own components too. An entity that is a body as well as a rope is
/// not doubled.
fn copy_components(world: &mut World, entity: Entity, copy: Entity) {
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    if entity.contains::<RigidBody>() || entity.contains::<Collider>() {
        entity.clone_components::<Rope>(copy);
    } else {
        entity.clone_with_opt_out(copy, |builder| {
            builder.deny::<(Children, RopeState, Winch)>();
            #[cfg(feature = "render")]
            builder.deny::<super::common::drawing::MeshHandle>();
        });
    }
}

/// Makes each piece's component and record tell of that piece alone.
fn share_out(
    In((here, [entity, copy], piece)): In<(Entity, [Entity; 2], RopeHandle)>,
    mut contexts: Query<(&StretchContext, &mut Built<Rope>, &mut Winches)>,
    mut components: Query<(&mut Rope, Option<&Winch>)>,
    mut commands: Commands,
) {
    let Ok((context, mut built, mut winches)) = contexts.get_mut(here) else { return };
    let Some(whole) = built.records.get(&entity) else { return };
    let spec = Spec { entity: copy, ..whole.spec.clone() };
    let record = Record { object: piece.into(), component: whole.component.clone(), spec };
    built.records.insert(copy, record);

    for part in [entity, copy] {
        let (Some(record), Some(rope)) = (built.records.get_mut(&part), context.rope(part)) else {
            continue;
        };
        let Ok((mut component, winch)) = components.get_mut(part) else { continue };
        record.free_lost_ends(rope, &mut component);
        for it in [&mut record.component, &mut *component] {
            it.via.clear();
            it.settings.length = it.settings.length.map(|_| rope.built_length());
            it.settings.mass = it.settings.mass.map(|_| rope.mass());
        }
        record.spec.material.0 = record.component.settings;
        if let Some(&winch) = winch.filter(|winch| part == entity && winch.end == RopeEnd::To) {
            winches.forget(entity);
            commands.entity(entity).remove::<Winch>();
            commands.entity(copy).insert(winch);
        }
    }
}
