//! The path that Rapier gave a body in one step, and the objects' correction to it.

use super::common::world::{Point, SpatialVector64};

#[derive(Clone, Copy, Debug, Default)]
pub struct Track {
    pub travel: SpatialVector64,
    /// How far the middle of the path is from the middle of the line.
    pub bulge: Point,
    /// The acceleration that the foreseen pull gave it. The true pull takes its place.
    pub foreseen: SpatialVector64,
    /// The correction so far, and its rate. It is integrated by implicit Euler, which needs no history,
    /// and so hands on every impulse in full.
    pub offset: SpatialVector64,
    pub speed: SpatialVector64,
    /// The correction that it started the step with.
    pub inherited: SpatialVector64,
}

impl Track {
    /// A path of `travel` that ends with a velocity of `final_move` per step.
    pub fn new(travel: SpatialVector64, final_move: Point, foreseen: SpatialVector64) -> Self {
        // Under a steady acceleration a, Rapier's four substeps make the two differ by ⅜·a·dt², and the
        // path bulges by ⅛·a·dt². Going by the first velocity, a sudden stop would overshoot.
        let bulge = (travel.linear - final_move) / 3.0;
        Self { travel, bulge, foreseen, ..Self::default() }
    }

    /// The move between two shares of the step.
    pub fn between(&self, [from, to]: [f64; 2]) -> SpatialVector64 {
        let mut moved = self.travel * (to - from);
        moved.linear += self.bulge * (4.0 * (to * (1.0 - to) - from * (1.0 - from)));
        moved
    }

    /// How the correction changes in `h` seconds if nothing pulls.
    pub fn drift(&self, h: f64) -> SpatialVector64 {
        (self.speed - self.foreseen * h) * h
    }

    /// Ends a substep in which the ropes moved the body by `pulled`.
    pub fn commit(&mut self, pulled: SpatialVector64, h: f64) {
        let change = self.drift(h) + pulled;
        self.offset += change;
        self.speed = change * (1.0 / h);
    }
}
