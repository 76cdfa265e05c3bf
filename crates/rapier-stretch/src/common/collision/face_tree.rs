//! Searches among the faces of a surface that stands still.

use super::common::rapier::*;
use super::common::skin;
use super::common::space::rapier::parry::partitioning::{Bvh, BvhBuildStrategy};
use super::crossing_point;

pub(crate) struct FaceTree<'a> {
    points: &'a [Vector],
    faces: &'a [[u32; DIM]],
    tree: Bvh,
}

impl<'a> FaceTree<'a> {
    pub fn new(points: &'a [Vector], faces: &'a [[u32; DIM]]) -> Self {
        let bounds = |face: &[u32; DIM]| Aabb::from_points(face.map(|it| points[it as usize]));
        let boxes: Vec<_> = faces.iter().map(bounds).collect();
        Self { points, faces, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes) }
    }

    /// The faces that a segment passes through. The two sides of a fresh tear are in one place, and only touch.
    pub fn crossings(&self, ends: [Vector; 2]) -> impl Iterator<Item = [Vector; DIM]> {
        let near = self.within(Aabb::from_points(ends)).into_iter();
        near.filter(move |face| !face.iter().any(|corner| ends.contains(corner)))
            .filter(move |&face| crossing_point(ends, face).is_some())
    }

    /// Whether a surface that is closed, and wound outwards, is around `point`.
    pub fn encloses(&self, point: Vector) -> bool {
        let ray = Aabb::new(point, point.with_x(self.tree.root_aabb().maxs.x.max(point.x)));
        self.within(ray).into_iter().map(|face| skin::winding_share(face, point)).sum::<i32>() > 0
    }

    /// The point of the surface that is nearest to `point`, if it is within `reach`.
    pub fn nearest(&self, point: Vector, reach: f32) -> Option<Vector> {
        let foot = |face: [Vector; DIM]| -> Vector {
            face.into_iter()
                .zip(skin::nearest_on_face(face, point))
                .map(|(it, share)| it * share)
                .sum()
        };
        let feet =
            self.within(Aabb::from_half_extents(point, Vector::splat(reach))).into_iter().map(foot);
        let nearest =
            feet.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        nearest.filter(|it| it.distance(point) <= reach)
    }

    fn within(&self, bounds: Aabb) -> Vec<[Vector; DIM]> {
        let corners = |face: u32| self.faces[face as usize].map(|it| self.points[it as usize]);
        self.tree.intersect_aabb(&bounds).map(corners).collect()
    }
}
