//! How far a set of particles reaches, and how fast it is.

// Iterator adaptors take closures, which are not always inlined into the SIMD code around them.
#![allow(clippy::needless_range_loop)]

use crate::numerics::particles::Particles;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes};

pub(crate) struct Extent<const D: usize> {
    pub mins: [f32; D],
    pub maxs: [f32; D],
    /// Of the fastest particle.
    pub speed: f32,
}

impl<const D: usize> Particles<D> {
    /// `None` if the square of any position or velocity is not finite.
    pub fn extent(&self) -> Option<Extent<D>> {
        with_lanes!(self.lanes, l => extent(l, self))
    }

    /// Within a substep of `h`: the furthest that a particle has moved so far, against a `drift`.
    pub fn longest_stride(&self, drift: [f32; D], h: f32) -> f32 {
        with_lanes!(self.lanes, l => stride_squared::<_, D, true>(l, self, drift, h)).sqrt()
    }

    /// The speed of the fastest particle against a `drift`.
    pub fn top_speed(&self, drift: [f32; D]) -> f32 {
        with_lanes!(self.lanes, l => stride_squared::<_, D, false>(l, self, drift, 1.0)).sqrt()
    }
}

#[inline(always)]
fn extent<L: Lanes, const D: usize>(l: L, particles: &Particles<D>) -> Option<Extent<D>> {
    let slots = particles.slots();
    let position = Field::read(&particles.position, slots);
    let velocity = Field::read(&particles.velocity, slots);
    let mass = &particles.mass[..slots];
    let (zero, endless) = (l.splat(0.0), l.splat(f32::INFINITY));

    let (mut mins, mut maxs, mut fastest) = ([endless; D], [zero - endless; D], zero);
    for span in &particles.spans {
        for i in span.clone().step_by(L::N) {
            let (x, v, m) = (position.load(l, i), velocity.load(l, i), l.load(mass, i));
            for axis in 0..D {
                mins[axis] = l.if_less(zero, m, l.min(mins[axis], x.0[axis]), mins[axis]);
                maxs[axis] = l.if_less(zero, m, l.max(maxs[axis], x.0[axis]), maxs[axis]);
            }
            // A NaN is not less than infinity either.
            let speed_squared = l.if_less(x.dot(x) + v.dot(v), endless, v.dot(v), endless);
            fastest = l.if_less(zero, m, l.max(fastest, speed_squared), fastest);
        }
    }
    let mut extent = Extent { mins: [0.0; D], maxs: [0.0; D], speed: l.largest(fastest).sqrt() };
    for axis in 0..D {
        extent.mins[axis] = l.reduce(mins[axis], f32::min);
        extent.maxs[axis] = l.reduce(maxs[axis], f32::max);
    }
    extent.speed.is_finite().then_some(extent)
}

#[inline(always)]
fn stride_squared<L: Lanes, const D: usize, const PUSHED: bool>(
    l: L,
    particles: &Particles<D>,
    drift: [f32; D],
    h: f32,
) -> f32 {
    let slots = particles.slots();
    let (position, predicted) =
        (Field::read(&particles.position, slots), Field::read(&particles.predicted, slots));
    let (velocity, mass) = (Field::read(&particles.velocity, slots), &particles.mass[..slots]);
    let (zero, drift, h) = (l.splat(0.0), l.splat_vector(drift), l.splat(h));
    let mut longest = zero;
    for span in &particles.spans {
        for i in span.clone().step_by(L::N) {
            let flown = (velocity.load(l, i) - drift) * h;
            let moved =
                if PUSHED { flown + (position.load(l, i) - predicted.load(l, i)) } else { flown };
            longest = l.max(longest, l.if_less(zero, l.load(mass, i), moved.dot(moved), zero));
        }
    }
    l.largest(longest)
}
