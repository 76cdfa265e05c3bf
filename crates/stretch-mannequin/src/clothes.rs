//! Skinned meshes, and the cut of a cape and of a skirt.

use std::f32::consts::TAU;

use rapier_stretch::dim3::prelude::*;
use rapier_stretch::dim3::rapier::prelude::Vector;

use crate::Joint;

/// A mesh on the rest pose, with two joints for each vertex.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// In m.
    pub vertices: Vec<Vector>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Indices of joints.
    pub joints: Vec<[u16; 2]>,
    /// They sum to 1.
    pub weights: Vec<[f32; 2]>,
}

/// A garment that is a grid, row by row from the top. It hangs by its first row.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Its mesh. That of a tube has a seam.
    pub mesh: Mesh,
    /// The vertices in a row.
    pub columns: usize,
}

impl Mesh {
    /// `vertex` gives the place and the joints of the vertex in a column and a row.
    pub(crate) fn add_grid(
        &mut self,
        [columns, rows]: [usize; 2],
        vertex: impl Fn(usize, usize) -> (Vector, [(Joint, f32); 2]),
    ) {
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let (index, (place, skin)) = (self.vertices.len() as u32, vertex(column, row));
            self.vertices.push(place);
            self.joints.push(skin.map(|it| it.0 as u16));
            self.weights.push(skin.map(|it| it.1));
            if row > 0 && column > 0 {
                let above = index - columns as u32;
                self.triangles.extend([[above - 1, above, index], [above - 1, index, index - 1]]);
            }
        }
    }

    /// Where its vertices are in a pose, by linear blend skinning.
    pub fn skinned(&self, pose: &[JointPose]) -> Vec<Vector> {
        let rest = crate::rest_pose();
        let by = |vertex: Vector, joint: u16| {
            pose[joint as usize].transform_point(vertex - rest[joint as usize].translation)
        };
        let skins = self.joints.iter().zip(&self.weights);
        self.vertices
            .iter()
            .zip(skins)
            .map(|(&it, (&[a, b], &[p, q]))| by(it, a) * p + by(it, b) * q)
            .collect()
    }
}

impl Sheet {
    /// It hangs 1 m down from the shoulders, and widens from 44 to 80 cm.
    pub fn cape(columns: usize, rows: usize) -> Self {
        Self::new(columns, rows, |across, down| {
            let side = 2.0 * across - 1.0;
            let depth = 0.11 + 0.14 * down.sqrt() - 0.03 * side * side * (1.0 + down);
            (
                Vector::new(side * (0.22 + 0.18 * down), 1.5 - down, -depth),
                [(Joint::Chest, 1.0), (Joint::Chest, 0.0)],
            )
        })
    }

    /// From the waist to the shins, with a hem of 3.5 m.
    pub fn skirt(columns: usize, rows: usize) -> Self {
        Self::tube(columns, rows, [(1.08, 0.15), (0.3, 0.56)])
    }

    /// From under the chest to the knees, over the skirt.
    pub fn coat(columns: usize, rows: usize) -> Self {
        Self::tube(columns, rows, [(1.15, 0.16), (0.5, 0.54)])
    }

    /// Between a top and a hem, each with a height and a radius in m. Lower down, the thigh on each side has more weight.
    pub fn tube(columns: usize, rows: usize, [top, hem]: [(f32, f32); 2]) -> Self {
        Self::new(columns + 1, rows, |across, down| {
            let (sin, cos) = (TAU * across.fract()).sin_cos();
            let radius = top.1 + (hem.1 - top.1) * (0.8 * down + 0.2 * down.sqrt());
            let (hip, weight) = (
                if sin < 0.0 { Joint::LeftHip } else { Joint::RightHip },
                0.5 * sin.abs() * (2.0 * down).min(1.0),
            );
            (
                Vector::new(-radius * sin, top.0 + (hem.0 - top.0) * down, radius * cos),
                [(Joint::Pelvis, 1.0 - weight), (hip, weight)],
            )
        })
    }

    fn new(
        columns: usize,
        rows: usize,
        vertex: impl Fn(f32, f32) -> (Vector, [(Joint, f32); 2]),
    ) -> Self {
        let mut mesh = Mesh::default();
        mesh.add_grid([columns, rows], |column, row| {
            vertex(column as f32 / (columns - 1) as f32, row as f32 / (rows - 1) as f32)
        });
        Self { mesh, columns }
    }

    /// How far down each vertex is, from 0 in the first row to 1 in the last.
    pub fn depths(&self) -> impl Iterator<Item = f32> + Clone + use<> {
        let (count, columns) = (self.mesh.vertices.len(), self.columns);
        (0..count).map(move |vertex| (vertex / columns) as f32 / (count / columns - 1) as f32)
    }

    /// It is skinned, and not yet held by anything.
    pub fn unpinned(&self, skeleton: SkeletonHandle) -> GarmentBuilder {
        let Mesh { vertices, triangles, joints, weights } = self.mesh.clone();
        GarmentBuilder::new(skeleton, vertices, triangles).weights(joints, weights)
    }

    /// The same, pinned by its first row.
    pub fn garment(&self, skeleton: SkeletonHandle) -> GarmentBuilder {
        self.unpinned(skeleton).pins(0..self.columns)
    }
}
