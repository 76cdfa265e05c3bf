//! The path that Rapier gave a body in one step, and the ropes' correction to it.

use super::super::math::{Point, Screw};

#[derive(Clone, Copy, Debug, Default)]
pub struct Track {
    travel: Screw,
    /// How far the middle of the path is from the middle of the line.
    bulge: Point,
    /// The acceleration that the foreseen pull gave it. The true pull takes its place.
    pub foreseen: Screw,
    /// The correction so far, and its rate. It is integrated by implicit Euler, which needs no history,
    /// and so hands on every impulse in full.
    pub offset: Screw,
    pub speed: Screw,
}

impl Track {
    /// A path of `travel` that ends with a velocity of `final_move` per step.
    pub fn new(travel: Screw, final_move: Point, foreseen: Screw) -> Self {
        // Under a steady acceleration a, Rapier's four substeps make the two differ by ⅜·a·dt², and the
        // path bulges by ⅛·a·dt². Going by the first velocity, a sudden stop would overshoot.
        let bulge = (travel.linear - final_move) / 3.0;
        Self { travel, bulge, foreseen, ..Self::default() }
    }

    /// The move between two shares of the step.
    pub fn between(&self, [from, to]: [f64; 2]) -> Screw {
        let mut moved = self.travel * (to - from);
        moved.linear += self.bulge * (4.0 * (to * (1.0 - to) - from * (1.0 - from)));
        moved
    }

    /// How the correction changes in `h` seconds if no rope pulls.
    pub fn drift(&self, h: f64) -> Screw {
        (self.speed - self.foreseen * h) * h
    }

    /// Ends a substep in which the ropes moved the body by `pulled`.
    pub fn commit(&mut self, pulled: Screw, h: f64) {
        let change = self.drift(h) + pulled;
        self.offset += change;
        self.speed = change * (1.0 / h);
    }
}
