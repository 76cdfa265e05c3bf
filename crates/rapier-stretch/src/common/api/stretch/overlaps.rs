//! Readings for tests: how far objects are from being clear of everything.

use super::Stretch;
use super::common::collision::{FaceTree, convex_parts, edges_of};
use super::common::rapier::*;
use super::common::skin;
use super::common::solver::xpbd::ParticleBody;
use super::common::space::rapier::parry::query::contact;
use crate::base::{ObjectHandle, Result, StretchError};

/// Overlaps. Both readings take about as long as several steps.
impl Stretch {
    /// The number of places at which the surface of a cloth, a soft body or a solid passes through itself, or through that of
    /// another. Each edge through a face counts once, whether or not the two are set to collide. In 2D the surface is
    /// the outline.
    #[doc(alias = "self_intersections")]
    pub fn crossings(&self, object: impl Into<ObjectHandle>) -> Result<usize> {
        let own = self.state.objects.checked_particle_body(object.into())?;
        let all = self.state.objects.all_particle_bodies().map(|(_, body)| body);
        let others = all.filter(|it| !std::ptr::eq(*it, own));
        // In 2D an edge is a face, so each crossing is found from both of its sides.
        let found = others.map(|it| edges_through(own, it) + edges_through(it, own)).sum::<usize>()
            + edges_through(own, own);
        Ok(if DIM == 2 { found / 2 } else { found })
    }

    /// How deep an object is within any of the `colliders` that it meets, in m. It is zero if the object is clear of
    /// them.
    ///
    /// For a cloth, a soft body or a solid, that is how far an edge or a corner shows through a face. For a rope, it is how far
    /// its surface has sunk in, so one radius means that its centre line is at the collider's surface.
    pub fn penetration(
        &self,
        object: impl Into<ObjectHandle>,
        colliders: &ColliderSet,
    ) -> Result<f32> {
        let (object, colliders) = (object.into(), colliders.iter().map(|(_, it)| it));
        if let ObjectHandle::Rope(rope) = object {
            let rope = self.rope(rope)?;
            let segments =
                rope.positions().windows(2).map(|it| Capsule::new(it[0], it[1], rope.radius()));
            return Ok(deepest(segments, colliders.filter(|it| rope.meets(it))));
        }
        let body =
            self.state.objects.checked_particle_body(object).map_err(|error| match object {
                _ if object.has_particles() => error,
                _ => StretchError::invalid(
                    "object",
                    object.kind(),
                    "a rope, a cloth or a soft body, or a solid",
                ),
            })?;
        let faces = body
            .faces
            .iter()
            .map(|face| skin::face_shape(face.map(|it| body.positions[it as usize])));
        Ok(deepest(faces, colliders.filter(|it| body.collision.groups.meet(it))))
    }
}

/// How deep the deepest of some `pieces`, which are in world space, is within any of the `colliders`.
fn deepest<'a>(
    pieces: impl Iterator<Item = impl Shape> + Clone,
    colliders: impl Iterator<Item = &'a Collider>,
) -> f32 {
    let whole =
        pieces.clone().fold(Aabb::new_invalid(), |all, it| all.merged(&it.compute_local_aabb()));
    let mut deepest = 0.0_f32;
    for collider in colliders.filter(|it| it.compute_aabb().intersects(&whole)) {
        let pose = collider.position().inverse();
        for piece in pieces.clone() {
            convex_parts::visit_all(collider.shape(), &piece.compute_aabb(&pose), &mut |part| {
                if let Ok(Some(found)) = contact(&part.pose, part.shape, &pose, &piece, 0.0) {
                    deepest = deepest.max(-found.dist);
                }
            });
        }
    }
    deepest
}

/// How many edges of one body pass through faces of another, or of the same.
fn edges_through(edged: &ParticleBody, faced: &ParticleBody) -> usize {
    if !edged.bounds().intersects(&faced.bounds()) {
        return 0;
    }
    let tree = FaceTree::new(&faced.positions, &faced.faces);
    let crossed =
        |edge: [u32; 2]| tree.crossings(edge.map(|it| edged.positions[it as usize])).count();
    edges_of(&edged.faces).into_iter().map(crossed).sum()
}
