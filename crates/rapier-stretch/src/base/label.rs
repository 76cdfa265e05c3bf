//! What the game calls an object.

use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub name: Option<Arc<str>>,
    pub user_data: u128,
}

/// The builder methods that fill in a `label` field.
macro_rules! label_setters {
    () => {
        /// A name for events, commands and look-ups, unique in its capability. Default: none.
        pub fn name(mut self, name: impl AsRef<str>) -> Self {
            self.label.name = Some(name.as_ref().into());
            self
        }

        /// A number for the game's own use. Default: 0.
        ///
        /// Its low 64 bits are also the low 64 bits of the `user_data` of any Rapier joint that is
        /// made for the object.
        pub fn user_data(mut self, user_data: u128) -> Self {
            self.label.user_data = user_data;
            self
        }
    };
}

/// The methods that read a `label` field.
macro_rules! label_getters {
    () => {
        /// The name that it was built with.
        pub fn name(&self) -> Option<&str> {
            self.label.name.as_deref()
        }

        /// The game's own number that it was built with.
        pub fn user_data(&self) -> u128 {
            self.label.user_data
        }
    };
}

pub(crate) use {label_getters, label_setters};
