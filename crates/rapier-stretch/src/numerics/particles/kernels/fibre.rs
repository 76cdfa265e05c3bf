//! The fibres of triangles that are not in a grid.
//!
//! A triangle's weft and warp are the columns `u` and `v` of its deformation gradient (Baraff and Witkin 1998). Both
//! are 1 long at rest. Its two bias fibres, `u ± v`, are what a grid has in the diagonals of a cell. So a mesh follows
//! the same law as a grid, however its edges run.
//!
//! ```text
//! u = Σ aᵢ·xᵢ        v = Σ bᵢ·xᵢ        Σ aᵢ = Σ bᵢ = 0
//! ```

use super::colour::{Batch, Coloured, colour};
use super::edge::{share, softness, unbuckled};
use super::records::{Stage, pack, unpack};
use super::tally::{Tally, with_tally};
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::quads::Gather;
use crate::numerics::particles::{DEAD, Particles};

/// No corner counts as less mobile than this share of the most mobile one. A fibre that runs almost from pin to pin
/// would else lever the third corner far away.
const LEAST_MOBILE: f32 = 0.1;

/// How the fibres run through one triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grain {
    /// `aᵢ` and `bᵢ`, in 1/m.
    pub weights: [[f32; 3]; 2],
    /// At rest, in m².
    pub area: f32,
    /// Whether the triangle bears its weft and its warp. It does not where a thread of a grid runs along its side.
    pub bears: [bool; 2],
}

/// Triangles, each with `a₁`, `a₂`, `b₁` and `b₂`, what it bears, and its area and the inverse of that.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fibres(pub(super) Coloured<3, 8>);

pub(super) const BEARS: usize = 4;
pub(super) const AREA: usize = 6;
const INV_AREA: usize = 7;

impl Fibres {
    /// Sorts `(slots, grain)` triangles. `spare` is an empty slot.
    pub fn new(triangles: impl Iterator<Item = ([u32; 3], Grain)>, spare: u32) -> Self {
        let triangles = triangles.map(|(slots, Grain { weights: [a, b], area, bears })| {
            let [weft, warp] = bears.map(f32::from);
            (slots, [a[1], a[2], b[1], b[2], weft, warp, area, 1.0 / area])
        });
        Self(colour(triangles, spare, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, DEAD]))
    }

    /// Gives the triangle on the slots `old` the slots `new`. Those that differ must be in no other batch of its colour.
    pub fn reconnect(&mut self, old: [u32; 3], new: [u32; 3]) {
        self.0.reconnect(old, new);
    }
}

impl<const D: usize> Particles<D> {
    /// One pass that keeps the weft and the warp at their length, and resists `shear`, which is in N/m. Returns the
    /// length of the longest weft or warp that it met.
    pub fn solve_fibres(&mut self, fibres: &Fibres, shear: f32, h: f32) -> f32 {
        if fibres.0.batches.is_empty() {
            return 0.0;
        }
        let give = 1.0 / (shear * h * h);
        with_tally!(self, l, t => solve::<_, D, false>(l, self, t, fibres, give)).sqrt()
    }

    /// One pass that shortens any weft or warp that is longer than `ratio` to that.
    pub fn limit_fibres(&mut self, fibres: &Fibres, ratio: f32) {
        if !fibres.0.batches.is_empty() {
            with_tally!(self, l, t => solve::<_, D, true>(l, self, t, fibres, ratio));
        }
    }

    /// The length of the longest weft or warp. Those between pins count only if `with_pinned`.
    pub fn longest_fibre(&self, fibres: &Fibres, with_pinned: bool) -> f32 {
        let least_mobility = if with_pinned { -1.0 } else { 0.0 };
        with_lanes!(self.lanes, l => longest_squared(l, self, fibres, least_mobility)).sqrt()
    }
}

/// The weights of a weft or a warp, for the triangles from `i` on.
#[inline(always)]
pub(super) fn weights<L: Lanes>(
    l: L,
    batch: &Batch<3, 8>,
    way: usize,
    i: usize,
) -> Vector<L::F, 3> {
    let (first, second) =
        (l.load(&batch.values[2 * way], i), l.load(&batch.values[2 * way + 1], i));
    Vector([l.splat(0.0) - first - second, first, second])
}

/// `Σ weightᵢ·xᵢ`.
#[inline(always)]
pub(super) fn span<L: Lanes, const D: usize>(
    weights: Vector<L::F, 3>,
    x: [Vector<L::F, D>; 3],
) -> Vector<L::F, D> {
    (x[1] - x[0]) * weights.0[1] + (x[2] - x[0]) * weights.0[2]
}

