//! Two points that are held together.

use super::super::contact::RIGID;
use super::super::hold::narrowed;
use super::super::math::{Block, Point};
use super::super::solver::{STIFFEST, Substep, System};
use super::spot::{Spot, Stage};

/// A knot is this much stiffer than a segment of its rope.
const FIRMER: f64 = 1e3;

/// A spring of no length, too stiff to give. Unlike a shared unknown, it lets ties run in loops.
#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub bond: usize,
    pub spots: [Spot; 2],
    /// From the second spot to the first, at the end of the substep.
    pub gap: Point,
    stiffness: f64,
}

impl Knot {
    pub fn new(
        bond: usize,
        spots: [Spot; 2],
        gap: Point,
        stage: &Stage<'_>,
        substep: &Substep,
    ) -> Self {
        let [inertia, rope] = stage.firmness(spots[0]);
        Self {
            bond,
            spots,
            gap: narrowed(gap, substep.bdf.h, substep.length_unit),
            stiffness: (FIRMER * rope).max(RIGID * inertia).min(STIFFEST * inertia),
        }
    }

    /// The force on the second spot, as last solved.
    pub fn pull(&self, stage: &Stage<'_>, system: &System) -> Point {
        (stage.chord(self.spots, system) + self.gap) * -self.stiffness
    }

    pub fn assemble(&self, stage: &Stage<'_>, system: &mut System) {
        let stiffness = Block::from_diagonal_element(self.stiffness);
        stage.add_spring(self.spots, -self.pull(stage, system), &stiffness, system);
    }
}
