//! What the simulation tells the game. Each is sent as a message, and is triggered for observers of its entity too.

use bevy::ecs::event::EntityTrigger;
use bevy::prelude::*;
use rapier_stretch::EventKind;

use super::bevy_rapier::prelude::Vect;

/// An object yielded, broke, tore, came loose or faulted.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StretchEvent {
    /// The object's entity. A link that has broken, or a link or grip that has come loose, loses its component.
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
    /// Where, in world space, in m.
    pub position: Vect,
    /// The strain there, for a yield, a break or a tear.
    pub strain: Option<f32>,
    /// The tension there, in N, for a yield, a break or a tear.
    pub force: Option<f32>,
    /// The moment there, in N·m, if that is what has made a rod yield or break.
    pub moment: Option<f32>,
    /// For a tear, the number of edges that opened in this step; otherwise 0.
    pub torn: usize,
    /// For a rope's break, the new entity of the piece that has the `to` end.
    pub piece: Option<Entity>,
}

/// A [`Cut`](super::Cut) went through an object.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CutEvent {
    /// The object's entity. A link loses its component.
    pub entity: Entity,
    /// For a rope, the new entity of the piece that has the `to` end.
    pub piece: Option<Entity>,
    /// For a cloth, the number of edges that opened; otherwise 0.
    pub torn: usize,
}

/// A [`BreakableJoint`](super::BreakableJoint) was overloaded.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBreakEvent {
    /// The entity that had the `ImpulseJoint`, and has lost it.
    pub entity: Entity,
    /// The joint's anchor on its second body, in world space, in m.
    pub position: Vect,
    /// The force that it carried, in N.
    pub force: f32,
    /// The torque that it carried, in N·m.
    pub torque: f32,
}

/// Sends an event both ways.
pub(super) fn send<E>(commands: &mut Commands, event: E)
where
    E: Message + Copy + for<'a> EntityEvent<Trigger<'a> = EntityTrigger>,
{
    commands.write_message(event);
    commands.trigger(event);
}