/// The triangles of a batch while their fibres are being solved.
struct Weaving(Stage<4>);

/// Some of those: the weft `u` and the warp `v`, the pushes `p_u` and `p_v` on them so far, and how far a push moves them.
#[derive(Clone, Copy)]
struct Cell<F, const D: usize> {
    threads: [Vector<F, D>; 2],
    pushes: [Vector<F, D>; 2],
    /// `Σ aᵢ²·wᵢ` and `Σ bᵢ²·wᵢ`, and then `Σ aᵢ·bᵢ·wᵢ`.
    mobilities: [F; 2],
    coupling: F,
}

impl Weaving {
    #[inline(always)]
    fn load<L: Lanes, const D: usize>(&self, l: L, i: usize) -> Cell<L::F, D> {
        let [(u, uu), (v, vv), (on_u, coupling), (on_v, _)] = [
            self.0.load(l, 0, i),
            self.0.load(l, 1, i),
            self.0.load(l, 2, i),
            self.0.load(l, 3, i),
        ];
        Cell { threads: [u, v], pushes: [on_u, on_v], mobilities: [uu, vv], coupling }
    }
}

/// The four fibres of a triangle are solved one after another, on `u` and `v` alone. Two at once would overshoot where the
/// triangle is far out of shape. The corners then take the sums of the pushes. `factor` is the limit's ratio, or else
/// `1 / (shear·h²)`. Returns the greatest square of a thread's length.
///
/// ```text
/// u ← u − (Σ aᵢ²·wᵢ)·p_u − (Σ aᵢ·bᵢ·wᵢ)·p_v        xᵢ ← xᵢ − wᵢ·(aᵢ·p_u + bᵢ·p_v)
/// ```
///
/// Each fibre waits for a division of the one before. So a batch goes through them in stages, and the processor has other
/// triangles to work on meanwhile.
#[inline(always)]
fn solve<L: Gather, const D: usize, const LIMIT: bool>(
    l: L,
    particles: &mut Particles<D>,
    tally: &mut impl Tally<L, D>,
    fibres: &Fibres,
    factor: f32,
) -> f32 {
    let Particles { position, inv_mass, records, buckling, .. } = particles;
    let law = (l.splat(if LIMIT { factor * factor } else { 1.0 }), *buckling);
    let (mut stage, mut weaving, mut longest) = (Stage::new(), Weaving(Stage::new()), l.splat(0.0));
    pack(l, (position, inv_mass), &fibres.0.blocks, records);
    for batch in &fibres.0.batches {
        stage.gather(l, records, batch);
        for i in batch.lanes::<L>() {
            measure::<L, D>(l, (&stage, batch), &mut weaving, i);
        }
        if !LIMIT {
            for i in batch.lanes::<L>() {
                let alpha = l.load(&batch.values[INV_AREA], i) * l.splat(factor);
                shear::<L, D>(l, &mut weaving, i, alpha, *buckling);
            }
        }
        for i in batch.lanes::<L>() {
            let Cell { threads: [u, v], pushes, mobilities, coupling } = weaving.load::<L, D>(l, i);
            let pushes = if LIMIT { [l.splat_vector([0.0; D]); 2] } else { pushes };
            let [u, v] = [
                u - pushes[0] * mobilities[0] - pushes[1] * coupling,
                v - pushes[0] * coupling - pushes[1] * mobilities[1],
            ];
            let push =
                thread::<L, D, LIMIT>(l, u, (mobilities[0], l.load(&batch.values[BEARS], i)), law);
            longest = l.max(longest, l.max(u.dot(u), v.dot(v)));
            weaving.0.store(l, 1, i, v - push * coupling);
            weaving.0.store(l, 2, i, pushes[0] + push);
        }
        for i in batch.lanes::<L>() {
            let Cell { threads: [_, v], pushes: [on_u, on_v], mobilities, .. } =
                weaving.load::<L, D>(l, i);
            let push = thread::<L, D, LIMIT>(
                l,
                v,
                (mobilities[1], l.load(&batch.values[BEARS + 1], i)),
                law,
            );
            let (a, b, on_v) = (weights(l, batch, 0, i), weights(l, batch, 1, i), on_v + push);
            for corner in 0..3 {
                let ((x, w), push) =
                    (stage.load::<L, D>(l, corner, i), on_u * a.0[corner] + on_v * b.0[corner]);
                stage.store(l, corner, i, x - push * w);
                tally.add(batch.slots[corner][i] as usize, push * l.splat(-1.0));
            }
        }
        stage.scatter(l, records, batch);
    }
    unpack(l, records, &fibres.0.blocks, position);
    l.largest(longest)
}

