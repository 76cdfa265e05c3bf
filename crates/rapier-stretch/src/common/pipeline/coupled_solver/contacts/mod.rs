//! Contact of ropes with each other, and with cloth and soft bodies.
//!
//! Each contact's plane comes from the start of the substep, while the two are still apart. Two ropes are
//! solved together. A point of a particle body's surface is not among the unknowns, since a towel on a line would
//! fill the system: it gives way by its compliance, and its particles are moved afterwards. A particle
//! in `n` contacts lends each of them `1/n` of its mass, so that together they do not overshoot.

mod pairs;

use super::common;
use super::particle_proxy::ParticleProxies;
use super::term_point::{Participants, TermPoint, apply_force};
use crate::base::RopeHandle;
use common::collision::{CollisionProperties, Facet, FrictionAnchor, SegmentBoxes};
use common::coupling::SolverBody;
use common::objects::rope::Rope;
use common::pipeline::object_store::Ropes;
use common::rapier::*;
use common::solver::implicit::{ContactConstraint, Freedom, LEAST_STRAIN, RIGID, Substep, System};
use common::world::{Point, STICKING_SPEED, narrow, wide};

/// Two ropes are springy against each other, as rigid ones would wedge. The spring is [`SQUASHY`] times as
/// stiff as their inertia, and bears their tensions when it is pressed in by this share of their distance.
const SQUASH: f64 = 0.1;
const SQUASHY: f64 = 30.0;
/// Contacts fill the system, and a violent tangle could take minutes. So after this many products of blocks, which
/// is about a second, an island has no more of them for the rest of the step.
const MOST_WORK: u64 = 100_000_000;
/// What one contact adds to an iteration, in the same unit.
const CONTACT_WORK: u64 = 20;

/// A point of a facet.
#[derive(Clone, Copy, Debug)]
struct Patch {
    facet: Facet,
    /// Proxies, and their shares.
    corners: [(usize, f64); DIM],
}

#[derive(Clone, Copy, Debug)]
struct RopeObjectContact {
    /// The second is where a point of a particle body would be with no contact.
    points: [TermPoint; 2],
    patch: Option<Patch>,
    /// From the first point to the second: at the start, or where they last held.
    chord: Point,
    /// On the first point.
    constraint: ContactConstraint,
    inertia: f64,
    /// At which the two rest.
    distance: f64,
    /// Of two ropes: the sum of their latest tensions.
    tension: f64,
}

#[derive(Clone, Debug, Default)]
pub struct RopeObjectContacts {
    /// Those that a rope may reach in this step.
    facets: Vec<Facet>,
    /// Of the cloths and soft bodies.
    members: Vec<CollisionProperties>,
    boxes: SegmentBoxes,
    all: Vec<RopeObjectContact>,
    dt: f64,
    /// In this step.
    work: u64,
}

impl RopeObjectContact {
    /// Of an overlap, at most the share `recovery` of the `distance` is undone in this substep.
    fn new(
        points: [TermPoint; 2],
        chord: Point,
        distance: f64,
        friction: f64,
        recovery: f64,
    ) -> Option<Self> {
        let room = (chord.norm() - distance).max(-recovery * distance);
        let constraint =
            ContactConstraint::new(-chord.try_normalize(1e-6 * distance)?, friction, room);
        Some(Self { points, patch: None, chord, constraint, inertia: 0.0, distance, tension: 0.0 })
    }

    fn on(self, patch: Patch, rope: &Rope, segment: usize) -> Self {
        let anchor = rope.friction_anchors.get((patch.facet, segment));
        let slip = anchor.map(|it| self.constraint.in_plane(-wide(it.place)));
        Self { patch: Some(patch), chord: self.chord + slip.unwrap_or_default(), ..self }
    }

    /// A move that does not count.
    fn tolerance(&self) -> f64 {
        100.0 * LEAST_STRAIN * self.distance
    }

    fn corners(&self) -> impl Iterator<Item = (usize, f64)> + use<> {
        self.patch.into_iter().flat_map(|patch| patch.corners)
    }

