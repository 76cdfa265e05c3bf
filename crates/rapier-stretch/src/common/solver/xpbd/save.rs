//! The particles of a cloth or a soft body in a save.

use super::body::{Hull, ParticleBody};
use super::common::rapier::*;
use super::common::save::{Loaded, Saved, has_length, load, non_negative, positive, schema};
use crate::base::check;
use crate::numerics::particles::Particles;

impl ParticleBody {
    pub fn save(&self) -> schema::ParticleBody {
        let slots = || self.slots.iter().map(|&slot| slot as usize);
        schema::ParticleBody {
            origin: self.origin.save(),
            offsets: slots().map(|slot| self.particles.position(slot).save()).collect(),
            velocities: slots().map(|slot| self.particles.velocity(slot).save()).collect(),
            masses: self.masses.save(),
            positions: self.positions.save(),
            previous: self.previous.save(),
            bounds: self.local_bounds.save(),
            speed: self.speed.save(),
            surface: self.surface.save(),
            thickness: self.thickness,
            spacing: self.spacing,
            one_way: self.one_way,
            collide_objects: self.collide_objects,
            faulted: self.faulted,
            slumber: self.sleep.save(),
            resting: self.contacts.resting.save(),
            burden: self.contacts.burden.save(),
            tugs: self.tugs.save(),
            partners: self.solver_bodies.all.save(),
            footholds: self.friction_anchors.save(),
        }
    }

    /// Fills the empty `particles`, which has these `slots` for them. None is pinned.
    pub fn load(
        form: schema::ParticleBody,
        (particles, slots): (Particles<DIM>, Vec<usize>),
        faces: Vec<[u32; DIM]>,
    ) -> Loaded<Self> {
        let vectors = |field, form: Vec<_>| {
            has_length(field, &form, slots.len())?;
            load::<Vec<Vector>>(field, form)
        };
        let offsets = vectors("offsets", form.offsets)?;
        let masses: Vec<f32> = load("masses", form.masses)?;
        has_length("masses", &masses, slots.len())?;
        masses.iter().try_for_each(|&mass| positive("masses", mass))?;
        let hull = Hull {
            surface: load("surface", form.surface)?,
            thickness: check::positive("thickness", form.thickness)?,
            spacing: check::positive("spacing", form.spacing)?,
            faces,
            one_way: form.one_way,
            collide_objects: form.collide_objects,
        };
        let members = (0..slots.len()).map(|i| (slots[i], offsets[i], masses[i]));
        let mut body = Self::unpublished(particles, load("origin", form.origin)?, members, hull);

        for (&slot, velocity) in slots.iter().zip(vectors("velocities", form.velocities)?) {
            body.particles.set_velocity(slot, velocity.into());
        }
        non_negative("speed", form.speed)?;
        non_negative("burden", form.burden)?;
        body.contacts.resting = load("resting", form.resting)?;
        body.contacts.burden = load("burden", form.burden)?;
        body.solver_bodies.all = load("partners", form.partners)?;
        Ok(Self {
            positions: vectors("positions", form.positions)?,
            previous: vectors("previous", form.previous)?,
            local_bounds: load("bounds", form.bounds)?,
            speed: load("speed", form.speed)?,
            faulted: form.faulted,
            sleep: load("slumber", form.slumber)?,
            tugs: load("tugs", form.tugs)?,
            friction_anchors: load("footholds", form.footholds)?,
            ..body
        })
    }
}
