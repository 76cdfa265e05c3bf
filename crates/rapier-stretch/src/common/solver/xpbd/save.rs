//! The particles of a cloth or a soft body in a save.

use super::body::{Dynamics, ParticleBody};
use super::common::collision::CollisionProperties;
use super::common::rapier::*;
use super::common::save::{
    self, Loaded, Saved, all_below, has_length, load, non_negative, positive, saved_as, schema,
};
use super::giving_way::Entry;
use super::met_bodies::MetBodies;
use super::pressed::Pressed;
use super::report::ParticleContact;
use crate::base::check;
use crate::numerics::particles::Particles;

saved_as! {
    struct ParticleContact => ParticleContact { collider, particle, position, normal, force }
    without { obstacle: None }
}

saved_as!(struct Pressed => Pressed { collider, slots, depth, slip });
saved_as!(struct Entry => Entry { collider, index, normal });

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

            spacing: self.spacing,

            faulted: self.faulted,
            slumber: self.sleep.save(),
            contacts: self.contacts().save(),
            resting: self.contacts.resting.save(),
            burden: self.contacts.burden.save(),
            pressed: self.contacts.pressed.0.save(),
            entries: self.contacts.let_go.entries.save(),
            tugs: self.tugs.save(),
            bodies: self.met.engaged().map(|body| body.save()).collect(),
            footholds: self.friction_anchors.save(),
        }
    }

    /// Fills the empty `particles`, which has these `slots` for them. None is pinned.
    pub fn load(
        form: schema::ParticleBody,
        (particles, slots): (Particles<DIM>, Vec<usize>),
        faces: Vec<[u32; DIM]>,
        properties: (CollisionProperties, Dynamics),
    ) -> Loaded<Self> {
        let vectors = |field, form: Vec<_>| {
            has_length(field, &form, slots.len())?;
            load::<Vec<Vector>>(field, form)
        };
        let offsets = vectors("offsets", form.offsets)?;
        let masses: Vec<f32> = load("masses", form.masses)?;
        has_length("masses", &masses, slots.len())?;
        masses.iter().try_for_each(|&mass| positive("masses", mass))?;
        let skin = (faces, check::positive("spacing", form.spacing)?);
        let members = (0..slots.len()).map(|i| (slots[i], offsets[i], masses[i]));
        let mut body =
            Self::unpublished(particles, load("origin", form.origin)?, members, skin, properties);

        for (&slot, velocity) in slots.iter().zip(vectors("velocities", form.velocities)?) {
            body.particles.set_velocity(slot, velocity.into());
        }
        non_negative("speed", form.speed)?;
        non_negative("burden", form.burden)?;
        all_below("a contact's particle", form.contacts.iter().map(|it| it.particle), slots.len())?;
        body.contacts.report.loaded = load("contacts", form.contacts)?;
        body.contacts.resting = load("resting", form.resting)?;
        form.pressed.iter().try_for_each(|it| non_negative("depth", it.depth))?;
        body.contacts.pressed.0 = load("pressed", form.pressed)?;
        body.contacts.let_go.entries = load("entries", form.entries)?;
        body.contacts.burden = load("burden", form.burden)?;
        body.met = MetBodies::engaged_with(load("bodies", form.bodies)?);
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
