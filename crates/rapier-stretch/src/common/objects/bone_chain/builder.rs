//! Describing a bone chain.

use super::common::animation::{
    JointPose, Mount, Skeleton, Worn, check_joint, worn_builder_methods,
};
use super::common::rapier::*;
use super::solve::Swing;
use super::{Bone, BoneChain};
use crate::base::{
    BoneChainBasis, BoneChainSettings, Label, Result, SkeletonHandle, bone_chain_builder_methods,
    check, label_setters,
};

/// Describes a [`BoneChain`]. Its values are checked when it is added.
#[derive(Clone, Debug)]
#[must_use]
pub struct BoneChainBuilder {
    pub(crate) skeleton: SkeletonHandle,
    root: usize,
    colliders: Option<Vec<usize>>,
    wind: Vector,
    settings: BoneChainSettings,
    label: Label,
}

impl BoneChainBuilder {
    /// The joint `root` and all that are below it. The root turns, and stays where the animation puts it. Colliders on the chain's
    /// own joints are left out.
    pub fn new(skeleton: SkeletonHandle, root: usize) -> Self {
        Self {
            skeleton,
            root,
            colliders: None,
            wind: Vector::ZERO,
            settings: BoneChainSettings::default(),
            label: Label::default(),
        }
    }

    worn_builder_methods!();
    bone_chain_builder_methods!();
    label_setters!();

    pub(crate) fn build(self, skeleton: &Skeleton, length_unit: f32) -> Result<BoneChain> {
        self.settings.check_given()?;
        check::vector("wind", self.wind)?;
        let (parents, rest) = (skeleton.parents(), skeleton.rest_pose());
        let root = check_joint("root", self.root, parents.len())?;
        let base = parents[root].unwrap_or(root);
        let bind = |joint: usize| JointPose {
            translation: rest[joint].translation - rest[base].translation,
            ..rest[joint]
        };

        let mut bones = descendants(parents, root);
        let length = measure(
            &mut bones,
            |joint| (bind(joint), parents[joint].map(bind)),
            self.settings.tip(),
        );
        let value = format_args!("joint {root}, with no length below it");
        check::require(length > 0.0, "root", value, "a joint with a bone to swing")?;
        let mut mount = Mount::new(skeleton, base, bind, self.colliders.as_deref())?;
        mount.leave_out(|joint| bones.iter().any(|bone| bone.joint == joint));

        let mut chain = BoneChain {
            label: self.label,
            settings: BoneChainSettings {
                basis: BoneChainBasis { length_unit, length },
                ..self.settings
            },
            swings: vec![Swing::default(); bones.len()],
            cones: mount.cones.iter().map(|&cone| [cone; 2]).collect(),
            poses: vec![JointPose::IDENTITY; bones.len()],
            base: JointPose::IDENTITY,
            bones: bones.into(),
            worn: Worn::new((self.skeleton, skeleton), mount, self.wind),
        };
        chain.fit_spans();
        chain.take_pose(skeleton.pose());
        chain.show(skeleton.pose());
        Ok(chain)
    }
}

/// The bones of `root` and of the joints below it, not yet measured.
fn descendants(parents: &[Option<usize>], root: usize) -> Vec<Bone> {
    let mut children = vec![Vec::new(); parents.len()];
    parents
        .iter()
        .enumerate()
        .for_each(|(joint, parent)| parent.iter().for_each(|&it| children[it].push(joint)));
    let bone = |joint: usize, parent, siblings: usize| Bone {
        joint,
        parent,
        share: 1.0 / siblings as f32,
        tip: children[joint].is_empty().then_some(Vector::ZERO),
        leverage: 0.0,
        rest_tail: Vector::ZERO,
        squared_span: 0.0,
    };
    let (mut bones, mut done) = (vec![bone(root, None, 1)], 0);
    while let Some(children) = bones.get(done).map(|it| &children[it.joint]) {
        bones.extend(children.iter().map(|&child| bone(child, Some(done), children.len())));
        done += 1;
    }
    bones
}

/// Fills in what the bind pose decides, and returns the chain's length. `bind` gives the pose of a joint and of its parent.
fn measure(
    bones: &mut [Bone],
    bind: impl Fn(usize) -> (JointPose, Option<JointPose>),
    tip: f32,
) -> f32 {
    for index in 0..bones.len() {
        let (pose, parent) = bind(bones[index].joint);
        if let Some(local) = &mut bones[index].tip {
            let onward =
                parent.map_or(Vector::ZERO, |it| (pose.translation - it.translation) * tip);
            (*local, bones[index].rest_tail) =
                (pose.matrix.inverse() * onward, pose.translation + onward);
        }
        if let Some(parent) = bones[index].parent {
            bones[parent].rest_tail += pose.translation * bones[index].share;
        }
    }
    let mut reaches = Vec::with_capacity(bones.len());
    for index in 0..bones.len() {
        let length = bones[index].rest_tail.distance(bind(bones[index].joint).0.translation);
        reaches.push(length + bones[index].parent.map_or(0.0, |parent| reaches[parent]));
        for end in [Some(index), bones[index].parent].into_iter().flatten() {
            bones[end].squared_span = bones[end].squared_span.max(0.25 * length * length);
        }
    }
    let length = reaches.iter().copied().fold(0.0, f32::max);
    for (bone, reach) in bones.iter_mut().zip(reaches) {
        bone.leverage = (length / reach * (length / reach)).min(1e6);
    }
    length
}
