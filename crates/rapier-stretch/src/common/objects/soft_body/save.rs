//! Soft bodies in a save.

use super::SoftShell;
use super::common::rapier::*;
use super::common::save::{Loaded, Saved, load, non_negative, positive, require, schema};
use super::common::solver::xpbd::{Layout, ParticleBody};
use super::lattice::Lattice;
use super::settings::properties;
use super::shape_matching::ShapeMatching;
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
            settings: self.settings.save(),
            edge_stiffness: self.lattice.stiffness.save(),
            form: self.shape_matching.as_ref().map(form),
            calming: self.calming.save(),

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
        let settings = load("settings", form.settings)?;
        let body = ParticleBody::load(
            form.swarm,
            (lattice.particles(), slots),
            faces,
            properties(&settings),
        )?;
        Ok(Self {
            label: load("label", form.label)?,
            shape_matching: form
                .form
                .map(|form| load_shape_matching(form, &body, &lattice.rest))
                .transpose()?,
            body,
            layout,
            lattice,
            settings,
            calming: load("calming", form.calming)?,

            inflation: check::pressure("inflation", form.inflation)?,
            rest_volume: load("rest_volume", form.rest_volume)?,
            volume: load("volume", form.volume)?,
            gravity: Vector::ZERO,
            flight: None,
            interior: Default::default(),
        })
    }
}

fn load_shape_matching(
    saved: schema::ShapeMatching,
    body: &ParticleBody,
    rest: &[Vector],
) -> Loaded<ShapeMatching> {
    let (frequency, rotation) =
        (load("frequency", saved.frequency)?, load("rotation", saved.rotation)?);
    Ok(ShapeMatching::anew(&body.particles, rest, frequency, rotation))
}
