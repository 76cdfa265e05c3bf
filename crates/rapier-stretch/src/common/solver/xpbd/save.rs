//! The particles of a cloth or a soft body in a save.

use super::body::{Dynamics, ParticleBody};
use super::common::collision::{CollisionProperties, FrictionAnchor};
use super::common::rapier::*;
use super::common::save::{
    self, Loaded, Saved, all_below, has_length, load, non_negative, positive, saved_as, schema,
};
use super::drive::Drive;
use super::giving_way::Entries;
use super::met_bodies::MetBodies;
use super::pins::Pin;
use super::pressed::{Pressed, PressedContacts};
use super::report::ParticleContact;
use crate::base::check;
use crate::numerics::particles::Particles;

saved_as!(struct Pin => Pin { anchor, target, left_at, pull, gap, easing });
saved_as!(struct Drive => Drive { force, torque } then Drive::checked);
saved_as! {
    struct ParticleContact => ParticleContact { collider, particle, position, normal, force }
    without { obstacle: None }
}

impl Drive {
    fn checked(self) -> Loaded<Self> {
        check::vector("force", self.force)?;
        check::vector("torque", self.torque)?;
        Ok(self)
    }
}

impl Saved for PressedContacts {
    type Form = Vec<schema::Pressed>;

    fn save(&self) -> Self::Form {
        let saved =
            self.iter().map(|((collider, slots), Pressed { depth, anchor })| schema::Pressed {
                collider: collider.save(),
                slots: slots.save(),
                depth,
                slip: (-anchor.place).save(),
            });
        saved.collect()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let loaded = |schema::Pressed { collider, slots, depth, slip }| {
            non_negative("depth", depth)?;
            let anchor = FrictionAnchor::new(-load::<Vector>("slip", slip)?);
            Ok((
                (load("collider", collider)?, load("slots", slots)?),
                Pressed { depth: load("depth", depth)?, anchor },
            ))
        };
        form.into_iter().map(loaded).collect()
    }
}

impl Saved for Entries {
    type Form = Vec<schema::Entry>;

    fn save(&self) -> Self::Form {
        let saved = self.iter().map(|((collider, index), normal)| schema::Entry {
            collider: collider.save(),
            index: index.save(),
            normal: normal.save(),
        });
        saved.collect()
    }

    fn load(form: Self::Form) -> Loaded<Self> {
        let loaded = |schema::Entry { collider, index, normal }| {
            Ok(((load("collider", collider)?, load("index", index)?), load("normal", normal)?))
        };
        form.into_iter().map(loaded).collect()
    }
}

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
            pressed: self.contacts.pressed.save(),
            entries: self.contacts.let_go.entries.save(),
            tugs: self.tugs.save(),
            tied_mass: self.tied_mass,
            bodies: self.met.engaged().map(|body| body.save()).collect(),
            clear_for: self.clear_for,
            work: self.account.save(),
            footholds: self.friction_anchors.save(),
        }
    }

    pub fn save_pins(&self) -> Vec<(u32, schema::Pin)> {
        self.pins.iter().map(|(index, pin)| (index.save(), pin.save())).collect()
    }

    pub fn load_pins(&mut self, pins: Vec<(u32, schema::Pin)>) -> Loaded<()> {
        for (index, pin) in load::<Vec<(usize, Pin)>>("pins", pins)? {
            self.set_free(self.checked(index)?, pin.pull.is_some());
            self.pins.insert(index, pin);
        }
        Ok(())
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
        body.contacts.pressed = load("pressed", form.pressed)?;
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
            tied_mass: check::non_negative("tied_mass", form.tied_mass)?,
            clear_for: check::within("clear_for", form.clear_for, 0..=u32::MAX / 2)?,
            account: load("work", form.work)?,
            friction_anchors: load("footholds", form.footholds)?,
            ..body
        })
    }
}
