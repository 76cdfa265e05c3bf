//! Shapes from Bevy's meshes.

use bevy::mesh::VertexAttributeValues::{Float32x2, Float32x3};
use bevy::mesh::{MeshAccessError, PrimitiveTopology};
use bevy::prelude::*;
use rapier_stretch::StretchError;

use super::common::bevy_rapier::prelude::Vect;
use super::common::objects::{Cloth, ClothShape, SoftShell, SoftShellShape, SoftSolid};
use super::common::{drawing, space};
use crate::error::{ComponentError, Result};

pub(crate) struct Geometry {
    pub vertices: Vec<Vect>,
    pub triangles: Vec<[u32; 3]>,
    /// It is empty if the mesh has none.
    pub uvs: Vec<[f32; 2]>,
}

impl Geometry {
    pub fn of(mesh: &Mesh) -> Result<Self> {
        let topology = mesh.primitive_topology();
        if topology != PrimitiveTopology::TriangleList {
            return Err(
                StretchError::invalid("the mesh's topology", topology, "`TriangleList`").into()
            );
        }
        let vertices: Vec<_> = match mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) {
            Ok(Float32x3(points)) => points.iter().map(|&it| space::flatten(it.into())).collect(),
            Err(MeshAccessError::ExtractedToRenderWorld) => {
                return Err(Self::lacks("`RenderAssetUsages::MAIN_WORLD`, so that it can be read"));
            }
            _ => return Err(Self::lacks("positions")),
        };
        let corners: Vec<u32> = match mesh.try_indices() {
            Ok(indices) => indices.iter().map(|index| index as u32).collect(),
            Err(_) => (0..vertices.len() as u32).collect(),
        };
        let uvs = match mesh.try_attribute(Mesh::ATTRIBUTE_UV_0) {
            Ok(Float32x2(uvs)) => uvs.clone(),
            _ => Vec::new(),
        };
        Ok(Self { vertices, triangles: corners.as_chunks().0.to_vec(), uvs })
    }

    pub fn lacks(what: &str) -> ComponentError {
        StretchError::invalid("the mesh", format_args!("incomplete"), format!("one with {what}"))
            .into()
    }
}

impl Cloth {
    /// A cloth in the shape of a mesh of triangles, with its texture coordinates.
    pub fn from_bevy_mesh(mesh: &Mesh) -> Result<Self> {
        let Geometry { vertices, triangles, uvs } = Geometry::of(mesh)?;
        Ok(Self::new(ClothShape::Mesh { vertices, triangles, uvs }))
    }
}

impl SoftShell {
    /// A soft body in the shape of a closed mesh of triangles, with its texture coordinates. In 2D it is the outline of
    /// a flat mesh.
    pub fn from_bevy_mesh(mesh: &Mesh) -> Result<Self> {
        let Geometry { mut vertices, triangles, mut uvs } = Geometry::of(mesh)?;
        let faces = drawing::skin_of(triangles, &mut vertices, &mut uvs);
        Ok(Self::new(SoftShellShape::Mesh { vertices, faces, uvs }))
    }
}

impl SoftSolid {
    /// A solid that fills a closed mesh of triangles, with its texture coordinates. In 2D it is a flat mesh.
    pub fn from_bevy_mesh(mesh: &Mesh) -> Result<Self> {
        SoftShell::from_bevy_mesh(mesh).map(|skin| Self::new(skin.shape))
    }
}
