//! Soft bodies in a save.

use super::common::rapier::*;
use super::common::save::{Loaded, Saved, load, non_negative, positive, require, schema};
use super::common::solver::xpbd::{Layout, ParticleBody};
use super::lattice::Lattice;
use super::shape_matching::ShapeMatching;
use super::{SoftShell, check_pressure};
use crate::base::check;

impl Saved for SoftShell {
    type Form = schema::SoftBody;

    fn save(&self) -> Self::Form {
        let form = |it: &ShapeMatching| schema::ShapeMatching {
            frequency: it.frequency,
            rotation: it.rotation.save(),
        };
        schema::SoftBody {
            label: self.label.save(),
            rest: self.lattice.rest.save(),
            mesh: self.layout.save(),
            swarm: self.body.save(),
            mass: self.mass,
            edge_stiffness: self.lattice.stiffness.save(),
            form: self.shape_matching.as_ref().map(form),
            calming: self.calming.save(),
            substeps: self.substeps.save(),
            pressure: self.pressure,
            inflation: self.inflation,
            rest_volume: self.rest_volume.save(),
            volume: self.volume.save(),
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let layout = Layout::load(form.mesh, form.rest.len())?;
        let faces: Vec<_> = layout.particle_faces().flatten().collect();
        require(!faces.is_empty(), "faces", format_args!("all folded up"), "a skin")?;
        non_negative("edge_stiffness", form.edge_stiffness)?;
        non_negative("calming", form.calming)?;
        positive("rest_volume", form.rest_volume)?;
        let stiffness = load("edge_stiffness", form.edge_stiffness)?;
        let lattice = Lattice::new(load("rest", form.rest)?, &faces, stiffness);
        let slots = (0..lattice.rest.len()).collect();
        let body = ParticleBody::load(form.swarm, (lattice.particles(), slots), faces)?;
        Ok(Self {
            label: load("label", form.label)?,
            shape_matching: form
                .form
                .map(|form| load_form(form, &body, &lattice.rest))
                .transpose()?,
            body,
            layout,
            lattice,
            mass: check::positive("mass", form.mass)?,
            calming: load("calming", form.calming)?,
            substeps: check::substeps(load("substeps", form.substeps)?)?,
            pressure: check_pressure(form.pressure)?,
            inflation: check_pressure(form.inflation)?,
            rest_volume: load("rest_volume", form.rest_volume)?,
            volume: load("volume", form.volume)?,
            gravity: Vector::ZERO,
            flight: None,
            interior: Default::default(),
        })
    }
}

fn load_form(
    saved: schema::ShapeMatching,
    body: &ParticleBody,
    rest: &[Vector],
) -> Loaded<ShapeMatching> {
    let mut built = body.particles.clone();
    rest.iter().enumerate().for_each(|(slot, &point)| built.set_position(slot, point.into()));
    let mut form = ShapeMatching::new(&built, load("frequency", saved.frequency)?);
    form.rotation = load("rotation", saved.rotation)?;
    Ok(form)
}
