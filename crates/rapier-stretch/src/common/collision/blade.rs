//! A blade, and where thin things cross it.

use super::common::rapier::*;
use super::common::skin;
use super::narrow_phase::weights_within;
use crate::base::{Result, StretchError, check};

/// A triangle in 3D, or a segment in 2D, in world space.
#[derive(Clone, Copy)]
pub(crate) struct Blade {
    corners: [Vector; DIM],
    normal: Vector,
}

impl Blade {
    /// Checks the corners that the game has given.
    pub fn new(corners: [impl Into<Vector>; DIM]) -> Result<Self> {
        let corners = corners.map(Into::into);
        corners.iter().try_for_each(|&corner| check::vector("blade", corner).map(drop))?;
        let allowed = "a triangle with an area, or in 2D a segment with a length";
        let flat =
            || StretchError::invalid("blade", corners.map(|corner| corner.to_array()), allowed);
        Ok(Self { corners, normal: skin::area_vector(&corners).try_normalize().ok_or_else(flat)? })
    }

    /// How far `point` is in front of its plane.
    pub fn height(&self, point: Vector) -> f32 {
        self.normal.dot(point - self.corners[0])
    }

    /// The share of the way from `a` to `b` at which that segment goes through it, if it does.
    pub fn crossing(&self, [a, b]: [Vector; 2]) -> Option<f32> {
        let (from, to) = (self.height(a), self.height(b));
        let share = ((from < 0.0) != (to < 0.0)).then(|| from / (from - to))?;
        weights_within(self.corners, a.lerp(b, share)).map(|_| share)
    }
}
