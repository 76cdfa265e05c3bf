//! Telling the game of a rope that is likely not what it meant.

use super::Rope;
use crate::base::RopeEnd;

/// A rope that is built under this share of its gap is far too short. A drawn bowstring has three quarters.
const FAR_TOO_SHORT: f64 = 0.5;
/// A winch is jammed if this share of what it hauls in only stretches a rope that is stuck.
const WASTED: f64 = 0.9;

/// Each warning is given once for a rope.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Warned {
    pub of_solve: bool,
    of_jam: bool,
}

impl Rope {
    /// Once it has been added.
    pub(crate) fn warn_if_too_short(&self) {
        if self.chain.built_length() < FAR_TOO_SHORT * self.chain.length() {
            tracing::warn!(
                name = self.name(),
                length = self.built_length(),
                gap = self.length(),
                "a rope is far shorter than its gap, and will fling what it holds; leave `length` out, or shorten it with a winch"
            );
        }
    }

    /// After a step in an island whose bodies have `mass` kg.
    pub(crate) fn warn_if_jammed(&mut self, mass: f64, length_unit: f32) {
        let hauling = |end| {
            self.winch(end)
                .filter(|winch| winch.max_force.is_none())
                .map(|winch| f64::from(-winch.speed).max(0.0))
        };
        let speed: f64 = [RopeEnd::From, RopeEnd::To].into_iter().filter_map(hauling).sum();
        if speed == 0.0 || self.warned.of_jam {
            return;
        }
        let stretching: f64 = self.chain.segments.iter().map(|it| it.strain_rate * it.built).sum();
        if stretching > WASTED * speed
            && self.chain.is_stuck(mass + f64::from(self.mass()), length_unit.into())
        {
            self.warned.of_jam = true;
            tracing::warn!(
                name = self.name(),
                force = self.force(),
                "a winch is jammed, and only stretches its rope; give it a `max_force` or a `min_length`, or the rope a `break_force`"
            );
        }
    }
}
