//! The pipeline's state in a save.

use std::collections::BTreeSet;

use super::characters::Characters;
use super::common::coupling::SolverBodies;
use super::common::save::{self, Flaw, Loaded, Saved, load, require, saved_as, schema, step_count};
use super::common::world::RapierSets;
use super::object_store::ObjectStore;
use super::state::State;
use crate::base::{ClothHandle, ObjectHandle, Result, StretchError, check, envelope};

impl State {
    pub fn save(&self) -> Result<Vec<u8>> {
        envelope::seal(&self.to_saved())
    }

    /// The state in a save of any format, with the lane width and any wind function of this one.
    pub fn load(&self, save: &[u8], world: &RapierSets<'_>) -> Result<Self> {
        let save = envelope::unseal(save)?;
        let form = match save.format {
            1 => save.read::<schema::v1::Stretch>()?.migrate(world.length_unit()),
            _ => save.read()?,
        };
        self.with_saved(form, world).map_err(Flaw::into_error)
    }

    fn to_saved(&self) -> schema::Stretch {
        schema::Stretch {
            step: self.events.step,
            links: self.objects.links.save(),
            ropes: self.objects.ropes.save(),
            grips: self.objects.grips.save(),
            cloths: self.objects.cloths.save(),
            soft_bodies: self.objects.soft_bodies.save(),
            solids: self.objects.solids.save(),
            characters: self.objects.characters.save(),
            carriers: self.solver_bodies.save(),
            ground: self.ground.save(),
            atmosphere: self.atmosphere.save(),
            particle_budget: self.budget.count().budget as u64,
            queue: self.budget.by_age().save(),
            effort: self.effort,
            work_limit: self.work_limit,
            paused: self.paused,
            max_rapier_substeps: self.max_rapier_substeps.save(),
        }
    }

    fn with_saved(&self, form: schema::Stretch, world: &RapierSets<'_>) -> Loaded<Self> {
        let substeps = form.max_rapier_substeps as usize;
        let mut state = Self {
            objects: ObjectStore {
                links: load("links", form.links)?,
                ropes: load("ropes", form.ropes)?,
                grips: load("grips", form.grips)?,
                cloths: load("cloths", form.cloths)?,
                soft_bodies: load("soft_bodies", form.soft_bodies)?,
                solids: load("solids", form.solids)?,
                characters: load("characters", form.characters)?,
                names: Default::default(),
                has_attachments: true,
                has_lent_rope: true,
            },
            solver_bodies: SolverBodies::load(form.carriers, world)?,
            ground: load("ground", form.ground)?,
            atmosphere: self.atmosphere.load(form.atmosphere)?,
            effort: check::effort("effort", form.effort)?,
            work_limit: form.work_limit,
            lanes: self.lanes,
            max_rapier_substeps: check::rapier_substeps(substeps)?,
            budget: Default::default(),
            events: Default::default(),
            paused: form.paused,
        };
        state.events.step = step_count(form.step)?;
        state.objects.check_grips()?;
        state.objects.gather_names()?;
        state.queue_cloths(load("queue", form.queue)?)?;
        let particles = form.particle_budget.try_into().unwrap_or(usize::MAX);
        state.budget.set_limit(particles, &mut state.objects.cloths);
        for (_, cloth) in state.objects.cloths.iter_mut() {
            cloth.feel_air(&state.atmosphere, world.length_unit());
        }
        Ok(state)
    }

    fn queue_cloths(&mut self, queue: Vec<ClothHandle>) -> Loaded<()> {
        let sorted = BTreeSet::from_iter(queue.iter().copied());
        let whole =
            sorted.len() == queue.len() && self.objects.cloths.iter().map(|it| it.0).eq(sorted);
        require(whole, "queue", format_args!("another list"), "each cloth once")?;
        queue.into_iter().for_each(|cloth| self.budget.add(cloth, &mut self.objects.cloths));
        Ok(())
    }
}

impl ObjectStore {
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
        let soft_bodies = self.soft_bodies.iter().map(|(handle, it)| (handle.into(), &it.label));
        let solids = self.solids.iter().map(|(handle, it)| (handle.into(), &it.label));
        let all = links.chain(ropes).chain(grips).chain(cloths).chain(soft_bodies).chain(solids);
        for (handle, label) in all.chain(self.characters.labels()) {
            let Some(name) = &label.name else { continue };
            if let Some(kind) = self.names.insert(name.clone(), handle).map(ObjectHandle::kind) {
                return Err(StretchError::DuplicateName { kind, name: name.to_string() }.into());
            }
        }
        Ok(())
    }
}

saved_as! {
    struct Characters => Characters { skeletons, garments, bone_chains, viewpoint }
    then Characters::checked
}

impl Characters {
    fn checked(self) -> Loaded<Self> {
        for (_, garment) in self.garments.iter() {
            let joints = garment.pattern.design.bones.iter().map(|bone| bone.0);
            garment.worn.check_joints(joints, self.skeletons.get(garment.skeleton())?)?;
        }
        for (_, chain) in self.bone_chains.iter() {
            chain.worn.check_joints(chain.joints(), self.skeletons.get(chain.skeleton())?)?;
        }
        Ok(self)
    }
}
