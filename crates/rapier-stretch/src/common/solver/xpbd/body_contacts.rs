//! The contacts of particles with dynamic bodies.
//!
//! Those on a light body are solved one after another, since each moves it. Those on a heavy one share SIMD lanes.

use std::ops::Range;

use super::common::collision::Pushed;
use super::common::rapier::*;
use super::common::space;
use super::common::world::SpatialVector32;
use super::constraints::ContactConstraint;
use super::island::XpbdSubstep;
use super::met_bodies::MetBody;
use super::report::Report;
use super::rigid_bodies::RigidCopy;
use crate::base::operations::{CONTACT, LANE_CONTACT};
use crate::numerics::particles::{BLOCK, BodyContact, BodyContacts, Deviation, Particles, Plane};

/// A body is heavy if all its contacts together move it by at most this share of their depth.
const HEAVY: f32 = 0.05;
/// Fewer contacts than this are quicker alone.
const FEWEST_IN_LANES: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct BodyContactSet {
    /// One solid after another, each in the order of the slots.
    pub all: Vec<ContactConstraint<1>>,
    groups: Vec<Group>,
    batches: Vec<BodyContacts<DIM>>,
}

/// The constraints on one solid.
#[derive(Clone, Debug)]
struct Group {
    constraints: Range<usize>,
    /// If they are solved in lanes: the first of their batches. Those keep the anchors until the step ends.
    first_batch: Option<usize>,
}

impl Group {
    fn batches(&self) -> Option<Range<usize>> {
        self.first_batch.map(|first| first..first + self.constraints.len().div_ceil(BLOCK))
    }

    /// The batch and the lane of one of its constraints.
    fn lane_of(&self, constraint: usize) -> Option<(usize, usize)> {
        let place = constraint - self.constraints.start;
        Some((self.first_batch? + place / BLOCK, place % BLOCK))
    }
}

impl ContactConstraint<1> {
    fn for_lanes(&self) -> BodyContact<DIM> {
        BodyContact {
            plane: self.plane,
            anchor: self.friction_anchor.place.into(),
            arm: self.arm.into(),
        }
    }
}

impl BodyContactSet {
    pub fn clear(&mut self) {
        self.all.clear();
        self.groups.clear();
        self.batches.clear();
    }

    /// Those that have been added since the last call are on one solid.
    pub fn end_group(&mut self) {
        let constraints = self.groups.last().map_or(0, |it| it.constraints.end)..self.all.len();
        self.groups
            .extend((!constraints.is_empty()).then_some(Group { constraints, first_batch: None }));
    }

    /// Gives the slot `new` the contacts of `old`.
    pub fn copy(&mut self, old: usize, new: usize) {
        for place in 0..self.all.len() {
            if self.all[place].slots == [old] {
                self.all.push(ContactConstraint { slots: [new], ..self.latest(place) });
                self.end_group();
            }
        }
    }

    /// The work of one substep. Until they are [dealt out](Self::deal_out), all count as if they were in lanes.
    pub fn work(&self) -> u64 {
        let alone =
            self.groups.iter().filter(|it| it.first_batch.is_none() && !self.batches.is_empty());
        2 * LANE_CONTACT * self.all.len() as u64
            + CONTACT * alone.map(|it| it.constraints.len() as u64).sum::<u64>()
    }

    /// Once a step, when the bodies have their copies: puts the contacts on the heavy ones into lanes.
    pub fn deal_out(
        &mut self,
        particles: &Particles<DIM>,
        (met, copies): (&[MetBody], &[RigidCopy]),
    ) {
        for same in self.groups.chunk_by_mut(|a, b| {
            self.all[a.constraints.start].body == self.all[b.constraints.start].body
        }) {
            let all = &self.all[same[0].constraints.start..same[same.len() - 1].constraints.end];
            let Some(copy) = all[0].body.and_then(|body| met[body].copy).map(|it| &copies[it])
            else {
                continue;
            };
            let give = |it: &ContactConstraint<1>| {
                copy.greatest_mobility(it.arm) / particles.inv_mass(it.slots[0])
            };
            let is_heavy =
                all[0].pushed != Pushed::Body && all.iter().map(give).sum::<f32>() <= HEAVY;
            for group in
                same.iter_mut().filter(|it| is_heavy && it.constraints.len() >= FEWEST_IN_LANES)
            {
                let own = &self.all[group.constraints.clone()];
                if own.is_sorted_by(|a, b| a.slots < b.slots) {
                    group.first_batch = Some(self.batches.len());
                    let batch = |some: &[ContactConstraint<1>]| {
                        BodyContacts::new(some.iter().map(|it| (it.slots[0], it.for_lanes())))
                    };
                    self.batches.extend(own.chunks(BLOCK).map(batch));
                }
            }
        }
    }

