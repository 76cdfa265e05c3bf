//! The axes that Rapier's joints turn about, in 3D.

use rapier3d::prelude::*;

use super::HingeChainBuilder;

/// An angular axis of a joint's frame, in world space.
pub fn turning_axis(frame: Rotation, axis: usize) -> AngVector {
    frame * Vector::AXES[axis]
}

/// The torque that Rapier's row for a locked angular axis applies for each unit of its impulse.
///
/// The row holds one imaginary part of the quaternion between the frames at zero, so it is that
/// part's gradient, which is half as long as the axis.
pub fn locked_axis([first, second]: [Rotation; 2], axis: usize) -> AngVector {
    let (between, axis) = (first.inverse() * second, Vector::AXES[axis]);
    first * (axis * between.w + between.xyz().cross(axis)) * 0.5_f32.copysign(between.w)
}

/// The frame of the hinges of a chain through `points`. They turn about its x axis.
pub fn hinge_frame(axis: Option<Vector>, points: &[Vector], gravity: Vector) -> Rotation {
    let along = (points[1] - points[0]).normalize();
    let across = |other: Vector| {
        let normal = other.normalize_or_zero().cross(along);
        (normal.length() > 1e-3).then(|| normal.normalize())
    };
    let chosen = || {
        let bent = points[2..].iter().find_map(|&point| across(point - points[1]));
        let normal = bent.or_else(|| across(gravity)).or_else(|| across(Vector::X));
        let normal = normal.or_else(|| across(Vector::Y)).unwrap_or(Vector::Z);
        normal * normal[normal.abs().max_position()].signum()
    };
    Rotation::from_rotation_arc(Vector::X, axis.map_or_else(chosen, Vector::normalize))
}

impl HingeChainBuilder {
    /// The axis of every hinge, in world space.
    ///
    /// Default: at right angles to the plane that the chain is built in or, for a straight one, that it
    /// would fall in; its largest component is positive. That is +z for a chain in the x-y plane.
    pub fn axis(mut self, axis: impl Into<Vector>) -> Self {
        self.axis = Some(axis.into());
        self
    }
}