/// Finds the threads and the mobilities of the triangles from `i` on.
#[inline(always)]
fn measure<L: Lanes, const D: usize>(
    l: L,
    (stage, batch): (&Stage<3>, &Batch<3, 8>),
    weaving: &mut Weaving,
    i: usize,
) {
    let [(x0, w0), (x1, w1), (x2, w2)] =
        [stage.load::<L, D>(l, 0, i), stage.load(l, 1, i), stage.load(l, 2, i)];
    let (a, b) = (weights(l, batch, 0, i), weights(l, batch, 1, i));
    let least = l.max(w0, l.max(w1, w2)) * l.splat(LEAST_MOBILE);
    let mobile = Vector([l.max(w0, least), l.max(w1, least), l.max(w2, least)]);
    let a_mobile = a.times(mobile);
    weaving.0.store(l, 0, i, span::<L, D>(a, [x0, x1, x2]));
    weaving.0.store(l, 1, i, span::<L, D>(b, [x0, x1, x2]));
    weaving.0.store_last(l, 0, i, a_mobile.dot(a));
    weaving.0.store_last(l, 1, i, b.times(mobile).dot(b));
    weaving.0.store_last(l, 2, i, a_mobile.dot(b));
}

/// Finds the pushes of their two bias fibres.
#[inline(always)]
fn shear<L: Lanes, const D: usize>(
    l: L,
    weaving: &mut Weaving,
    i: usize,
    alpha: L::F,
    buckling: f32,
) {
    let Cell { threads: [u, v], mobilities: [uu, vv], coupling, .. } = weaving.load::<L, D>(l, i);
    let (sum, twice) = (u + v, coupling + coupling);
    let push = sum * bias(l, sum, softness(l, uu + vv + twice, alpha), buckling);
    let difference = u - v - push * (uu - vv);
    let other = difference * bias(l, difference, softness(l, uu + vv - twice, alpha), buckling);
    weaving.0.store(l, 2, i, push + other);
    weaving.0.store(l, 3, i, push - other);
}

/// The push on a weft or a warp `d`, which is zero unless its triangle `bears` it.
#[inline(always)]
fn thread<L: Lanes, const D: usize, const LIMIT: bool>(
    l: L,
    d: Vector<L::F, D>,
    (mobility, bears): (L::F, L::F),
    (rest_squared, buckling): (L::F, f32),
) -> Vector<L::F, D> {
    let (zero, s) = (
        l.splat(0.0),
        share(l, unbuckled::<L, D>(l, d.dot(d), rest_squared, buckling), rest_squared, mobility),
    );
    d * l.if_less(zero, mobility * bears, if LIMIT { l.max(zero, s) } else { s }, zero)
}

/// The [`share`] of a bias fibre, which is √2 long at rest.
#[inline(always)]
fn bias<L: Lanes, const D: usize>(l: L, d: Vector<L::F, D>, softness: L::F, buckling: f32) -> L::F {
    let two = l.splat(2.0);
    share(l, unbuckled::<L, D>(l, d.dot(d), two, buckling), two, softness)
}

#[inline(always)]
fn longest_squared<L: Lanes, const D: usize>(
    l: L,
    particles: &Particles<D>,
    fibres: &Fibres,
    least_mobility: f32,
) -> f32 {
    let (position, inv_mass) =
        (Field::read(&particles.position, particles.slots()), &particles.inv_mass);
    let (zero, least) = (l.splat(0.0), l.splat(least_mobility));

    let mut longest = zero;
    for batch in &fibres.0.batches {
        for i in batch.lanes::<L>() {
            let [p, q, r] = &batch.slots;
            let (p, q, r) = (&p[i..i + L::N], &q[i..i + L::N], &r[i..i + L::N]);
            let x = [position.gather(l, p), position.gather(l, q), position.gather(l, r)];
            let w = Vector([l.gather(inv_mass, p), l.gather(inv_mass, q), l.gather(inv_mass, r)]);
            for way in 0..2 {
                let weights = weights(l, batch, way, i);
                let d = span::<L, D>(weights, x);
                let mobility = weights.times(w).dot(weights);
                longest = l.max(longest, l.if_less(least, mobility, d.dot(d), zero));
            }
        }
    }
    l.largest(longest)
}
