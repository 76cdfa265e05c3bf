//! The axes that Rapier's joints turn about, in 2D. There is only one.

use rapier2d::prelude::*;

/// An angular axis of a joint's frame, in world space.
pub fn turning_axis(_frame: Rotation, _axis: usize) -> AngVector {
    1.0
}

/// The torque that Rapier's row for a locked angular axis applies for each unit of its impulse.
pub fn locked_axis(_frames: [Rotation; 2], _axis: usize) -> AngVector {
    1.0
}

/// The frame of a chain's hinges.
pub fn hinge_frame(_axis: Option<Vector>, _points: &[Vector], _gravity: Vector) -> Rotation {
    Rotation::IDENTITY
}
