//! Looking things up in Bevy's hierarchy.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::bevy_rapier::prelude::*;
use super::space;
use crate::error::{ComponentError, Result};

/// Which context each entity is in.
#[derive(SystemParam)]
pub(super) struct Membership<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    links: Query<'w, 's, &'static RapierContextEntityLink>,
    contexts: Query<'w, 's, Entity, With<RapierContextSimulation>>,
    default: Query<'w, 's, Entity, With<DefaultRapierContext>>,
}

impl Membership<'_, '_> {
    /// The entity, and then its ancestors.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    /// The entity itself if it is a context, or else that of the nearest link, or else the default one.
    pub fn context_of(&self, entity: Entity) -> Option<Entity> {
        let linked = || self.lineage(entity).find_map(|it| self.links.get(it).ok()).map(|it| it.0);
        self.contexts.get(entity).ok().or_else(linked).or_else(|| self.default.single().ok())
    }

    /// The same, with the reason if there is none.
    pub fn require_context(&self, entity: Entity) -> Result<Entity> {
        self.context_of(entity).filter(|&context| self.contexts.contains(context)).ok_or(
            ComponentError::Needs(
                "have a `RapierContextEntityLink` to a Rapier context, or there must be one default context",
            ),
        )
    }
}

/// Where entities are now. A `GlobalTransform` can be a frame old, so this goes by `Transform`s.
#[derive(SystemParam)]
pub(super) struct Places<'w, 's> {
    nodes: Query<'w, 's, (Option<&'static Transform>, Option<&'static ChildOf>)>,
}

impl Places<'_, '_> {
    pub fn exists(&self, entity: Entity) -> bool {
        self.nodes.contains(entity)
    }

    pub fn local(&self, entity: Entity) -> Transform {
        self.nodes.get(entity).ok().and_then(|node| node.0.copied()).unwrap_or_default()
    }

    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.nodes.get(entity).ok()?.1.map(ChildOf::parent)
    }

    pub fn global(&self, entity: Entity) -> GlobalTransform {
        self.relative(entity, None)
    }

    /// That of its parent, or of the world.
    pub fn above(&self, entity: Entity) -> GlobalTransform {
        self.parent(entity).map(|parent| self.global(parent)).unwrap_or_default()
    }

    /// Where `entity` is in the frame of an `ancestor`, or of the world.
    pub fn relative(&self, entity: Entity, ancestor: Option<Entity>) -> GlobalTransform {
        if ancestor == Some(entity) {
            return GlobalTransform::IDENTITY;
        }
        match self.parent(entity) {
            Some(parent) => self.relative(parent, ancestor) * self.local(entity),
            None => self.local(entity).into(),
        }
    }
}

/// Checks that a transform has a rotation and a scale to take from it.
pub(super) fn sound(global: GlobalTransform) -> Result<Transform> {
    let map = global.affine();
    if map.is_finite() && map.matrix3.determinant() != 0.0 {
        return Ok(global.compute_transform());
    }
    // A place that is sound is left out, or a falling object would have a new error in every frame.
    let (scale, place) = (global.scale(), global.translation());
    let value =
        if place.is_finite() { format!("scaled by {scale}") } else { format!("at {place}") };
    let allowed = "finite, with no scale of zero";
    Err(rapier_stretch::StretchError::invalid("Transform", format_args!("{value}"), allowed).into())
}

/// The scale of a transform along these axes, if it keeps the shape of what lies in them.
pub(super) fn even_scale(global: GlobalTransform, axes: &[Vec3]) -> Option<f32> {
    const ROUNDING: f32 = 1e-4;
    let images: Vec<_> =
        axes.iter().map(|&axis| space::flatten(global.affine().transform_vector3(axis))).collect();
    let square = images.first()?.length_squared();
    let is_even = images.iter().enumerate().all(|(i, image)| {
        let strays = |product: f32| product.abs() > ROUNDING * square;
        !strays(image.length_squared() - square)
            && !images[..i].iter().any(|it| strays(it.dot(*image)))
    });
    is_even.then(|| square.sqrt())
}
