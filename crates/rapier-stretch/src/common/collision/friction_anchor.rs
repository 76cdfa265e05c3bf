//! Static friction.
//!
//! One pass leaves each contact a little slip, as the constraints after it move its particles again. Forgotten, that
//! adds up to a creep: a crate slides off a tarp, and a pile of folds never stops settling. So a contact remembers
//! where it took hold.

use super::common::rapier::*;

/// Where a point of an object sticks. `W` says which point that is, as in a [`ContactPoint`](super::ContactPoint).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrictionAnchor<W = ()> {
    pub weights: W,
    /// Where the point would be if it had not slipped, measured from something that moves with the other side.
    pub place: Vector,
}

impl FrictionAnchor {
    pub fn new(place: Vector) -> Self {
        Self { weights: (), place }
    }
}

impl<W> FrictionAnchor<W> {
    /// How far the point has slipped across `normal`, `now` that it is there.
    #[inline]
    pub fn slip(&self, now: Vector, normal: Vector) -> Vector {
        (now - self.place).reject_from_normalized(normal)
    }

    /// Coulomb's law. Returns the part of the slip that friction takes back, which is at most `limit` long. The anchor
    /// is dragged along by the rest.
    #[inline]
    pub fn hold(&mut self, now: Vector, normal: Vector, limit: f32) -> Vector {
        let slip = self.slip(now, normal);
        let held = slip.clamp_length_max(limit.max(0.0));
        self.place += slip - held;
        held
    }
}
