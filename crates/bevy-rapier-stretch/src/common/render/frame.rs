//! Writing vertices that are in world space into a mesh that is in its entity's.

use bevy::math::Affine3A;
use bevy::mesh::{MeshVertexAttribute, VertexAttributeValues};
use bevy::prelude::*;

use super::common::bevy_rapier::prelude::Vect;
use super::common::{drawing, space};

/// The frame of an entity that has a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    to_world: Affine3A,
    to_local: Affine3A,
}

impl Frame {
    /// It is `None` for an entity that is scaled to nothing.
    pub fn new(global: GlobalTransform) -> Option<Self> {
        let (to_world, to_local) = (global.affine(), global.affine().inverse());
        to_local.is_finite().then_some(Self { to_world, to_local })
    }

    pub fn write_vertices(&self, mesh: &mut Mesh, positions: &[Vect], normals: &[Vect]) {
        let origin = self.to_world.translation.into();
        let point = |&it| self.to_local.transform_point3(space::lift(it, origin));
        refill(mesh, Mesh::ATTRIBUTE_POSITION, positions.iter().map(point));
        let covector = self.to_world.matrix3.transpose();
        let normal = |&it| (covector * drawing::shading_normal(it)).normalize_or(Vec3::Z);
        refill(mesh, Mesh::ATTRIBUTE_NORMAL, normals.iter().map(normal));
    }

    /// Does nothing to a mesh that has no tangents, or in 2D.
    pub fn write_tangents(&self, mesh: &mut Mesh, tangents: &[Vect], handedness: &[f32]) {
        let Ok(VertexAttributeValues::Float32x4(values)) =
            mesh.try_attribute_mut(Mesh::ATTRIBUTE_TANGENT)
        else {
            return;
        };
        let mirror = self.to_world.matrix3.determinant().signum();
        for ((value, &tangent), hand) in values.iter_mut().zip(tangents).zip(handedness) {
            let local = self.to_local.transform_vector3(space::lift(tangent, Vec3::ZERO));
            if let Some(local) = local.try_normalize() {
                *value = local.extend(mirror * hand).into();
            }
        }
    }
}

/// Sets an attribute, in the memory that it has.
fn refill(mesh: &mut Mesh, attribute: MeshVertexAttribute, vectors: impl Iterator<Item = Vec3>) {
    let mut values = match mesh.try_remove_attribute(attribute) {
        Ok(VertexAttributeValues::Float32x3(values)) => values,
        _ => Vec::new(),
    };
    values.clear();
    values.extend(vectors.map(<[f32; 3]>::from));
    mesh.try_insert_attribute(attribute, values).ok();
}
