//! Finding a place on an object to tie something to.

use super::Stretch;
use super::common::rapier::*;
use super::common::world::Anchor;
use crate::base::{ObjectHandle, Result, StretchError, check};

/// Ties.
impl Stretch {
    /// The point of a rope, or the particle of a cloth, a soft body or a solid, that is nearest to `point`, which
    /// is in world space, in m.
    pub fn anchor_near(
        &self,
        object: impl Into<ObjectHandle>,
        point: impl Into<Vector>,
    ) -> Result<Anchor> {
        let point = check::vector("point", point.into())?;
        let nearest = |positions: &[Vector]| {
            let distance = |&index: &usize| positions[index].distance_squared(point);
            (0..positions.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
        };
        match object.into() {
            ObjectHandle::Rope(it) => {
                Ok(Anchor::on_rope(it, self.rope(it)?.nearest(point)?.distance))
            }
            ObjectHandle::Cloth(it) => {
                Ok(Anchor::on_cloth(it, nearest(self.cloth(it)?.positions())))
            }
            ObjectHandle::SoftShell(it) => {
                Ok(Anchor::on_soft_shell(it, nearest(self.soft_shell(it)?.positions())))
            }
            ObjectHandle::SoftSolid(it) => {
                Ok(Anchor::on_soft_solid(it, nearest(self.soft_solid(it)?.positions())))
            }
            other => Err(StretchError::invalid(
                "object",
                other.kind(),
                "a rope, a cloth or a soft body, or a solid",
            )),
        }
    }
}
