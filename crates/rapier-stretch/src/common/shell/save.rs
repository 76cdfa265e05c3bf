//! Soft bodies in a save.

use super::super::mesh::Layout;
use super::super::rapier::Vector;
use super::super::save::{Loaded, Saved, load, non_negative, positive, require, schema};
use super::super::swarm::Swarm;
use super::form::Form;
use super::lattice::Lattice;
use super::{SoftShell, check_pressure};
use crate::check;

impl Saved for SoftShell {
    type Form = schema::SoftBody;

    fn save(&self) -> Self::Form {
        let form =
            |it: &Form| schema::Form { frequency: it.frequency, rotation: it.rotation.save() };
        schema::SoftBody {
            label: self.label.save(),
            rest: self.lattice.rest.save(),
            mesh: self.layout.save(),
            swarm: self.swarm.save(),
            mass: self.mass,
            edge_stiffness: self.lattice.stiffness.save(),
            form: self.form.as_ref().map(form),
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
        let swarm = Swarm::load(form.swarm, (lattice.particles(), slots), faces)?;
        Ok(Self {
            label: load("label", form.label)?,
            form: form.form.map(|form| load_form(form, &swarm, &lattice.rest)).transpose()?,
            swarm,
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

fn load_form(saved: schema::Form, swarm: &Swarm, rest: &[Vector]) -> Loaded<Form> {
    let mut built = swarm.particles.clone();
    rest.iter().enumerate().for_each(|(slot, &point)| built.set_position(slot, point.into()));
    let mut form = Form::new(&built, load("frequency", saved.frequency)?);
    form.rotation = load("rotation", saved.rotation)?;
    Ok(form)
}
