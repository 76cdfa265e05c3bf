//! What differs in drawing a 3D object.

use bevy::prelude::*;

/// The component that gives an entity its mesh.
pub(super) type MeshHandle = Mesh3d;

/// The normal to draw with.
pub(super) fn shading_normal(normal: Vec3) -> Vec3 {
    normal
}

/// Fills `triangles` with those that show a soft body.
pub(super) fn cover(_: &[Vec3], faces: &[[u32; 3]], triangles: &mut Vec<[u32; 3]>) {
    faces.clone_into(triangles);
}

/// The faces of a soft body that these triangles show.
pub(super) fn skin_of(
    triangles: Vec<[u32; 3]>,
    _: &mut Vec<Vec3>,
    _: &mut Vec<[f32; 2]>,
) -> Vec<[u32; 3]> {
    triangles
}
