//! The joint that something is worn on, and the colliders that it meets.

use super::bone_collider::Cone;
use super::common::rapier::*;
use super::joint_pose::{JointPose, scale_of};
use super::moving_frame::Frame;
use super::skeleton::Skeleton;
use crate::base::{Result, StretchError};

/// It defines the *local* space of what is worn. That has its origin at the joint, and the world's units as they are in
/// the rest pose.
#[derive(Clone, Debug)]
pub(crate) struct Mount {
    pub joint: usize,
    /// From local space to the joint's own frame.
    pub(super) axes: Matrix,
    pub(super) colliders: Vec<[Ball; 2]>,
    /// The colliders in the bind pose.
    pub cones: Vec<Cone>,
}

/// One end of a collider, in the frame of its joint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ball {
    pub joint: usize,
    pub center: Vector,
    pub radius: f32,
}

impl Mount {
    /// `bind` gives each joint's bind pose in local space. `chosen` are the colliders to meet, if not all.
    pub fn new(
        skeleton: &Skeleton,
        joint: usize,
        bind: impl Fn(usize) -> JointPose,
        chosen: Option<&[usize]>,
    ) -> Result<Self> {
        let (all, rest) = (&skeleton.rig.colliders, skeleton.rest_pose());
        if let Some(index) = chosen.into_iter().flatten().find(|&&index| index >= all.len()) {
            let allowed = format!("below {}, the number of the skeleton's colliders", all.len());
            return Err(StretchError::invalid("colliders", index, allowed));
        }
        let met =
            all.iter().enumerate().filter(|(index, _)| chosen.is_none_or(|it| it.contains(index)));
        let colliders: Vec<_> = met
            .map(|(_, collider)| {
                [0, 1].map(|end| {
                    let (joint, matrix) = (collider.joints[end], rest[collider.joints[end]].matrix);
                    Ball {
                        joint,
                        center: matrix.inverse() * collider.offsets[end],
                        radius: collider.radii[end] / scale_of(matrix),
                    }
                })
            })
            .collect();
        let at_rest = |balls: &[Ball; 2]| Cone {
            centers: balls.map(|it| bind(it.joint).transform_point(it.center)),
            radii: balls.map(|it| it.radius * scale_of(bind(it.joint).matrix)),
        };
        Ok(Self {
            joint,
            axes: bind(joint).matrix.inverse(),
            cones: colliders.iter().map(at_rest).collect(),
            colliders,
        })
    }

    /// Local space, where the joints have this `pose`.
    #[inline]
    pub fn frame(&self, pose: &[JointPose]) -> Frame {
        let JointPose { matrix, translation } = pose[self.joint];
        Frame::new(JointPose { matrix: matrix * self.axes, translation })
    }

    /// The colliders in that pose, in local space.
    pub fn cones(&self, pose: &[JointPose], frame: &Frame) -> impl Iterator<Item = Cone> {
        let shrink = 1.0 / frame.scale;
        self.colliders.iter().map(move |balls| Cone {
            centers: balls.map(|it| frame.local_point(&pose[it.joint], it.center)),
            radii: balls.map(|it| it.radius * scale_of(pose[it.joint].matrix) * shrink),
        })
    }

    /// Leaves out the colliders with an end on a joint for which `is_left_out` is true.
    pub fn leave_out(&mut self, is_left_out: impl Fn(usize) -> bool) {
        let is_kept = |balls: &[Ball; 2]| !balls.iter().any(|it| is_left_out(it.joint));
        let mut kept = self.colliders.iter().map(is_kept);
        self.cones.retain(|_| kept.next() == Some(true));
        self.colliders.retain(is_kept);
    }
}
