//! Yielding and breaking, checked after every substep.

use super::super::StretchEvent;
use super::Rope;
use super::math::narrow;
use crate::EventKind;

impl Rope {
    /// Returns the event if it yields for the first time.
    pub(super) fn flow(&mut self) -> Option<StretchEvent> {
        let worst = self.strength.yield_strain.and_then(|_| self.most_strained())?;
        let flow = self.strength.flow(self.total_strain(worst), self.chain.plastic);
        if flow <= 0.0 {
            return None;
        }
        self.chain.flow(flow);
        (!std::mem::replace(&mut self.yielded, true))
            .then(|| self.event_at(EventKind::Yield, worst))
    }

    /// Stops the most strained segment from pulling, if it is past the rope's strength.
    pub(super) fn break_if_overloaded(&mut self) -> Option<StretchEvent> {
        self.strength.break_strain.or(self.strength.break_force)?;
        let divisible = self.chain.segments.len() > 1 || self.chain.holds().count() > 1;
        let worst = self.most_strained().filter(|_| divisible)?;
        let tension = self.chain.segments[worst].tension;
        let overloaded = self.strength.breaks(self.total_strain(worst) as f32, tension as f32);
        self.recoiling &= overloaded;
        (overloaded && !self.recoiling).then(|| {
            let event = self.event_at(EventKind::Break, worst);
            let segment = &mut self.chain.segments[worst];
            (segment.broken, segment.tension) = (true, 0.0);
            event
        })
    }

    /// If it broke in the latest step: parts it, and returns the piece at `to` and the event.
    pub(crate) fn take_broken_piece(&mut self) -> Option<(Self, StretchEvent)> {
        let event = self.parting.take()?;
        let mut piece = self.split(self.chain.segments.iter().position(|s| s.broken)?, 0.5);
        (self.recoiling, piece.recoiling) = (true, true);
        Some((piece, event))
    }

    fn most_strained(&self) -> Option<usize> {
        let segments =
            self.chain.segments.iter().enumerate().filter(|(_, segment)| !segment.broken);
        segments.max_by(|a, b| a.1.strain.total_cmp(&b.1.strain)).map(|(i, _)| i)
    }

    /// Against the length as built.
    fn total_strain(&self, segment: usize) -> f64 {
        self.chain.segments[segment].strain + self.chain.plastic
    }

    fn event_at(&self, kind: EventKind, segment: usize) -> StretchEvent {
        let middle = self.chain.nodes[segment].position + self.chain.span(segment) * 0.5;
        let (strain, tension) = (self.total_strain(segment), self.chain.segments[segment].tension);
        StretchEvent::new(kind, &self.label, narrow(middle))
            .under_load(strain as f32, tension as f32)
    }
}
