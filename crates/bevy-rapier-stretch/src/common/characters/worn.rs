//! What garments and bone chains share.

use bevy::prelude::*;
use rapier_stretch::ObjectHandle;

use super::common::context::ContextItem;
use super::common::settings::{Material, Settings};
use crate::error::{ComponentError, Result};

/// A garment or a [`BoneChain`](super::BoneChain) after the latest step.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, PartialEq)]
#[non_exhaustive]
pub struct WornState {
    /// How much of the simulation shows, from 0 to 1. The rest is the animation.
    pub blend_weight: f32,
    /// Whether the step simulated it. If not, it just followed the animation.
    pub is_simulated: bool,
}

/// What a rig has made of a component `T`.
pub(super) struct Worn<T, S> {
    /// It is `None` if the library refused it.
    pub object: Option<ObjectHandle>,
    /// What the object matches.
    made_from: (T, Material<S>),
    /// The settings that were last asked for.
    asked: Option<Material<S>>,
}

impl<T: Clone, S: Settings> Worn<T, S> {
    /// One that is yet to be made.
    pub fn new(component: &T, material: Material<S>) -> Self {
        Self { object: None, made_from: (component.clone(), material), asked: None }
    }

    /// Brings it up to date. `add` makes an object for a component that is new, or whose shape is not that of the old
    /// one. Returns all that was refused, or `None` if there was nothing to do.
    pub fn update(
        &mut self,
        (entity, component, material): (Entity, &Ref<T>, Material<S>),
        has_shape_of: impl Fn(&T) -> bool,
        add: impl FnOnce(&mut ContextItem) -> Result<ObjectHandle>,
        context: &mut ContextItem,
    ) -> Option<Vec<ComponentError>> {
        if self.asked.replace(material) == Some(material) && !component.is_changed() {
            return None;
        }
        let (old, was) = &self.made_from;
        let errors = match self
            .object
            .filter(|_| has_shape_of(old) && !material.needs_new_object(was))
        {
            Some(object) => material.apply(was, context.own.stretch_mut(), object),
            None => match context.own.check_vacant(entity, self.object).and_then(|()| add(context))
            {
                Ok(object) => {
                    self.take_off(context);
                    context.own.bind(entity, object);
                    self.object = Some(object);
                    Vec::new()
                }
                Err(error) => return Some(vec![error]),
            },
        };
        self.made_from = ((**component).clone(), material);
        Some(errors)
    }

    pub fn take_off(&mut self, context: &mut ContextItem) {
        if let Some(entity) = self.object.take().and_then(|object| context.own.entity(object)) {
            context.remove(entity);
        }
    }
}
