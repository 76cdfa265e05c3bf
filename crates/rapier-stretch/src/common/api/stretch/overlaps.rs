//! Readings for tests: how far cloths and soft bodies are from being clear of everything.

use super::Stretch;
use super::common::collision::{convex_parts, crossing_point, edges_of};
use super::common::rapier::*;
use super::common::skin;
use super::common::solver::xpbd::ParticleBody;
use super::common::space::rapier::parry::partitioning::{Bvh, BvhBuildStrategy};
use super::common::space::rapier::parry::query::contact;
use crate::base::{ObjectHandle, Result, StretchError};

/// Overlaps. Both readings take about as long as several steps.
impl Stretch {
    /// The number of places at which the surface of a cloth or a soft body passes through itself, or through that of
    /// another. Each edge through a face counts once, whether or not the two are set to collide. In 2D the surface is
    /// the outline.
    #[doc(alias = "self_intersections")]
    pub fn crossings(&self, object: impl Into<ObjectHandle>) -> Result<usize> {
        let own = self.surface(object.into())?;
        let cloths = self.cloths().map(|(_, it)| &it.body);
        let others = cloths
            .chain(self.soft_shells().map(|(_, it)| &it.body))
            .filter(|it| !std::ptr::eq(*it, own));
        // In 2D an edge is a face, so each crossing is found from both of its sides.
        let found = others.map(|it| edges_through(own, it) + edges_through(it, own)).sum::<usize>()
            + edges_through(own, own);
        Ok(if DIM == 2 { found / 2 } else { found })
    }

    /// How deep the deepest face of a cloth or a soft body is within any of the `colliders` that it meets, in m. That is
    /// how far an edge or a corner shows through it. It is zero if none does.
    pub fn penetration(
        &self,
        object: impl Into<ObjectHandle>,
        colliders: &ColliderSet,
    ) -> Result<f32> {
        let (body, mut deepest) = (self.surface(object.into())?, 0.0_f32);
        let met = colliders.iter().map(|(_, it)| it).filter(|it| body.collision.groups.meet(it));
        for collider in met.filter(|it| it.compute_aabb().intersects(&body.bounds())) {
            for face in &body.faces {
                let corners = face.map(|it| {
                    collider.position().inverse_transform_point(body.positions[it as usize])
                });
                let (face, bounds) = (skin::face_shape(corners), Aabb::from_points(corners));
                convex_parts::visit_all(collider.shape(), &bounds, &mut |part| {
                    if let Ok(Some(found)) =
                        contact(&part.pose, part.shape, &Pose::IDENTITY, &face, 0.0)
                    {
                        deepest = deepest.max(-found.dist);
                    }
                });
            }
        }
        Ok(deepest)
    }

    fn surface(&self, object: ObjectHandle) -> Result<&ParticleBody> {
        match object {
            ObjectHandle::Cloth(cloth) => Ok(&self.cloth(cloth)?.body),
            ObjectHandle::SoftShell(shell) => Ok(&self.soft_shell(shell)?.body),
            _ => Err(StretchError::invalid("object", object.kind(), "a cloth or a soft body")),
        }
    }
}

/// How many edges of one body pass through faces of another, or of the same.
fn edges_through(edged: &ParticleBody, faced: &ParticleBody) -> usize {
    if !edged.bounds().intersects(&faced.bounds()) {
        return 0;
    }
    let corners = |face: [u32; DIM]| face.map(|it| faced.positions[it as usize]);
    let boxes: Vec<_> = faced.faces.iter().map(|&face| Aabb::from_points(corners(face))).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    let crossed = |edge: [u32; 2]| {
        let ends = edge.map(|it| edged.positions[it as usize]);
        let bounds = Aabb::from_points(ends);
        let faces = tree.intersect_aabb(&bounds).map(|face| faced.faces[face as usize]);
        // The two sides of a fresh tear are in one place, and only touch.
        let apart = faces.filter(|&face| !corners(face).iter().any(|corner| ends.contains(corner)));
        apart.filter(|&face| crossing_point(ends, corners(face)).is_some()).count()
    };
    edges_of(&edged.faces).into_iter().map(crossed).sum()
}
