//! Events in this dimension.

use super::common::rapier::*;
use crate::base::{Event, ObjectHandle};

/// A yield, break, tear, detach or fault.
pub type StretchEvent = Event<Vector>;

/// Takes an event, with the object that it happened to.
pub(crate) trait Emit: FnMut(ObjectHandle, StretchEvent) {}

impl<F: FnMut(ObjectHandle, StretchEvent)> Emit for F {}
