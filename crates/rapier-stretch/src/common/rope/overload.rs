//! Yielding and breaking, checked after every substep.

use super::super::StretchEvent;
use super::Rope;
use super::chain::narrow;
use crate::EventKind;

/// The state of the most strained segment.
struct Worst {
    segment: usize,
    /// Against its length as built.
    strain: f64,
    tension: f64,
}

impl Rope {
    pub(super) fn flow(&mut self, emit: &mut impl FnMut(StretchEvent)) {
        let Some(worst) = self.strength.yield_strain.and_then(|_| self.worst()) else { return };
        let flow = self.strength.flow(worst.strain, self.chain.plastic);
        self.chain.flow(flow);
        if flow > 0.0 && !std::mem::replace(&mut self.yielded, true) {
            emit(self.event_at(EventKind::Yield, &worst));
        }
    }

    /// Stops the most strained segment from pulling, if it is past the rope's strength.
    pub(super) fn overloaded_segment(&mut self) -> Option<(usize, StretchEvent)> {
        self.strength.break_strain.or(self.strength.break_force)?;
        let divisible = self.chain.segments.len() > 1 || self.chord.is_some();
        let worst = self.worst().filter(|_| divisible)?;
        let overloaded = self.strength.breaks(worst.strain as f32, worst.tension as f32);
        self.recoiling &= overloaded;
        (overloaded && !self.recoiling).then(|| {
            let segment = &mut self.chain.segments[worst.segment];
            (segment.broken, segment.tension) = (true, 0.0);
            (worst.segment, self.event_at(EventKind::Break, &worst))
        })
    }

    fn worst(&self) -> Option<Worst> {
        let chain = &self.chain;
        let segments = chain.segments.iter().enumerate().filter(|(_, segment)| !segment.broken);
        let strains = segments.map(|(i, segment)| (i, segment.extension / segment.built));
        let (segment, mut elastic) = strains.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let tension = chain.segments[segment].tension - self.tension_error;
        if self.tension_error != 0.0 {
            // The lengths are no guide, but the joint's error is real stretch if it is yielding.
            let limit = self.strength.elastic_limit(chain.plastic).unwrap_or(f64::INFINITY);
            elastic = tension / chain.material.rigidity;
            elastic += if elastic >= 0.99 * limit { chain.give } else { 0.0 };
        }
        Some(Worst { segment, strain: elastic + chain.plastic, tension })
    }

    fn event_at(&self, kind: EventKind, worst: &Worst) -> StretchEvent {
        let middle =
            self.chain.nodes[worst.segment].position + self.chain.span(worst.segment) * 0.5;
        StretchEvent::new(kind, &self.label, narrow(middle))
            .under_load(worst.strain as f32, worst.tension as f32)
    }
}
