//! Two points that are held together.

use super::common::objects::rope::narrowed;
use super::common::solver::implicit::{RIGID, STIFFEST, Substep, System};
use super::common::world::{Block, Point};
use super::term_point::{Participants, TermPoint};

/// A knot is this much stiffer than a segment of its rope.
const FIRMER: f64 = 1e3;

/// A spring of no length, too stiff to give. Unlike a shared unknown, it lets ties run in loops.
#[derive(Clone, Copy, Debug)]
pub struct Knot {
    pub attachment: usize,
    pub points: [TermPoint; 2],
    /// From the second point to the first, at the end of the substep.
    pub gap: Point,
    stiffness: f64,
}

impl Knot {
    pub fn new(
        attachment: usize,
        points: [TermPoint; 2],
        gap: Point,
        participants: &Participants<'_>,
        substep: &Substep,
    ) -> Self {
        let [inertia, rope] = participants.firmness(points[0]);
        Self {
            attachment,
            points,
            gap: narrowed(gap, substep.bdf.h, substep.length_unit),
            stiffness: (FIRMER * rope).max(RIGID * inertia).min(STIFFEST * inertia),
        }
    }

    /// The force on the second point, as last solved.
    pub fn pull(&self, participants: &Participants<'_>, system: &System) -> Point {
        (participants.chord(self.points, system) + self.gap) * -self.stiffness
    }

    pub fn assemble(&self, participants: &Participants<'_>, system: &mut System) {
        let stiffness = Block::from_diagonal_element(self.stiffness);
        participants.add_spring(self.points, -self.pull(participants, system), &stiffness, system);
    }
}
