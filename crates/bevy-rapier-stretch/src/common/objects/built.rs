//! What a context has made of the components of one kind.

use std::collections::BTreeMap;

use bevy::prelude::*;
use rapier_stretch::ObjectHandle;

use super::common::context::ContextItem;
use super::{Object, Spec};
use crate::error::{ComponentError, Result};

/// It is on the context's entity, and so goes with it.
#[derive(Component)]
pub(crate) struct Built<T: Object> {
    pub records: BTreeMap<Entity, Record<T>>,
    /// What the library has refused to make. It is tried again when something changes.
    pub refused: BTreeMap<Entity, Spec<T>>,
}

/// An object, and what it was last made to match.
pub(crate) struct Record<T: Object> {
    pub object: ObjectHandle,
    pub component: T,
    pub spec: Spec<T>,
}

impl<T: Object> Default for Built<T> {
    fn default() -> Self {
        Self { records: default(), refused: default() }
    }
}

impl<T: Object> Record<T> {
    /// By how many steps it is drawn behind the latest, in a context that draws `lag` behind. It keeps up with the
    /// bodies that it is tied to.
    pub fn lag(&self, lag: f32) -> f32 {
        if self.spec.ties.iter().any(|tie| tie.is_drawn_latest) { 0.0 } else { lag }
    }
}

impl<T: Object> Built<T> {
    /// Makes the object, in place of any that the entity had. If that fails, the old one stays. Returns whether there
    /// is a new one.
    pub fn make(
        &mut self,
        component: &T,
        spec: Spec<T>,
        context: &mut ContextItem,
    ) -> Result<bool> {
        let entity = spec.entity;
        context.own.check_vacant(entity, self.records.get(&entity).map(|old| old.object))?;
        let (mut heir, mut heirs_spec) = (component.clone(), spec.clone());
        if let Some(old) = self.records.get(&entity) {
            heir.inherit(
                &mut heirs_spec.material.0,
                &old.component,
                old.object,
                context.own.stretch(),
            );
        }
        let added = heir.add(&heirs_spec, &mut context.stretch());
        let added = added.inspect_err(|_| drop(self.refused.insert(entity, spec.clone())))?;
        let Some(object) = added else { return Ok(false) };
        context.remove(entity);
        context.own.bind(entity, object);
        self.records.insert(entity, Record { object, component: component.clone(), spec });
        Ok(true)
    }
}

impl<T: Object> Record<T> {
    pub fn can_become(&self, component: &T, spec: &Spec<T>) -> bool {
        !spec.material.needs_new_object(&self.spec.material)
            && component.can_become(spec, (&self.component, &self.spec))
    }

    /// Changes the running object, and returns what that refuses.
    pub fn change(
        &mut self,
        component: &T,
        spec: Spec<T>,
        context: &mut ContextItem,
    ) -> Vec<ComponentError> {
        let mut stretch = context.stretch();
        let mut errors = spec.material.apply(&self.spec.material, &mut stretch, self.object);
        match component.change(&spec, (&self.component, &self.spec), self.object, &mut stretch) {
            Ok(()) => self.spec = spec,
            Err(error) => {
                self.spec.material = spec.material;
                errors.push(error);
                return errors;
            }
        }
        self.component.clone_from(component);
        errors
    }
}
