//! What objects are tied to: the game names entities, and the library needs bodies.

mod anchor;
mod proxies;
mod resolve;

pub use anchor::Anchor;
pub(super) use proxies::Proxies;
pub(super) use resolve::{Resolver, Tie};

use super::common;
