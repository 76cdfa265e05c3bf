//! Running the islands of a step: solving each, writing its bodies back, and letting it fall asleep.
//!
//! Each particle island is a job for the thread pool. Jobs only read the world, and then write their bodies
//! back one after another. Jobs that lean on the same body take turns, so that each sees what the last has
//! done. Coupled islands run one after another.

use tracing::debug_span;

use super::attachments::Attachments;
use super::common::collision::ColliderSource;
use super::common::objects::rope::ContactFilter;
use super::common::solver::xpbd::{Deformable, ParticleIsland};
use super::common::world::{Environment, RapierSets, StretchEvent};
use super::coupled_solver::{CoupledSolver, Outcome};
use super::islands::{Island, IslandBuilder};
use super::object_store::ObjectStore;
use super::sleep::{SleepScratch, let_coupled_island_sleep, let_particle_island_sleep};
use super::state::State;
use crate::base::{BorrowBuffer, ObjectHandle, Phase, threads};

/// A cloth or a soft body, until a job has taken it.
type Unclaimed<'a> = (ObjectHandle, Option<&'a mut dyn Deformable>);

/// Scratch space.
#[derive(Debug, Default)]
pub(crate) struct Scheduler {
    /// One for each job, and some to spare.
    workspaces: Vec<Workspace>,
    /// The bodies that the jobs lean on, once for each object.
    claims: Vec<(u32, u32)>,
    unclaimed: BorrowBuffer<{ size_of::<Unclaimed<'_>>() / size_of::<usize>() }>,
    members: BorrowBuffer<2>,
    jobs: BorrowBuffer<5>,
    coupled_island: Island,
    coupled_solver: CoupledSolver,
    sleep_scratch: SleepScratch,
}

/// What a job works with, and what it leaves.
#[derive(Debug, Default)]
struct Workspace {
    island: ParticleIsland,
    substeps: usize,
    events: Vec<(ObjectHandle, StretchEvent)>,
}

struct Job<'a, 'b> {
    handles: &'a [ObjectHandle],
    members: &'a mut [&'b mut dyn Deformable],
    workspace: &'a mut Workspace,
}

impl Scheduler {
    /// Steps particle islands, each given by its members.
    pub fn run_particle_islands<'a>(
        &mut self,
        islands: impl Iterator<Item = &'a [ObjectHandle]> + Clone,
        state: &mut State,
        environment: &Environment,
        world: &mut RapierSets<'_>,
        phase: &mut Phase,
    ) {
        let count = islands.clone().count();
        if count == 0 {
            return;
        }
        let mut members = self.claim(islands.clone().flatten(), &mut state.objects);
        self.workspaces.resize_with(self.workspaces.len().max(count), Workspace::default);
        let (mut jobs, mut rest) = (self.jobs.take(), &mut members[..]);
        for (handles, workspace) in islands.zip(&mut self.workspaces) {
            let members = rest.split_off_mut(..handles.len());
            jobs.extend(members.map(|members| Job { handles, members, workspace }));
        }

        let apart = set_apart(&mut jobs, &mut self.claims);
        let (together, in_turn) = jobs.split_at_mut(apart);
        for batch in [together].into_iter().chain(in_turn.chunks_mut(1)) {
            threads::for_each(batch, |job| job.step(environment, world));
            for member in batch.iter_mut().flat_map(|job| job.members.iter_mut()) {
                member.body_mut().write_back(world);
            }
        }

        for Job { members, workspace, .. } in &mut jobs {
            workspace
                .events
                .drain(..)
                .for_each(|(object, event)| state.events.push(Some(object), event));
            members.iter().for_each(|it| phase.count(it.body().slots.len(), workspace.substeps));
            let_particle_island_sleep(members, (environment, world), &mut self.sleep_scratch);
        }
        self.jobs.put_back(jobs);
        self.members.put_back(members);
    }

    /// Builds and steps the coupled islands, one at a time.
    pub fn run_coupled_islands(
        &mut self,
        (islands, attachments): (&mut IslandBuilder, &mut Attachments),
        state: &mut State,
        (environment, filter): (&Environment, &ContactFilter),
        world: &mut RapierSets<'_>,
        phase: &mut Phase,
    ) {
        let island = &mut self.coupled_island;
        islands.begin_coupled(state, attachments);
        while islands.next_coupled(island, state, attachments, world) {
            let name = island.ropes.first().and_then(|&rope| state.objects.ropes[rope].name());
            let _span = debug_span!("stretch.rope", name).entered();
            let Outcome { sound, restless } = self.coupled_solver.step(
                (island, attachments),
                state,
                (environment, filter),
                world,
                phase,
            );
            if sound {
                state.solver_bodies.write_back(&island.members, world);
            }
            state.solver_bodies.leave_island(&island.members, restless, world);
            let_coupled_island_sleep(
                (island, attachments, &islands.pairs),
                &mut state.objects,
                restless || !sound,
                (environment, world),
                &mut self.sleep_scratch,
            );
        }
    }

    /// Borrows the objects behind `handles`, in that order.
    fn claim<'a, 'b>(
        &mut self,
        handles: impl Iterator<Item = &'a ObjectHandle>,
        objects: &'b mut ObjectStore,
    ) -> Vec<&'b mut dyn Deformable> {
        let (mut unclaimed, mut members): (Vec<Unclaimed<'_>>, _) =
            (self.unclaimed.take(), self.members.take());
        unclaimed.extend(objects.deformables().map(|(handle, it)| (handle, Some(it))));
        members.extend(handles.filter_map(|handle| {
            let place = unclaimed.binary_search_by_key(handle, |it| it.0).ok()?;
            unclaimed[place].1.take()
        }));
        self.unclaimed.put_back(unclaimed);
        members
    }
}

impl Job<'_, '_> {
    fn step(&mut self, environment: &Environment, world: &RapierSets<'_>) {
        let _span = debug_span!("stretch.object", handle = ?self.handles[0]).entered();
        let Workspace { island, events, substeps } = self.workspace;
        let emit = |member: usize, event| events.push((self.handles[member], event));
        *substeps = island.step(self.members, environment, ColliderSource::World(world), emit);
    }

    fn bodies(&self) -> impl Iterator<Item = (u32, u32)> {
        let solver_bodies = self.members.iter().flat_map(|member| &member.body().solver_bodies.all);
        solver_bodies.map(|solver_body| solver_body.body.into_raw_parts())
    }
}

/// Brings the jobs that share no body with another to the front, and returns their number.
fn set_apart(jobs: &mut [Job<'_, '_>], claims: &mut Vec<(u32, u32)>) -> usize {
    claims.clear();
    claims.extend(jobs.iter().flat_map(Job::bodies));
    claims.sort_unstable();
    let shared =
        |body| claims.get(claims.partition_point(|&claim| claim < body) + 1) == Some(&body);
    let mut apart = 0;
    for next in 0..jobs.len() {
        if !jobs[next].bodies().any(shared) {
            jobs[apart..=next].rotate_right(1);
            apart += 1;
        }
    }
    apart
}
