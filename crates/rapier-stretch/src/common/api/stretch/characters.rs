//! Skeletons, garments and bone chains.

use super::Stretch;
use super::common::animation::{Skeleton, SkeletonBuilder};
use super::common::objects::bone_chain::{BoneChain, BoneChainBuilder};
use super::common::objects::garment::{Garment, GarmentBuilder};
use super::common::rapier::*;
use super::view::StretchMut;
use crate::base::{BoneChainHandle, GarmentHandle, Result, SkeletonHandle, check};

/// Characters.
impl StretchMut<'_> {
    /// Adds a skeleton, in its rest pose.
    pub fn add_skeleton(&mut self, builder: SkeletonBuilder) -> Result<SkeletonHandle> {
        let skeleton = builder.build()?;
        let name = self.free_name(&skeleton.label)?;
        let handle = self.state.objects.characters.skeletons.insert(skeleton);
        Ok(self.take_name(name, handle))
    }

    /// Adds a garment. It starts on its skin, and blends in if it fits in the [budget](Stretch::set_particle_budget).
    pub fn add_garment(&mut self, builder: GarmentBuilder) -> Result<GarmentHandle> {
        self.world.check()?;
        let skeleton = self.skeleton(builder.skeleton)?;
        let garment = builder.build(skeleton, self.world.length_unit())?;
        let name = self.free_name(&garment.label)?;
        let handle = self.state.objects.characters.garments.insert(garment);
        Ok(self.take_name(name, handle))
    }

    /// Adds a bone chain. It starts in the animated pose, and blends in.
    pub fn add_bone_chain(&mut self, builder: BoneChainBuilder) -> Result<BoneChainHandle> {
        self.world.check()?;
        let skeleton = self.skeleton(builder.skeleton)?;
        let chain = builder.build(skeleton, self.world.length_unit())?;
        let name = self.free_name(&chain.label)?;
        let handle = self.state.objects.characters.bone_chains.insert(chain);
        Ok(self.take_name(name, handle))
    }
}

/// Characters.
impl Stretch {
    /// A skeleton, to pose it.
    pub fn skeleton_mut(&mut self, handle: SkeletonHandle) -> Result<&mut Skeleton> {
        self.state.objects.characters.skeletons.get_mut(handle)
    }

    /// A garment, to change its settings or its paint.
    pub fn garment_mut(&mut self, handle: GarmentHandle) -> Result<&mut Garment> {
        self.state.objects.characters.garments.get_mut(handle)
    }

    /// A bone chain, to change its settings.
    pub fn bone_chain_mut(&mut self, handle: BoneChainHandle) -> Result<&mut BoneChain> {
        self.state.objects.characters.bone_chains.get_mut(handle)
    }

    /// Starts all that a skeleton wears afresh from the pose of the next step, and blends it in. Call this at a cut, after
    /// giving the new pose.
    pub fn reset_to_pose(&mut self, skeleton: SkeletonHandle) -> Result<()> {
        self.skeleton_mut(skeleton)?.cut();
        let characters = &mut self.state.objects.characters;
        let garments = characters.garments.iter_mut().map(|(_, it)| &mut it.worn);
        let worn = garments.chain(characters.bone_chains.iter_mut().map(|(_, it)| &mut it.worn));
        worn.filter(|it| it.skeleton == skeleton).for_each(|it| it.reset());
        Ok(())
    }

    /// The point from which garments and bone chains count as near or far, if there is one.
    pub fn viewpoint(&self) -> Option<Vector> {
        self.state.objects.characters.viewpoint
    }

    /// Sets the point from which garments and bone chains count as near or far, in world space, in m. Those beyond their
    /// `lod_distance` blend out, and the nearest garments are the first to get the particle budget. Default: none.
    #[doc(alias = "camera")]
    pub fn set_viewpoint(&mut self, viewpoint: impl Into<Option<Vector>>) -> Result<()> {
        self.state.objects.characters.viewpoint =
            viewpoint.into().map(|it| check::vector("viewpoint", it)).transpose()?;
        Ok(())
    }
}
