//! Building cloth and soft bodies.

use super::build::{configure, with_settings};
use super::lib::*;
use super::rapier::*;
use super::strain::RestShape;
use super::values::{optional, points, vector};
use super::{Sim, space};
use crate::error::{Fault, Result, refuse};
use crate::scene::{ClothTable, MeshTable, PinsName, PinsTable, SoftBodyTable, load_obj};

/// Vertices, and faces of `N` corners.
type Mesh<const N: usize> = (Vec<Vector>, Vec<[u32; N]>);

impl Sim {
    pub(super) fn add_cloth(&mut self, table: &ClothTable) -> Result<ClothHandle> {
        let cloth = match (table.nu, table.nv, table.spacing, &table.mesh) {
            (Some(nu), Some(nv), Some(spacing), None) => ClothBuilder::grid(nu, nv, spacing),
            (None, None, None, Some(mesh)) => {
                refuse(
                    "with a `mesh`",
                    [("shear_stiffness", table.settings.has("shear_stiffness"))],
                )?;
                let (vertices, triangles) = self.mesh(mesh)?;
                ClothBuilder::mesh(vertices, triangles)
            }
            _ => return Err(Fault::new("a cloth needs `nu`, `nv` and `spacing`, or else `mesh`")),
        };
        let mut cloth = cloth.pinned(match &table.pinned {
            None => Pins::None,
            Some(PinsTable::Named(PinsName::Top)) => Pins::Top,
            Some(PinsTable::Named(PinsName::Corners)) => Pins::Corners,
            Some(PinsTable::Indices(indices)) => indices.clone().into(),
        });
        if let Some(body) = &table.attach {
            refuse("without `pinned`", [("attach", table.pinned.is_none())])?;
            cloth = cloth.attach(self.body("attach", body)?);
        }
        let cloth =
            with_settings!(configure!(cloth, table, name; origin, u, v), table, ClothSetting);
        let mut stretch = self.host.stretch()?;
        let handle = stretch.add_cloth(cloth)?;
        self.rest_shapes.insert(handle, RestShape::of(stretch.cloth(handle)?));
        Ok(handle)
    }

    pub(super) fn add_soft_body(&mut self, table: &SoftBodyTable) -> Result<SoftShellHandle> {
        let center = optional("center", &table.center)?.unwrap_or_default();
        let mut shell = match (table.radius, &table.half_extents, &table.mesh) {
            (Some(radius), None, None) => SoftShellBuilder::ball(center, radius),
            (None, Some(half), None) => {
                SoftShellBuilder::cuboid(center, vector("half_extents", half)?)
            }
            (None, None, Some(mesh)) => {
                refuse("with a `mesh`", [("subdivisions", table.settings.has("subdivisions"))])?;
                let (vertices, faces) = self.mesh(mesh)?;
                SoftShellBuilder::mesh(vertices.into_iter().map(|vertex| center + vertex), faces)
            }
            _ => {
                return Err(Fault::new(
                    "a soft body needs one of `radius`, `half_extents` and `mesh`",
                ));
            }
        };
        if let Some(spin) = &table.angular_velocity {
            shell = shell.angular_velocity(space::angular("angular_velocity", spin)?);
        }
        let shell =
            with_settings!(configure!(shell, table, name; velocity), table, SoftShellSetting);
        Ok(self.host.stretch()?.add_soft_shell(shell)?)
    }

    fn mesh<const N: usize>(&self, table: &MeshTable) -> Result<Mesh<N>> {
        let (vertices, faces) = match table {
            MeshTable::Inline { vertices, faces } => {
                (points("vertices", vertices, 3)?, faces.clone())
            }
            MeshTable::File(path) => {
                let (vertices, faces) = load_obj(&self.folder.join(path))?;
                (vertices.iter().map(|vertex| Vector::from_slice(vertex)).collect(), faces)
            }
        };
        let face = |face: &Vec<u32>| {
            face[..]
                .try_into()
                .map_err(|_| Fault::invalid("faces", face, format!("{N} indices each")))
        };
        Ok((vertices, faces.iter().map(face).collect::<Result<_>>()?))
    }
}
