//! Telling the game what has become of the objects.

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

use super::common::context::StretchContext;
use super::common::events::{self, StretchEvent};
use super::common::plain::{Capability, Stretch};
use super::{
    Built, Cloth, Grip, Link, Object, Rope, SoftShell, SoftSolid, grip, pieces, rope, soft,
};

pub(crate) fn writeback() -> ScheduleConfigs<ScheduleSystem> {
    let readings = (
        read::<Link>,
        read::<Rope>,
        read::<Grip>,
        read::<Cloth>,
        read::<SoftShell>,
        read::<SoftSolid>,
    );
    (
        readings,
        rope::free_lost_ends,
        grip::follow_pieces,
        soft::follow::<SoftShell>,
        soft::follow::<SoftSolid>,
    )
        .chain()
}

/// Writes the readings. An object that is gone takes its component with it.
pub(super) fn read<T: Object>(
    mut contexts: Query<(&mut StretchContext, &mut Built<T>)>,
    mut states: Query<&mut T::State>,
    mut commands: Commands,
) {
    for (mut context, mut built) in &mut contexts {
        built.records.retain(|&entity, record| {
            let Some(new) = T::read(record.object, &context) else {
                context.unbind(entity);
                commands.entity(entity).try_remove::<(T, T::State)>();
                return false;
            };
            match states.get_mut(entity) {
                Ok(mut state) => _ = state.set_if_neq(new),
                Err(_) => _ = commands.entity(entity).try_insert(new),
            }
            true
        });
    }
}

/// After each step of the context `here`.
pub(crate) fn send_events(here: Entity, context: &mut StretchContext, commands: &mut Commands) {
    let stretch: &Stretch = context.stretch();
    if context.capabilities.is_enabled(stretch.name()) != Ok(true) {
        return;
    }
    for event in stretch.events().to_vec() {
        let Some(entity) = event.object.and_then(|object| context.entity(object)) else { continue };
        let piece = event.piece.map(|piece| pieces::spawn(here, context, entity, piece, commands));
        let (kind, position, torn) = (event.kind, event.position, event.torn);
        let (strain, force, moment) = (event.strain, event.force, event.moment);
        events::send(
            commands,
            StretchEvent { entity, kind, position, strain, force, moment, torn, piece },
        );
    }
}
