//! Contact of ropes with each other, and with cloth and soft bodies.
//!
//! Each contact's plane comes from the start of the substep, while the two are still apart. Two ropes are
//! solved together. A point of a swarm's surface is not among the unknowns, since a towel on a line would
//! fill the system: it gives way by its compliance, and its particles are moved afterwards. A particle
//! in `n` contacts lends each of them `1/n` of its mass, so that together they do not overshoot.

#[cfg(feature = "serde")]
mod save;
mod search;

use super::super::super::rapier::*;
use super::super::Rope;
use super::super::contact::{Press, RIGID, STILL};
use super::super::math::Point;
use super::super::rigging::{Carrier, Ropes};
use super::super::solver::{Freedom, LEAST_STRAIN, Substep, System};
use super::bead::{Beads, Particle};
use super::near::SegmentBoxes;
use super::spot::{self, Spot, Stage};
use crate::RopeHandle;

/// Two ropes are springy against each other, as rigid ones would wedge. The spring is [`SQUASHY`] times as
/// stiff as their inertia, and bears their tensions when it is pressed in by this share of their distance.
const SQUASH: f64 = 0.1;
const SQUASHY: f64 = 30.0;
/// Contacts fill the system, and a violent tangle could take minutes. So after this many products of blocks, which
/// is about a second, a group has no more of them for the rest of the step.
const MOST_WORK: u64 = 100_000_000;
/// What one contact adds to an iteration, in the same unit.
const CONTACT_WORK: u64 = 20;

/// A particle, an edge or a face of a swarm. It repeats its last corner as needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Facet {
    count: usize,
    corners: [Particle; DIM],
}

/// How a swarm meets ropes.
#[derive(Clone, Copy, Debug)]
struct Hide {
    thickness: f64,
    friction: f64,
    groups: InteractionGroups,
}

/// How far a segment has slipped on a facet that should have held it. The particles give less than each
/// of their contacts expects, and without this memory a rope would creep.
#[derive(Clone, Copy, Debug)]
pub struct Foothold {
    place: (Facet, usize),
    slip: Point,
}

/// A point of a facet.
#[derive(Clone, Copy, Debug)]
struct Patch {
    facet: Facet,
    /// Beads, and their shares.
    corners: [(usize, f64); DIM],
}

#[derive(Clone, Copy, Debug)]
struct Rub {
    /// The second is where a point of a swarm would be with no contact.
    spots: [Spot; 2],
    patch: Option<Patch>,
    /// From the first spot to the second: at the start, or where they last held.
    chord: Point,
    /// On the first spot.
    press: Press,
    inertia: f64,
    /// At which the two rest.
    distance: f64,
    /// Of two ropes: the sum of their latest tensions.
    tension: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Rubs {
    /// Those that a rope may reach in this step.
    facets: Vec<Facet>,
    /// By member.
    hides: Vec<Hide>,
    boxes: SegmentBoxes,
    all: Vec<Rub>,
    dt: f64,
    /// In this step.
    work: u64,
}

impl Rub {
    /// Of an overlap, at most the share `recovery` of the `distance` is undone in this substep.
    fn new(
        spots: [Spot; 2],
        chord: Point,
        distance: f64,
        friction: f64,
        recovery: f64,
    ) -> Option<Self> {
        let room = (chord.norm() - distance).max(-recovery * distance);
        let press = Press::new(-chord.try_normalize(1e-6 * distance)?, friction, room);
        Some(Self { spots, patch: None, chord, press, inertia: 0.0, distance, tension: 0.0 })
    }

    fn on(self, patch: Patch, rope: &Rope, segment: usize) -> Self {
        let known = rope.footholds.binary_search_by_key(&(patch.facet, segment), |it| it.place);
        let slip = known.map(|place| self.press.in_plane(rope.footholds[place].slip));
        Self { patch: Some(patch), chord: self.chord + slip.unwrap_or_default(), ..self }
    }

    /// A move that does not count.
    fn tolerance(&self) -> f64 {
        100.0 * LEAST_STRAIN * self.distance
    }

