//! The two shapes that a cloth starts from: a grid and a mesh.

use super::common::rapier::*;
use super::common::solver::xpbd::{Layout, Source, lump_masses};
use super::fabric::{Fabric, Stiffness, area};
use super::weave::Weave;
use crate::base::{Result, check};
use crate::numerics::particles::{Grid, Particles};

/// A cloth's shape, before it has a material.
pub(super) struct Pattern {
    pub origin: Vector,
    /// Relative to `origin`.
    pub points: Vec<Vector>,
    triangles: Vec<[u32; 3]>,
    pub layout: Layout<3>,
    grid: Option<Grid>,
    pub spacing: f32,
    pub area: f32,
}

impl Pattern {
    /// Its UVs run from (0, 0) at particle 0 to (1, 1), unless `uvs` are given.
    pub fn grid(
        grid: Grid,
        spacing: f32,
        [origin, u, v]: [Vector; 3],
        uvs: Option<&[[f32; 2]]>,
    ) -> Result<Self> {
        let Grid { nu, nv, .. } = grid;
        let places = (0..grid.len()).map(|index| [(index % nu) as f32, (index / nu) as f32]);
        let points: Vec<_> = places.clone().map(|[x, y]| (u * x + v * y) * spacing).collect();
        let own: Vec<_> = places.map(|[x, y]| [x / (nu - 1) as f32, y / (nv - 1) as f32]).collect();
        let triangles = Weave::triangles(&grid);
        let (vertices, faces) = (0..grid.len() as u32, (triangles.clone(), Vec::new()));
        let layout = Layout::new((vertices, &points), faces, uvs.or(Some(&own)))?;
        let area = ((nu - 1) * (nv - 1)) as f32 * spacing * spacing;
        Ok(Self { origin, points, triangles, layout, grid: Some(grid), spacing, area })
    }

    pub fn mesh(source: &Source<3>, uvs: Option<&[[f32; 2]]>) -> Result<Self> {
        let mesh = source.weld("triangles")?;
        let faces = mesh.kept.iter().map(|&face| source.faces[face]).collect();
        let vertices = mesh.particles.iter().copied();
        let layout = Layout::new((vertices, &mesh.points), (faces, Vec::new()), uvs)?;
        let (origin, points, triangles) = (mesh.origin, mesh.points, mesh.faces);
        let area: f32 = triangles.iter().map(|t| area(t.map(|i| points[i as usize]))).sum();
        let spacing = (2.0 * area / triangles.len() as f32).sqrt();
        check::require(spacing >= 1e-6, "triangles", format_args!("flat"), "a sheet with an area")?;
        Ok(Self { origin, points, triangles, layout, grid: None, spacing, area })
    }

    /// Returns its fabric, empty particles for it, and the slot and the mass of each.
    pub fn weave(
        &self,
        mass: f32,
        stiffness: Stiffness,
    ) -> (Fabric, Particles<DIM>, Vec<(usize, f32)>) {
        let shape = (self.points.clone(), self.triangles.clone(), self.grid.clone());
        let (fabric, particles, slots) =
            Fabric::new(shape, self.spacing, mass / self.area, stiffness);
        let masses = match &fabric.weave {
            Some(weave) => {
                let cell = fabric.density * self.spacing * self.spacing;
                (0..slots.len()).map(|index| cell * weave.patch(index)).collect()
            }
            None => {
                let areas = self.triangles.iter().enumerate();
                lump_masses(mass, slots.len(), areas.map(|(i, &t)| (t, fabric.rest_area(i))))
            }
        };
        (fabric, particles, slots.into_iter().zip(masses).collect())
    }
}
