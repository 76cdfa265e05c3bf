//! Skeletons and what they wear. Nothing else feels them, so they are stepped apart from the islands.

use std::cmp::Reverse;

use tracing::info_span;

use super::Pipeline;
use super::common::animation::Skeleton;
use super::common::objects::bone_chain::BoneChain;
use super::common::objects::garment::{Garment, Piece, step_outfit};
use super::common::rapier::*;
use super::common::world::RapierSets;
use super::state::State;
use crate::base::{
    BoneChainHandle, BorrowBuffer, Cost, GarmentHandle, ObjectHandle, Phase, Set, SkeletonHandle,
    StateHasher, threads,
};
use crate::numerics::particles::RoundCone;

#[derive(Clone, Debug, Default)]
pub(crate) struct Characters {
    pub skeletons: Set<SkeletonHandle, Skeleton>,
    pub garments: Set<GarmentHandle, Garment>,
    pub bone_chains: Set<BoneChainHandle, BoneChain>,
    /// What is far from here is not simulated.
    pub viewpoint: Option<Vector>,
}

/// Scratch space.
#[derive(Debug, Default)]
pub(super) struct Wardrobe {
    /// The garments that would like to be simulated, by priority and then by the bits of their distance.
    claims: Vec<(Reverse<i32>, u32, GarmentHandle)>,
    pieces: BorrowBuffer<{ size_of::<Piece<'static>>() / size_of::<usize>() }>,
    outfits: BorrowBuffer<2>,
    cones: Vec<RoundCone<DIM>>,
    /// The largest garment that has been warned about.
    warned: usize,
}

impl Characters {
    /// All that a skeleton wears.
    pub fn worn_by(&self, skeleton: SkeletonHandle) -> impl Iterator<Item = ObjectHandle> {
        let garments = self.garments.iter().filter(move |(_, it)| it.skeleton() == skeleton);
        let chains = self.bone_chains.iter().filter(move |(_, it)| it.skeleton() == skeleton);
        garments.map(|(handle, _)| handle.into()).chain(chains.map(|(handle, _)| handle.into()))
    }

    #[cfg(feature = "serde")]
    pub fn labels(&self) -> impl Iterator<Item = (ObjectHandle, &crate::base::Label)> {
        let skeletons = self.skeletons.iter().map(|(handle, it)| (handle.into(), &it.label));
        let garments = self.garments.iter().map(|(handle, it)| (handle.into(), &it.label));
        skeletons
            .chain(garments)
            .chain(self.bone_chains.iter().map(|(handle, it)| (handle.into(), &it.label)))
    }

    pub fn costs(&self) -> impl Iterator<Item = (ObjectHandle, Cost)> {
        let garments = self.garments.iter().map(|(handle, it)| (handle.into(), it.worn.cost));
        garments.chain(self.bone_chains.iter().map(|(handle, it)| (handle.into(), it.worn.cost)))
    }

    /// Whether any garment needs to know how the bodies move.
    pub fn minds_bodies(&self) -> bool {
        self.garments.iter().any(|(_, garment)| garment.collide_moving())
    }

    pub fn clear(&mut self) {
        self.skeletons.retain(|_, _| false);
        self.garments.retain(|_, _| false);
        self.bone_chains.retain(|_, _| false);
    }

    pub fn translate(&mut self, shift: Vector) {
        self.skeletons.iter_mut().for_each(|(_, it)| it.translate(shift));
        self.garments.iter_mut().for_each(|(_, it)| it.translate(shift));
        self.bone_chains.iter_mut().for_each(|(_, it)| it.translate(shift));
        self.viewpoint = self.viewpoint.map(|it| it + shift);
    }

    pub fn hash(&self, hasher: &mut StateHasher) {
        self.garments.iter().for_each(|(_, it)| it.hash(hasher));
        self.bone_chains.iter().for_each(|(_, it)| it.hash(hasher));
    }

    /// Decides which garments are simulated, with `left` particles of the whole `budget`.
    fn share_budget(&mut self, wardrobe: &mut Wardrobe, mut left: usize, budget: usize) {
        wardrobe.claims.clear();
        for (handle, garment) in self.garments.iter_mut() {
            let claim = garment.worn.claim(
                &garment.settings.wearing(),
                &self.skeletons[garment.skeleton()],
                self.viewpoint,
            );
            wardrobe.claims.extend(
                claim.map(|distance| (Reverse(garment.priority()), distance.to_bits(), handle)),
            );
            garment.worn.is_wanted = false;
        }
        wardrobe.claims.sort_unstable();
        for &(.., handle) in &wardrobe.claims {
            let garment = &mut self.garments[handle];
            let particles = garment.particles();
            if particles <= left {
                (garment.worn.is_wanted, left) = (true, left - particles);
            } else if particles > budget.max(wardrobe.warned) {
                wardrobe.warned = particles;
                tracing::warn!(
                    name = garment.name(),
                    particles,
                    budget,
                    "a garment is larger than the particle budget and only follows its skin"
                );
            }
        }
    }
}

impl Pipeline {
    /// Poses the skeletons, and steps what they wear.
    pub(super) fn step_characters(&mut self, state: &mut State, world: &RapierSets<'_>) {
        let (characters, environment) = (&mut state.objects.characters, &self.environment);
        if characters.skeletons.iter().len() == 0 {
            return;
        }
        let _span = info_span!("stretch.characters").entered();
        characters.skeletons.iter_mut().for_each(|(_, skeleton)| skeleton.step(environment.dt));
        let count = state.budget.count();
        characters.share_budget(
            &mut self.wardrobe,
            count.budget.saturating_sub(count.stepped),
            count.budget,
        );
        let Characters { skeletons, garments, bone_chains, viewpoint } = characters;

        let mut pieces = self.wardrobe.pieces.take::<Piece<'_>>();
        pieces.extend(garments.iter_mut());
        pieces.sort_unstable_by_key(|(handle, garment)| (garment.skeleton(), *handle));
        let mut outfits = self.wardrobe.outfits.take::<&mut [Piece<'_>]>();
        outfits.extend(pieces.chunk_by_mut(|a, b| a.1.skeleton() == b.1.skeleton()));
        threads::for_each(&mut outfits, |outfit| {
            step_outfit(
                outfit,
                &skeletons[outfit[0].1.skeleton()],
                (environment, world),
                state.lanes,
            );
        });
        self.wardrobe.outfits.put_back(outfits);
        self.wardrobe.pieces.put_back(pieces);
        garments.iter().for_each(|(_, it)| {
            tally(&mut self.profiler.profile.garments, it.particles(), it.worn.cost)
        });
        self.profiler.lap(|profile| &mut profile.garments);

        for (_, chain) in bone_chains.iter_mut() {
            let skeleton = &skeletons[chain.skeleton()];
            chain.worn.is_wanted =
                chain.worn.claim(&chain.settings.wearing(), skeleton, *viewpoint).is_some();
            chain.step(skeleton, environment, &mut self.wardrobe.cones);
            tally(&mut self.profiler.profile.bone_chains, chain.poses().len(), chain.worn.cost);
        }
        self.profiler.lap(|profile| &mut profile.bone_chains);
    }
}

fn tally(phase: &mut Phase, particles: usize, cost: Cost) {
    if cost.substeps > 0 { phase.count(particles, cost.substeps) } else { phase.asleep += 1 }
}
