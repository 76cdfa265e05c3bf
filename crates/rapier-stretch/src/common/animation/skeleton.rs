//! The joints of a character, which the game poses.

use std::sync::Arc;

use super::bone_collider::BoneCollider;
use super::common::rapier::*;
use super::joint_pose::{JointPose, check_poses, scale_of};
use crate::base::{Label, Result, StretchError, check, label_getters, label_setters};

/// The most joints that a skeleton has.
const MAX_JOINTS: usize = 1 << 16;

/// Describes a [`Skeleton`]. Its values are checked when it is added.
#[derive(Clone, Debug)]
#[must_use]
pub struct SkeletonBuilder {
    pub(super) rig: Rig,
    pub(super) label: Label,
}

/// What never changes of a skeleton.
#[derive(Clone, Debug)]
pub(super) struct Rig {
    pub parents: Vec<Option<usize>>,
    pub rest: Vec<JointPose>,
    pub colliders: Vec<BoneCollider>,
}

/// The joints of an animated character, which wears [garments](super::common::Garment) and
/// [bone chains](super::common::BoneChain). The game animates it, and gives it the pose before each step.
#[derive(Clone, Debug)]
pub struct Skeleton {
    pub(crate) label: Label,
    pub(super) rig: Arc<Rig>,
    /// The latest that the game gave.
    pub(super) given: Vec<JointPose>,
    /// At the end of the latest step.
    pub(super) stepped: Vec<JointPose>,
    /// The time that steps have yet to take before they reach `given`, in s.
    pub(super) lead: f32,
    /// The length of the latest step.
    pub(super) dt: f32,
    /// Whether time was skipped before the latest step, and whether it has been since.
    pub(super) skips: [bool; 2],
    /// Holds a pose while it is checked, and afterwards the one that it has replaced.
    unchecked: Vec<JointPose>,
}

impl SkeletonBuilder {
    /// `parents` has the parent of each joint, in any order, and `rest_pose` each joint's pose in world space. Garments and
    /// colliders are sized in that pose, so it should be the one that the character was modelled in.
    pub fn new(
        parents: impl IntoIterator<Item = Option<usize>>,
        rest_pose: impl IntoIterator<Item = impl Into<JointPose>>,
    ) -> Self {
        let rest = rest_pose.into_iter().map(Into::into).collect();
        Self {
            rig: Rig { parents: parents.into_iter().collect(), rest, colliders: Vec::new() },
            label: Label::default(),
        }
    }

    /// Adds a collider. They are numbered from 0 as they are added.
    pub fn collider(self, collider: BoneCollider) -> Self {
        self.colliders([collider])
    }

    /// Adds several.
    pub fn colliders(mut self, colliders: impl IntoIterator<Item = BoneCollider>) -> Self {
        self.rig.colliders.extend(colliders);
        self
    }

    label_setters!();

    pub(crate) fn build(self) -> Result<Skeleton> {
        let Self { rig, label } = self;
        let joints = check::within("the number of joints", rig.parents.len(), 1..=MAX_JOINTS)?;
        check_parents(&rig.parents)?;
        check_poses("rest_pose", &rig.rest, joints)?;
        rig.colliders.iter().enumerate().try_for_each(|(index, it)| it.check(index, joints))?;
        let [given, stepped, unchecked] = std::array::from_fn(|_| rig.rest.clone());
        Ok(Skeleton {
            label,
            rig: Arc::new(rig),
            given,
            stepped,
            lead: 0.0,
            dt: 0.0,
            skips: [false; 2],
            unchecked,
        })
    }
}

fn check_parents(parents: &[Option<usize>]) -> Result<()> {
    // The joint from which each was first reached, on the way to a root.
    let mut reached_from = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut joint = start;
        while reached_from[joint].is_none() {
            reached_from[joint] = Some(start);
            let Some(parent) = parents[joint] else { break };
            if parent >= parents.len() {
                let allowed = format!("below {}, the number of joints", parents.len());
                return Err(StretchError::invalid(
                    "parents",
                    format_args!("{parent} for joint {joint}"),
                    allowed,
                ));
            }
            let cycle = format_args!("a cycle through joint {parent}");
            check::require(reached_from[parent] != Some(start), "parents", cycle, "a tree")?;
            joint = parent;
        }
    }
    Ok(())
}

