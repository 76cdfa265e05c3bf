//! What a step costs, and the ways to make it cost less.

use super::Stretch;
use crate::base::{
    ClothHandle, Cost, ObjectHandle, ParticleCount, Profile, Quality, Result, StretchError, check,
};

/// Cost.
impl Stretch {
    /// How many particles of cloths and garments are asked for, and how many are stepped.
    pub fn particles(&self) -> ParticleCount {
        let mut count = self.state.budget.count();
        for (_, garment) in self.garments() {
            count.asked += garment.particles();
            count.stepped += if garment.worn.is_wanted && garment.is_simulated() {
                garment.particles()
            } else {
                0
            };
        }
        count
    }

    /// Sets how many particles of cloths and garments may be stepped. Default: 4,000.
    ///
    /// The budget is spent a whole cloth at a time, by priority and then by age. A cloth that does
    /// not fit stands still, and is warned about once. Garments share what is left, and one that does not fit
    /// follows its skin.
    pub fn set_particle_budget(&mut self, particles: usize) {
        self.state.budget.set_limit(particles, &mut self.state.objects.cloths);
    }

    /// The factor on the substeps of all objects but links.
    pub fn effort(&self) -> f32 {
        self.state.effort
    }

    /// Sets the factor on the substeps of all objects but links, from 0.1 to 16. Cloth that
    /// can tear never takes fewer than its own. Default: 1.
    pub fn set_effort(&mut self, effort: f32) -> Result<()> {
        self.state.effort = check::effort("effort", effort)?;
        Ok(())
    }

    /// Sets the particle budget and the effort to those of a tier. Default: [`Quality::Medium`].
    pub fn set_quality(&mut self, quality: Quality) {
        self.state.effort = quality.effort();
        self.set_particle_budget(quality.particle_budget());
    }

    /// The limit on the work that contacts and loads add to a step, in operations, if there is one.
    pub fn work_limit(&self) -> Option<u64> {
        self.state.work_limit
    }

    /// Sets the limit on the work that contacts and loads add to a step, in [operations](Cost). `None` removes it.
    /// Default: 8,000,000.
    ///
    /// Past it, the costliest objects are stepped less accurately. It never takes away the substeps that an object has with
    /// nothing on it, nor those that were set.
    pub fn set_work_limit(&mut self, operations: Option<u64>) {
        self.state.work_limit = operations;
    }

    /// What each rope, cloth, soft body, garment and bone chain cost in the latest step. One that slept cost nothing.
    ///
    /// Objects that are tied together or touch share some work, which is divided among them by their sizes.
    pub fn costs(&self) -> impl Iterator<Item = (ObjectHandle, Cost)> {
        self.state.objects.costs()
    }

    /// What the latest step did.
    pub fn profile(&self) -> &Profile {
        &self.pipeline.profiler.profile
    }

    /// Sets whether the [profile](Self::profile) has times, which takes the system's clock. Default: false.
    pub fn set_timed(&mut self, timed: bool) {
        self.pipeline.profiler.timed = timed;
    }

    /// Whether a cloth has been [frozen](Self::set_frozen).
    pub fn is_frozen(&self, cloth: ClothHandle) -> Result<bool> {
        self.cloth(cloth).map(|cloth| cloth.frozen)
    }

    /// Freezes a cloth, or lets it go on. A frozen cloth stands still and costs nothing, as if it were over the particle
    /// budget. Bodies pass through it. Default: false.
    pub fn set_frozen(&mut self, cloth: ClothHandle, frozen: bool) -> Result<()> {
        self.cloth_mut(cloth)?.frozen = frozen;
        self.state.budget.share_out(&mut self.state.objects.cloths);
        Ok(())
    }

    /// The own effort of an object that has one.
    pub(crate) fn effort_of(&self, object: ObjectHandle) -> Option<f32> {
        match object {
            ObjectHandle::Rope(it) => self.rope(it).ok().map(|it| it.effort()),
            ObjectHandle::Cloth(it) => self.cloth(it).ok().map(|it| it.effort()),
            ObjectHandle::SoftShell(it) => self.soft_shell(it).ok().map(|it| it.effort()),
            ObjectHandle::SoftSolid(it) => self.soft_solid(it).ok().map(|it| it.effort()),
            ObjectHandle::Garment(it) => self.garment(it).ok().map(|it| it.effort()),
            ObjectHandle::BoneChain(it) => self.bone_chain(it).ok().map(|it| it.effort()),
            _ => None,
        }
    }

    pub(super) fn set_effort_of(&mut self, object: ObjectHandle, effort: f32) -> Result<()> {
        match object {
            ObjectHandle::Rope(it) => self.rope_mut(it)?.set_effort(effort),
            ObjectHandle::Cloth(it) => self.cloth_mut(it)?.set_effort(effort),
            ObjectHandle::SoftShell(it) => self.soft_shell_mut(it)?.set_effort(effort),
            ObjectHandle::SoftSolid(it) => self.soft_solid_mut(it)?.set_effort(effort),
            ObjectHandle::Garment(it) => self.garment_mut(it)?.set_effort(effort),
            ObjectHandle::BoneChain(it) => self.bone_chain_mut(it)?.set_effort(effort),
            _ => Err(StretchError::invalid(
                "object",
                object,
                "a rope, a cloth or a soft body, a solid, a garment or a bone chain",
            )),
        }
    }
}
