//! The velocity that an object shares with what holds it.
//!
//! Default damping acts against what is left without it, so a curtain in a train hangs as it does in a house.

use super::math::{Point, narrow};

/// A mean velocity. What cannot be moved counts as infinitely heavy.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CommonMotion {
    /// Sums of weighted velocities, and of their weights.
    driven: (Point, f64),
    ground: (Point, f64),
    free: (Point, f64),
}

impl CommonMotion {
    /// A point that goes its way whatever pulls on it.
    pub fn add_driven(&mut self, velocity: Point) {
        self.driven = (self.driven.0 + velocity, self.driven.1 + 1.0);
    }

    /// A surface that it lies on. That counts only if nothing drives it.
    pub fn add_ground(&mut self, velocity: Point) {
        self.ground = (self.ground.0 + velocity, self.ground.1 + 1.0);
    }

    pub fn add_mass(&mut self, mass: f64, velocity: Point) {
        self.free = (self.free.0 + velocity * mass, self.free.1 + mass);
    }

    /// Whether the masses count for nothing.
    pub fn is_driven(&self) -> bool {
        self.driven.1 + self.ground.1 > 0.0
    }

    pub fn velocity(&self) -> Point {
        let (sum, weight) =
            [self.driven, self.ground].into_iter().find(|it| it.1 > 0.0).unwrap_or(self.free);
        Some(sum / weight).filter(|velocity| narrow(*velocity).is_finite()).unwrap_or_default()
    }
}
