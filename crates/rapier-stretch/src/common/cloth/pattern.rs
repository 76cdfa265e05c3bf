//! The two shapes that a cloth starts from: a grid and a mesh.

use super::super::mesh::{Layout, Source, lump_masses};
use super::super::rapier::*;
use super::fabric::{Fabric, Stiffness, area};
use super::loose::Loose;
use super::weave::Weave;
use crate::check;
use crate::error::Result;
use crate::particles::{BLOCK, Grid, Particles, ranks};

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
        let (count, spacing) = (self.points.len(), self.spacing);
        let mut fabric = Fabric {
            rest: self.points.clone(),
            sources: (0..count as u32).collect(),
            triangles: self.triangles.clone(),
            weave: self.grid.clone().map(|grid| Weave::new(grid, spacing, stiffness)),
            loose: Loose::default(),
            spacing,
            span: Aabb::from_points(self.points.iter().copied()).extents().length() / spacing,
            density: mass / self.area,
            stiffness,
            torn: 0,
        };
        if let Some(weave) = &fabric.weave {
            let (grid, cell) = (&weave.grid, fabric.density * spacing * spacing);
            let member = |i| (grid.slot(i / grid.nu, i % grid.nu), cell * weave.patch(i));
            let members = (0..count).map(member).collect();
            let particles = Particles::new(grid.slots(), grid.spans().collect());
            fabric.span = grid.nu.max(grid.nv) as f32;
            return (fabric, particles, members);
        }
        // The first block stays empty, as it does in a grid.
        fabric.loose.triangles.extend(0..self.triangles.len());
        let ranks = ranks(self.points.iter().map(|point| point.to_array()));
        fabric.tie_loose(|index| ranks[index as usize] + BLOCK as u32);
        let areas = self.triangles.iter().enumerate().map(|(i, &t)| (t, fabric.rest_area(i)));
        let slots = ranks.iter().map(|&rank| rank as usize + BLOCK);
        let members = slots.zip(lump_masses(mass, count, areas)).collect();
        let particles =
            Particles::new(BLOCK + count, std::iter::once(BLOCK..BLOCK + count).collect());
        (fabric, particles, members)
    }
}
