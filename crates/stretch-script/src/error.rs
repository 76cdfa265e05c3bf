//! What a bad scene turns into.

use std::fmt::{self, Display};
use std::path::PathBuf;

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
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

/// A fault in a scene that has yet to be given its file and line.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub message: String,
    /// Where in the text, in bytes.
    pub offset: Option<usize>,
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), offset: None }
    }

    pub fn invalid(
        field: &'static str,
        value: impl fmt::Debug,
        allowed: impl Into<String>,
    ) -> Self {
        rapier_stretch::StretchError::invalid(field, value, allowed).into()
    }

    /// Places the fault at `offset`, unless it has a place already.
    pub fn at(self, offset: usize) -> Self {
        Self { offset: self.offset.or(Some(offset)), ..self }
    }
}

impl From<rapier_stretch::StretchError> for Fault {
    fn from(error: rapier_stretch::StretchError) -> Self {
        Self::new(error)
    }
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        Self { message: error.message().into(), offset: error.span().map(|span| span.start) }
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
