//! The particles of a cloth or a soft body in a save.

use super::super::rapier::{DIM, Vector};
use super::super::save::{Loaded, Saved, has_length, load, non_negative, positive, schema};
use super::super::space;
use super::partner::{Partner, Twist};
use super::{Hull, Swarm};
use crate::particles::Particles;

impl Swarm {
    pub fn save(&self) -> schema::Swarm {
        let slots = || self.slots.iter().map(|&slot| slot as usize);
        schema::Swarm {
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
            slumber: self.slumber.save(),
            resting: self.contacts.resting.save(),
            burden: self.contacts.burden.save(),
            tugs: self.tugs.save(),
            partners: self.partners.all.save(),
            footholds: self.footholds.save(),
        }
    }

    /// Fills the empty `particles`, which has these `slots` for them. None is pinned.
    pub fn load(
        form: schema::Swarm,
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
            thickness: crate::check::positive("thickness", form.thickness)?,
            spacing: crate::check::positive("spacing", form.spacing)?,
            faces,
            one_way: form.one_way,
            collide_objects: form.collide_objects,
        };
        let members = (0..slots.len()).map(|i| (slots[i], offsets[i], masses[i]));
        let mut swarm = Self::unpublished(particles, load("origin", form.origin)?, members, hull);

        for (&slot, velocity) in slots.iter().zip(vectors("velocities", form.velocities)?) {
            swarm.particles.set_velocity(slot, velocity.into());
        }
        non_negative("speed", form.speed)?;
        non_negative("burden", form.burden)?;
        swarm.contacts.resting = load("resting", form.resting)?;
        swarm.contacts.burden = load("burden", form.burden)?;
        swarm.partners.all = load("partners", form.partners)?;
        Ok(Self {
            positions: vectors("positions", form.positions)?,
            previous: vectors("previous", form.previous)?,
            local_bounds: load("bounds", form.bounds)?,
            speed: load("speed", form.speed)?,
            faulted: form.faulted,
            slumber: load("slumber", form.slumber)?,
            tugs: load("tugs", form.tugs)?,
            footholds: load("footholds", form.footholds)?,
            ..swarm
        })
    }
}

impl Saved for Partner {
    type Form = schema::Partner;

    fn save(&self) -> Self::Form {
        let means = self.means.map(|mean| (mean.linear, space::angular_parts(mean.angular)));
        schema::Partner { body: self.body.save(), means: means.save() }
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let twist = |(linear, angular)| Twist { linear, angular: space::angular_from(angular) };
        let mut partner = Self::default();
        partner.body = load("body", form.body)?;
        partner.means = load::<[_; 2]>("means", form.means)?.map(twist);
        Ok(partner)
    }
}
