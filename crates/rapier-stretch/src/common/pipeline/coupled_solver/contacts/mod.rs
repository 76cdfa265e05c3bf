//! Contact of ropes with each other, and with cloth and soft bodies.
//!
//! Each contact's plane comes from the start of the substep, while the two are still apart. Two ropes are
//! solved together. A point of a particle body's surface is not among the unknowns, since a towel on a line would
//! fill the system: it gives way by its compliance, and its particles are moved afterwards. A particle
//! in `n` contacts lends each of them `1/n` of its mass, so that together they do not overshoot.

mod among_ropes;
mod on_facets;

use super::common;
use super::particle_proxy::ParticleProxies;
use super::term_point::{Participants, TermPoint, apply_force};
use crate::base::RopeHandle;
use among_ropes::HeldPoint;
use common::collision::{
    CollisionProperties, Facet, FrictionAnchor, SegmentBox, SegmentBoxes, around,
};
use common::coupling::SolverBody;
use common::objects::rope::Rope;
use common::pipeline::islands::Island;
use common::pipeline::object_store::Ropes;
use common::rapier::*;
use common::solver::implicit::{ContactConstraint, Freedom, LEAST_STRAIN, RIGID, Substep, System};
use common::world::{Point, STICKING_SPEED, narrow, wide};
use on_facets::NearFacet;

/// Two ropes are springy against each other, as rigid ones would wedge. The spring is [`SQUASHY`] times as
/// stiff as their inertia, and bears their tensions when it is pressed in by this share of their distance.
const SQUASH: f64 = 0.1;
const SQUASHY: f64 = 30.0;

/// Nothing collides within this many resting distances of a hold, where knotted things overlap, or with
/// the same rope as near along it.
const CLEARANCE: f64 = 2.5;
/// A contact takes a share of its particles once its gap is under this share of its distance.
const NEAR: f64 = 0.05;
/// Two things may touch in a substep if they are within this many times their resting distance and their expected moves.
const CAUTION: f64 = 1.5;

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
    facets: Vec<NearFacet>,
    /// The most that the ropes can have moved since the step began.
    strayed: f64,
    /// Of the cloths and soft bodies.
    members: Vec<CollisionProperties>,
    boxes: SegmentBoxes,
    all: Vec<RopeObjectContact>,
    dt: f64,
    /// Where the ropes are held, in the order of the ropes.
    holds: Vec<HeldPoint>,
    /// The operations that have gone into finding contacts since they were last counted.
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

impl Rope {
    /// How far from its nodes it may touch something in a step of `dt`.
    pub(crate) fn leeway(&self, dt: f32) -> f32 {
        2.0 * (self.collision.radius + self.speed() * dt) + 0.5 * self.chain.detail.spacing as f32
    }

    fn ends_of(&self, segment: usize) -> [Point; 2] {
        [self.chain.nodes[segment].position, self.chain.nodes[segment + 1].position]
    }

    /// Each segment, with the room that it needs in this substep.
    fn segment_boxes(&self, handle: RopeHandle) -> impl Iterator<Item = SegmentBox> {
        let moved = |node: usize| {
            (self.terms.nodes[node].x - self.chain.nodes[node].position).norm_squared()
        };
        (0..self.chain.last_node()).map(move |segment| {
            let stride = moved(segment).max(moved(segment + 1)).sqrt();
            let bounds = around(
                self.ends_of(segment),
                CAUTION * (f64::from(self.collision.radius) + stride),
            );
            SegmentBox { bounds, rope: handle, segment, stride }
        })
    }
}

impl RopeObjectContacts {
    /// Finds the contacts of a solve, once the ropes have their first guess. Returns the operations that it took.
    pub fn find(
        &mut self,
        island: &Island,
        ropes: &Ropes,
        proxies: &mut ParticleProxies,
        system: &System,
        substep: &Substep,
    ) -> u64 {
        self.all.clear();
        let colliding = island.ropes.iter().map(|&handle| (handle, &ropes[handle]));
        let colliding =
            colliding.filter(|(_, it)| it.collision.collide_objects || it.collision.self_collision);
        self.boxes.fill(colliding.clone().flat_map(|(handle, rope)| rope.segment_boxes(handle)));
        if self.boxes.segments.is_empty() {
            return 0;
        }
        self.note_holds(colliding);
        self.find_among_ropes(ropes);
        self.find_on_facets(ropes, proxies, substep);

        proxies.all.iter_mut().for_each(|proxy| proxy.shares = 0);
        for contact in &mut self.all {
            contact.follow(&Participants { ropes, solver_bodies: &[], proxies }, system);
            contact.constraint.pressing = contact.constraint.depth() > -contact.tolerance();
            // Going by `pressing` alone, the shares would flicker.
            let near =
                contact.constraint.pressing || contact.constraint.room < NEAR * contact.distance;
            let corners = contact.corners().filter(|_| near);
            corners.for_each(|(proxy, share)| proxies.all[proxy].shares += u32::from(share > 0.0));
        }
        std::mem::take(&mut self.work)
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn begin(&mut self, participants: &Participants<'_>, substep: &Substep) {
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
        for own in self.boxes.segments.chunk_by(|a, b| a.rope == b.rope) {
            ropes[own[0].rope].friction_anchors.clear();
        }
        let pressing = self.all.iter().filter(|contact| contact.constraint.pressing);
        for (rope, key, anchor) in
            pressing.clone().filter_map(|contact| contact.friction_anchor(proxies))
        {
            ropes[rope].friction_anchors.insert(key, anchor);
        }
        pressing.count() > 0
    }
}
