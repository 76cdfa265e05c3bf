//! Building soft bodies and solids.

use super::build::{configure, with_settings};
use super::lib::*;
use super::rapier::*;
use super::shapes::build_shape;
use super::sheets::Mesh;
use super::values::{indices, optional, points, vector};
use super::{Sim, space};
use crate::error::{Fault, Result, refuse};
use crate::scene::{RegionTable, SoftBodyTable};

/// Gives a builder of either kind all of its table but the shape.
macro_rules! finish {
    ($sim:expr, $builder:expr, $table:expr, $setting:ident) => {{
        let mut builder = $builder;
        if let Some(spin) = &$table.angular_velocity {
            builder = builder.angular_velocity(space::angular("angular_velocity", spin)?);
        }
        for region in &$table.pin_inside {
            let (shape, pose) = (build_shape(&region.shape)?, pose_of(region)?);
            builder = match &region.on {
                Some(body) => builder.attach_inside($sim.body("on", body)?, shape, pose),
                None => builder.pin_inside(shape, pose),
            };
        }
        with_settings!(configure!(builder, $table, name; velocity), $table, $setting)
    }};
}

impl Sim {
    pub(super) fn add_soft_body(&mut self, table: &SoftBodyTable) -> Result<SoftShellHandle> {
        let center = optional("center", &table.center)?.unwrap_or_default();
        let shell = match (table.radius, &table.half_extents, &table.mesh) {
            (Some(radius), None, None) => SoftShellBuilder::ball(center, radius),
            (None, Some(half), None) => {
                SoftShellBuilder::cuboid(center, vector("half_extents", half)?)
            }
            (None, None, Some(mesh)) => {
                refuse("with a `mesh`", [("subdivisions", table.settings.has("subdivisions"))])?;
                let Mesh { vertices, faces, .. } = self.mesh(mesh)?;
                SoftShellBuilder::mesh(moved(vertices, center), faces)
            }
            _ => {
                return Err(Fault::new(
                    "a soft body needs one of `radius`, `half_extents` and `mesh`",
                ));
            }
        };
        let shell = finish!(self, shell, table, SoftShellSetting);
        Ok(self.host.stretch()?.add_soft_shell(shell)?)
    }

    pub(super) fn add_solid(&mut self, table: &SoftBodyTable) -> Result<SoftSolidHandle> {
        let center = optional("center", &table.center)?.unwrap_or_default();
        let solid = match (table.radius, &table.half_extents, &table.mesh, &table.cells) {
            (Some(radius), None, None, None) => SoftSolidBuilder::ball(center, radius),
            (None, Some(half), None, None) => {
                SoftSolidBuilder::cuboid(center, vector("half_extents", half)?)
            }
            (None, None, Some(mesh), None) => {
                let Mesh { vertices, faces, .. } = self.mesh(mesh)?;
                SoftSolidBuilder::mesh(moved(vertices, center), faces)
            }
            (None, None, None, Some(cells)) => {
                refuse("with `cells`", [("cell_size", table.settings.has("cell_size"))])?;
                let vertices = points("vertices", &cells.vertices, DIM + 1)?;
                SoftSolidBuilder::cells(
                    moved(vertices, center),
                    indices("corners", &cells.corners)?,
                )
            }
            _ => {
                return Err(Fault::new(
                    "a solid needs one of `radius`, `half_extents`, `mesh` and `cells`",
                ));
            }
        };
        let solid = finish!(self, solid, table, SoftSolidSetting);
        Ok(self.host.stretch()?.add_soft_solid(solid)?)
    }
}

/// The surface that a solid was built from, as it lies now.
pub(super) fn surface_of(solid: &SoftSolid) -> Option<SoftSolidMesh> {
    let mut surface = SoftSolidMesh::default();
    surface.update(solid, 1.0).ok().map(|()| surface)
}

fn moved(vertices: Vec<Vector>, by: Vector) -> impl Iterator<Item = Vector> {
    vertices.into_iter().map(move |vertex| by + vertex)
}

fn pose_of(region: &RegionTable) -> Result<Pose> {
    let turn = region.rotation.as_ref().map(|turn| space::angular("rotation", turn)).transpose()?;
    let position = optional("position", &region.position)?;
    Ok(Pose::new(position.unwrap_or_default(), turn.unwrap_or_default()))
}
