//! Finding the particles that have come near each other.
//!
//! They are sorted into patches of one block. A tree of boxes finds the patches that are close, and the
//! lanes compare those particle by particle.

// Iterator adaptors take closures, which are not always inlined into the SIMD code around them.
#![allow(clippy::needless_range_loop)]

use std::ops::Range;

use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Scalar};
use crate::numerics::particles::order::{Indexed, sort_into_patches};
use crate::numerics::particles::{BLOCK, LaneWidth};

/// Two particles of one sheet count only once they are within this share of their distance as built.
/// Until then there is no fold between them, so a smooth sheet has no pairs at all.
const FOLDED: f32 = 0.7;

/// A particle that looks for others.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seeker<const D: usize> {
    pub at: [f32; D],
    /// Where it was as built. Two of one sheet that were in one place never find each other.
    pub rest: [f32; D],
    /// Two are near if either has the other within its reach.
    pub reach_squared: f32,
    pub sheet: u32,
}

/// The seekers of one block, with a lane for each.
#[derive(Clone, Debug)]
struct Patch<const D: usize> {
    at: [[f32; BLOCK]; D],
    rest: [[f32; BLOCK]; D],
    reach_squared: [f32; BLOCK],
    sheet: [f32; BLOCK],
}

/// The box around some seekers, and their longest reach.
#[derive(Clone, Copy, Debug)]
struct Bounds<const D: usize> {
    low: [f32; D],
    high: [f32; D],
    reach_squared: f32,
}

/// Scratch space for the search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search<const D: usize> {
    order: Vec<Indexed<D>>,
    patches: Vec<Patch<D>>,
    /// Of each [`node`] of the tree.
    bounds: Vec<Bounds<D>>,
    /// The pairs of patches whose boxes are within reach.
    close: Vec<[usize; 2]>,
}

impl<const D: usize> Search<D> {
    /// Sorts the particles into patches. As they move on, searches get slower but stay right.
    pub fn sort(&mut self, points: impl Iterator<Item = [f32; D]>) {
        self.order.clear();
        self.order.extend(points.zip(0..));
        sort_into_patches(&mut self.order, BLOCK);
    }

    /// Fills `pairs` with the indices of every two particles that are near, both ways round.
    pub fn find(
        &mut self,
        lanes: LaneWidth,
        seeker: impl Fn(usize) -> Seeker<D>,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        self.fill_patches(seeker);
        let all = 0..self.patches.len();
        self.fit(all.clone());
        self.close.clear();
        self.pair_within(all);
        pairs.clear();
        with_lanes!(lanes, l => compare_patches(l, self, pairs));
    }

    fn fill_patches(&mut self, seeker: impl Fn(usize) -> Seeker<D>) {
        self.patches.clear();
        self.bounds.clear();
        for members in self.order.chunks(BLOCK) {
            // An empty lane is nowhere, and so it is near nothing.
            let (at, zeros) = ([[f32::NAN; BLOCK]; D], [0.0; BLOCK]);
            let mut patch = Patch { at, rest: [zeros; D], reach_squared: zeros, sheet: zeros };
            let mut bounds = Bounds::EMPTY;
            for (lane, &(_, index)) in members.iter().enumerate() {
                let Seeker { at, rest, reach_squared, sheet } = seeker(index as usize);
                for axis in 0..D {
                    (patch.at[axis][lane], patch.rest[axis][lane]) = (at[axis], rest[axis]);
                }
                (patch.reach_squared[lane], patch.sheet[lane]) = (reach_squared, sheet as f32);
                bounds = bounds.with(&Bounds { low: at, high: at, reach_squared });
            }
            self.patches.push(patch);
            self.bounds.extend([bounds, Bounds::EMPTY]);
        }
    }

    fn fit(&mut self, patches: Range<usize>) -> Bounds<D> {
        if let Some([left, right]) = halves(&patches) {
            self.bounds[node(&patches)] = self.fit(left).with(&self.fit(right));
        }
        self.bounds[node(&patches)]
    }

    fn pair_within(&mut self, patches: Range<usize>) {
        let Some([left, right]) = halves(&patches) else {
            return self.close.push([patches.start; 2]);
        };
        self.pair_within(left.clone());
        self.pair_within(right.clone());
        self.pair_across(left, right);
    }

