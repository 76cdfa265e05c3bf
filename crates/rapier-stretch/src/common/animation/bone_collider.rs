//! Colliders that ride on joints.

use super::common::rapier::*;
use super::joint_pose::check_joint;
use crate::base::{Result, StretchError, check};
use crate::numerics::particles::RoundCone;

/// A sphere, a capsule or a tapered capsule on the joints of a skeleton. It keeps garments and bone chains out, and is no
/// part of the Rapier world.
///
/// Its sizes are in m, as in the skeleton's rest pose. They grow with the joints' scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct BoneCollider {
    pub(super) joints: [usize; 2],
    pub(super) offsets: [Vector; 2],
    pub(super) radii: [f32; 2],
}

/// The hull of two spheres: a collider at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone {
    pub centers: [Vector; 2],
    pub radii: [f32; 2],
}

impl BoneCollider {
    /// A sphere (a disc in 2D) around a joint.
    pub fn sphere(joint: usize, radius: f32) -> Self {
        Self::capsule(joint, joint, radius)
    }

    /// A capsule from one joint to another, such as from a hip to its knee.
    pub fn capsule(from: usize, to: usize, radius: f32) -> Self {
        Self::tapered(from, to, radius, radius)
    }

    /// A capsule with its own radius at each end.
    pub fn tapered(from: usize, to: usize, from_radius: f32, to_radius: f32) -> Self {
        Self { joints: [from, to], offsets: [Vector::ZERO; 2], radii: [from_radius, to_radius] }
    }

    /// Moves all of it off its joints, in m along the world's axes as they are in the rest pose. Default: zero.
    pub fn offset(self, offset: impl Into<Vector>) -> Self {
        let offset = offset.into();
        self.offsets(offset, offset)
    }

    /// The same, with an offset for each end. Both ends may then be on one joint.
    pub fn offsets(mut self, from: impl Into<Vector>, to: impl Into<Vector>) -> Self {
        self.offsets = [from.into(), to.into()];
        self
    }

    /// Checks the collider with this `index`, on a skeleton of so many `joints`.
    pub(super) fn check(&self, index: usize, joints: usize) -> Result<()> {
        let check_end = |end: usize| {
            check_joint("colliders", self.joints[end], joints)?;
            check::vector("offset", self.offsets[end])?;
            check::size("radius", self.radii[end]).map(drop)
        };
        (0..2).try_for_each(check_end).map_err(|error| match error {
            StretchError::InvalidValue { field, value, allowed } => {
                StretchError::invalid(field, format_args!("{value} in collider {index}"), allowed)
            }
            other => other,
        })
    }
}

impl Cone {
    /// The `share` of the way to another.
    #[inline]
    pub fn towards(&self, to: &Self, share: f32) -> Self {
        Self {
            centers: [0, 1].map(|end| self.centers[end].lerp(to.centers[end], share)),
            radii: [0, 1].map(|end| self.radii[end] * (1.0 - share) + to.radii[end] * share),
        }
    }

    /// How far it is to another, at the end that has furthest to go.
    #[inline]
    pub fn travel_to(&self, to: &Self) -> f32 {
        let [a, b] = [0, 1].map(|end| self.centers[end].distance_squared(to.centers[end]));
        a.max(b).sqrt()
    }

    /// For the kernels, `margin` thicker. Its ends have just moved by `travels`.
    #[inline]
    pub fn round(&self, margin: f32, travels: [Vector; 2]) -> RoundCone<DIM> {
        RoundCone::new(
            self.centers.map(Into::into),
            self.radii.map(|it| it + margin),
            travels.map(Into::into),
        )
    }

    /// `d² − r²` for a point that is `d` from the centre of the nearest sphere, whose radius with the `margin` is `r`. It is
    /// negative inside.
    pub fn power(&self, point: Vector, margin: f32) -> f32 {
        let (way, radius) = self.round(margin, [Vector::ZERO; 2]).nearest_sphere(point.into());
        Vector::from(way).length_squared() - radius * radius
    }
}
