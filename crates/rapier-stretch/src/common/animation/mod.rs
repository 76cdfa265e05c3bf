//! Animated characters: their joints and colliders, and what garments and bone chains share.
//!
//! What is worn is simulated in the frame of one joint of its wearer, its [`Mount`]. So a teleport, a scale, a mirror
//! and a place far from the origin cost nothing, and the wearer's motion arrives as forces that the game can scale.

mod bone_collider;
mod joint_pose;
mod mount;
mod moving_frame;
#[cfg(feature = "serde")]
mod save;
mod skeleton;
mod worn;

pub use bone_collider::BoneCollider;
pub(crate) use bone_collider::Cone;
pub use joint_pose::JointPose;
pub(crate) use joint_pose::{check_joint, check_poses, outer, scale_of};
pub(crate) use mount::Mount;
pub(crate) use moving_frame::{Frame, Ride};
pub use skeleton::{Skeleton, SkeletonBuilder};
pub(crate) use worn::{LONGEST_STEP, Worn, worn_builder_methods, worn_methods};

use super::common;
