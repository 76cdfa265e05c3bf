//! What a bad scene turns into.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use rapier_stretch::StretchError;

use crate::suggest::nearest;

/// Why a scene could not be read or run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct SceneError {
    /// The file, if the scene came from one.
    pub path: Option<PathBuf>,
    /// The line at fault, or the first line of the table at fault, counting from 1.
    pub line: Option<usize>,
    /// What is wrong, and what is allowed.
    pub message: String,
}

impl Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Place(self.path.as_deref(), self.line), self.message)
    }
}

/// A file and a line, as the start of a message.
pub(crate) struct Place<'a>(pub Option<&'a Path>, pub Option<usize>);

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display()),
            Self(Some(path), None) => write!(f, "{}: ", path.display()),
            Self(None, Some(line)) => write!(f, "line {line}: "),
            Self(None, None) => Ok(()),
        }
    }
}

/// A fault in a scene that has yet to be given its file and line.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub message: String,
    /// Where in the text, in bytes.
    pub offset: Option<usize>,
    /// Narrows the place down, if `offset` is that of a table.
    pub clue: Option<Clue>,
}

/// What tells which line of a table is at fault.
#[derive(Clone, Debug)]
pub(crate) enum Clue {
    /// The one with this key.
    Key(&'static str),
    /// The one that uses this name, which nothing has.
    Name(String),
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), offset: None, clue: None }
    }

    pub fn invalid(
        field: &'static str,
        value: impl fmt::Debug,
        allowed: impl Into<String>,
    ) -> Self {
        StretchError::invalid(field, value, allowed).into()
    }

    /// Adds advice to the message.
    pub fn hint(self, hint: impl Display) -> Self {
        Self { message: format!("{}; {hint}", self.message), ..self }
    }

    /// Adds the one of `known` that `typed` is likely a slip for, if there is one.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(typed, known) {
            Some(meant) => self.hint(format!("did you mean {meant:?}?")),
            None => self,
        }
    }

    /// Places the fault at `offset`, unless it has a place already.
    pub fn at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }
}

impl From<StretchError> for Fault {
    fn from(error: StretchError) -> Self {
        let clue = match &error {
            StretchError::InvalidValue { field, .. } => Some(Clue::Key(field)),
            StretchError::UnknownName { name, .. } => Some(Clue::Name(name.clone())),
            _ => None,
        };
        Self { clue, ..Self::new(error) }
    }
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        Self { offset: error.span().map(|span| span.start), ..Self::new(error.message()) }
    }
}

/// Checks a number that goes to Rapier or to the runner, and that the library therefore never sees.
pub(crate) fn within<T>(field: &'static str, value: T, least: T, most: T) -> Result<T>
where
    T: PartialOrd + fmt::Debug,
{
    if least <= value && value <= most {
        Ok(value)
    } else {
        Err(Fault::invalid(field, value, format!("from {least:?} to {most:?}")))
    }
}

/// Refuses the first of `keys` that is set, since it would have no effect `when` something holds.
pub(crate) fn refuse<const N: usize>(when: &str, keys: [(&'static str, bool); N]) -> Result<()> {
    keys.iter().find(|(_, set)| *set).map_or(Ok(()), |&(key, _)| {
        let fault = Fault::new(format!("`{key}` has no meaning {when}"));
        Err(Fault { clue: Some(Clue::Key(key)), ..fault })
    })
}
