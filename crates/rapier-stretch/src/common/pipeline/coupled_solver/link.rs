//! A link with an end on an object.
//!
//! ```text
//! T = k·(l − rest) + c·(l − l_start)/h = K·(l − onset)        K = k + c/h
//! ```
//!
//! The tension `T` stays above zero for a cord, and within the forces at which the link yields.

use super::common::objects::link::Link;
use super::common::solver::implicit::{Freedom, LEAST_STRAIN, Substep, System, UNFORESEEN_SHARE};
use super::common::world::{Block, Point, direction};
use super::term_point::{Participants, TermPoint};

#[derive(Clone, Copy, Debug)]
pub struct LinkTerm {
    pub attachment: usize,
    pub points: [TermPoint; 2],
    stiffness: f64,
    onset: f64,
    bounds: [f64; 2],
    /// The bound that the tension is held at, if any.
    limit: Option<f64>,
    chord: Point,
    /// As last solved.
    pub tension: f64,
    was_slack: bool,
}

impl LinkTerm {
    pub fn new(
        attachment: usize,
        points: [TermPoint; 2],
        link: &Link,
        participants: &Participants<'_>,
        system: &System,
        substep: &Substep,
    ) -> Option<Self> {
        let law = link.solver_law()?;
        let [rest, elastic, damping] = [law.rest, law.stiffness, law.damping].map(f64::from);
        let start = (participants.start(points[1]) - participants.start(points[0])).norm();
        let was_slack = law.tension_only && start < rest;
        let stiffness = elastic + damping / substep.bdf.h;
        // A cord's damper takes hold only where the cord does.
        let remembered = if was_slack { 0.0 } else { start - rest };
        let least = if law.tension_only { 0.0 } else { law.limited(f32::NEG_INFINITY).into() };
        Some(Self {
            attachment,
            points,
            stiffness,
            onset: rest + remembered * (1.0 - elastic / stiffness),
            bounds: [least, law.yield_force.map_or(f64::INFINITY, f64::from)],
            limit: was_slack.then_some(0.0),
            chord: participants.chord(points, system),
            tension: link.force().into(),
            was_slack,
        })
    }

    pub fn assemble(&self, participants: &Participants<'_>, system: &mut System) {
        let (n, length) = (direction(self.chord), self.chord.norm());
        let (tension, along) = match self.limit {
            Some(tension) => (tension, 0.0),
            None => (self.stiffness * (length - self.onset), self.stiffness),
        };
        let across = self.tension.max(0.0) / length.max(0.5 * self.onset);
        let stiffness =
            n * (n * (along - across)).transpose() + Block::from_diagonal_element(across);
        participants.add_spring(self.points, n * tension, &stiffness, system);
    }

    /// Follows an iteration, and returns whether it needs another.
    pub fn update(
        &mut self,
        participants: &Participants<'_>,
        system: &System,
        may: Freedom,
    ) -> bool {
        let (chord, [least, most]) = (participants.chord(self.points, system), self.bounds);
        let foreseen = direction(std::mem::replace(&mut self.chord, chord)).dot(&chord);
        let [solved, found] = [foreseen, chord.norm()].map(|l| self.stiffness * (l - self.onset));
        let tolerance = self.stiffness * LEAST_STRAIN * self.onset;
        let limit = match self.limit {
            None if may.letting_go && solved < least - tolerance => Some(least),
            None if may.letting_go && solved > most + tolerance => Some(most),
            Some(limit) if found.clamp(least, most) != limit => None,
            same => same,
        };
        self.tension = self.limit.unwrap_or(solved).clamp(least, most);
        let unforeseen =
            limit.is_none() && found - solved > tolerance + UNFORESEEN_SHARE * solved.abs();
        std::mem::replace(&mut self.limit, limit) != limit || unforeseen
    }

    /// On the first point, as last solved.
    pub fn force(&self) -> Point {
        direction(self.chord) * self.tension
    }

    pub fn was_snatched(&self) -> bool {
        self.was_slack && self.tension > 0.0
    }
}
