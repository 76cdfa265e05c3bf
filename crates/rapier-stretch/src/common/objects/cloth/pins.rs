//! A cloth's pins, and what a teleport does to it.

use super::Cloth;
use super::common::rapier::*;
use super::common::solver::xpbd::{Deformable, pin_methods};
use super::common::world::{Anchor, check_pose};
use crate::base::Result;

impl Cloth {
    pin_methods!();

    /// Moves the whole cloth at once, with its pins on world points: each point `x` goes to
    /// `motion * x`. It keeps its shape and gains no speed.
    ///
    /// A cloth whose pins are all on bodies does this by itself when those are teleported.
    pub fn teleport(&mut self, motion: Pose) -> Result<()> {
        self.carry(check_pose("motion", motion)?);
        self.body.carry_pins(motion);
        Ok(())
    }

    /// Follows a move of the whole world by `shift`.
    pub(crate) fn translate(&mut self, shift: Vector) {
        self.body.translate(shift);
        let poses =
            self.max_distances.iter_mut().flat_map(|it| it.from.iter_mut().chain(&mut it.to));
        poses.for_each(|point| *point += shift);
    }
}
