//! A link with an end on a rope, a cloth or a soft body. It has no joint: the ropes' solver pulls for it.

use super::Link;
use super::common::rapier::*;
use super::common::world::{Anchor, Site, StretchEvent};
use super::spring::{Law, Span};
use crate::base::EventKind;

impl Link {
    pub(crate) fn is_on_object(&self) -> bool {
        self.spring
            .anchors
            .iter()
            .any(|anchor| !matches!(anchor, Anchor::World(_) | Anchor::Body { .. }))
    }

    /// Its law for the next substep, unless it has broken.
    pub(crate) fn solver_law(&self) -> Option<Law> {
        (!self.parted).then(|| self.law(0.0))
    }

    /// Ends a substep that leaves it between `ends` with `tension`: yields, and breaks. `weight` is the
    /// substep's share of the step so far.
    pub(crate) fn end_substep(
        &mut self,
        ends: [Vector; 2],
        tension: f32,
        weight: f32,
        mut emit: impl FnMut(StretchEvent),
    ) {
        let span = Span::new(ends.map(Site::fixed));
        if self.parted || !(span.length() + tension).is_finite() {
            return;
        }
        self.spring.span = span;
        self.force += (tension - self.force) * weight;
        self.flow(&mut emit);
        self.parted = self.material.strength.breaks_either_way(self.strain(), tension);
        if self.parted {
            emit(self.event(EventKind::Break).under_load(self.strain(), tension));
        }
    }
}
