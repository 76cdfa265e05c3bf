//! A rope's side of its ties to objects, and of theirs to it.

use super::Rope;
use super::chain::Role;
use super::common::world::{Anchor, StretchEvent, narrow};
use super::hold::{Hold, Support};
use crate::base::{EventKind, ObjectHandle, RopeHandle};

/// A tie gets a node of its own unless there is one within this share of a segment.
const NEAR_NODE: f64 = 0.1;
/// A tie within this share of the rope's length from its `to` end stays on the end.
const AT_END: f64 = 1e-5;

/// Reeling and yielding have taken the bit of rope that was at the distance `d` to `scale·d + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shift {
    pub scale: f64,
    pub offset: f64,
    /// A winch at the `to` end has run, and may have taken in a tie.
    pub clipped: bool,
}

impl Shift {
    pub(super) const NONE: Self = Self { scale: 1.0, offset: 0.0, clipped: false };

    pub(super) fn pay_out(&mut self, length: f64) {
        self.offset += length;
    }

    pub(super) fn clip(&mut self) {
        self.clipped = true;
    }

    pub(super) fn lengthen(&mut self, factor: f64) {
        (self.scale, self.offset) = (self.scale * factor, self.offset * factor);
    }

    /// Where `distance` is now, on a rope of `length`. What has been reeled in is at the winch.
    pub fn of(&self, distance: f32, length: f64) -> f64 {
        let distance = (f64::from(distance) * self.scale + self.offset).max(0.0);
        if distance < length * (1.0 - AT_END) { distance } else { length }
    }
}

impl Rope {
    /// Puts a node where something has just been tied to it, so that it can kink there.
    pub(crate) fn make_knot(&mut self, distance: f32) {
        self.sleep.wake();
        let (segment, before) = self.chain.locate(distance.into());
        if (NEAR_NODE..1.0 - NEAR_NODE).contains(&before) {
            let node = self.chain.insert_node(segment, before);
            self.chain.nodes[node].knotted = true;
            self.chain.weigh();
            self.publish();
        }
    }

    /// What the latest step has done to the distances along it, if anything. This is told only once.
    pub(crate) fn take_shift(&mut self) -> Option<Shift> {
        Some(std::mem::replace(&mut self.chain.shift, Shift::NONE)).filter(|&it| it != Shift::NONE)
    }

    /// What its ends and grips are tied to, where that is an object.
    pub(crate) fn anchors_mut(&mut self) -> impl Iterator<Item = &mut Anchor> {
        self.chain.nodes.iter_mut().filter_map(|node| match node.hold_mut()? {
            Hold { support: Support::Object(anchor), .. } => Some(anchor),
            _ => None,
        })
    }

    /// Frees a node whose anchor is gone. Returns the event, which is a grip's or else the rope's, `handle`.
    pub(crate) fn lose_hold(
        &mut self,
        node: usize,
        handle: RopeHandle,
    ) -> Option<(ObjectHandle, StretchEvent)> {
        let Role::Held(hold) = self.chain.loosen(node) else { return None };
        self.sleep.wake();
        let (object, label) = match &hold.grip {
            Some(grip) => (grip.handle.into(), &grip.label),
            None => (handle.into(), &self.label),
        };
        let position = narrow(self.chain.nodes[node].position);
        Some((object, StretchEvent::new(EventKind::Detach, label, position)))
    }
}
