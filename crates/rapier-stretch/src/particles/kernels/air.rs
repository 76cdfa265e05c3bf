//! The air's force on a grid.

use super::TINY;
use crate::particles::lanes::{Field, Lanes, with_lanes};
use crate::particles::{DEAD, Family, Grid, Particles};

/// The air around a cloth. Its two coefficients are `½·ρ·C / σ`, in 1/m, for the air's density `ρ`,
/// a drag coefficient `C` and the cloth's mass per area `σ`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Air<const D: usize> {
    pub wind: [f32; D],
    /// For the flow that meets the cloth face on.
    pub pressure: f32,
    /// For the flow along the cloth. A cloth in 2D lies in the plane of the wind and feels only this.
    pub skin: f32,
}

/// The chords over which the air feels a grid's slope: `reach` edges long, along its rows and along
/// its columns. A chord is dead where it would cross a tear.
///
/// Wind that outruns a cloth's own waves feeds every ripple that it can feel, and the shortest fastest.
/// Felt over single edges, a flag crinkles at the scale of its grid instead of waving.
#[derive(Clone, Debug)]
pub(crate) struct Slopes {
    pub reach: isize,
    pub chords: [Family<2>; 2],
}

impl Slopes {
    pub fn new(grid: &Grid) -> Self {
        let reach = ((grid.nu.min(grid.nv) + 2) / 5).clamp(1, Grid::MAX_REACH) as isize;
        let chords = [(0, reach), (reach, 0)].map(|step| Family::new(grid, step, |_, _| 0.0));
        Self { reach, chords }
    }
}

impl<const D: usize> Particles<D> {
    /// Lets the air act for `h` seconds.
    ///
    /// ```text
    /// u = wind − v        v ← v + min(1, pressure·|u|·h)·u_normal + min(1, skin·|u|·h)·u_tangent
    /// ```
    ///
    /// The caps keep a light cloth from overtaking the wind, and leave a steady force exact.
    pub fn apply_air(&mut self, air: &Air<D>, grid: &Grid, slopes: &Slopes, h: f32) {
        with_lanes!(self.lanes, l => apply(l, self, air, grid, slopes, h));
    }
}

#[inline(always)]
fn apply<L: Lanes, const D: usize>(
    l: L,
    particles: &mut Particles<D>,
    air: &Air<D>,
    grid: &Grid,
    slopes: &Slopes,
    h: f32,
) {
    let slots = particles.slots();
    let position = Field::read(&particles.position, slots);
    let mut velocity = Field::write(&mut particles.velocity, slots);
    let inv_mass = &particles.inv_mass[..slots];
    let (weft, warp) =
        (&slopes.chords[0].compliance[..slots], &slopes.chords[1].compliance[..slots]);
    let r = slopes.reach;
    let (zero, one, tiny) = (l.splat(0.0), l.splat(1.0), l.splat(TINY));
    let wind = l.splat_vector(air.wind);
    let (pressure, skin) = (l.splat(air.pressure * h), l.splat(air.skin * h));

    for (plane, span) in particles.spans.iter().enumerate() {
        let [left, right, up, down] =
            [(0, -r), (0, r), (-r, 0), (r, 0)].map(|offset| grid.shifted_start(plane, offset));
        for k in (0..span.len()).step_by(L::N) {
            let i = span.start + k;
            let v = velocity.load(l, i);
            let u = wind - v;
            let speed = l.if_less(zero, l.load(inv_mass, i), l.sqrt(u.dot(u)), zero);
            let along = l.min(one, skin * speed);
            let mut change = u * along;
            if D == 3 {
                // Each tangent is the sum of the live chords on both sides.
                let x = position.load(l, i);
                let tangent_u = (position.load(l, right + k) - x) * live(l, weft, i)
                    + (x - position.load(l, left + k)) * live(l, weft, left + k);
                let tangent_v = (position.load(l, down + k) - x) * live(l, warp, i)
                    + (x - position.load(l, up + k)) * live(l, warp, up + k);
                let n = tangent_u.cross(tangent_v);
                let across = l.min(one, pressure * speed);
                let n_squared = n.dot(n);
                // A scrap too small for its chords tumbles, and meets the wind half of the time.
                change = u * l.if_less(zero, n_squared, along, across * l.splat(0.5))
                    + n * ((across - along) * n.dot(u) / (n_squared + tiny));
            }
            velocity.store(l, i, v + change);
        }
    }
}

/// One for a live chord, zero for a dead one.
#[inline(always)]
fn live<L: Lanes>(l: L, compliance: &[f32], at: usize) -> L::F {
    let compliance = l.load(compliance, at);
    l.if_less(compliance, l.splat(DEAD), l.splat(1.0), l.splat(0.0))
}
