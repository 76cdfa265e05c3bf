//! The cross-section of a rope's mesh in 2D: the two edges of a strip.

use rapier2d::prelude::*;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Section {}

impl Section {
    /// Whether an open end leaves a hole.
    pub const HOLLOW: bool = false;

    /// Unit vectors across the x axis, each with its texture coordinate.
    pub fn outline(self) -> impl Iterator<Item = (Vector, f32)> {
        [(Vector::Y, 0.0), (-Vector::Y, 1.0)].into_iter()
    }
}

/// The turn about the x axis that takes the y axis towards `side`. In a plane there is none.
pub fn roll_towards(_side: Vector) -> Rotation {
    Rotation::IDENTITY
}
