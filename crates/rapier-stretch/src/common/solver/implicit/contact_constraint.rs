//! The law of one contact in one substep.

use super::Freedom;
use super::common::world::{Block, Point};

/// The force is a stiff one-sided spring along the normal, and a spring of stiffness `grip` against the
/// substep's slip. Coulomb's law is met by setting `grip = μ·N / |slip|`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ContactConstraint {
    pub normal: Point,
    pub friction: f64,
    /// A direction in the plane in which it does not move at all, as a sliding node along its rope, or zero.
    pub sliding: Point,
    /// How far it may move against the normal.
    pub room: f64,
    /// How it has moved against the surface.
    pub moved: Point,
    pub stiffness: f64,
    /// The `grip` while it sticks.
    pub firmness: f64,
    pub pressing: bool,
    grip: f64,
    /// The force along the normal: in the previous substep, and then as last solved.
    pub load: f64,
    /// As last solved.
    pub force: Point,
}

impl ContactConstraint {
    pub fn new(normal: Point, friction: f64, room: f64) -> Self {
        Self { normal, friction, room, ..Self::default() }
    }

    /// Takes it as stuck if it is expected to move by no more than `still`, and else to slide under its
    /// latest load.
    pub fn guess_friction(&mut self, expected: Point, still: f64) {
        let slip = self.across(expected).norm();
        if self.friction > 0.0 {
            let sliding = self.friction * self.load / slip;
            self.grip = if slip <= still { self.firmness } else { self.firmness.min(sliding) };
        }
    }

    /// The force, and its stiffness.
    pub fn linearise(&self) -> Option<(Point, Block)> {
        if !self.pressing && self.sliding == Point::zeros() {
            return None;
        }
        let along = self.sliding * self.sliding.transpose();
        let mut stiffness = along * self.stiffness;
        if self.pressing {
            let normal = self.normal * self.normal.transpose();
            stiffness += normal * self.stiffness + (Block::identity() - normal - along) * self.grip;
        }
        Some((self.spring(), stiffness))
    }

    /// `inertia` is the node's mass as a stiffness, and moves under `tolerance` do not count. Returns
    /// whether the contact opened or closed, and whether friction is still off.
    pub fn update(&mut self, inertia: f64, tolerance: f64, may: Freedom) -> [bool; 2] {
        self.force = self.spring();
        self.load = if self.pressing { self.stiffness * self.depth() } else { 0.0 };
        if !self.pressing {
            self.pressing = self.depth() > tolerance;
            return [self.pressing, false];
        }
        if may.letting_go && self.load < -inertia * tolerance {
            (self.pressing, self.grip) = (false, 0.0);
            return [true, false];
        }
        let (slip, limit) = (self.across(self.moved).norm(), self.friction * self.load.max(0.0));
        let surplus = self.grip * slip - limit;
        // A node that is held harder than friction allows is about to slip further than it has.
        let expected = slip + surplus.max(0.0) / inertia;
        let stuck = surplus <= 0.0 && (slip <= tolerance || self.grip == self.firmness);
        let grip = if stuck && limit > 0.0 {
            self.firmness
        } else {
            (limit / expected.max(f64::MIN_POSITIVE)).min(self.firmness)
        };
        self.grip = if may.friction { grip } else { grip.min(self.grip) };
        [false, !stuck && surplus.abs() > 0.02 * limit + inertia * tolerance]
    }

    fn spring(&self) -> Point {
        let sliding = self.sliding * (-self.stiffness * self.sliding.dot(&self.moved));
        if !self.pressing {
            return sliding;
        }
        sliding + self.normal * (self.stiffness * self.depth())
            - self.across(self.moved) * self.grip
    }

    pub fn depth(&self) -> f64 {
        -self.room - self.normal.dot(&self.moved)
    }

    pub fn in_plane(&self, vector: Point) -> Point {
        vector - self.normal * self.normal.dot(&vector)
    }

    /// The part of a move that friction resists.
    fn across(&self, vector: Point) -> Point {
        self.in_plane(vector) - self.sliding * self.sliding.dot(&vector)
    }
}
