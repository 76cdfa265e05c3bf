//! Buffers for drawing a cloth, a soft body or a solid.

use super::common::objects::cloth::Cloth;
use super::common::objects::soft_body::SoftShell;
use super::common::objects::solid::SoftSolid;
use super::common::rapier::*;
use super::common::solver::xpbd::Layout;
use crate::base::{Result, check};

/// The buffers for drawing a [`Cloth`]. Update one for every frame: it reuses its memory.
///
/// The vertices are those that the cloth was built from, in their order and with their seams. A tear or a
/// cut adds copies after them.
#[derive(Clone, Debug, Default)]
pub struct ClothMesh(Buffers<3>);

/// The buffers for drawing a [`SoftShell`]. Update one for every frame: it reuses its memory.
///
/// The vertices are those that the soft body was built from, in their order and with their seams.
#[derive(Clone, Debug, Default)]
pub struct SoftShellMesh(Buffers<DIM>);

/// The buffers for drawing a [`SoftSolid`]. Update one for every frame: it reuses its memory.
///
/// The vertices are those that the solid was built from, in their order and with their seams. They follow its cells.
#[derive(Clone, Debug, Default)]
pub struct SoftSolidMesh(Buffers<DIM>);

/// Vertices, and faces of `N` corners.
#[derive(Clone, Debug, Default)]
struct Buffers<const N: usize> {
    positions: Vec<Vector>,
    normals: Vec<Vector>,
    uvs: Vec<[f32; 2]>,
    sources: Vec<u32>,
    faces: Vec<[u32; N]>,
    version: u64,
    scratch: Vec<Vector>,
}

macro_rules! vertex_getters {
    () => {
        /// Where each vertex is, in world space, in m.
        pub fn positions(&self) -> &[Vector] {
            &self.0.positions
        }

        /// The unit normal at each vertex. It is smooth across a seam, unless that was built as a crease. A
        /// cloth in 2D has zeros.
        pub fn normals(&self) -> &[Vector] {
            &self.0.normals
        }

        /// The texture coordinates of each vertex.
        pub fn uvs(&self) -> &[[f32; 2]] {
            &self.0.uvs
        }

        /// For each vertex, the one as built that it is, or is a copy of. Look up colours and the like by it.
        pub fn sources(&self) -> &[u32] {
            &self.0.sources
        }

        /// A number that grows with each update that changes more than the positions and normals.
        pub fn version(&self) -> u64 {
            self.0.version
        }
    };
}

impl ClothMesh {
    /// Takes the shape of `cloth`, `alpha` of the way from the previous step to the latest.
    pub fn update(&mut self, cloth: &Cloth, alpha: f32) -> Result<()> {
        self.0.update(&cloth.layout, alpha, |particle| cloth.body.between(particle, alpha))
    }

    vertex_getters!();

    /// The vertices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.faces
    }
}

impl SoftShellMesh {
    /// Takes the shape of `shell`, `alpha` of the way from the previous step to the latest.
    pub fn update(&mut self, shell: &SoftShell, alpha: f32) -> Result<()> {
        self.0.update(&shell.layout, alpha, |particle| shell.body.between(particle, alpha))
    }

    vertex_getters!();

    /// The vertices of each triangle, or in 2D of each edge of the outline.
    pub fn faces(&self) -> &[[u32; DIM]] {
        &self.0.faces
    }
}

impl SoftSolidMesh {
    /// Takes the shape of `solid`, `alpha` of the way from the previous step to the latest.
    pub fn update(&mut self, solid: &SoftSolid, alpha: f32) -> Result<()> {
        let place =
            |point| solid.layout.place(point, |particle| solid.body.between(particle, alpha));
        self.0.update(&solid.layout.surface, alpha, place)
    }

    vertex_getters!();

    /// The vertices of each triangle, or in 2D of each edge of the outline.
    pub fn faces(&self) -> &[[u32; DIM]] {
        &self.0.faces
    }
}

impl<const N: usize> Buffers<N> {
    /// `place` says where each of the layout's particles is.
    fn update(
        &mut self,
        layout: &Layout<N>,
        alpha: f32,
        place: impl Fn(usize) -> Vector,
    ) -> Result<()> {
        check::within("alpha", alpha, 0.0..=1.0)?;
        let vertices = layout.vertices.iter();
        let (uvs, sources) = (
            vertices.clone().map(|vertex| vertex.uv),
            vertices.clone().map(|vertex| vertex.source),
        );
        // A count of tears would not do: after a rollback, another tear can have the same number.
        let same = self.faces == layout.faces
            && uvs.clone().eq(self.uvs.iter().copied())
            && sources.clone().eq(self.sources.iter().copied());
        if !same {
            refill(&mut self.uvs, uvs);
            refill(&mut self.sources, sources);
            self.faces.clone_from(&layout.faces);
            self.version += 1;
        }
        refill(&mut self.positions, vertices.map(|it| place(it.particle as usize)));
        layout.normals(&self.positions, &mut self.normals, &mut self.scratch);
        Ok(())
    }
}

fn refill<T>(buffer: &mut Vec<T>, items: impl Iterator<Item = T>) {
    buffer.clear();
    buffer.extend(items);
}
