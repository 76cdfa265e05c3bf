//! The `stretch` capability in a save.

use std::collections::BTreeSet;

use super::super::host::{Capability, RapierSets};
use super::super::rope::Rigging;
use super::super::save::{self, Loaded, OpenSave, Saved, load, require, schema, step_count};
use super::{State, StretchMut};
use crate::clock::Clock;
use crate::error::{Result, StretchError};
use crate::quality::check_effort;
use crate::{ClothHandle, ObjectHandle, check};

/// Saves, for a game with no host.
impl StretchMut<'_> {
    /// The capability's state, as bytes that every later release can [`load`](Self::load). Save the Rapier
    /// world at the same moment, between two steps.
    pub fn save(&self) -> Result<Vec<u8>> {
        save::between_steps(self.mid_step)?;
        let world = &self.world;
        let census = schema::Census::of(world.bodies, world.colliders, world.impulse_joints);
        save::write([(&*self.stretch as _, true)], census, Clock::default())
    }

    /// Replaces the capability's state with a save, in the world that was saved with it.
    ///
    /// Subscribers stay. If the save was made with a wind function, set that first.
    ///
    /// A save that is damaged, is from a later release, or does not
    /// match the world is an error, and changes nothing.
    pub fn load(&mut self, save: &[u8]) -> Result<()> {
        save::between_steps(self.mid_step)?;
        match &OpenSave::read(save, &[&*self.stretch], &mut self.world)?.states[0] {
            Some((state, _)) => self.stretch.restore(state),
            None => Err(crate::save::mismatched("no capability", "\"stretch\"")),
        }
    }
}

impl State {
    pub(super) fn to_saved(&self) -> schema::Stretch {
        schema::Stretch {
            step: self.events.step,
            links: self.links.save(),
            ropes: self.ropes.save(),
            grips: self.grips.save(),
            cloths: self.cloths.save(),
            soft_bodies: self.shells.save(),
            carriers: self.rigging.save(),
            ground: self.ground.save(),
            atmosphere: self.atmosphere.save(),
            particle_budget: self.budget.count().budget as u64,
            queue: self.budget.queue().map(|cloth| cloth.save()).collect(),
            effort: self.effort,
            max_rapier_substeps: self.max_rapier_substeps.save(),
        }
    }

    /// The saved state, with the lane width and any wind function of this one.
    pub(super) fn with_saved(&self, form: schema::Stretch, world: &RapierSets<'_>) -> Loaded<Self> {
        let substeps = form.max_rapier_substeps as usize;
        let mut state = Self {
            links: load("links", form.links)?,
            ropes: load("ropes", form.ropes)?,
            grips: load("grips", form.grips)?,
            cloths: load("cloths", form.cloths)?,
            shells: load("soft_bodies", form.soft_bodies)?,
            rigging: Rigging::load(form.carriers, world)?,
            ground: load("ground", form.ground)?,
            atmosphere: self.atmosphere.load(form.atmosphere)?,
            effort: check_effort(form.effort)?,
            lanes: self.lanes,
            max_rapier_substeps: check::rapier_substeps(substeps)?,
            names: Default::default(),
            budget: Default::default(),
            events: Default::default(),
        };
        state.events.step = step_count(form.step)?;
        state.check_grips()?;
        state.gather_names()?;
        state.queue_cloths(load("queue", form.queue)?)?;
        let particles = form.particle_budget.try_into().unwrap_or(usize::MAX);
        state.budget.set_limit(particles, &mut state.cloths);
        for (_, cloth) in state.cloths.iter_mut() {
            cloth.feel_air(&state.atmosphere, world.length_unit());
        }
        Ok(state)
    }

    fn check_grips(&self) -> Loaded<()> {
        let ropes = self.ropes.iter();
        let mut found: Vec<_> =
            ropes.flat_map(|(handle, rope)| rope.grips().map(move |grip| (grip, handle))).collect();
        found.sort_unstable();
        let listed = self.grips.iter().map(|(grip, &rope)| (grip, rope));
        require(listed.eq(found), "grips", format_args!("another list"), "those on the ropes")
    }

    fn gather_names(&mut self) -> Loaded<()> {
        let links = self.links.iter().map(|(handle, it)| (handle.into(), &it.label));
        let ropes = self.ropes.iter().map(|(handle, it)| (handle.into(), &it.label));
        let grips = self.ropes.iter().flat_map(|(_, rope)| rope.grip_labels());
        let grips = grips.map(|(handle, label)| (handle.into(), label));
        let cloths = self.cloths.iter().map(|(handle, it)| (handle.into(), &it.label));
        let shells = self.shells.iter().map(|(handle, it)| (handle.into(), &it.label));
        for (handle, label) in links.chain(ropes).chain(grips).chain(cloths).chain(shells) {
            let Some(name) = &label.name else { continue };
            if let Some(kind) = self.names.insert(name.clone(), handle).map(ObjectHandle::kind) {
                return Err(StretchError::DuplicateName { kind, name: name.to_string() }.into());
            }
        }
        Ok(())
    }

    fn queue_cloths(&mut self, queue: Vec<ClothHandle>) -> Loaded<()> {
        let sorted = BTreeSet::from_iter(queue.iter().copied());
        let whole = sorted.len() == queue.len() && self.cloths.iter().map(|it| it.0).eq(sorted);
        require(whole, "queue", format_args!("another list"), "each cloth once")?;
        queue.into_iter().for_each(|cloth| self.budget.add(cloth, &mut self.cloths));
        Ok(())
    }
}
