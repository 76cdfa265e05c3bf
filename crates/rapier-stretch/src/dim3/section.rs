//! The cross-section of a rope's mesh in 3D: a regular polygon.

use std::f32::consts::TAU;

use rapier3d::prelude::*;

use super::RopeMesh;
use crate::base::Result;
use crate::base::check;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    sides: usize,
}

impl Default for Section {
    fn default() -> Self {
        Self { sides: 8 }
    }
}

impl Section {
    /// Whether an open end leaves a hole.
    pub const HOLLOW: bool = true;

    /// Unit vectors across the x axis, each with its texture coordinate. The first comes again as the
    /// last, for the texture's seam.
    pub fn outline(self) -> impl Iterator<Item = (Vector, f32)> {
        (0..=self.sides).map(move |corner| {
            let share = corner as f32 / self.sides as f32;
            let (sine, cosine) = libm::sincosf(TAU * share.fract());
            (Vector::new(0.0, cosine, sine), share)
        })
    }
}

/// The turn about the x axis that takes the y axis towards `side`.
pub fn roll_towards(side: Vector) -> Rotation {
    Rotation::from_rotation_x(libm::atan2f(side.z, side.y))
}

impl RopeMesh {
    /// Sets how many sides the tube has, from 3 to 64, from the next update on. Default: 8.
    pub fn set_sides(&mut self, sides: usize) -> Result<()> {
        self.section.sides = check::within("sides", sides, 3..=64)?;
        Ok(())
    }
}