    fn corners(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        self.patch.into_iter().flat_map(|patch| patch.corners)
    }

    /// Once the beads have been moved.
    fn foothold(&self, beads: &Beads) -> Option<(RopeHandle, Foothold)> {
        let (Some(patch), Spot::Along { rope, segment, .. }) = (self.patch, self.spots[0]) else {
            return None;
        };
        let given: Point = self.corners().map(|(bead, share)| beads.all[bead].moved * share).sum();
        let held = self.press.friction * self.press.load.max(0.0) / self.press.stiffness;
        let slip = self.press.in_plane(self.press.moved - given).cap_magnitude(held);
        Some((rope, Foothold { place: (patch.facet, segment), slip }))
    }

    fn follow(&mut self, stage: &Stage<'_>, system: &System) {
        self.press.moved = self.chord - stage.chord(self.spots, system);
    }
}

impl Rubs {
    /// Counts an iteration, and returns whether it can be afforded.
    pub fn afford(&mut self, system: &System) -> bool {
        if self.all.is_empty() {
            return true;
        }
        self.work += system.cost() + CONTACT_WORK * self.all.len() as u64;
        self.work <= MOST_WORK
    }

    pub fn connect(&mut self, stage: &Stage<'_>, system: &mut System, substep: &Substep) {
        for rub in &mut self.all {
            let compliance = rub.corners().map(|(bead, share)| {
                let bead = &stage.beads.all[bead];
                share * share * bead.compliance * f64::from(bead.shares.max(1))
            });
            let [inertia, rope] = stage.firmness(rub.spots[0]);
            let press = &mut rub.press;
            press.firmness = 1.0 / (compliance.sum::<f64>() + 1.0 / (RIGID * inertia).max(rope));
            press.stiffness = press.firmness;
            if rub.patch.is_none() {
                let heavier = inertia.max(stage.firmness(rub.spots[1])[0]);
                press.stiffness = SQUASHY * heavier + rub.tension / (SQUASH * rub.distance);
            }
            rub.inertia = inertia.min(press.stiffness);
            let still = STILL * substep.length_unit * substep.bdf.h;
            let still = if rub.patch.is_some() { f64::INFINITY } else { still };
            rub.press.guess_friction(rub.press.moved, still);
            stage.connect(rub.spots, system);
        }
    }

    pub fn assemble(&self, stage: &Stage<'_>, system: &mut System) {
        for rub in &self.all {
            if let Some((force, stiffness)) = rub.press.linearise() {
                stage.add_spring(rub.spots, force, &stiffness, system);
            }
        }
    }

    /// Returns whether any opened or closed, and whether friction is still off.
    pub fn update(&mut self, stage: &Stage<'_>, system: &System, may: Freedom) -> [bool; 2] {
        self.all.iter_mut().fold([false; 2], |[changed, off], rub| {
            rub.follow(stage, system);
            let outcome = rub.press.update(rub.inertia, rub.tolerance(), may);
            [changed || outcome[0], off || outcome[1]]
        })
    }

    /// Hands on the forces, and returns whether there were any.
    pub fn commit(
        &self,
        beads: &mut Beads,
        (ropes, carriers): (&mut Ropes, &mut [Carrier]),
        substep: &Substep,
    ) -> bool {
        for rub in self.all.iter().filter(|rub| rub.press.pressing) {
            spot::load(rub.spots, rub.press.force, (ropes, carriers), substep);
            for (bead, share) in rub.corners() {
                let bead = &mut beads.all[bead];
                bead.moved -= rub.press.force * (share * bead.compliance);
            }
        }
        self.boxes.segments.iter().for_each(|&(_, rope, _)| ropes[rope].footholds.clear());
        let pressing = self.all.iter().filter(|rub| rub.press.pressing);
        // They were found in the order of their places.
        for (rope, foothold) in pressing.clone().filter_map(|rub| rub.foothold(beads)) {
            ropes[rope].footholds.push(foothold);
        }
        pressing.count() > 0
    }
}
