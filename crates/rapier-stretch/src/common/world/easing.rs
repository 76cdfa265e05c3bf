//! Closing a gap so gently that a load on it is neither jerked nor thrown.

use super::math::{Point, direction};

/// In m/s.
const TOP_SPEED: f64 = 3.0;
/// The most that its rate changes, in m/s². A hanging load then weighs at most double.
const ACCELERATION: f64 = 10.0;
/// It slows down by this much towards the end, in m/s². That is well under gravity, so a load that is being
/// lifted does not fly on.
const BRAKING: f64 = 4.0;
/// The last of it closes by a factor of e in this time, in s.
const SETTLING_TIME: f64 = 0.1;
/// What is left of it then is dropped, in m.
const CLOSED: f64 = 1e-6;

/// A gap that has opened at once, as when a load fell while the capability was off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Easing {
    pub gap: Point,
    pub rate: Point,
}

impl Easing {
    pub fn is_over(&self) -> bool {
        *self == Self::default()
    }

    /// Lets `h` seconds pass.
    pub fn advance(&mut self, h: f64, length_unit: f64) {
        let left = self.gap.norm() / length_unit;
        let speed = TOP_SPEED.min((2.0 * BRAKING * left).sqrt()).min(left / SETTLING_TIME.max(h));
        let wanted = direction(self.gap) * (-speed * length_unit);
        self.rate += (wanted - self.rate).cap_magnitude(ACCELERATION * length_unit * h);
        self.gap += self.rate * h;
        let reach = self.gap.norm() + self.rate.norm() * SETTLING_TIME;
        if reach < CLOSED * length_unit || !reach.is_finite() {
            *self = Self::default();
        }
    }
}
