//! The coupled solver: it steps one island of ropes, rigid bodies, cloths and soft bodies.
//!
//! Ropes and rigid bodies are solved implicitly, by [`newton`]. Cloths and soft bodies share the substeps.
//! They move by their own XPBD constraints first, and the particles that are tied or touched then enter the
//! implicit solve as proxies. To them the whole solve is one more constraint, which is met exactly and keeps
//! momentum.

mod contacts;
mod knot;
mod link;
mod newton;
mod object_terms;
mod particle_proxy;
mod term_point;

use super::attachments::Attachments;
use super::common;
use super::islands::Island;
use super::object_store::{ObjectStore, Ropes};
use super::state::State;
use crate::base::{BorrowBuffer, Phase, check, clock};
use common::collision::ColliderSource;
use common::objects::rope::ContactFilter;
use common::solver::implicit::{RowTerms, Substep, System};
use common::solver::xpbd::{Deformable, ParticleIsland, XpbdSubstep};
use common::world::{Environment, LONGEST_SUBSTEP, RapierSets};
use newton::Newton;
use object_terms::{Interactions, ObjectTerms};
use particle_proxy::ParticleProxies;

/// Scratch space.
#[derive(Debug, Default)]
pub(crate) struct CoupledSolver {
    system: System,
    rows: RowTerms,
    terms: ObjectTerms,
    xpbd: ParticleIsland,
    members: BorrowBuffer<2>,
}

/// How the step of an island has ended.
pub(crate) struct Outcome {
    /// None of its objects has faulted.
    pub sound: bool,
    /// One of its ropes is still creeping or running.
    pub restless: bool,
}

impl CoupledSolver {
    pub fn step(
        &mut self,
        (island, attachments): (&Island, &mut Attachments),
        state: &mut State,
        (environment, filter): (&Environment, &ContactFilter),
        world: &RapierSets<'_>,
        phase: &mut Phase,
    ) -> Outcome {
        let Self { system, rows, terms, xpbd, .. } = self;
        let ObjectStore { links, ropes, cloths, soft_bodies, .. } = &mut state.objects;
        let (dt, emit) = (environment.dt, &mut state.events.sink());
        let mut members = self.members.take();
        members.extend(island.deformables(cloths, soft_bodies));

        let mut interactions = Interactions { terms, attachments: &mut attachments.all, links };
        interactions.begin_step(island, ropes, &members, dt);
        rows.begin_step(&island.rows);
        let for_ropes = rope_substeps(island, ropes, &mut members, environment);
        let speeds =
            island.ropes.iter().take_while(|_| !members.is_empty()).map(|&it| ropes[it].speed());
        let (fastest, colliders) = (Some(speeds.fold(0.0, f32::max)), ColliderSource::World(world));
        let for_particles =
            xpbd.begin_step(&mut members, fastest, environment, colliders, |member, event| {
                emit(island.particle_bodies[member], event)
            });
        let count = for_particles.max(for_ropes);

        let substep = Substep::first_of(count, environment);
        let solver_bodies = &mut state.solver_bodies.all;
        let mut newton =
            Newton { island, ropes, solver_bodies, system, rows, interactions, substep };
        for done in 0..count {
            let xpbd_substep = XpbdSubstep::new(dt, done, count);
            newton.interactions.terms.proxies.note_starts(&members);
            xpbd.deform(&mut members, &xpbd_substep);
            newton.interactions.terms.proxies.note_coasts(&members, substep.bdf.h);
            newton.substep([done, done + 1].map(|done| done as f64 / count as f64), filter, emit);
            newton.interactions.terms.proxies.write(&mut members, xpbd_substep.h);
            members.iter_mut().for_each(|member| member.settle(&xpbd_substep));
        }

        ParticleIsland::end_step(&mut members, dt, |member, event| {
            emit(island.particle_bodies[member], event)
        });
        members.iter().for_each(|member| phase.count(member.body().slots.len(), count));
        let mut outcome =
            Outcome { sound: members.iter().all(|member| !member.body().faulted), restless: false };
        for &handle in &island.ropes {
            let rope = &mut ropes[handle];
            phase.count(rope.chain.nodes.len(), count);
            outcome.sound &= rope.end_step(handle, emit);
            outcome.restless |= rope.is_restless(dt);
        }
        self.members.put_back(members);
        outcome
    }
}

/// The substeps that an island's ropes and attachments need.
fn rope_substeps(
    island: &Island,
    ropes: &Ropes,
    members: &mut [&mut dyn Deformable],
    environment: &Environment,
) -> usize {
    let efforts = island.ropes.iter().map(|&rope| ropes[rope].settings.effort());
    let effort = environment.effort * efforts.reduce(f32::max).unwrap_or(1.0);
    let longest = ParticleProxies::longest_substep(members, environment.dt).min(LONGEST_SUBSTEP);
    clock::substeps(environment.dt, longest / effort, check::MAX_SUBSTEPS)
}
