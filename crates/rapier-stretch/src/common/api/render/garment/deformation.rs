//! How a garment is stretched and turned around each of its particles.

use super::common::animation::{JointPose, outer};
use super::common::objects::garment::Pattern;
use super::common::rapier::*;
use super::common::skin;

/// The deformation gradient `F` at a particle is the least-squares map of its edges `E` and its normal `N` at rest to those now.
/// `ℓ²` is the mean square of the edges.
///
/// ```text
/// F = (Σ e·Eᵀ + ℓ²·n·Nᵀ) · (Σ E·Eᵀ + ℓ²·N·Nᵀ)⁻¹
/// ```
#[derive(Clone, Debug)]
pub(super) struct Deformation {
    /// For each particle: `ℓ²·N`, and the inverse on the right if there is one.
    rest: Vec<(Vector, Option<Matrix>)>,
    normals: Vec<Vector>,
    /// For each particle, `F` and `x − ½·F·X` in world space, where it is at `x` now and at `X` at rest.
    pub maps: Vec<JointPose>,
}

impl Deformation {
    pub fn new(pattern: &Pattern) -> Self {
        let topology = &pattern.topology;
        let mut sums = vec![(Matrix::ZERO, 0.0); topology.points.len()];
        for [a, b] in topology.edges.iter().map(|edge| edge.ends.map(|end| end as usize)) {
            let edge = topology.points[b] - topology.points[a];
            [a, b]
                .into_iter()
                .for_each(|end| sums[end] = (sums[end].0 + outer(edge, edge), sums[end].1 + 1.0));
        }
        let rest = sums.into_iter().zip(topology.normals()).map(|((spread, count), normal)| {
            let square = (0..DIM).map(|i| spread.col(i)[i]).sum::<f32>() / count;
            let spread = spread * (1.0 / square) + outer(normal, normal);
            (
                normal * square,
                (spread.determinant() > 1e-4).then(|| spread.inverse() * (1.0 / square)),
            )
        });
        let count = topology.points.len();
        Self {
            rest: rest.collect(),
            normals: vec![Vector::ZERO; count],
            maps: vec![JointPose::IDENTITY; count],
        }
    }

    /// `points` are in local space, which `frame` maps to the world.
    pub fn update(&mut self, pattern: &Pattern, points: &[Vector], frame: &JointPose) {
        let topology = &pattern.topology;
        self.normals.fill(Vector::ZERO);
        self.maps.iter_mut().for_each(|map| map.matrix = Matrix::ZERO);
        for triangle in &topology.triangles {
            let normal = skin::area_vector(&triangle.map(|corner| points[corner as usize]));
            triangle.iter().for_each(|&corner| self.normals[corner as usize] += normal);
        }
        for [a, b] in topology.edges.iter().map(|edge| edge.ends.map(|end| end as usize)) {
            let product = outer(points[b] - points[a], topology.points[b] - topology.points[a]);
            [a, b].into_iter().for_each(|end| self.maps[end].matrix += product);
        }
        for (slot, (map, &(normal, inverse))) in self.maps.iter_mut().zip(&self.rest).enumerate() {
            let sum = map.matrix + outer(self.normals[slot].normalize_or_zero(), normal);
            let matrix = inverse.map_or(Matrix::IDENTITY, |inverse| sum * inverse);
            *map = *frame
                * JointPose {
                    matrix,
                    translation: points[slot] - matrix * topology.points[slot] * 0.5,
                };
        }
    }
}
