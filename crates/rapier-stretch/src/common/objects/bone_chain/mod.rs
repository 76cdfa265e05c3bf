//! Bone chains: joints of a skeleton that swing.

mod builder;
#[cfg(feature = "serde")]
mod save;
mod solve;

use std::sync::Arc;

pub use builder::BoneChainBuilder;

use super::common;
use crate::base::{
    BoneChainSettings, Label, Result, StateHasher, bone_chain_setting_methods, label_getters,
};
use common::animation::{Cone, JointPose, Worn, worn_methods};
use common::rapier::*;
use solve::Swing;

/// A joint of a [`Skeleton`](super::common::Skeleton) and all that are below it, swinging about their animated pose: hair, a
/// tail, an ear or a strap. It gives back a pose for each joint, and moves nothing else.
#[derive(Clone, Debug)]
pub struct BoneChain {
    pub(crate) label: Label,
    pub(crate) settings: BoneChainSettings,
    pub(crate) worn: Worn,
    /// Each comes after its parent.
    bones: Arc<[Bone]>,
    swings: Vec<Swing>,
    /// In local space, at the start and at the end of the latest step.
    cones: Vec<[Cone; 2]>,
    poses: Vec<JointPose>,
    /// That of the first joint's parent.
    base: JointPose,
}

/// What never changes of a joint's bone, which reaches from the joint to its *tail*.
#[derive(Clone, Debug)]
struct Bone {
    joint: usize,
    /// Its place among the bones.
    parent: Option<usize>,
    /// The share that it has in its parent's tail, which is amid the parent's children.
    share: f32,
    /// The tail of a bone with no child, in its joint's frame.
    tip: Option<Vector>,
    /// The chain's length over the length up to its tail, squared. Its spring is that much stiffer than the tip's.
    leverage: f32,
    /// Its tail at rest, in local space, and the square of half the longest bone that ends there.
    rest_tail: Vector,
    squared_span: f32,
}

impl BoneChain {
    label_getters!();
    worn_methods!();

    /// Its joints, each after its parent. The other lists are in this order.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = usize> {
        self.bones.iter().map(|bone| bone.joint)
    }

    /// The pose of each joint after the latest step, in world space.
    pub fn poses(&self) -> &[JointPose] {
        &self.poses
    }

    /// The rotation of each joint in its parent's frame. Write these over the animation's, and leave the translations and scales.
    pub fn local_rotations(&self) -> impl ExactSizeIterator<Item = Rotation> {
        self.bones.iter().zip(&self.poses).map(|(bone, pose)| {
            let parent = bone.parent.map_or(&self.base, |parent| &self.poses[parent]);
            common::space::rotation_of(parent.matrix.inverse() * pose.matrix)
        })
    }

    /// Where each bone ends, in world space, in m. That is at its child, amid its children, or at its tip.
    pub fn tails(&self) -> impl ExactSizeIterator<Item = Vector> {
        self.swings.iter().map(|swing| self.worn.frame().pose.transform_point(swing.shown_tail))
    }

    pub(crate) fn translate(&mut self, shift: Vector) {
        self.worn.motion.translate(shift);
        self.poses.iter_mut().for_each(|pose| pose.translation += shift);
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.floats(self.tails().flat_map(|tail| tail.to_array()).chain([self.worn.weight]));
    }
}

/// Settings. A change takes effect in the next step. A bad value gives the error that the builder would, and changes
/// nothing.
impl BoneChain {
    bone_chain_setting_methods!();

    fn settings(&self) -> BoneChainSettings {
        self.settings
    }

    fn apply_settings(&mut self, new: BoneChainSettings) {
        let old = std::mem::replace(&mut self.settings, new);
        if old.radius() != new.radius() {
            self.fit_spans();
        }
    }
}
