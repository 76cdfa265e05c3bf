//! The force in an edge, read from its length.
//!
//! It is the force that the next pass will give the edge. That is the true one, whatever the substep: a
//! longer substep lets the edge stretch further, and pulls that much more weakly for each metre.

use super::edge::share;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Scalar};
use crate::numerics::particles::{DEAD, Family, Particles};

/// How an edge pulls.
///
/// ```text
/// tension ≈ (length − rest) / give        give = compliance + inertial·(w_a + w_b)
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pull {
    pub rest: f32,
    /// In m/N.
    pub compliance: f32,
    /// `h²`, over the share of its error that the edge corrects in a substep.
    pub inertial: f32,
}

impl Pull {
    /// In m/N, for ends whose inverse masses add up to `w`.
    pub fn give(self, w: f32) -> f32 {
        self.compliance + self.inertial * w
    }

    /// In N. A rigid edge between two pins has no force that could be told.
    pub fn tension(self, length: f32, w: f32) -> f32 {
        self.tensions(Scalar, length * length, w)
    }

    #[inline(always)]
    fn tensions<L: Lanes>(self, l: L, length_squared: L::F, w: L::F) -> L::F {
        let (zero, give) = (l.splat(0.0), l.splat(self.compliance) + l.splat(self.inertial) * w);
        let share = share(l, length_squared, l.splat(self.rest * self.rest), give);
        l.if_less(zero, give, share * l.sqrt(length_squared), zero)
    }
}

impl<const D: usize> Particles<D> {
    /// Of the live edges, in N.
    pub fn largest_tension(&self, edges: &Family<2>, pull: Pull) -> f32 {
        with_lanes!(self.lanes, l => largest(l, self, edges, pull))
    }
}

#[inline(always)]
fn largest<L: Lanes, const D: usize>(
    l: L,
    particles: &Particles<D>,
    edges: &Family<2>,
    pull: Pull,
) -> f32 {
    let slots = edges.compliance.len();
    let position = Field::read(&particles.position, slots);
    let (inv_mass, compliance) = (&particles.inv_mass[..slots], &edges.compliance[..slots]);
    let (zero, dead) = (l.splat(0.0), l.splat(DEAD));

    let mut largest = zero;
    for run in &edges.runs {
        for i in (0..run.len).step_by(L::N) {
            let (a, b) = (run.starts[0] + i, run.starts[1] + i);
            let d = position.load(l, b) - position.load(l, a);
            let tension = pull.tensions(l, d.dot(d), l.load(inv_mass, a) + l.load(inv_mass, b));
            largest = l.max(largest, l.if_less(l.load(compliance, a), dead, tension, zero));
        }
    }
    l.largest(largest)
}
