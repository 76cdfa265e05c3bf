//! Buffers for drawing a cloth or a soft body.

use super::super::rapier::*;
use super::super::swarm::Swarm;
use super::super::{Cloth, SoftShell};
use super::Layout;
use crate::check;
use crate::error::Result;

/// The buffers for drawing a [`Cloth`]: triangles, in both dimensions.
pub type ClothMesh = SurfaceMesh<3>;

/// The buffers for drawing a [`SoftShell`]: triangles in 3D, and its outline's edges in 2D.
pub type SoftShellMesh = SurfaceMesh<DIM>;

/// Vertices and faces of `N` corners, for drawing. Update one for every frame: it reuses its buffers.
///
/// The vertices are those that the object was built from, in their order and with their seams. A tear
/// or a cut adds copies after them.
#[derive(Clone, Debug, Default)]
pub struct SurfaceMesh<const N: usize> {
    positions: Vec<Vector>,
    normals: Vec<Vector>,
    uvs: Vec<[f32; 2]>,
    sources: Vec<u32>,
    indices: Vec<[u32; N]>,
    version: u64,
    scratch: Vec<Vector>,
}

impl ClothMesh {
    /// Takes the shape of `cloth`, `alpha` of the way from the previous step to the latest.
    pub fn update_from_cloth(&mut self, cloth: &Cloth, alpha: f32) -> Result<()> {
        self.update(&cloth.swarm, &cloth.layout, alpha)
    }
}

impl SoftShellMesh {
    /// Takes the shape of `shell`, `alpha` of the way from the previous step to the latest.
    pub fn update_from_shell(&mut self, shell: &SoftShell, alpha: f32) -> Result<()> {
        self.update(&shell.swarm, &shell.layout, alpha)
    }
}

impl<const N: usize> SurfaceMesh<N> {
    /// Where each vertex is, in world space, in m.
    pub fn positions(&self) -> &[Vector] {
        &self.positions
    }

    /// The unit normal at each vertex. It is smooth across a seam, unless that was built as a crease. A
    /// cloth in 2D has zeros.
    pub fn normals(&self) -> &[Vector] {
        &self.normals
    }

    /// The texture coordinates of each vertex.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.uvs
    }

    /// For each vertex, the one as built that it is, or is a copy of. Look up colours and the like by it.
    pub fn sources(&self) -> &[u32] {
        &self.sources
    }

    /// The corners of each face.
    pub fn indices(&self) -> &[[u32; N]] {
        &self.indices
    }

    /// A number that grows with each tear or cut. While it stays the same for one object, only the
    /// positions and normals change.
    pub fn version(&self) -> u64 {
        self.version
    }

    fn update(&mut self, swarm: &Swarm, layout: &Layout<N>, alpha: f32) -> Result<()> {
        let alpha = check::within("alpha", alpha, 0.0..=1.0)?;
        let vertices = layout.vertices.iter();
        self.positions.clear();
        self.positions
            .extend(vertices.clone().map(|it| swarm.between(it.particle as usize, alpha)));
        self.uvs.clear();
        self.uvs.extend(vertices.clone().map(|vertex| vertex.uv));
        self.sources.clear();
        self.sources.extend(vertices.map(|vertex| vertex.source));
        self.indices.clone_from(&layout.faces);
        self.version = layout.version;
        layout.normals(&self.positions, &mut self.normals, &mut self.scratch);
        Ok(())
    }
}
