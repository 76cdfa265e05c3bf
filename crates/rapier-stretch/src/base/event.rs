//! Events, and the channels that carry them.

use std::fmt;
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};

use super::handle::{ObjectHandle, RopeHandle};
use super::label::Label;

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A link or rope passed its elastic limit for the first time, or a solid began to take a new dent.
    Yield,
    /// A link broke and is gone, or a rope parted into two.
    Break,
    /// Edges of a cloth tore. There is at most one for each cloth in a step.
    Tear,
    /// The body or the object that a link, a grip, a pin or a rope's end was on is gone or has faulted, or the
    /// game removed a link's joint. A link or a grip is removed; a rope lives on with a free end, and a cloth
    /// without the pin.
    Detach,
    /// An object's state stopped being finite. It is no longer simulated.
    Fault,
}

impl EventKind {
    /// Every kind of event.
    pub const ALL: &[Self] = &[Self::Yield, Self::Break, Self::Tear, Self::Detach, Self::Fault];

    /// The name used in scene files and logs, such as `stretch:break`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Yield => "stretch:yield",
            Self::Break => "stretch:break",
            Self::Tear => "stretch:tear",
            Self::Detach => "stretch:detach",
            Self::Fault => "stretch:fault",
        }
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Something that happened to an object, with its position as a `V`.
///
/// Each dimension calls its own `StretchEvent`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<V> {
    /// What happened.
    pub kind: EventKind,
    /// To what. It is `None` for a cloth or soft body that is stepped alone, which has no handle.
    pub object: Option<ObjectHandle>,
    /// The object's name.
    pub name: Option<Arc<str>>,
    /// The object's `user_data`. It is here because a broken link can no longer be looked up.
    pub user_data: u128,
    /// The step in which it happened, counting from 1. Steps while disabled do not count.
    pub step: u64,
    /// Where, in world space, in m.
    pub position: V,
    /// The strain there, for a yield, a break or a tear.
    pub strain: Option<f32>,
    /// The tension there, in N, for a yield, a break or a tear.
    pub force: Option<f32>,
    /// The moment there, in N·m, if that is what has made a rod yield or break.
    pub moment: Option<f32>,
    /// For a tear, the number of edges that opened in this step; otherwise 0.
    pub torn: usize,
    /// For a rope's break, the new rope that holds the `to` end.
    pub piece: Option<RopeHandle>,
}

impl<V> Event<V> {
    /// An event that [`Events::push`] has yet to stamp with its object and step.
    pub(crate) fn new(kind: EventKind, label: &Label, position: V) -> Self {
        Self {
            kind,
            object: None,
            name: label.name.clone(),
            user_data: label.user_data,
            step: 0,
            position,
            strain: None,
            force: None,
            moment: None,
            torn: 0,
            piece: None,
        }
    }

    pub(crate) fn under_load(mut self, strain: f32, force: f32) -> Self {
        (self.strain, self.force) = (Some(strain), Some(force));
        self
    }
}

/// The step count, and the events of the latest step.
#[derive(Clone, Debug)]
pub(crate) struct Events<V> {
    pub step: u64,
    latest: Vec<Event<V>>,
}

impl<V> Default for Events<V> {
    fn default() -> Self {
        Self { step: 0, latest: Vec::new() }
    }
}

impl<V> Events<V> {
    pub fn begin_step(&mut self) {
        self.step += 1;
        self.clear();
    }

    pub fn clear(&mut self) {
        self.latest.clear();
    }

    pub fn push(&mut self, object: Option<ObjectHandle>, mut event: Event<V>) {
        (event.object, event.step) = (object, self.step);
        self.latest.push(event);
    }

    /// A function that [pushes](Self::push) the events of objects.
    pub fn sink(&mut self) -> impl FnMut(ObjectHandle, Event<V>) {
        |object, event| self.push(Some(object), event)
    }

    pub fn latest(&self) -> &[Event<V>] {
        &self.latest
    }
}

pub(crate) type Subscribers<V> = Channels<Event<V>>;

/// The sending ends of all subscriptions to events of type `E`.
#[derive(Debug)]
pub(crate) struct Channels<E>(Vec<Sender<E>>);

impl<E> Default for Channels<E> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<E: Clone> Channels<E> {
    pub fn subscribe(&mut self) -> Receiver<E> {
        let (sender, receiver) = crossbeam_channel::unbounded();
        self.0.push(sender);
        receiver
    }

    /// Sends every event to every subscriber, and forgets those who have hung up.
    pub fn publish(&mut self, events: &[E]) {
        self.0.retain(|sender| events.iter().all(|e| sender.send(e.clone()).is_ok()));
    }
}
