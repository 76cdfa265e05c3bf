//! Building cloth, and reading the meshes of all objects.

use super::Sim;
use super::build::{configure, with_settings};
use super::lib::*;
use super::rapier::*;
use super::values::{indices, optional, points};
use crate::error::{Fault, Result, refuse};
use crate::scene::{ClothTable, MeshTable, PinsName, PinsTable, load_obj};

/// A mesh with faces of `N` corners.
pub(super) struct Mesh<const N: usize> {
    pub vertices: Vec<Vector>,
    pub faces: Vec<[u32; N]>,
    /// That of each face, if it is from a file.
    grains: Vec<Vector>,
}

impl Sim {
    pub(super) fn add_cloth(&mut self, table: &ClothTable) -> Result<ClothHandle> {
        let cloth = match (table.nu, table.nv, table.spacing, &table.mesh) {
            (Some(nu), Some(nv), Some(spacing), None) if table.tube == Some(true) => {
                ClothBuilder::tube(nu, nv, spacing)
            }
            (Some(nu), Some(nv), Some(spacing), None) => ClothBuilder::grid(nu, nv, spacing),
            (None, None, None, Some(mesh)) => {
                refuse("with a `mesh`", [("tube", table.tube.is_some())])?;
                let Mesh { vertices, faces, grains } = self.mesh(mesh)?;
                let cloth = ClothBuilder::mesh(vertices, faces);
                if grains.is_empty() || table.uvs.is_some() { cloth } else { cloth.grains(grains) }
            }
            _ => return Err(Fault::new("a cloth needs `nu`, `nv` and `spacing`, or else `mesh`")),
        };
        let mut cloth = cloth.pinned(match &table.pinned {
            None => Pins::None,
            Some(PinsTable::Named(PinsName::Top)) => Pins::Top,
            Some(PinsTable::Named(PinsName::Corners)) => Pins::Corners,
            Some(PinsTable::Indices(indices)) => indices.clone().into(),
        });
        if let Some(uvs) = &table.uvs {
            let pair = |uv: &Vec<f32>| {
                uv[..].try_into().map_err(|_| Fault::invalid("uvs", uv, "2 numbers each"))
            };
            cloth = cloth.uvs(uvs.iter().map(pair).collect::<Result<Vec<_>>>()?);
        }
        if let Some(body) = &table.attach {
            refuse("without `pinned`", [("attach", table.pinned.is_none())])?;
            cloth = cloth.attach(self.body("attach", body)?);
        }
        let cloth = with_settings!(
            configure!(cloth, table, name; origin, u, v, grain),
            table,
            ClothSetting
        );
        Ok(self.host.stretch()?.add_cloth(cloth)?)
    }

    pub(super) fn mesh<const N: usize>(&self, table: &MeshTable) -> Result<Mesh<N>> {
        let (vertices, faces, grains) = match table {
            MeshTable::Inline { vertices, faces } => {
                (points("vertices", vertices, 3)?, faces.clone(), Vec::new())
            }
            MeshTable::File(path) => {
                let obj = load_obj(&self.folder, path)?;
                let [vertices, grains] = [obj.vertices, obj.grains]
                    .map(|all| all.iter().map(|it| Vector::from_slice(it)).collect());
                (vertices, obj.triangles.into_iter().map(Vec::from).collect(), grains)
            }
        };
        Ok(Mesh { vertices, faces: indices("faces", &faces)?, grains })
    }
}
