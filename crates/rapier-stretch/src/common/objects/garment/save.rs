//! Garments in a save.

use super::Garment;
use super::common::animation::{Cone, Worn};
use super::common::rapier::*;
use super::common::save::{
    self, Loaded, Saved, all_below, has_length, load, non_negative, positive, saved_as, schema,
};
use super::fabric::Paints;
use super::pattern::{Design, Pattern};
use crate::base::{GarmentSettings, Paint, check};

saved_as! {
    struct Design => Design { vertices, triangles, influences, bones, to_local }
    then |it: Design| {
        has_length("influences", &it.influences, it.vertices.len())?;
        all_below("influences", it.influences.iter().flatten().map(|it| it.0), it.bones.len()).map(|()| it)
    }
}

impl Saved for Garment {
    type Form = schema::Garment;

    fn save(&self) -> Self::Form {
        let (slots, particles, guide) = (
            self.pattern.slots.iter().map(|&it| it as usize),
            &self.drape.particles,
            &self.drape.guide,
        );
        let vertex = |it| {
            [
                particles.position(it),
                particles.velocity(it),
                guide.shapes[1].point(it),
                guide.shapes[1].normal(it),
            ]
            .save()
        };
        schema::Garment {
            label: self.label.save(),
            settings: self.settings.save(),
            worn: self.worn.save(),
            design: self.pattern.design.save(),
            paints: Paint::ALL
                .iter()
                .filter_map(|&it| Some((it, self.paint(it)?.to_vec().save())))
                .collect(),
            shown: slots.clone().map(|slot| self.shown[1][slot].save()).collect(),
            drape: self.is_simulated().then(|| schema::Drape {
                vertices: slots.map(vertex).collect(),
                cones: guide.cones.iter().map(|[_, cone]| cone.save()).collect(),
                growth: guide.growth[1],
                glide_left: guide.glide_left,
                speed: guide.speed.save(),
            }),
        }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let pattern = Pattern::new(load("design", form.design)?)?;
        let mut paints = Paints::default();
        for (paint, values) in form.paints {
            let unlimited = |value: f32| if value == f32::MAX { f32::INFINITY } else { value };
            paints.set(paint, values.into_iter().map(unlimited).collect());
        }
        paints.check(pattern.slots.len())?;
        has_length("shown", &form.shown, pattern.slots.len())?;
        let (settings, mut worn): (GarmentSettings, Worn) =
            (load("settings", form.settings)?, load("worn", form.worn)?);
        positive("area", settings.basis.area.min(pattern.basis(1.0)?.area))?;
        settings.check_derived()?;
        worn.weight = if form.drape.is_some() { worn.weight } else { 0.0 };

        let mut garment = Self::new((load("label", form.label)?, settings), worn, pattern, paints);
        for (&slot, shown) in
            garment.pattern.slots.iter().zip(load::<Vec<Vector>>("shown", form.shown)?)
        {
            garment.shown.iter_mut().for_each(|it| it[slot as usize] = shown);
        }
        garment.place();
        form.drape.map(|drape| garment.load_drape(drape)).transpose()?;
        Ok(garment)
    }
}

impl Garment {
    fn load_drape(&mut self, form: schema::Drape) -> Loaded<()> {
        has_length("vertices", &form.vertices, self.positions.len())?;
        has_length("cones", &form.cones, self.worn.mount.cones.len())?;
        let (particles, guide) = (&mut self.drape.particles, &mut self.drape.guide);
        let vertices: Vec<[[f32; DIM]; 4]> = load("vertices", form.vertices)?;
        for (&slot, [position, velocity, point, normal]) in self.pattern.slots.iter().zip(vertices)
        {
            particles.set_position(slot as usize, position);
            particles.set_velocity(slot as usize, velocity);
            guide.shapes[1].set(slot as usize, point, normal);
        }
        guide.cones =
            load::<Vec<Cone>>("cones", form.cones)?.into_iter().map(|cone| [cone; 2]).collect();
        guide.growth = [check::within("growth", form.growth, 0.0..=1.0)?; 2];
        guide.glide_left = check::within("glide_left", form.glide_left, 0.0..=1.0)?;
        guide.speed = load("speed", form.speed)?;
        self.drape.offsets(self.worn.weight, &mut self.offsets);
        non_negative("speed", form.speed)
    }
}
