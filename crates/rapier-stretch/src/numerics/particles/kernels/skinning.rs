//! Linear blend skinning (Magnenat-Thalmann, Laperrière and Thalmann 1988).
//!
//! The particles of a block lie close together, so few joints move them. Each block lists those joints with a weight for
//! every slot. A joint's matrix is then the same in all lanes, and nothing is gathered.

use super::TINY;
use crate::numerics::particles::dispatch::with_lanes;
use crate::numerics::particles::lanes::{Field, Lanes, Vector};
use crate::numerics::particles::{BLOCK, Column, LaneWidth};

/// A joint's matrix by its columns, and its translation.
pub(crate) type JointMatrix<const D: usize> = ([[f32; D]; D], [f32; D]);

/// A point and a normal for each slot.
#[derive(Clone, Debug)]
pub(crate) struct Shape<const D: usize> {
    pub points: [Column; D],
    pub normals: [Column; D],
}

/// A shape at rest, and the weights that bind it to joints.
#[derive(Clone, Debug)]
pub(crate) struct Skin<const D: usize> {
    pub rest: Shape<D>,
    /// For each block, its joints with the weight of each slot.
    blocks: Vec<Vec<(u32, [f32; BLOCK])>>,
}

impl<const D: usize> Default for Shape<D> {
    fn default() -> Self {
        Self::zeros(0)
    }
}

impl<const D: usize> Shape<D> {
    pub fn zeros(slots: usize) -> Self {
        Self { points: Column::zeros_per_axis(slots), normals: Column::zeros_per_axis(slots) }
    }

    pub fn slots(&self) -> usize {
        self.points[0].len()
    }

    #[inline]
    pub fn point(&self, slot: usize) -> [f32; D] {
        std::array::from_fn(|axis| self.points[axis][slot])
    }

    #[inline]
    pub fn normal(&self, slot: usize) -> [f32; D] {
        std::array::from_fn(|axis| self.normals[axis][slot])
    }

    pub fn set(&mut self, slot: usize, point: [f32; D], normal: [f32; D]) {
        for axis in 0..D {
            (self.points[axis][slot], self.normals[axis][slot]) = (point[axis], normal[axis]);
        }
    }

    /// The furthest that any point is from the same one of another shape.
    pub fn distance_to(&self, other: &Self) -> f32 {
        let mut furthest = [0.0; BLOCK];
        for first in (0..self.slots()).step_by(BLOCK) {
            let mut squares = [0.0; BLOCK];
            for (own, other) in self.points.iter().zip(&other.points) {
                let pairs = own[first..first + BLOCK].iter().zip(&other[first..first + BLOCK]);
                squares.iter_mut().zip(pairs).for_each(|(sum, (a, b))| *sum += (a - b) * (a - b));
            }
            furthest
                .iter_mut()
                .zip(squares)
                .for_each(|(most, it)| *most = if it > *most { it } else { *most });
        }
        furthest.into_iter().fold(0.0, f32::max).sqrt()
    }

    /// Becomes the shape that is the `share` of the way from `from` to `to`.
    pub fn set_between(&mut self, from: &Self, to: &Self, share: f32) {
        let own = self.points.iter_mut().chain(&mut self.normals);
        let [from, to] = [from, to].map(|it| it.points.iter().chain(&it.normals));
        for (own, (from, to)) in own.zip(from.zip(to)) {
            for (own, (from, to)) in own.iter_mut().zip(from.iter().zip(&**to)) {
                *own = to + (from - to) * (1.0 - share);
            }
        }
    }
}

impl<const D: usize> Skin<D> {
    /// `weights` has entries of `(slot, joint, weight)`.
    pub fn new(rest: Shape<D>, weights: impl Iterator<Item = (usize, u32, f32)>) -> Self {
        let mut blocks = vec![Vec::<(u32, [f32; BLOCK])>::new(); rest.slots() / BLOCK];
        for (slot, joint, weight) in weights {
            let block = &mut blocks[slot / BLOCK];
            let place = block.binary_search_by_key(&joint, |it| it.0).unwrap_or_else(|place| {
                block.insert(place, (joint, [0.0; BLOCK]));
                place
            });
            block[place].1[slot % BLOCK] += weight;
        }
        Self { rest, blocks }
    }

    /// Fills in the shape that `joints` give it. The normals are of unit length.
    ///
    /// ```text
    /// x = Σ wⱼ·(Aⱼ·x_rest + tⱼ)        n ∥ Σ wⱼ·Aⱼ·n_rest
    /// ```
    pub fn pose(&self, joints: &[JointMatrix<D>], posed: &mut Shape<D>, lanes: LaneWidth) {
        let slots = self.rest.slots();
        posed.points.iter_mut().chain(&mut posed.normals).for_each(|it| it.grow(slots, 0.0));
        with_lanes!(lanes, l => pose(l, self, joints, posed));
    }
}

#[inline(always)]
fn pose<L: Lanes, const D: usize>(
    l: L,
    skin: &Skin<D>,
    joints: &[JointMatrix<D>],
    posed: &mut Shape<D>,
) {
    let slots = skin.rest.slots();
    let rest_points = Field::read(&skin.rest.points, slots);
    let rest_normals = Field::read(&skin.rest.normals, slots);
    let mut points = Field::write(&mut posed.points, slots);
    let mut normals = Field::write(&mut posed.normals, slots);

    for (block, weights) in skin.blocks.iter().enumerate() {
        for lane in (0..BLOCK).step_by(L::N) {
            let i = block * BLOCK + lane;
            let (x, n) = (rest_points.load(l, i), rest_normals.load(l, i));
            let (mut point, mut normal) = (l.splat_vector([0.0; D]), l.splat_vector([0.0; D]));
            for (joint, weights) in weights {
                let ((matrix, translation), w) = (&joints[*joint as usize], l.load(weights, lane));
                point = point + (l.transform(matrix, x) + l.splat_vector(*translation)) * w;
                normal = normal + l.transform(matrix, n) * w;
            }
            points.store(l, i, point);
            normals.store(l, i, unit(l, normal));
        }
    }
}

/// Zero for a vector with no direction.
#[inline(always)]
pub(super) fn unit<L: Lanes, const D: usize>(l: L, vector: Vector<L::F, D>) -> Vector<L::F, D> {
    vector * (l.splat(1.0) / l.sqrt(vector.dot(vector) + l.splat(TINY)))
}
