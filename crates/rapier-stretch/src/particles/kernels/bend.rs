//! Bending along the threads of a grid.

use super::TINY;
use super::tally::{Tally, with_tally};
use crate::particles::lanes::{Field, Lanes};
use crate::particles::{Family, Particles};

impl<const D: usize> Particles<D> {
    /// One pass that straightens each three consecutive particles `a`, `b`, `c` of a thread.
    ///
    /// ```text
    /// C = x_a − 2·x_b + x_c        λ = C / (w_a + 4·w_b + w_c + α)
    /// x_a ← x_a − w_a·λ        x_b ← x_b + 2·w_b·λ        x_c ← x_c − w_c·λ
    /// ```
    ///
    /// `C` is the curvature times the spacing squared, so the moment is linear in the curvature. A
    /// distance constraint from `a` to `c` would have no stiffness at all near flat.
    pub fn solve_bends(&mut self, bends: &Family<3>, h: f32) {
        with_tally!(self, l, tally => solve(l, self, tally, bends, h));
    }
}

#[inline(always)]
fn solve<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    tally: &mut impl Tally<L, D>,
    bends: &Family<3>,
    h: f32,
) {
    let slots = bends.compliance.len();
    let mut position = Field::write(&mut particles.position, slots);
    let inv_mass = &particles.inv_mass[..slots];
    let compliance = &bends.compliance[..slots];
    let inv_h_squared = l.splat(1.0 / (h * h));
    let (one, four, tiny) = (l.splat(1.0), l.splat(4.0), l.splat(TINY));

    for run in &bends.runs {
        for i in (0..run.len).step_by(L::N) {
            let (a, b, c) = (run.starts[0] + i, run.starts[1] + i, run.starts[2] + i);
            let (xa, xb, xc) = (position.load(l, a), position.load(l, b), position.load(l, c));
            let (wa, wb, wc) = (l.load(inv_mass, a), l.load(inv_mass, b), l.load(inv_mass, c));
            let alpha = l.load(compliance, a) * inv_h_squared;
            let s = one / (wa + four * wb + wc + alpha + tiny);
            let curve = (xa - xb) + (xc - xb);
            position.store(l, a, xa - curve * (wa * s));
            position.store(l, b, xb + curve * ((wb + wb) * s));
            position.store(l, c, xc - curve * (wc * s));
            tally.add(a, curve * (l.splat(0.0) - s));
            tally.add(b, curve * (s + s));
            tally.add(c, curve * (l.splat(0.0) - s));
        }
    }
}
