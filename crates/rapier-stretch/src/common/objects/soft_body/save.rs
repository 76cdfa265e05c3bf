//! Soft bodies in a save.

use super::SoftShell;
use super::common::rapier::*;
use super::common::save::{Loaded, Saved, load, non_negative, positive, require, schema};
use super::common::solver::xpbd::{Layout, ParticleBody};
use super::lattice::Lattice;
use super::settings::{Material, properties};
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
            filling: self.filling,
            rest_volume: self.rest_volume.save(),
            volume: self.volume.save(),
            pins: self.body.save_pins(),
            drive: self.drive.save(),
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
        let settings = load("settings", form.settings)?;
        let filling = form.filling.map(|it| check::non_negative("filling", it)).transpose()?;
        let prestrain = Material::of(&settings, filling, form.rest.len()).prestrain;
        let lattice = Lattice::new(load("rest", form.rest)?, &faces, stiffness, prestrain);
        let slots = (0..lattice.rest.len()).collect();
        let mut body = ParticleBody::load(
            form.swarm,
            (lattice.particles(), slots),
            faces,
            properties(&settings),
        )?;
        body.load_pins(form.pins)?;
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
            filling,
            rest_volume: load("rest_volume", form.rest_volume)?,
            volume: load("volume", form.volume)?,
            drive: load("drive", form.drive)?,
            latest: Default::default(),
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