    fn pair_across(&mut self, a: Range<usize>, b: Range<usize>) {
        if !self.bounds[node(&a)].reaches(&self.bounds[node(&b)]) {
            return;
        }
        let (larger, smaller) = if a.len() < b.len() { (b, a) } else { (a, b) };
        let Some([left, right]) = halves(&larger) else {
            return self.close.push([larger.start, smaller.start]);
        };
        self.pair_across(left, smaller.clone());
        self.pair_across(right, smaller);
    }
}

fn halves(patches: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = patches.start + patches.len() / 2;
    (patches.len() > 1).then_some([patches.start..middle, middle..patches.end])
}

/// The nodes are stored from left to right: each patch, and between two patches the node that parts them.
fn node(patches: &Range<usize>) -> usize {
    halves(patches).map_or(2 * patches.start, |[_, right]| 2 * right.start - 1)
}

impl<const D: usize> Bounds<D> {
    const EMPTY: Self =
        Self { low: [f32::INFINITY; D], high: [f32::NEG_INFINITY; D], reach_squared: 0.0 };

    fn with(mut self, other: &Self) -> Self {
        for axis in 0..D {
            self.low[axis] = Scalar.min(self.low[axis], other.low[axis]);
            self.high[axis] = Scalar.max(self.high[axis], other.high[axis]);
        }
        self.reach_squared = Scalar.max(self.reach_squared, other.reach_squared);
        self
    }

    fn reaches(&self, other: &Self) -> bool {
        let mut squared = 0.0;
        for axis in 0..D {
            let gaps = [self.low[axis] - other.high[axis], other.low[axis] - self.high[axis]];
            let gap = Scalar.max(0.0, Scalar.max(gaps[0], gaps[1]));
            squared += gap * gap;
        }
        squared < Scalar.max(self.reach_squared, other.reach_squared)
    }
}

#[inline(always)]
fn compare_patches<L: Lanes, const D: usize>(l: L, search: &Search<D>, pairs: &mut Vec<[u32; 2]>) {
    let index = |patch: usize, lane: usize| search.order[patch * BLOCK + lane].1;
    for &[a, b] in &search.close {
        let mut found = [0.0; BLOCK];
        for lane in (0..BLOCK).step_by(L::N) {
            l.store(near_bits(l, &search.patches[a], lane, &search.patches[b]), &mut found, lane);
        }
        if found == [0.0; BLOCK] {
            continue;
        }
        for lane in 0..BLOCK {
            let mut bits = found[lane] as u32;
            while bits != 0 {
                let (ours, theirs) = (index(a, lane), index(b, bits.trailing_zeros() as usize));
                pairs.push([ours, theirs]);
                pairs.extend((a != b).then_some([theirs, ours]));
                bits &= bits - 1;
            }
        }
    }
}

/// For the seekers of `ours` from `lane` on: the sum of `2ⁱ` over each lane `i` of `theirs` that is near.
#[inline(always)]
fn near_bits<L: Lanes, const D: usize>(
    l: L,
    ours: &Patch<D>,
    lane: usize,
    theirs: &Patch<D>,
) -> L::F {
    let at = Field::read(&ours.at, BLOCK).load(l, lane);
    let rest = Field::read(&ours.rest, BLOCK).load(l, lane);
    let (reach, sheet) = (l.load(&ours.reach_squared, lane), l.load(&ours.sheet, lane));
    let (zero, one, folded) = (l.splat(0.0), l.splat(1.0), l.splat(FOLDED * FOLDED));
    let mut bits = zero;
    for other in (0..BLOCK).rev() {
        let (mut apart, mut built_apart) = (at, rest);
        for axis in 0..D {
            apart.0[axis] = at.0[axis] - l.splat(theirs.at[axis][other]);
            built_apart.0[axis] = rest.0[axis] - l.splat(theirs.rest[axis][other]);
        }
        let reach = l.max(reach, l.splat(theirs.reach_squared[other]));
        let within_sheet = l.min(reach, built_apart.dot(built_apart) * folded);
        let sheets = sheet - l.splat(theirs.sheet[other]);
        let limit = l.if_less(zero, sheets * sheets, reach, within_sheet);
        bits = bits + bits + l.if_less(apart.dot(apart), limit, one, zero);
    }
    bits
}
