//! A point to tie something to.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;

use super::common::bevy_rapier::prelude::Vect;
use super::common::plain;

/// A point that a link, a rope, a grip or a pin of a cloth is tied to.
///
/// A vector converts into a world point, and an entity into that entity's origin.
#[derive(Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[non_exhaustive]
pub enum Anchor {
    /// A point fixed in world space, in m.
    World(Vect),
    /// A point on any entity. A dynamic `RigidBody` on it or on an ancestor feels the pull. Any other entity leads
    /// the point wherever its `Transform` goes.
    Entity {
        /// The entity.
        #[entities]
        entity: Entity,
        /// The point in its frame, as a child's `Transform` would give it. So the entity's scale applies.
        local: Vect,
    },
    /// A point of a [`Rope`](super::common::Rope). It stays on the same bit of rope, as a knot does.
    Rope {
        /// The rope's entity.
        #[entities]
        rope: Entity,
        /// The unstretched rope between its `from` end and the point, in m.
        distance: f32,
    },
    /// A particle of a [`Cloth`](super::common::Cloth), a [`SoftShell`](super::common::SoftShell) or a
    /// [`SoftSolid`](super::common::SoftSolid).
    Particle {
        /// The object's entity.
        #[entities]
        object: Entity,
        /// In a grid, row · `columns` + column. For a mesh, ask the object's `particle_of` for that of a vertex.
        index: usize,
    },
}

impl From<Vect> for Anchor {
    fn from(point: Vect) -> Self {
        Self::World(point)
    }
}

impl From<Entity> for Anchor {
    fn from(entity: Entity) -> Self {
        Self::on(entity, Vect::ZERO)
    }
}

impl Anchor {
    /// The point of `entity` that is at `local` in its frame.
    pub fn on(entity: Entity, local: Vect) -> Self {
        Self::Entity { entity, local }
    }

    /// The point of `rope` that has `distance` metres of unstretched rope between it and the `from` end.
    pub fn on_rope(rope: Entity, distance: f32) -> Self {
        Self::Rope { rope, distance }
    }

    /// A particle of a cloth or a soft body.
    pub fn on_particle(object: Entity, index: usize) -> Self {
        Self::Particle { object, index }
    }

    /// The library's `anchor`, if that is on an object. The object's entity is `object`.
    pub(crate) fn on_object(object: Entity, anchor: plain::Anchor) -> Option<Self> {
        match anchor {
            plain::Anchor::Rope { distance, .. } => Some(Self::on_rope(object, distance)),
            plain::Anchor::Cloth { index, .. }
            | plain::Anchor::SoftShell { index, .. }
            | plain::Anchor::SoftSolid { index, .. } => Some(Self::on_particle(object, index)),
            _ => None,
        }
    }
}
