//! How the surface that a game draws follows the cells.

use super::cage::{Cage, Cell, Shape};
use super::common::rapier::*;
use super::common::solver::xpbd::Layout;
use super::common::space::rapier::parry::partitioning::{Bvh, BvhBuildStrategy};
use crate::base::Result;

#[derive(Clone, Debug)]
pub(crate) struct Embedding {
    /// Its "particles" are the `points`.
    pub surface: Layout<DIM>,
    pub(super) points: Vec<Embedded>,
}

/// A point in or near a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Embedded {
    pub corners: Cell,
    /// Its share of each. One is negative if it is outside.
    pub shares: [f32; DIM + 1],
}

impl Embedding {
    /// Each of the `points` follows the cell that it is deepest in, or least far outside. Cells are about `size` across.
    pub(super) fn new(
        surface: Layout<DIM>,
        points: &[Vector],
        (cage, shapes): (&Cage, &[Shape]),
        size: f32,
    ) -> Self {
        let boxes: Vec<_> =
            cage.cells.iter().map(|cell| Aabb::from_points(cage.corners(cell))).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        let embed = |&point: &Vector| {
            let within = |cell: u32| {
                Embedded::new(point, cage.cells[cell as usize], &shapes[cell as usize], cage)
            };
            let reaches = std::iter::successors(Some(0.25 * size), |reach| Some(2.0 * reach));
            let found = reaches.take_while(|reach| reach.is_finite()).find_map(|reach| {
                let around = Aabb::from_half_extents(point, Vector::splat(reach));
                tree.intersect_aabb(&around)
                    .map(within)
                    .max_by(|a, b| a.depth().total_cmp(&b.depth()))
            });
            found.unwrap_or_else(|| within(0))
        };
        Self { surface, points: points.iter().map(embed).collect() }
    }

    /// The particle that a vertex follows most.
    pub fn particle_of(&self, vertex: usize) -> Result<usize> {
        let Embedded { corners, shares } = self.points[self.surface.particle_of(vertex)?];
        Ok((0..=DIM)
            .max_by(|&a, &b| shares[a].total_cmp(&shares[b]))
            .map_or(0, |k| corners[k] as usize))
    }

    /// Where one of the points is, if each particle is `at` some place.
    pub fn place(&self, point: usize, at: impl Fn(usize) -> Vector) -> Vector {
        let Embedded { corners, shares } = self.points[point];
        let first = at(corners[0] as usize);
        first + (1..=DIM).map(|k| (at(corners[k] as usize) - first) * shares[k]).sum::<Vector>()
    }
}

impl Embedded {
    fn new(point: Vector, corners: Cell, shape: &Shape, cage: &Cage) -> Self {
        let arm = point - cage.rest[corners[0] as usize];
        let share = |k: usize| shape.gradients[k].dot(arm) + if k == 0 { 1.0 } else { 0.0 };
        Self { corners, shares: std::array::from_fn(share) }
    }

    fn depth(&self) -> f32 {
        self.shares.into_iter().fold(f32::INFINITY, f32::min)
    }
}
