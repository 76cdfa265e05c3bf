//! A link with an end on an object.
//!
//! ```text
//! T = k·(l − rest) + c·(l − l_start)/h = K·(l − onset)        K = k + c/h
//! ```
//!
//! The tension `T` stays above zero for a cord, and under the force at which the link yields.

use super::super::super::Link;
use super::super::math::{Block, Point, direction};
use super::super::solver::{Freedom, LEAST_STRAIN, Substep, System};
use super::spot::{Spot, Stage};

/// An iteration is the last if it leaves the tension this near to what its linear model said.
const UNFORESEEN_SHARE: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct LinkTerm {
    pub bond: usize,
    pub spots: [Spot; 2],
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
        bond: usize,
        spots: [Spot; 2],
        link: &Link,
        stage: &Stage<'_>,
        system: &System,
        substep: &Substep,
    ) -> Option<Self> {
        let law = link.bond_law()?;
        let [rest, elastic, damping] = [law.rest, law.stiffness, law.damping].map(f64::from);
        let start = (stage.start(spots[1]) - stage.start(spots[0])).norm();
        let was_slack = law.tension_only && start < rest;
        let stiffness = elastic + damping / substep.bdf.h;
        // A cord's damper takes hold only where the cord does.
        let remembered = if was_slack { 0.0 } else { start - rest };
        let least = if law.tension_only { 0.0 } else { f64::NEG_INFINITY };
        Some(Self {
            bond,
            spots,
            stiffness,
            onset: rest + remembered * (1.0 - elastic / stiffness),
            bounds: [least, law.yield_force.map_or(f64::INFINITY, f64::from)],
            limit: was_slack.then_some(0.0),
            chord: stage.chord(spots, system),
            tension: link.force().into(),
            was_slack,
        })
    }

    pub fn assemble(&self, stage: &Stage<'_>, system: &mut System) {
        let (n, length) = (direction(self.chord), self.chord.norm());
        let (tension, along) = match self.limit {
            Some(tension) => (tension, 0.0),
            None => (self.stiffness * (length - self.onset), self.stiffness),
        };
        let across = self.tension.max(0.0) / length.max(0.5 * self.onset);
        let stiffness =
            n * (n * (along - across)).transpose() + Block::from_diagonal_element(across);
        stage.add_spring(self.spots, n * tension, &stiffness, system);
    }

    /// Follows an iteration, and returns whether it needs another.
    pub fn update(&mut self, stage: &Stage<'_>, system: &System, may: Freedom) -> bool {
        let (chord, [least, most]) = (stage.chord(self.spots, system), self.bounds);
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

    /// On the first spot, as last solved.
    pub fn force(&self) -> Point {
        direction(self.chord) * self.tension
    }

    pub fn was_snatched(&self) -> bool {
        self.was_slack && self.tension > 0.0
    }
}