impl Skeleton {
    label_getters!();

    /// The parent of each joint.
    pub fn parents(&self) -> &[Option<usize>] {
        &self.rig.parents
    }

    /// The pose that it was built in.
    pub fn rest_pose(&self) -> &[JointPose] {
        &self.rig.rest
    }

    /// The latest pose that it was given, in world space.
    pub fn pose(&self) -> &[JointPose] {
        &self.given
    }

    /// The centre and the radius of both ends of each collider in that pose, in world space, in m.
    pub fn colliders(&self) -> impl ExactSizeIterator<Item = [(Vector, f32); 2]> {
        self.rig.colliders.iter().map(|collider| {
            [0, 1].map(|end| {
                let (pose, rest) =
                    (self.given[collider.joints[end]], self.rig.rest[collider.joints[end]].matrix);
                let center = pose.transform_point(rest.inverse() * collider.offsets[end]);
                (center, collider.radii[end] * scale_of(pose.matrix) / scale_of(rest))
            })
        })
    }

    /// Gives the pose that the joints reach at the end of the next step, in world space. Call it before each step.
    ///
    /// A pose that is not finite or cannot be inverted is an error that names the joint. The last good pose then stays.
    pub fn set_pose(&mut self, pose: impl IntoIterator<Item = impl Into<JointPose>>) -> Result<()> {
        self.take(pose)?;
        self.lead = 0.0;
        Ok(())
    }

    /// Gives the pose of a frame that came `elapsed` seconds after the one before. Call it in place of
    /// [`set_pose`](Self::set_pose) if the game animates once a frame, just before `advance` with the same time.
    /// However many steps that takes, each gets the pose of its own moment.
    pub fn advance_pose(
        &mut self,
        pose: impl IntoIterator<Item = impl Into<JointPose>>,
        elapsed: f32,
    ) -> Result<()> {
        let elapsed = check::non_negative("elapsed", elapsed)?;
        self.take(pose)?;
        // Over a step is left only if steps were dropped. The joints leap that time, towards the pose that was given before.
        if self.dt > 0.0 && self.lead > 1.01 * self.dt {
            let (lead, before) = (self.lead % self.dt, &self.unchecked);
            self.stepped
                .iter_mut()
                .zip(before)
                .for_each(|(pose, to)| *pose = pose.towards(to, 1.0 - lead / self.lead));
            (self.lead, self.skips[1]) = (lead, true);
        }
        self.lead += elapsed;
        Ok(())
    }

    fn take(&mut self, pose: impl IntoIterator<Item = impl Into<JointPose>>) -> Result<()> {
        self.unchecked.clear();
        self.unchecked.extend(pose.into_iter().take(2 * MAX_JOINTS).map(Into::into));
        check_poses("pose", &self.unchecked, self.given.len())?;
        std::mem::swap(&mut self.given, &mut self.unchecked);
        Ok(())
    }

    /// The pose at the end of the latest step.
    pub(crate) fn stepped(&self) -> &[JointPose] {
        &self.stepped
    }

    pub(crate) fn step(&mut self, dt: f32) {
        let share = dt / self.lead.max(dt);
        self.stepped
            .iter_mut()
            .zip(&self.given)
            .for_each(|(pose, given)| *pose = pose.towards(given, share));
        (self.lead, self.dt, self.skips) = ((self.lead - dt).max(0.0), dt, [self.skips[1], false]);
    }

    /// Lets the next step go straight to the latest pose.
    pub(crate) fn cut(&mut self) {
        self.lead = 0.0;
    }

    pub(crate) fn translate(&mut self, shift: Vector) {
        self.given.iter_mut().chain(&mut self.stepped).for_each(|pose| pose.translation += shift);
    }
}
