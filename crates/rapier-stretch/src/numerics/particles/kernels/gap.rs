//! The gaps between many points and faces at once.

use super::TINY;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Lanes, Vector};
use crate::numerics::particles::quads::{Gather, Record};
use crate::numerics::particles::{BLOCK, LaneWidth};

/// Pairs of a point and a face: a triangle in 3D, or a segment in 2D.
#[derive(Clone, Debug)]
pub(crate) struct Gaps<const D: usize> {
    places: Vec<Record>,
    /// Indices of `places`.
    points: Vec<u32>,
    corners: [Vec<u32>; D],
}

impl<const D: usize> Default for Gaps<D> {
    fn default() -> Self {
        Self { places: Vec::new(), points: Vec::new(), corners: [const { Vec::new() }; D] }
    }
}

impl<const D: usize> Gaps<D> {
    /// Forgets the pairs. The next will be among `places`.
    pub fn reset(&mut self, places: impl Iterator<Item = [f32; D]>) {
        self.places.clear();
        self.places.extend(places.map(|x| std::array::from_fn(|i| if i < D { x[i] } else { 0.0 })));
        self.points.clear();
        self.corners.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    pub fn add(&mut self, point: u32, face: [u32; D]) {
        self.points.push(point);
        self.corners.iter_mut().zip(face).for_each(|(corners, corner)| corners.push(corner));
    }

    /// Tells `found` of each pair that is nearer than `reach`, in order: the point, the face, and the
    /// vector from the face to the point.
    pub fn measure(
        &mut self,
        lanes: LaneWidth,
        reach: f32,
        mut found: impl FnMut(u32, [u32; D], [f32; D]),
    ) {
        let count = self.points.len();
        (count..count.next_multiple_of(BLOCK)).for_each(|_| self.add(0, [0; D]));
        for first in (0..count).step_by(BLOCK) {
            let mut gaps = [[0.0; BLOCK]; 4];
            with_lanes!(lanes, l => measure_block(l, self, first, &mut gaps));
            for lane in (0..BLOCK.min(count - first)).filter(|&lane| gaps[3][lane] < reach * reach)
            {
                let face = std::array::from_fn(|corner| self.corners[corner][first + lane]);
                found(
                    self.points[first + lane],
                    face,
                    std::array::from_fn(|axis| gaps[axis][lane]),
                );
            }
        }
    }
}

/// Fills `gaps` with a column for each axis, and last the squares of their lengths.
#[inline(always)]
fn measure_block<L: Gather, const D: usize>(
    l: L,
    pairs: &Gaps<D>,
    first: usize,
    gaps: &mut [[f32; BLOCK]; 4],
) {
    for lane in (0..BLOCK).step_by(L::N) {
        let at = first + lane..first + lane + L::N;
        let point = place::<L, D>(l, &pairs.places, &pairs.points[at.clone()]);
        let a = point - place(l, &pairs.places, &pairs.corners[0][at.clone()]);
        let b = point - place(l, &pairs.places, &pairs.corners[1][at.clone()]);
        let gap = match pairs.corners.get(2) {
            Some(third) => from_triangle(l, a, b, point - place(l, &pairs.places, &third[at])),
            None => from_segment(l, a, b),
        };
        for (column, x) in gaps.iter_mut().zip(gap.0) {
            l.store(x, column, lane);
        }
        l.store(gap.dot(gap), &mut gaps[3], lane);
    }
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
    a - along * l.min(l.max(share, l.splat(0.0)), l.splat(1.0))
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
