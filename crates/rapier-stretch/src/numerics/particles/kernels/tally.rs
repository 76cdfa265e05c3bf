//! Adding up the pushes of constraints, to read the forces on pins.

use crate::numerics::particles::Column;
use crate::numerics::particles::lanes::{Lanes, Scalar, Vector};

/// Hears of each push that a kernel gives, as a mass times a distance. `()` ignores them at no cost.
pub(super) trait Tally<L: Lanes, const D: usize> {
    /// `slot` is that of the first lane.
    fn add(&mut self, slot: usize, push: Vector<L::F, D>);
}

impl<L: Lanes, const D: usize> Tally<L, D> for () {
    #[inline(always)]
    fn add(&mut self, _: usize, _: Vector<L::F, D>) {}
}

impl<const D: usize> Tally<Scalar, D> for [Column; D] {
    fn add(&mut self, slot: usize, push: Vector<f32, D>) {
        for (column, push) in self.iter_mut().zip(push.0) {
            column[slot] += push;
        }
    }
}

/// [`with_lanes`](crate::numerics::particles::dispatch::with_lanes) for a kernel that takes a [`Tally`].
macro_rules! with_tally {
    ($particles:ident, $lanes:ident, $tally:ident => $body:expr) => {
        if let Some(mut columns) = $particles.tally.take() {
            let ($lanes, $tally) = ($crate::numerics::particles::lanes::Scalar, &mut columns);
            let result = $body;
            $particles.tally = Some(columns);
            result
        } else {
            let $tally = &mut ();
            $crate::numerics::particles::dispatch::with_lanes!($particles.lanes, $lanes => $body)
        }
    };
}
pub(super) use with_tally;
