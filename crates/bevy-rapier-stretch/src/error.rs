//! What a bad component turns into.

use std::collections::BTreeMap;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use rapier_stretch::StretchError;

/// Why a component, or a change to one, was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ComponentError {
    /// The library refused a value.
    #[error(transparent)]
    Value(StretchError),
    /// A field names an entity that cannot serve.
    #[error("`{field}` names the entity {entity}, but must name {allowed}")]
    #[non_exhaustive]
    Entity {
        /// The field.
        field: &'static str,
        /// The entity that it names.
        entity: Entity,
        /// What is allowed.
        allowed: &'static str,
    },
    /// The entity lacks something that the component needs, or has something in its way.
    #[error("the entity must {0}")]
    Needs(&'static str),
}

pub(crate) type Result<T, E = ComponentError> = std::result::Result<T, E>;

impl From<StretchError> for ComponentError {
    /// Calls the field what the component calls it.
    fn from(mut error: StretchError) -> Self {
        if let StretchError::InvalidValue { field, .. } | StretchError::StaleBody { field, .. } =
            &mut error
        {
            *field = match *field {
                "a" => "from",
                "b" => "to",
                "nu" => "columns",
                "nv" => "rows",
                same => same,
            };
        }
        Self::Value(error)
    }
}

impl ComponentError {
    pub(crate) fn entity(field: &'static str, entity: Entity, allowed: &'static str) -> Self {
        Self::Entity { field, entity, allowed }
    }
}

/// A component was refused. The same text is logged as an error.
#[derive(Message, Clone, Debug, PartialEq, thiserror::Error)]
#[error("the `{component}` of {entity}{} was refused: {error}", quoted(.name))]
#[non_exhaustive]
pub struct StretchErrorEvent {
    /// The entity that has it.
    pub entity: Entity,
    /// That entity's [`Name`].
    pub name: Option<Name>,
    /// The component's type, such as `Rope`.
    pub component: &'static str,
    /// What is wrong.
    pub error: ComponentError,
}

fn quoted(name: &Option<Name>) -> String {
    name.as_ref().map(|name| format!(" ({:?})", name.as_str())).unwrap_or_default()
}

/// Logs errors. One that comes up again in frame after frame is logged once.
#[derive(SystemParam)]
pub(crate) struct Report<'w, 's> {
    names: Query<'w, 's, Option<&'static Name>>,
    events: MessageWriter<'w, StretchErrorEvent>,
    latest: Local<'s, BTreeMap<(Entity, &'static str), Vec<ComponentError>>>,
}

impl Report<'_, '_> {
    /// Takes all that is wrong with the `T` of `entity` now, which may be nothing.
    pub fn note<T: TypePath>(
        &mut self,
        entity: Entity,
        errors: impl IntoIterator<Item = ComponentError>,
    ) {
        let component = T::short_type_path();
        let known = self.latest.remove(&(entity, component)).unwrap_or_default();
        let errors: Vec<_> = errors.into_iter().collect();
        for error in errors.iter().filter(|error| !known.contains(error)).cloned() {
            let name = self.names.get(entity).ok().flatten().cloned();
            let event = StretchErrorEvent { entity, name, component, error };
            error!("{event}");
            self.events.write(event);
        }
        if !errors.is_empty() {
            if known.is_empty() {
                self.latest.retain(|&(entity, _), _| self.names.contains(entity));
            }
            self.latest.insert((entity, component), errors);
        }
    }

    /// The same for one result, whose value it hands on.
    pub fn check<T: TypePath, V>(&mut self, entity: Entity, result: Result<V>) -> Option<V> {
        self.note::<T>(entity, result.as_ref().err().cloned());
        result.ok()
    }
}
