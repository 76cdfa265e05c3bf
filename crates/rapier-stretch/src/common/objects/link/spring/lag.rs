//! Making up for the lag of Rapier's velocities.
//!
//! A substep changes the velocity and then moves by it, so the velocity that it ends with is the one
//! from its middle. Read together with the final position, that makes a spring's energy seem to swing
//! by the share ω·h/2. Between steps the ends are therefore given the missing half substep, and it is
//! taken back before the next; the path itself does not change.
//!
//! Only a *lone* spring has this: what else holds a body would have to take its share of the impulse.

use super::common::rapier::*;
use super::common::world::RapierSets;
use super::tuning::Row;
use super::{Law, Span, Spring};

impl Spring {
    /// Whether its bodies have no other joint, and touched nothing in Rapier's latest step.
    pub fn is_lone(&self, world: &RapierSets<'_>) -> bool {
        self.span.ends.iter().filter_map(|site| site.mover).all(|mover| {
            world.jointed(mover.body).nth(1).is_none()
                && world.touching(mover.body).next().is_none()
        })
    }

    /// How fast gravity and the game's forces alone would speed up its lengthening, in m/s².
    pub fn ambient_pull(&self) -> f32 {
        self.ambient.dot(self.span.chord().normalize_or_zero())
    }

    /// After Rapier's step: brings the velocities of the ends level with their positions, and
    /// returns how much that adds to the rate of lengthening.
    pub fn catch_up(&mut self, law: &Law, world: &mut RapierSets<'_>) -> f32 {
        let Row::Motor(motor) = self.row else { return 0.0 };
        if motor.lag == 0.0 || self.span.is_asleep() || !self.is_lone(world) {
            return 0.0;
        }
        let (rate, mobility) = (self.span.rate(), self.span.mobility());
        let along = self.span.chord().normalize_or_zero();
        let acceleration = self.ambient_pull() - mobility * law.force(self.span.length(), rate);
        // A force that is not known here may be holding it still.
        let change = (acceleration * motor.lag).clamp(-rate.abs(), rate.abs());
        let impulse = along * (change / mobility);
        if !impulse.is_finite() {
            return 0.0;
        }
        self.lead = impulse;
        self.span.push(impulse, world);
        change
    }

    /// Before Rapier's step: takes back what [`catch_up`](Self::catch_up) gave.
    #[inline]
    pub fn fall_back(&mut self, world: &mut RapierSets<'_>) {
        let lead = std::mem::take(&mut self.lead);
        if lead != Vector::ZERO
            && let [Some(a), Some(b)] = self.anchors.map(|anchor| anchor.locate(world))
        {
            Span::new([a, b]).push(-lead, world);
        }
    }
}