    /// Gives a constraint another `plane` and `arm`, and moves its anchor by `shift`.
    pub fn turn(&mut self, place: usize, (plane, arm): (Plane<DIM>, Vector), shift: Vector) {
        let mut turned = ContactConstraint { plane, arm, ..self.latest(place) };
        turned.friction_anchor.place += shift;
        if let Some((batch, lane)) = self.lane_of(place) {
            self.batches[batch].set(lane, turned.for_lanes());
        }
        self.all[place] = turned;
    }

    /// Returns the work that it took.
    pub fn solve(
        &mut self,
        particles: &mut Particles<DIM>,
        (met, copies): (&[MetBody], &mut [RigidCopy]),
        report: &mut Report,
        &XpbdSubstep { h, remaining, .. }: &XpbdSubstep,
    ) -> u64 {
        let mut work = 0;
        for group in &self.groups {
            let (own, count) =
                (&mut self.all[group.constraints.clone()], group.constraints.len() as u64);
            let body = own[0].body.and_then(|body| Some((&met[body], met[body].copy?)));
            let Some((batches, (body, copy))) = group.batches().zip(body) else {
                for constraint in own {
                    let push = constraint.solve(particles, (met, copies), remaining, h);
                    report.add(constraint, push);
                }
                work += CONTACT * count;
                continue;
            };
            let deviation = deviation(body, &copies[copy]);
            let pushes = particles.solve_body_contacts(
                &mut self.batches[batches],
                &deviation,
                own[0].friction,
                remaining,
            );
            let moments = Vector::AXES
                .into_iter()
                .zip(pushes.by_arm)
                .map(|(axis, push)| space::moment(axis, push.into()));
            let push = SpatialVector32 { linear: pushes.sum.into(), angular: moments.sum() };
            if pushes.deepest > 0.0 && push.dot(push).is_finite() {
                copies[copy].take_push(push * -1.0, pushes.deepest, h);
            }
            work += 2 * LANE_CONTACT * count;
        }
        work
    }

    /// Ends a step: takes the anchors and the pushes out of the lanes.
    pub fn gather_in(&mut self, report: &mut Report) {
        for group in &self.groups {
            for (place, (batch, lane)) in
                group.constraints.clone().map_while(|it| Some((it, group.lane_of(it)?)))
            {
                self.all[place].friction_anchor.place = self.batches[batch].anchor(lane).into();
                report.add(&self.all[place], self.batches[batch].pushed(lane).into());
            }
        }
    }

    fn lane_of(&self, place: usize) -> Option<(usize, usize)> {
        self.groups[self.groups.partition_point(|it| it.constraints.end <= place)].lane_of(place)
    }

    fn latest(&self, place: usize) -> ContactConstraint<1> {
        let mut constraint = self.all[place];
        if let Some((batch, lane)) = self.lane_of(place) {
            constraint.friction_anchor.place = self.batches[batch].anchor(lane).into();
        }
        constraint
    }
}

/// [`MetBody::deviation_at`], as the kernel takes it.
fn deviation(body: &MetBody, copy: &RigidCopy) -> Deviation<DIM> {
    let (SpatialVector32 { linear, angular }, spin) = (copy.deviation(), body.path.angular);
    Deviation {
        shift: linear.into(),
        turn: std::array::from_fn(|axis| space::swing(angular, Vector::AXES[axis]).into()),
        arc: std::array::from_fn(|axis| {
            (space::swing(spin, space::swing(spin, Vector::AXES[axis])) * copy.sagitta).into()
        }),
    }
}
