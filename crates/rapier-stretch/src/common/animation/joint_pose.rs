//! Where a joint is.

use std::ops::Mul;

use super::common::rapier::*;
use super::common::space;
use crate::base::{Result, StretchError, check};

/// The map from a joint's own frame to another, such as the world. It may scale, shear and mirror.
///
/// It converts from Rapier's `Pose`, from glam's `Mat4` (`Mat3` in 2D), and from the columns of such a matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointPose {
    /// Its rotation and scale.
    pub matrix: Matrix,
    /// Where its origin is, in m.
    pub translation: Vector,
}

impl JointPose {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self { matrix: Matrix::IDENTITY, translation: Vector::ZERO };

    /// The pose that scales along each axis, then turns, and then moves.
    pub fn new(
        translation: impl Into<Vector>,
        rotation: Rotation,
        scale: impl Into<Vector>,
    ) -> Self {
        let matrix = space::matrix_of(rotation) * Matrix::from_diagonal(scale.into());
        Self { matrix, translation: translation.into() }
    }

    /// The pose that only moves.
    pub fn from_translation(translation: impl Into<Vector>) -> Self {
        Self { translation: translation.into(), ..Self::IDENTITY }
    }

    /// Where it takes a point of the joint's frame.
    #[inline]
    pub fn transform_point(&self, point: Vector) -> Vector {
        self.matrix * point + self.translation
    }

    /// The map back.
    pub fn inverse(&self) -> Self {
        let matrix = self.matrix.inverse();
        Self { matrix, translation: -(matrix * self.translation) }
    }

    /// Its rotation, without its scale. A mirror counts as a negative scale along x.
    pub fn rotation(&self) -> Rotation {
        space::rotation_of(self.matrix)
    }

    /// The `share` of the way to another pose. Each axis keeps its length as it turns.
    pub(crate) fn towards(&self, to: &Self, share: f32) -> Self {
        if share >= 1.0 {
            return *to;
        }
        let axis = |i: usize| {
            let (from, to) = (self.matrix.col(i), to.matrix.col(i));
            let length = from.length() + (to.length() - from.length()) * share;
            (from.lerp(to, share).normalize_or_zero() * length).to_array()
        };
        let matrix = Matrix::from_cols_array_2d(&std::array::from_fn(axis));
        let between = Self {
            matrix,
            translation: self.translation + (to.translation - self.translation) * share,
        };
        // There is no way through a mirror or half a turn.
        if between.is_sound() { between } else { *to }
    }

    #[inline]
    pub(crate) fn is_sound(&self) -> bool {
        let squares =
            Vector::from_array(std::array::from_fn(|i| self.matrix.col(i).length_squared()));
        let determinant = self.matrix.determinant();
        (squares.cmpge(Vector::splat(1e-10)) & squares.cmple(Vector::splat(1e10))).all()
            && determinant * determinant > 1e-6 * squares.element_product()
            && self.translation.length_squared() <= 1e24
    }
}

impl Default for JointPose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `parent * child` is the pose of a child that is given in its parent's frame.
impl Mul for JointPose {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            matrix: self.matrix * child.matrix,
            translation: self.transform_point(child.translation),
        }
    }
}

impl From<&Self> for JointPose {
    #[inline]
    fn from(pose: &Self) -> Self {
        *pose
    }
}

impl From<Pose> for JointPose {
    #[inline]
    fn from(pose: Pose) -> Self {
        Self { matrix: space::matrix_of(pose.rotation), translation: pose.translation }
    }
}

impl From<[[f32; DIM + 1]; DIM + 1]> for JointPose {
    #[inline]
    fn from(columns: [[f32; DIM + 1]; DIM + 1]) -> Self {
        let column = |i: usize| std::array::from_fn(|axis| columns[i][axis]);
        Self {
            matrix: Matrix::from_cols_array_2d(&std::array::from_fn(column)),
            translation: Vector::from_array(column(DIM)),
        }
    }
}

impl From<space::Homogeneous> for JointPose {
    #[inline]
    fn from(matrix: space::Homogeneous) -> Self {
        matrix.to_cols_array_2d().into()
    }
}

/// How much a matrix magnifies: the root mean square of its axes.
#[inline]
pub(crate) fn scale_of(matrix: Matrix) -> f32 {
    ((0..DIM).map(|i| matrix.col(i).length_squared()).sum::<f32>() / DIM as f32).sqrt()
}

/// The matrix `a·bᵀ`.
#[inline]
pub(crate) fn outer(a: Vector, b: Vector) -> Matrix {
    Matrix::from_cols_array_2d(&b.to_array().map(|b| (a * b).to_array()))
}

/// Checks that there is a sound pose for each of so many `joints`.
pub(crate) fn check_poses(field: &'static str, poses: &[JointPose], joints: usize) -> Result<()> {
    check::one_for_each(field, poses.len(), (joints, "joints"))?;
    let Some(joint) = poses.iter().position(|pose| !pose.is_sound()) else { return Ok(()) };
    let JointPose { matrix, translation } = poses[joint];
    let value = format_args!("the axes {matrix} at {translation} for joint {joint}");
    Err(StretchError::invalid(
        field,
        value,
        "finite and invertible, with scales from 1e-5 to 1e5, and within 1e12 of the origin",
    ))
}

pub(crate) fn check_joint(field: &'static str, joint: usize, joints: usize) -> Result<usize> {
    if joint < joints {
        return Ok(joint);
    }
    Err(StretchError::invalid(
        field,
        format_args!("joint {joint}"),
        format!("below {joints}, the number of joints"),
    ))
}
