//! Solids in a save.

use super::SoftSolid;
use super::cage::Cage;
use super::common::rapier::*;
use super::common::save::{
    Loaded, Saved, all_below, load, non_negative, positive, require, schema,
};
use super::common::solver::xpbd::{Layout, ParticleBody};
use super::embedding::{Embedded, Embedding};
use super::material::properties;
use crate::base::SolidSettings;
use crate::numerics::particles::CellMemory;

impl Saved for SoftSolid {
    type Form = schema::Solid;

    fn save(&self) -> Self::Form {
        let cell = |(index, &corners)| {
            let CellMemory { rotation, strain, plastic_strain } = self.elements.memory(index);
            schema::Cell {
                corners,
                plastic_strain: plastic_strain.save(),
                strain: strain.save(),
                rotation: rotation.save(),
            }
        };
        schema::Solid {
            label: self.label.save(),
            settings: self.settings.save(),
            rest: self.cage.rest.save(),
            cells: self.cage.cells.iter().enumerate().map(cell).collect(),
            swarm: self.body.save(),
            pins: self.body.save_pins(),
            drive: self.drive.save(),
            mesh: self.layout.surface.save(),
            embedded: self.layout.points.iter().map(|it| (it.corners, it.shares.save())).collect(),
            since_yield: self.since_yield,
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let (rest, settings): (Vec<Vector>, SolidSettings) =
            (load("rest", form.rest)?, load("settings", form.settings)?);
        require(
            settings.basis.dimensions == DIM,
            "dimensions",
            settings.basis.dimensions,
            "the world's",
        )?;
        positive("volume", settings.basis.volume)?;
        positive("size", settings.basis.size)?;
        positive("stoutness", settings.basis.stoutness)?;
        non_negative("since_yield", form.since_yield)?;
        let cells: Vec<_> = form.cells.iter().map(|cell| cell.corners).collect();
        all_below("cells", cells.iter().flatten().copied(), rest.len())?;
        let cage = Cage::new(&rest, cells)?;
        let is_whole = cage.outer > 0 && cage.rest == rest;
        require(
            is_whole,
            "rest",
            format_args!("another list"),
            "the cells' corners, with the outer ones first",
        )?;

        all_below("embedded", form.embedded.iter().flat_map(|it| it.0), rest.len())?;
        let surface = Layout::load(form.mesh, form.embedded.len())?;
        let point = |(corners, shares)| Ok(Embedded { corners, shares: load("embedded", shares)? });
        let layout = Embedding {
            surface,
            points: form.embedded.into_iter().map(point).collect::<Loaded<_>>()?,
        };

        let particles = (cage.particles(), (0..rest.len()).collect());
        let mut body =
            ParticleBody::load(form.swarm, particles, cage.skin().0, properties(&settings))?;
        body.load_pins(form.pins)?;
        let shapes = cage.shapes();
        let mut solid =
            Self::new(load("label", form.label)?, settings, (cage, &shapes), body, layout);
        (solid.drive, solid.since_yield) =
            (load("drive", form.drive)?, load("since_yield", form.since_yield)?);
        for (index, cell) in form.cells.into_iter().enumerate() {
            let memory = CellMemory {
                rotation: load("rotation", cell.rotation)?,
                strain: load("strain", cell.strain)?,
                plastic_strain: load("plastic_strain", cell.plastic_strain)?,
            };
            solid.elements.set_memory(index, memory);
        }
        Ok(solid)
    }
}
