//! The joints, the colliders and the skin.

use std::f32::consts::{PI, TAU};

use rapier_stretch::dim3::prelude::*;
use rapier_stretch::dim3::rapier::prelude::{Rotation, Vector};

use crate::Mesh;

/// Declares each joint with its parent, and its place in that one's frame. No joint is turned at rest.
macro_rules! joints {
    ($($joint:ident $name:literal: $parent:expr, $offset:expr;)*) => {
        /// A joint. As a number it is its index, which is above its parent's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Joint {
            $(#[doc = concat!("`", $name, "`")] $joint,)*
        }

        impl Joint {
            /// Every joint, in order.
            pub const ALL: &[Self] = &[$(Self::$joint),*];

            /// Its name, its parent and its place in that one's frame, in m.
            pub fn info(self) -> (&'static str, Option<Self>, Vector) {
                use Joint::*;
                match self {
                    $($joint => ($name, $parent, Vector::from($offset)),)*
                }
            }
        }
    };
}

joints! {
    Pelvis "pelvis": None, [0.0, 0.98, 0.0];
    Chest "chest": Some(Pelvis), [0.0, 0.2, 0.0];
    Head "head": Some(Chest), [0.0, 0.5, 0.0];
    LeftHip "hip.l": Some(Pelvis), [0.09, -0.06, 0.0];
    LeftKnee "knee.l": Some(LeftHip), [0.0, -0.43, 0.0];
    LeftAnkle "ankle.l": Some(LeftKnee), [0.0, -0.43, 0.0];
    RightHip "hip.r": Some(Pelvis), [-0.09, -0.06, 0.0];
    RightKnee "knee.r": Some(RightHip), [0.0, -0.43, 0.0];
    RightAnkle "ankle.r": Some(RightKnee), [0.0, -0.43, 0.0];
    LeftShoulder "shoulder.l": Some(Chest), [0.19, 0.28, 0.0];
    LeftElbow "elbow.l": Some(LeftShoulder), [0.14, -0.24, 0.0];
    LeftHand "hand.l": Some(LeftElbow), [0.13, -0.22, 0.0];
    RightShoulder "shoulder.r": Some(Chest), [-0.19, 0.28, 0.0];
    RightElbow "elbow.r": Some(RightShoulder), [-0.14, -0.24, 0.0];
    RightHand "hand.r": Some(RightElbow), [-0.13, -0.22, 0.0];
    Ponytail "ponytail": Some(Head), [0.0, 0.07, -0.11];
    Ponytail1 "ponytail.1": Some(Ponytail), [0.0, -0.01, -0.08];
    Ponytail2 "ponytail.2": Some(Ponytail1), [0.0, -0.07, -0.04];
    Ponytail3 "ponytail.3": Some(Ponytail2), [0.0, -0.08, -0.01];
    Ponytail4 "ponytail.4": Some(Ponytail3), [0.0, -0.08, 0.0];
}

/// The parts of the body, from one joint to another, with the radius at each in m. The first twelve are its colliders.
pub const LIMBS: [(Joint, Joint, f32, f32); 16] = {
    use Joint::*;
    [
        (LeftHip, LeftKnee, 0.08, 0.06),
        (LeftKnee, LeftAnkle, 0.06, 0.05),
        (RightHip, RightKnee, 0.08, 0.06),
        (RightKnee, RightAnkle, 0.06, 0.05),
        (Pelvis, Chest, 0.13, 0.12),
        (Chest, Head, 0.12, 0.07),
        (Head, Head, 0.11, 0.11),
        (LeftShoulder, RightShoulder, 0.07, 0.07),
        (LeftShoulder, LeftElbow, 0.05, 0.04),
        (LeftElbow, LeftHand, 0.04, 0.04),
        (RightShoulder, RightElbow, 0.05, 0.04),
        (RightElbow, RightHand, 0.04, 0.04),
        (Ponytail, Ponytail1, 0.025, 0.035),
        (Ponytail1, Ponytail2, 0.035, 0.035),
        (Ponytail2, Ponytail3, 0.035, 0.025),
        (Ponytail3, Ponytail4, 0.025, 0.01),
    ]
};

/// The world pose of each joint, from its pose in its parent's frame.
pub(crate) fn compose(local: &[(Vector, Rotation)]) -> Vec<JointPose> {
    let mut world: Vec<JointPose> = Vec::new();
    for (joint, &(translation, rotation)) in Joint::ALL.iter().zip(local) {
        let parent = joint.info().1.map_or(JointPose::IDENTITY, |parent| world[parent as usize]);
        world.push(parent * JointPose::new(translation, rotation, Vector::ONE));
    }
    world
}

/// The pose that it is modelled in.
pub fn rest_pose() -> Vec<JointPose> {
    compose(&Vec::from_iter(Joint::ALL.iter().map(|joint| (joint.info().2, Rotation::IDENTITY))))
}

/// Twelve of them. The first four are the legs, and the last four the arms.
pub fn colliders() -> impl Iterator<Item = BoneCollider> {
    LIMBS[..12]
        .iter()
        .map(|&(from, to, a, b)| BoneCollider::tapered(from as usize, to as usize, a, b))
}

/// Its joints, with its colliders.
pub fn skeleton() -> SkeletonBuilder {
    let parents = Joint::ALL.iter().map(|joint| joint.info().1.map(|parent| parent as usize));
    SkeletonBuilder::new(parents, rest_pose()).colliders(colliders())
}

/// A skin with the shape of its colliders and its hair. Each limb is a tube with round ends.
pub fn body() -> Mesh {
    const AROUND: usize = 10;
    const RINGS: usize = 8;
    let (rest, mut mesh) = (rest_pose(), Mesh::default());
    for (from, to, from_radius, to_radius) in LIMBS {
        let ends = [(from, from_radius), (to, to_radius)]
            .map(|(joint, radius)| (rest[joint as usize].translation, radius));
        let axis = (ends[1].0 - ends[0].0).normalize_or(Vector::Y);
        let (u, v) = axis.any_orthonormal_pair();
        // The shoulders are siblings, and their bar moves with the chest.
        let joint = if from.info().1 == to.info().1 && from != to { Joint::Chest } else { from };
        mesh.add_grid([AROUND + 1, RINGS], |column, ring| {
            let (half, around) = (2 * ring / RINGS, TAU * (column % AROUND) as f32 / AROUND as f32);
            let (latitude, (center, radius)) =
                (PI * (ring - half) as f32 / (RINGS - 2) as f32, ends[half]);
            let out =
                (u * around.cos() + v * around.sin()) * latitude.sin() - axis * latitude.cos();
            (center + out * radius, [(joint, 1.0), (joint, 0.0)])
        });
    }
    mesh
}
