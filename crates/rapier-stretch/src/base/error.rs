//! What bad input turns into.

use std::fmt::Debug;

use super::handle::ObjectKind;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StretchError {
    /// A setting or an argument is outside what is allowed.
    #[error("`{field}` is {value}, but must be {allowed}")]
    #[non_exhaustive]
    InvalidValue {
        /// The setting or argument.
        field: &'static str,
        /// The value that was given.
        value: String,
        /// What is allowed.
        allowed: String,
    },
    /// The object behind a handle has been removed, or has broken.
    #[error("the {kind} handle {handle} is stale: that {kind} is gone")]
    #[non_exhaustive]
    StaleHandle {
        /// What the handle stood for.
        kind: ObjectKind,
        /// The handle, as text.
        handle: String,
    },
    /// An anchor is on a rigid body that is not in the world.
    #[error("`{field}` is on the rigid body {handle}, which is not in the world")]
    #[non_exhaustive]
    StaleBody {
        /// The anchor.
        field: &'static str,
        /// The body's handle, as text.
        handle: String,
    },
    /// A grip was added with a `reach`, and the rope is further off.
    #[error("`reach` is {reach}, but the rope is {distance} away")]
    #[non_exhaustive]
    OutOfReach {
        /// From the grip to the rope, in m.
        distance: f32,
        /// The reach that was given, in m.
        reach: f32,
    },
    /// The call needs an object that is still simulated, and this one has been set aside after a fault.
    #[error("the {kind} has faulted, and is no longer simulated")]
    #[non_exhaustive]
    Faulted {
        /// What it is.
        kind: ObjectKind,
    },
    /// No object of the kind has the name.
    #[error("no {kind} is named {name:?}")]
    #[non_exhaustive]
    UnknownName {
        /// The kind that was looked for.
        kind: ObjectKind,
        /// The name that was given.
        name: String,
    },
    /// Another object has the name already.
    #[error("the name {name:?} is taken by a {kind}; names must be unique")]
    #[non_exhaustive]
    DuplicateName {
        /// The kind of the object that has it.
        kind: ObjectKind,
        /// The name that was given.
        name: String,
    },
    /// No such capability is registered.
    #[error("no capability {name:?} is registered; the host has {registered:?}")]
    #[non_exhaustive]
    UnknownCapability {
        /// The name, or the type, that was asked for.
        name: String,
        /// The names that are registered.
        registered: Vec<&'static str>,
    },
    /// A capability of that name is registered already.
    #[error("a capability {name:?} is registered already")]
    #[non_exhaustive]
    DuplicateCapability {
        /// The name.
        name: &'static str,
    },
    /// A snapshot was taken of another kind of capability.
    #[error("the snapshot holds a `{found}`, but a `{expected}` is needed")]
    #[non_exhaustive]
    WrongSnapshot {
        /// The type that was asked for.
        expected: &'static str,
        /// The type in the snapshot.
        found: &'static str,
    },
    /// The bytes are not a whole and sound save.
    #[error("the save is damaged: {reason}")]
    #[non_exhaustive]
    DamagedSave {
        /// What is wrong, and where.
        reason: String,
    },
    /// A save was written by a later release.
    #[error("the save has format {version}, but this release reads formats up to {newest}")]
    #[non_exhaustive]
    NewerSave {
        /// The save's format.
        version: u32,
        /// The newest format that can be read.
        newest: u32,
    },
    /// A save is sound, but belongs with another world or another set-up.
    #[error("the save was made with {saved}, but is being loaded with {found}")]
    #[non_exhaustive]
    MismatchedSave {
        /// What there was when it was saved.
        saved: String,
        /// What there is now.
        found: String,
    },
}

pub(crate) type Result<T, E = StretchError> = std::result::Result<T, E>;

impl StretchError {
    /// An [`InvalidValue`](Self::InvalidValue), for code that checks settings of its own.
    pub fn invalid(field: &'static str, value: impl Debug, allowed: impl Into<String>) -> Self {
        Self::InvalidValue { field, value: format!("{value:?}"), allowed: allowed.into() }
    }
}
