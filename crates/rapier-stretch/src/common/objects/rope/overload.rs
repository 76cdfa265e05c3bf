//! Yielding and breaking, checked after every substep.

use std::ops::Range;

use super::Rope;
use super::common::world::{StretchEvent, narrow};
use crate::base::EventKind;

impl Rope {
    /// Returns the event if it yields for the first time.
    pub(super) fn flow(&mut self) -> Option<StretchEvent> {
        self.strength.yield_strain.or(self.strength.compression.yield_strain)?;
        let mut flows = self.most_strained(0..self.chain.last_node()).map(|worst| {
            (worst, self.strength.flow_either_way(self.total_strain(worst), self.chain.plastic))
        });
        let (worst, flow) = flows.find(|&(_, flow)| flow != 0.0)?;
        self.chain.flow(flow);
        (!std::mem::replace(&mut self.yielded, true))
            .then(|| self.event_at(EventKind::Yield, worst))
    }

    /// Stops the most strained segment from pulling, if it is past the rope's strength.
    pub(super) fn break_if_overloaded(&mut self) -> Option<StretchEvent> {
        let (pull, push) = (self.strength, self.strength.compression);
        pull.break_strain.or(pull.break_force).or(push.break_strain).or(push.break_force)?;
        let divisible = self.chain.segments.len() > 1 || self.chain.holds().count() > 1;
        let overloaded = |rope: &Self, segments| {
            rope.most_strained(segments).find(|&worst| {
                let tension = rope.chain.segments[worst].tension;
                rope.strength.breaks_either_way(rope.total_strain(worst) as f32, tension as f32)
            })
        };
        // The relief from a broken end reaches as far as the first hold that the rope cannot run through.
        let last = self.chain.last_node();
        let mut knots =
            self.chain.holds().filter(|(_, hold)| !hold.passage.is_open()).map(|(node, _)| node);
        let first_knot = knots.next();
        let runs = [0..first_knot.unwrap_or(last), knots.last().or(first_knot).unwrap_or(0)..last];
        self.recoiling =
            [0, 1].map(|end| self.recoiling[end] && overloaded(self, runs[end].clone()).is_some());
        let from = if self.recoiling[0] { runs[0].end } else { 0 };
        let to = if self.recoiling[1] { runs[1].start } else { last };

        overloaded(self, from..to).filter(|_| divisible).map(|worst| {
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
        (self.recoiling[1], piece.recoiling[0]) = (true, true);
        Some((piece, event))
    }

    /// The most stretched segment, and then the most compressed one if it is a rod.
    fn most_strained(&self, among: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let segments = &self.chain.segments;
        let (whole, order) = (among.filter(|&i| !segments[i].broken), |&a: &usize, &b: &usize| {
            segments[a].strain.total_cmp(&segments[b].strain)
        });
        let compressed = self.chain.material.pushes.then(|| whole.clone().min_by(order)).flatten();
        whole.max_by(order).into_iter().chain(compressed)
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
