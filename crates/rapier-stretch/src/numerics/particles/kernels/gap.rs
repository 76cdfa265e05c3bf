//! The gaps between many points and faces at once.

use super::TINY;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::quads::{Gather, Record};
use crate::numerics::particles::{BLOCK, LaneWidth};

/// Pairs of a point and a face: a triangle in 3D, or a segment in 2D. In 3D they may be pairs of edges instead, of which
/// the first runs from the point to the first corner.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gaps<const D: usize> {
    places: Vec<Record>,
    /// Indices of `places`: the point and then the corners. The first `count` pairs are in use.
    blocks: Vec<[[u32; BLOCK]; 4]>,
    count: usize,
}

/// A point, a face, and the shortest vector from the second part to the first.
pub(crate) type Gap<const D: usize> = (u32, [u32; D], [f32; D]);

impl<const D: usize> Gaps<D> {
    /// The next pairs will be among `places`.
    pub fn reset(&mut self, places: impl Iterator<Item = [f32; D]>) {
        self.places.clear();
        self.places.extend(places.map(|x| std::array::from_fn(|i| if i < D { x[i] } else { 0.0 })));
    }

    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn add(&mut self, point: u32, face: [u32; D]) {
        if self.count == BLOCK * self.blocks.len() {
            self.blocks.push(Default::default());
        }
        let (block, lane) = (&mut self.blocks[self.count / BLOCK], self.count % BLOCK);
        block[0][lane] = point;
        (0..D).for_each(|corner| block[corner + 1][lane] = face[corner]);
        self.count += 1;
    }

    /// Adds the pairs that are nearer than `reach` to `close`, in order, and forgets all.
    pub fn measure(
        &mut self,
        lanes: LaneWidth,
        are_edges: bool,
        reach: f32,
        close: &mut Vec<Gap<D>>,
    ) {
        let count = self.count;
        (count..count.next_multiple_of(BLOCK)).for_each(|_| self.add(0, [0; D]));
        with_lanes!(lanes, l => measure(l, self, (count, are_edges), reach, close));
        self.count = 0;
    }
}

#[inline(always)]
fn measure<L: Gather, const D: usize>(
    l: L,
    pairs: &Gaps<D>,
    (count, are_edges): (usize, bool),
    reach: f32,
    close: &mut Vec<Gap<D>>,
) {
    for (block, first) in pairs.blocks.iter().zip((0..count).step_by(BLOCK)) {
        let (mut gaps, mut squares) = ([[0.0; BLOCK]; D], [0.0; BLOCK]);
        for lane in (0..BLOCK).step_by(L::N) {
            let point = place::<L, D>(l, &pairs.places, &block[0][lane..]);
            let a = point - place(l, &pairs.places, &block[1][lane..]);
            let b = point - place(l, &pairs.places, &block[2][lane..]);
            let gap = match D {
                2 => from_segment(l, a, b),
                _ => {
                    let c = point - place(l, &pairs.places, &block[3][lane..]);
                    if are_edges { from_edge(l, a, b, c) } else { from_triangle(l, a, b, c) }
                }
            };
            Field::write(&mut gaps, BLOCK).store(l, lane, gap);
            l.store(gap.dot(gap), &mut squares, lane);
        }
        let mut bits = 0_u32;
        for (lane, square) in squares.into_iter().enumerate() {
            bits |= u32::from((square < reach * reach) & (first + lane < count)) << lane;
        }
        while bits != 0 {
            let lane = bits.trailing_zeros() as usize % BLOCK;
            close.push((
                block[0][lane],
                std::array::from_fn(|it| block[it + 1][lane]),
                std::array::from_fn(|it| gaps[it][lane]),
            ));
            bits &= bits - 1;
        }
    }
}

/// The shortest vector to one edge from another. The first starts at a point, and the vectors to that point are `back`
/// from its other end, and `a` and `b` from the ends of the second.
#[inline(always)]
fn from_edge<L: Lanes, const D: usize>(
    l: L,
    back: Vector<L::F, D>,
    a: Vector<L::F, D>,
    b: Vector<L::F, D>,
) -> Vector<L::F, D> {
    let (along, tiny) = (a - b, l.splat(TINY));
    let per_length = l.splat(1.0) / (along.dot(along) + tiny);
    let across = back - along * (back.dot(along) * per_length);
    let first = within(l, a.dot(across) / (across.dot(across) + tiny));
    let start = a - along * within(l, (a - back * first).dot(along) * per_length);
    start - back * within(l, start.dot(back) / (back.dot(back) + tiny))
}

#[inline(always)]
fn within<L: Lanes>(l: L, share: L::F) -> L::F {
    l.min(l.max(share, l.splat(0.0)), l.splat(1.0))
}

#[inline(always)]
fn place<L: Gather, const D: usize>(l: L, places: &[Record], at: &[u32]) -> Vector<L::F, D> {
    Vector::from_record(l.gather_records(places, at))
}

/// The shortest vector to a point from a segment, given those from its ends.
#[inline(always)]
fn from_segment<L: Lanes, const D: usize>(
    l: L,
    a: Vector<L::F, D>,
    b: Vector<L::F, D>,
) -> Vector<L::F, D> {
    let along = a - b;
    let share = a.dot(along) / (along.dot(along) + l.splat(TINY));
    a - along * within(l, share)
}

/// The same from a triangle: along its normal if the point is over it, or else from a side.
#[inline(always)]
fn from_triangle<L: Lanes, const D: usize>(
    l: L,
    a: Vector<L::F, D>,
    b: Vector<L::F, D>,
    c: Vector<L::F, D>,
) -> Vector<L::F, D> {
    let beside = shorter(l, from_segment(l, a, b), from_segment(l, b, c));
    let beside = shorter(l, beside, from_segment(l, c, a));
    let n = (a - b).cross(a - c);
    let over = n * (a.dot(n) / (n.dot(n) + l.splat(TINY)));
    let inside = l.min(l.min(a.cross(b).dot(n), b.cross(c).dot(n)), c.cross(a).dot(n));
    l.if_positive(inside, over, beside)
}

#[inline(always)]
fn shorter<L: Lanes, const D: usize>(
    l: L,
    a: Vector<L::F, D>,
    b: Vector<L::F, D>,
) -> Vector<L::F, D> {
    l.if_positive(b.dot(b) - a.dot(a), a, b)
}
