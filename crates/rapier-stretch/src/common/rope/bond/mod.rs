//! The terms that join a rope to another object, in the system that ropes are solved in.
//!
//! A [`knot`] holds two points together, a [`link`] is a spring between two, and a [`rub`] keeps two
//! apart. Cloth and soft bodies share the substeps: they move by their own constraints first, and the
//! particles that are tied or touched then enter the solve as [`bead`]s. To them the whole rigging is
//! one more constraint, which is met exactly and keeps momentum.

mod bead;
mod knot;
mod link;
mod list;
mod near;
mod rub;
mod spot;

pub(super) use bead::Beads;
pub(super) use list::{Bond, Bonds};

use super::super::Link;
use super::super::crowd::Deformable;
use super::math::narrow;
use super::rigging::{Carrier, Emit, Group, Ropes};
use super::solver::{Freedom, Substep, System};
use crate::LinkHandle;
use crate::handle::Set;
use knot::Knot;
use link::LinkTerm;
use list::Owner;
pub(super) use rub::Foothold;
use rub::Rubs;
use spot::Stage;

/// The terms of one group. It is scratch space.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub beads: Beads,
    knots: Vec<Knot>,
    links: Vec<LinkTerm>,
    rubs: Rubs,
}

/// The terms, with what they stand for.
pub struct Web<'a> {
    pub terms: &'a mut Terms,
    pub bonds: &'a mut [Bond],
    pub links: &'a mut Set<LinkHandle, Link>,
}

impl Web<'_> {
    /// Once a step: lists the particles that are tied, or that a rope may touch within `dt`.
    pub fn begin_step(
        &mut self,
        group: &Group,
        ropes: &Ropes,
        members: &[&mut dyn Deformable],
        dt: f32,
    ) {
        let Terms { beads, rubs, .. } = &mut *self.terms;
        beads.clear();
        let ends = group.bonds.iter().flat_map(|&bond| self.bonds[bond].ends);
        ends.filter_map(|end| end.particle(group)).for_each(|particle| beads.add(particle, true));
        rubs.survey(group, ropes, members, beads, dt);
        beads.sort();
    }

    /// Makes the terms of a solve, once all else has its slots and its first guess.
    pub fn connect(
        &mut self,
        group: &Group,
        (ropes, carriers): (&Ropes, &[Carrier]),
        system: &mut System,
        substep: &Substep,
    ) {
        let Terms { beads, knots, links, rubs } = &mut *self.terms;
        knots.clear();
        links.clear();
        rubs.find(group, ropes, beads, system, substep);
        let stage = Stage { ropes, carriers, beads };
        for &index in &group.bonds {
            let bond = &self.bonds[index];
            let spots = bond.ends.map(|end| stage.spot(end, group));
            stage.connect(spots, system);
            if let Owner::Link(handle) = bond.owner {
                links.extend(LinkTerm::new(
                    index,
                    spots,
                    &self.links[handle],
                    &stage,
                    system,
                    substep,
                ));
            } else {
                knots.push(Knot::new(index, spots, bond.gap, &stage, substep));
            }
        }
        rubs.connect(&stage, system, substep);
    }

    /// Counts an iteration, and returns whether the step can still afford its contacts.
    pub fn afford(&mut self, system: &System) -> bool {
        self.terms.rubs.afford(system)
    }

    pub fn assemble(&self, ropes: &Ropes, carriers: &[Carrier], system: &mut System) {
        let Terms { beads, knots, links, rubs } = &*self.terms;
        let stage = Stage { ropes, carriers, beads };
        beads.assemble(system);
        knots.iter().for_each(|knot| knot.assemble(&stage, system));
        links.iter().for_each(|link| link.assemble(&stage, system));
        rubs.assemble(&stage, system);
    }

    /// Follows an iteration. Returns whether that calls for another, and whether friction is still off.
    pub fn update(
        &mut self,
        (ropes, carriers): (&Ropes, &[Carrier]),
        system: &System,
        may: Freedom,
    ) -> [bool; 2] {
        let Terms { beads, links, rubs, .. } = &mut *self.terms;
        let stage = Stage { ropes, carriers, beads };
        let [changed, off] = rubs.update(&stage, system, may);
        [links.iter_mut().fold(changed, |any, link| link.update(&stage, system, may) | any), off]
    }

    /// Ends a substep that converged, before the ropes do: hands on the forces. Returns whether there was
    /// no jolt.
    pub fn commit(
        &mut self,
        (ropes, carriers): (&mut Ropes, &mut [Carrier]),
        system: &System,
        substep: &Substep,
        emit: &mut impl Emit,
    ) -> bool {
        let Terms { beads, knots, links, rubs } = &mut *self.terms;
        for knot in knots {
            let pull = knot.pull(&Stage { ropes, carriers, beads }, system);
            let bond = &mut self.bonds[knot.bond];
            (bond.gap, bond.pull) = (knot.gap, bond.pull.lerp(&pull, substep.weight()));
            // A hold's own knot is no load on it, but only a hold that is led reads its load.
            spot::load(knot.spots, -pull, (ropes, carriers), substep);
        }
        for term in links.iter() {
            let Owner::Link(handle) = self.bonds[term.bond].owner else { continue };
            let stage = Stage { ropes, carriers, beads };
            let ends = term.spots.map(|spot| narrow(stage.position(spot, system)));
            let (tension, weight) = (term.tension as f32, substep.weight() as f32);
            self.links[handle].end_substep(ends, tension, weight, |it| emit(handle.into(), it));
            spot::load(term.spots, term.force(), (ropes, carriers), substep);
        }
        beads.commit(system);
        let pressed = rubs.commit(beads, (ropes, carriers), substep);
        !pressed && !links.iter().any(LinkTerm::was_snatched)
    }
}
