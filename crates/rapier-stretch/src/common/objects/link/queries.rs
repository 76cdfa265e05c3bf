//! Pointing at a link, and slashing at it.

use super::Link;
use super::common::collision::{Blade, cast_on_segment};
use super::common::rapier::*;
use super::common::world::F32_ROUNDING;
use crate::base::Result;

/// Where a ray meets a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkHit {
    /// How far along the ray, in lengths of its direction.
    pub time_of_impact: f32,
    /// The unit normal there, from the link's line towards the ray.
    pub normal: Vector,
    /// How far it is from the first end to the second, from 0 to 1.
    pub share: f32,
}

impl Link {
    /// Where `ray` first comes within `radius` metres of the line between its ends, if that is within
    /// `max_time_of_impact` lengths of its direction. A link has no thickness of its own.
    pub fn cast_ray(&self, ray: &Ray, max_time_of_impact: f32, radius: f32) -> Option<LinkHit> {
        // A line with no width would be hit or missed by rounding.
        let least = F32_ROUNDING * (self.length() + ray.origin.distance(self.ends()[0]));
        let hit = cast_on_segment(ray, max_time_of_impact, self.ends(), radius.max(least))?;
        Some(LinkHit { time_of_impact: hit.time_of_impact, normal: hit.normal, share: hit.share })
    }

    /// Whether the line between its ends crosses `blade`: a triangle in 3D, or a segment in 2D, in world space, in m.
    pub fn crosses(&self, blade: [impl Into<Vector>; DIM]) -> Result<bool> {
        Ok(Blade::new(blade)?.crossing(self.ends()).is_some())
    }
}
