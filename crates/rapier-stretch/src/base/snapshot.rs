//! A capability's state, kept in memory.

use std::any::{Any, type_name};
use std::sync::Arc;

use super::error::{Result, StretchError};

/// A copy of one capability's state, which only that kind of capability can open.
#[derive(Clone, Debug)]
pub struct Snapshot {
    state: Arc<dyn Any + Send + Sync>,
    type_name: &'static str,
}

impl Snapshot {
    /// Wraps a copy of the state. A capability with no state passes `()`.
    pub fn new<T: Any + Send + Sync>(state: T) -> Self {
        Self { state: Arc::new(state), type_name: type_name::<T>() }
    }

    /// The state, or an error if it is not a `T`.
    pub fn get<T: Any>(&self) -> Result<&T> {
        self.state.downcast_ref().ok_or(StretchError::WrongSnapshot {
            expected: type_name::<T>(),
            found: self.type_name,
        })
    }
}
