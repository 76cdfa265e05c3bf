//! Saves: the [`schema`], and how live state turns into it and back.
//!
//! Each kind of object has its conversions in a `save` module of its own. Loading trusts nothing: whatever
//! a solver relies on is checked there.

mod migrate;
pub(crate) mod schema;
mod settings;
mod values;

use std::fmt;

use super::common;
use crate::base::{StretchError, check, damaged};

/// Live state that has a form in the schema.
pub(super) trait Saved: Sized {
    type Form;
    fn save(&self) -> Self::Form;
    fn load(form: Self::Form) -> Loaded<Self>;
}

pub(super) type Loaded<T> = Result<T, Flaw>;

/// What is wrong with a save, and the fields that lead there, the innermost first.
#[derive(Debug)]
pub(crate) struct Flaw {
    path: Vec<&'static str>,
    error: StretchError,
}

/// Loads the form of a `field`, and names that in any flaw.
pub(super) fn load<T: Saved>(field: &'static str, form: T::Form) -> Loaded<T> {
    T::load(form).map_err(|mut flaw| {
        flaw.path.push(field);
        flaw
    })
}

pub(super) fn require(
    ok: bool,
    field: &'static str,
    value: impl fmt::Debug,
    allowed: &str,
) -> Loaded<()> {
    if ok { Ok(()) } else { Err(StretchError::invalid(field, value, allowed).into()) }
}

/// For what is worked out from settings, and so may lie beyond their range.
pub(super) fn positive(field: &'static str, value: impl Into<f64>) -> Loaded<()> {
    let value = value.into();
    require(value > 0.0, field, value, "positive")
}

pub(super) fn non_negative(field: &'static str, value: impl Into<f64>) -> Loaded<()> {
    let value = value.into();
    require(value >= 0.0, field, value, "zero or more")
}

pub(super) fn has_length<T>(field: &'static str, items: &[T], length: usize) -> Loaded<()> {
    let found = format_args!("{} long", items.len());
    require(items.len() == length, field, found, &format!("{length} long"))
}

pub(super) fn all_below(
    field: &'static str,
    indices: impl IntoIterator<Item = u32>,
    count: usize,
) -> Loaded<()> {
    match indices.into_iter().find(|&index| index as usize >= count) {
        Some(index) => require(false, field, index, &format!("below {count}")),
        None => Ok(()),
    }
}

/// A count of steps, which must have room to go on.
pub(super) fn step_count(step: u64) -> Loaded<u64> {
    Ok(check::within("step", step, 0..=u64::MAX / 2)?)
}

impl From<StretchError> for Flaw {
    fn from(error: StretchError) -> Self {
        Self { path: Vec::new(), error }
    }
}

impl Flaw {
    pub fn into_error(self) -> StretchError {
        let Self { mut path, error } = self;
        path.reverse();
        match error {
            StretchError::MismatchedSave { .. } => error,
            _ if path.is_empty() => damaged(error),
            _ => damaged(format_args!("in `{}`, {error}", path.join("."))),
        }
    }
}

/// Implements [`Saved`] for a struct or an enum, field by field. Where the schema has frozen another
/// name, write `live as frozen`.
///
/// A struct's other fields are listed after `without`, each with the value that it is loaded with. So a new
/// field does not compile until it has been decided whether it is saved. `then` checks what has been loaded.
macro_rules! saved_as {
    (struct $type:ty => $form:ident { $($field:ident $(as $frozen:ident)?),* $(,)? } $($rest:tt)*) => {
        saved_as!(@struct $type => $form { $([$field $($frozen)? $field])* } $($rest)*);
    };
    (
        enum $type:ty => $form:ident {
            $($variant:ident $(as $frozen:ident)? $(($item:ident))? $({ $($field:ident),* })?),* $(,)?
        }
        $($rest:tt)*
    ) => {
        saved_as!(@enum $type => $form {
            $([$variant $($frozen)? $variant] $(($item))? $({ $($field),* })?),*
        } $($rest)*);
    };
    // From here on, the second name in each pair of brackets is the schema's.
    (
        @struct $type:ty => $form:ident { $([$field:ident $frozen:ident $($_:ident)?])* }
        $(without { $($other:ident: $fresh:expr),* $(,)? })?
        $(then $check:expr)?
    ) => {
        impl save::Saved for $type {
            type Form = save::schema::$form;

            fn save(&self) -> Self::Form {
                let Self { $($field,)* $($($other: _,)*)? } = self;
                save::schema::$form { $($frozen: save::Saved::save($field)),* }
            }

            fn load(form: Self::Form) -> save::Loaded<Self> {
                let loaded = Self {
                    $($field: save::load(stringify!($frozen), form.$frozen)?,)*
                    $($($other: $fresh,)*)?
                };
                $(let loaded = ($check)(loaded)?;)?
                Ok(loaded)
            }
        }
    };
    (
        @enum $type:ty => $form:ident {
            $([$variant:ident $frozen:ident $($_:ident)?] $(($item:ident))? $({ $($field:ident),* })?),*
        }
        $(then $check:expr)?
    ) => {
        impl save::Saved for $type {
            type Form = save::schema::$form;

            fn save(&self) -> Self::Form {
                match self {
                    $(Self::$variant $(($item))? $({ $($field),* })? => save::schema::$form::$frozen
                        $((save::Saved::save($item)))?
                        $({ $($field: save::Saved::save($field)),* })?,)*
                }
            }

            fn load(form: Self::Form) -> save::Loaded<Self> {
                let loaded = match form {
                    $(save::schema::$form::$frozen $(($item))? $({ $($field),* })? => Self::$variant
                        $((save::load(stringify!($item), $item)?))?
                        $({ $($field: save::load(stringify!($field), $field)?),* })?,)*
                };
                $(let loaded = ($check)(loaded)?;)?
                Ok(loaded)
            }
        }
    };
}

pub(super) use saved_as;