    /// Once the proxies have been moved. They give less than each of their contacts expects.
    fn friction_anchor(
        &self,
        proxies: &ParticleProxies,
    ) -> Option<(RopeHandle, (Facet, usize), FrictionAnchor)> {
        let (Some(patch), TermPoint::Along { rope, segment, .. }) = (self.patch, self.points[0])
        else {
            return None;
        };
        let given: Point =
            self.corners().map(|(proxy, share)| proxies.all[proxy].moved * share).sum();
        let held =
            self.constraint.friction * self.constraint.load.max(0.0) / self.constraint.stiffness;
        let mut anchor = FrictionAnchor::new(narrow(given - self.constraint.moved));
        anchor.hold(Vector::ZERO, narrow(self.constraint.normal), held as f32);
        Some((rope, (patch.facet, segment), anchor))
    }

    fn follow(&mut self, participants: &Participants<'_>, system: &System) {
        self.constraint.moved = self.chord - participants.chord(self.points, system);
    }
}

impl RopeObjectContacts {
    /// Counts an iteration, and returns whether it can be afforded.
    pub fn afford(&mut self, system: &System) -> bool {
        if self.all.is_empty() {
            return true;
        }
        self.work += system.cost() + CONTACT_WORK * self.all.len() as u64;
        self.work <= MOST_WORK
    }

    pub fn connect(
        &mut self,
        participants: &Participants<'_>,
        system: &mut System,
        substep: &Substep,
    ) {
        for contact in &mut self.all {
            let compliance = contact.corners().map(|(proxy, share)| {
                let proxy = &participants.proxies.all[proxy];
                share * share * proxy.compliance * f64::from(proxy.shares.max(1))
            });
            let [inertia, rope] = participants.firmness(contact.points[0]);
            let constraint = &mut contact.constraint;
            constraint.firmness =
                1.0 / (compliance.sum::<f64>() + 1.0 / (RIGID * inertia).max(rope));
            constraint.stiffness = constraint.firmness;
            if contact.patch.is_none() {
                let heavier = inertia.max(participants.firmness(contact.points[1])[0]);
                constraint.stiffness =
                    SQUASHY * heavier + contact.tension / (SQUASH * contact.distance);
            }
            contact.inertia = inertia.min(constraint.stiffness);
            let still = STICKING_SPEED * substep.length_unit * substep.bdf.h;
            let still = if contact.patch.is_some() { f64::INFINITY } else { still };
            contact.constraint.guess_friction(contact.constraint.moved, still);
            participants.connect(contact.points, system);
        }
    }

    pub fn assemble(&self, participants: &Participants<'_>, system: &mut System) {
        for contact in &self.all {
            if let Some((force, stiffness)) = contact.constraint.linearise() {
                participants.add_spring(contact.points, force, &stiffness, system);
            }
        }
    }

    /// Returns whether any opened or closed, and whether friction is still off.
    pub fn update(
        &mut self,
        participants: &Participants<'_>,
        system: &System,
        may: Freedom,
    ) -> [bool; 2] {
        self.all.iter_mut().fold([false; 2], |[changed, off], contact| {
            contact.follow(participants, system);
            let outcome = contact.constraint.update(contact.inertia, contact.tolerance(), may);
            [changed || outcome[0], off || outcome[1]]
        })
    }

    /// Hands on the forces, and returns whether there were any.
    pub fn commit(
        &self,
        proxies: &mut ParticleProxies,
        (ropes, solver_bodies): (&mut Ropes, &mut [SolverBody]),
        substep: &Substep,
    ) -> bool {
        for contact in self.all.iter().filter(|contact| contact.constraint.pressing) {
            apply_force(contact.points, contact.constraint.force, (ropes, solver_bodies), substep);
            for (proxy, share) in contact.corners() {
                let proxy = &mut proxies.all[proxy];
                proxy.moved -= contact.constraint.force * (share * proxy.compliance);
            }
        }
        self.boxes.segments.iter().for_each(|&(_, rope, _)| ropes[rope].friction_anchors.clear());
        let pressing = self.all.iter().filter(|contact| contact.constraint.pressing);
        for (rope, key, anchor) in
            pressing.clone().filter_map(|contact| contact.friction_anchor(proxies))
        {
            ropes[rope].friction_anchors.insert(key, anchor);
        }
        pressing.count() > 0
    }
}
