//! How far the particles and a solid have moved against each other in a step.
//!
//! A pair that has been measured with room to spare is left alone until they have strayed far enough to use that up, as
//! in a Verlet list (Verlet 1967).

use super::common::collision::Solid;
use super::common::rapier::*;
use super::common::world::SpatialVector32;

/// The share of its room that a pair may use up. Some pushes show in a stride only a substep later. In 2D there are few
/// pairs, and a single thread bears a body, so each is measured in every substep.
const USABLE: f32 = if DIM == 2 { 0.0 } else { 0.7 };

/// The move of the particles in one substep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stride {
    /// A velocity that they roughly share, and the furthest that any has moved against that.
    pub drift: Vector,
    pub length: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Straying {
    /// From the solid's pivot to the furthest place where it can meet a particle.
    arm: f32,
    so_far: f32,
    /// In the latest substep.
    pub latest: f32,
}

impl Straying {
    /// For particles that are within `bounds`.
    pub fn new(solid: &Solid, bounds: &Aabb) -> Self {
        let furthest =
            |it: &Aabb| (it.mins - solid.pivot).abs().max((it.maxs - solid.pivot).abs()).length();
        let turns = solid.body.is_some() || solid.path.angular != AngVector::default();
        Self {
            arm: if turns { furthest(bounds).min(furthest(&solid.bounds())) } else { 0.0 },
            ..Self::default()
        }
    }

    /// Adds a substep of `h`, in which the solid has moved at this `velocity`.
    pub fn advance(&mut self, stride: Stride, velocity: SpatialVector32, h: f32) {
        let spin = SpatialVector32 { linear: Vector::ZERO, ..velocity };
        self.latest = stride.length
            + (velocity.linear.distance(stride.drift) + spin.dot(spin).sqrt() * self.arm) * h;
        self.so_far += self.latest;
    }

    /// When to look again at a pair that has this much `room`.
    #[inline]
    pub fn due_after(&self, room: f32) -> f32 {
        self.so_far + USABLE * room
    }

    #[inline]
    pub fn has_reached(&self, due: f32) -> bool {
        due <= self.so_far
    }
}
