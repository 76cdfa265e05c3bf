//! Yielding and breaking under a moment, checked after every substep.
//!
//! A hinge's bending moment `M` and torque `T` count together, as `√(M² + T²)`. That is Tresca's criterion for a round
//! shaft.

use std::f64::consts::PI;

use super::common::objects::rope::Rope;
use super::common::world::{StretchEvent, narrow};
use super::{Axial, Rod};
use crate::base::EventKind;

/// The most that one hinge stays turned, in radians. Past half a turn, it could not be told from a turn the other way.
const GREATEST_SET: f64 = 0.9 * PI;

impl Rod {
    /// The moment at which a hinge yields, with the rope's `bending` stiffness.
    pub fn yield_limit(&self, node: usize, bending: f64) -> Option<f64> {
        let (hinge, hardening) = (&self.hinges[node], self.material.hardening);
        let first = hinge.strength(self.material.yield_moment?);
        let hardened = self.stiffness(node, bending).component_mul(&hinge.set).norm();
        Some(first + hardened * hardening / (1.0 - hardening))
    }

    pub fn has_yielded(&self) -> bool {
        self.hinges.iter().any(|hinge| hinge.set != Axial::zeros())
    }
}

impl Rope {
    /// Makes permanent what a rod's hinges have given way by. Returns the event if it yields for the first time.
    pub(crate) fn flow_at_hinges(&mut self) -> Option<StretchEvent> {
        let (rod, terms) = (self.chain.rod.as_mut()?, &self.terms.rod);
        for (hinge, term) in rod.hinges.iter_mut().zip(&terms.hinges) {
            let flow = term.flow();
            hinge.set = (hinge.set + flow).cap_magnitude(GREATEST_SET);
            hinge.strain_rate -= flow / terms.h;
        }
        let yielding = terms.hinges.iter().enumerate().filter(|(_, term)| term.is_yielding());
        let (worst, _) = yielding.min_by(|a, b| a.1.softening.total_cmp(&b.1.softening))?;
        (!std::mem::replace(&mut self.yielded, true))
            .then(|| self.event_at_hinge(EventKind::Yield, worst))
    }

    /// Breaks the segment beside a rod's most loaded hinge, if that is past its strength.
    pub(crate) fn break_at_hinge(&mut self) -> Option<StretchEvent> {
        let (rod, terms) = (self.chain.rod.as_mut()?, &self.terms.rod);
        rod.respite = (rod.respite - terms.h).max(0.0);
        let limit = rod.material.break_moment.filter(|_| rod.respite == 0.0)?;
        // A stub that is too short to hold a grip is not worth parting again.
        let length: f64 = self.chain.segments.iter().map(|segment| segment.built).sum();
        let pairs = terms.hinges.iter().zip(&rod.hinges);
        let loads = pairs.map(|(term, hinge)| term.moment.norm() / hinge.strength(limit));
        let (worst, _) = (loads.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)))
            .filter(|&(_, load)| load > 1.0 && length > self.chain.detail.closest)?;
        let event = self.event_at_hinge(EventKind::Break, worst);
        let segment = worst.min(self.chain.last_node() - 1);
        let segment = &mut self.chain.segments[segment];
        (segment.broken, segment.tension) = (true, 0.0);
        Some(event)
    }

    fn event_at_hinge(&self, kind: EventKind, node: usize) -> StretchEvent {
        let segment = &self.chain.segments[node.min(self.chain.last_node() - 1)];
        let mut event =
            StretchEvent::new(kind, &self.label, narrow(self.chain.nodes[node].position))
                .under_load((segment.strain + self.chain.plastic) as f32, segment.tension as f32);
        event.moment = Some(self.terms.rod.hinges[node].moment.norm() as f32);
        event
    }
}
