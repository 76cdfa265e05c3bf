//! The terms that join two objects in the implicit system.
//!
//! A [`Knot`] holds two points together, a [`LinkTerm`] is a spring between two, and [`RopeObjectContacts`]
//! keep them apart.

use super::common::coupling::SolverBody;
use super::common::objects::link::Link;
use super::common::pipeline::attachments::{Attachment, Owner};
use super::common::pipeline::islands::Island;
use super::common::pipeline::object_store::Ropes;
use super::common::solver::implicit::{Freedom, Substep, System};
use super::common::solver::xpbd::Deformable;
use super::common::world::{Emit, narrow};
use super::contacts::RopeObjectContacts;
use super::knot::Knot;
use super::link::LinkTerm;
use super::particle_proxy::ParticleProxies;
use super::term_point::{Participants, apply_force};
use crate::base::{LinkHandle, Set};

/// The terms of one island. It is scratch space.
#[derive(Clone, Debug, Default)]
pub struct ObjectTerms {
    pub proxies: ParticleProxies,
    knots: Vec<Knot>,
    links: Vec<LinkTerm>,
    contacts: RopeObjectContacts,
}

impl ObjectTerms {
    pub fn count(&self) -> usize {
        self.knots.len() + self.links.len() + self.contacts.count()
    }
}

/// The terms, with what they stand for.
pub struct Interactions<'a> {
    pub terms: &'a mut ObjectTerms,
    pub attachments: &'a mut [Attachment],
    pub links: &'a mut Set<LinkHandle, Link>,
}

impl Interactions<'_> {
    /// Once a step: lists the particles that are tied, or that a rope may touch within `dt`.
    pub fn begin_step(
        &mut self,
        island: &Island,
        ropes: &Ropes,
        members: &[&mut dyn Deformable],
        dt: f32,
    ) {
        let ObjectTerms { proxies, contacts, .. } = &mut *self.terms;
        proxies.clear();
        let ends =
            island.attachments.iter().flat_map(|&attachment| self.attachments[attachment].ends);
        ends.filter_map(|end| end.particle(island))
            .for_each(|particle| proxies.add(particle, true));
        contacts.survey(island, ropes, members, proxies, dt);
    }

    /// Makes the terms of a solve, once all else has its slots and its first guess. Returns the operations that
    /// went into finding contacts.
    pub fn begin(
        &mut self,
        island: &Island,
        (ropes, solver_bodies): (&Ropes, &[SolverBody]),
        system: &System,
        substep: &Substep,
    ) -> u64 {
        let ObjectTerms { proxies, knots, links, contacts } = &mut *self.terms;
        knots.clear();
        links.clear();
        let search = contacts.find(island, ropes, proxies, system, substep);
        let participants = Participants { ropes, solver_bodies, proxies };
        for &index in &island.attachments {
            let attachment = &self.attachments[index];
            let points = attachment.ends.map(|end| participants.point(end, island));
            if let Owner::Link(handle) = attachment.owner {
                links.extend(LinkTerm::new(
                    index,
                    points,
                    &self.links[handle],
                    &participants,
                    system,
                    substep,
                ));
            } else {
                knots.push(Knot::new(index, points, attachment.gap, &participants, substep));
            }
        }
        contacts.begin(&participants, substep);
        search
    }

    pub fn assemble(&self, ropes: &Ropes, solver_bodies: &[SolverBody], system: &mut System) {
        let ObjectTerms { proxies, knots, links, contacts } = &*self.terms;
        let participants = Participants { ropes, solver_bodies, proxies };
        proxies.assemble(system);
        knots.iter().for_each(|knot| knot.assemble(&participants, system));
        links.iter().for_each(|link| link.assemble(&participants, system));
        contacts.assemble(&participants, system);
    }

    /// Follows an iteration. Returns whether that calls for another, and whether friction is still off.
    pub fn update(
        &mut self,
        (ropes, solver_bodies): (&Ropes, &[SolverBody]),
        system: &System,
        may: Freedom,
    ) -> [bool; 2] {
        let ObjectTerms { proxies, links, contacts, .. } = &mut *self.terms;
        let participants = Participants { ropes, solver_bodies, proxies };
        let [changed, off] = contacts.update(&participants, system, may);
        [
            links
                .iter_mut()
                .fold(changed, |any, link| link.update(&participants, system, may) | any),
            off,
        ]
    }

    /// Ends a substep that converged, before the ropes do: hands on the forces. Returns whether there was
    /// no jolt.
    pub fn commit(
        &mut self,
        (ropes, solver_bodies): (&mut Ropes, &mut [SolverBody]),
        system: &System,
        substep: &Substep,
        emit: &mut impl Emit,
    ) -> bool {
        let ObjectTerms { proxies, knots, links, contacts } = &mut *self.terms;
        for knot in knots {
            let pull = knot.pull(&Participants { ropes, solver_bodies, proxies }, system);
            let attachment = &mut self.attachments[knot.attachment];
            (attachment.gap, attachment.pull) =
                (knot.gap, attachment.pull.lerp(&pull, substep.weight()));
            // A hold's own knot is no load on it, but only a hold that is led reads its load.
            apply_force(knot.points, -pull, (ropes, solver_bodies), substep);
        }
        for term in links.iter() {
            let Owner::Link(handle) = self.attachments[term.attachment].owner else { continue };
            let participants = Participants { ropes, solver_bodies, proxies };
            let ends = term.points.map(|point| narrow(participants.position(point, system)));
            let (tension, weight) = (term.tension as f32, substep.weight() as f32);
            self.links[handle].end_substep(ends, tension, weight, |it| emit(handle.into(), it));
            apply_force(term.points, term.force(), (ropes, solver_bodies), substep);
        }
        proxies.commit(system);
        let pressed = contacts.commit(proxies, (ropes, solver_bodies), substep);
        !pressed && !links.iter().any(LinkTerm::was_snatched)
    }
}
