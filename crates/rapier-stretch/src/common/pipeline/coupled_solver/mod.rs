//! The coupled solver: it steps one island of ropes, rigid bodies, cloths and soft bodies.
//!
//! Ropes and rigid bodies are solved implicitly, by [`newton`]. Cloths and soft bodies share the substeps.
//! They move by their own XPBD constraints first, and push the bodies that they touch. The particles
//! that are tied or touched then enter the
//! implicit solve as proxies. To them the whole solve is one more constraint, which is met exactly and keeps
//! momentum.

mod contacts;
mod knot;
mod link;
mod loan;
mod newton;
mod object_terms;
mod particle_proxy;
mod term_point;

use super::common;
use super::islands::{Island, Outcome};
use super::object_store::Ropes;
use super::prepare::Surroundings;
use crate::base::{ObjectHandle, Ration, check};
use common::coupling::SolverBodies;
use common::solver::implicit::{RowTerms, Substep, System};
use common::solver::xpbd::{Deformable, ParticleIsland, XpbdSubstep};
use common::world::StretchEvent;
use loan::Loan;
use newton::Newton;
use object_terms::{Interactions, ObjectTerms};

/// Scratch space.
#[derive(Debug, Default)]
pub(crate) struct CoupledSolver {
    pub loan: Loan,
    pub events: Vec<(ObjectHandle, StretchEvent)>,
    system: System,
    rows: RowTerms,
    terms: ObjectTerms,
    xpbd: ParticleIsland,
}

impl CoupledSolver {
    /// Steps an `island` that it has on loan, whose cloths and soft bodies are the `members`. Also returns what has
    /// become of its ration.
    pub fn step(
        &mut self,
        island: &Island,
        members: &mut [&mut dyn Deformable],
        all_bodies: &SolverBodies,
        around @ Surroundings { step, environment, .. }: Surroundings<'_>,
    ) -> (Outcome, Ration) {
        let Self {
            loan: Loan { ropes, links, solver_bodies, attachments },
            events,
            system,
            rows,
            terms,
            xpbd,
        } = self;
        let (dt, emit) = (environment.dt, &mut |object, event| events.push((object, event)));
        let bodies =
            island.members.iter().map(|it| &step.world.bodies[solver_bodies[it.solver_body].body]);
        let of_ropes = island.ropes.iter().map(|&it| ropes[it].settings.mass());
        let mass: f32 =
            bodies.filter(|it| it.is_dynamic()).map(|it| it.mass()).chain(of_ropes).sum();
        members
            .iter_mut()
            .for_each(|member| member.body_mut().tied_mass = mass.min(check::LARGEST));
        let of_members: f32 = members.iter().flat_map(|member| &member.body().masses).sum();

        let (mut ration, count) = (island.ration, island.ration.substeps);
        let mut interactions = Interactions { terms, attachments, links };
        interactions.begin_step(island, ropes, members, dt);
        rows.begin_step(island.implicit_rows());
        xpbd.take_bodies(members, island.for_xpbd(), all_bodies, &step.world);
        xpbd.begin_step(members, &ration);
        let (substep, meter) = (Substep::first_of(count, environment), &mut ration.meter);
        let mut newton = Newton {
            island,
            ropes,
            solver_bodies,
            system,
            rows,
            interactions,
            substep,
            meter,
            mass: f64::from(mass + of_members),
            work: 0,
        };

        for done in 0..count {
            let xpbd_substep = XpbdSubstep::new(dt, done, count);
            newton.interactions.terms.proxies.note_starts(members);
            xpbd.deform(members, &xpbd_substep, newton.meter);
            newton.interactions.terms.proxies.note_coasts(members, substep.bdf.h);
            xpbd.copies.lend(newton.solver_bodies);
            newton.substep([done, done + 1].map(|done| done as f64 / count as f64), around, emit);
            xpbd.copies.follow(newton.solver_bodies);
            newton.interactions.terms.proxies.write(members, xpbd_substep.h);
            xpbd.settle(members, &xpbd_substep, newton.meter);
        }

        let work = newton.work;
        match members.first_mut().filter(|_| island.ropes.is_empty()) {
            Some(member) => member.body_mut().account.charge(work),
            None => charge_ropes(island, ropes, work, &ration),
        }
        xpbd.end_step(members, dt, &ration, |member, event| {
            emit(island.particle_bodies[member], event)
        });
        let mut outcome =
            Outcome { sound: members.iter().all(|member| !member.body().faulted), restless: false };
        for &handle in &island.ropes {
            outcome.sound &= ropes[handle].end_step(handle, emit);
            outcome.restless |= ropes[handle].is_restless(dt);
        }
        if outcome.sound {
            xpbd.copies.hand_back(solver_bodies, dt);
        }
        (outcome, ration)
    }
}

/// Shares the implicit solver's `work` among an island's ropes, by their sizes.
fn charge_ropes(island: &Island, ropes: &mut Ropes, work: u64, ration: &Ration) {
    let whole: u64 = island.ropes.iter().map(|&it| ropes[it].own_work()).sum();
    for &handle in &island.ropes {
        let (own, account) = (ropes[handle].own_work(), &mut ropes[handle].account);
        let share = (work as f64 * (own as f64 / whole as f64)) as u64;
        account.charge(share);
        account
            .expect((share / ration.substeps as u64).saturating_sub(own), ration.meter.has_hurried);
        account.end_step(own, ration);
    }
}
