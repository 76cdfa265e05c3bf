//! Running the objects and the islands of a step.
//!
//! Each cloth or soft body is prepared as a job for the thread pool, and so is each island that XPBD solves alone.
//! Coupled islands are often small, so a job takes several. Jobs only read the world, and hand their bodies back one
//! after another.

use tracing::debug_span;

use super::attachments::Attachments;
use super::common::coupling::SolverBodies;
use super::common::solver::xpbd::{Deformable, ParticleIsland};
use super::common::world::{RapierSets, StretchEvent};
use super::coupled_solver::CoupledSolver;
use super::islands::{Batch, Island, Islands, ObjectPairs, Outcome};
use super::object_store::ObjectStore;
use super::prepare::Surroundings;
use super::state::State;
use crate::base::{BorrowBuffer, ObjectHandle, Phase, threads};

/// The coupled islands are dealt into this many jobs for each thread, since they differ in size.
const JOBS_PER_THREAD: usize = 4;

/// A cloth or a soft body, until a job has taken it.
type Unclaimed<'a> = (ObjectHandle, Option<&'a mut dyn Deformable>);

/// Scratch space.
#[derive(Debug, Default)]
pub(crate) struct Scheduler {
    /// One for each job, and some to spare.
    workspaces: Vec<Workspace>,
    handles: Vec<ObjectHandle>,
    unclaimed: BorrowBuffer<{ size_of::<Unclaimed<'_>>() / size_of::<usize>() }>,
    members: BorrowBuffer<2>,
    jobs: BorrowBuffer<4>,
    coupled_solvers: Vec<CoupledSolver>,
    coupled: BorrowBuffer<1>,
    coupled_jobs: BorrowBuffer<5>,
}

/// What a job works with, and what it leaves.
#[derive(Debug, Default)]
struct Workspace {
    xpbd: ParticleIsland,
    events: Vec<(ObjectHandle, StretchEvent)>,
}

struct Job<'a, 'b> {
    island: &'a mut Island,
    members: &'a mut [&'b mut dyn Deformable],
    workspace: &'a mut Workspace,
}

struct CoupledJob<'a, 'b, 'c> {
    islands: &'a mut [&'b mut Island],
    /// The cloths and soft bodies of one island after another.
    members: &'a mut [&'c mut dyn Deformable],
    solver: &'a mut CoupledSolver,
}

impl Scheduler {
    /// Prepares the ropes that are awake.
    pub fn prepare_ropes(
        &mut self,
        state: &mut State,
        pairs: &ObjectPairs,
        around: Surroundings<'_>,
    ) {
        let awake = state.objects.ropes.iter().filter(|(_, rope)| rope.is_stepped());
        self.handles.extend(awake.map(|(handle, _)| ObjectHandle::from(handle)));
        self.handles.drain(..).for_each(|rope| state.prepare(rope, pairs, around));
    }

    /// Prepares the cloths and soft bodies of a batch that are awake.
    pub fn prepare_particles(
        &mut self,
        batch: Batch,
        objects: &mut ObjectStore,
        pairs: &ObjectPairs,
        around: Surroundings<'_>,
    ) {
        let due = objects
            .particle_bodies()
            .filter(|&(handle, body)| !body.sleep.is_asleep() && Batch::of(handle, body) == batch);
        self.handles.extend(due.map(|(handle, _)| handle));
        self.handles.iter().for_each(|&object| objects.brief(object, pairs, around.filter));
        let mut members = self.claim(objects);
        let (environment, colliders) = (around.environment, around.colliders());
        threads::for_each(&mut members, |member| member.prepare(environment, colliders));
        self.members.put_back(members);
    }

    /// Steps the islands of a batch that XPBD solves alone.
    pub fn run_particle_islands(
        &mut self,
        (islands, batch): (&mut Islands, Batch),
        state: &mut State,
        world: &RapierSets<'_>,
        phase: &mut Phase,
    ) {
        let State { objects, solver_bodies, events, .. } = state;
        self.handles
            .extend(islands.of(batch).flat_map(|island| island.particle_bodies.iter().copied()));
        let mut members = self.claim(objects);
        self.workspaces
            .resize_with(self.workspaces.len().max(islands.of(batch).count()), Workspace::default);
        let (mut jobs, mut rest) = (self.jobs.take(), &mut members[..]);
        for (island, workspace) in islands.of(batch).zip(&mut self.workspaces) {
            let members = rest.split_off_mut(..island.particle_bodies.len());
            jobs.extend(members.map(|members| Job { island, members, workspace }));
        }

        threads::for_each(&mut jobs, |job| job.step(solver_bodies, world));
        for Job { island, members, workspace } in &mut jobs {
            workspace.events.drain(..).for_each(|(object, event)| events.push(Some(object), event));
            members
                .iter()
                .for_each(|it| phase.count(it.body().slots.len(), island.ration.substeps));
            island.outcome =
                Outcome { sound: members.iter().all(|it| !it.body().faulted), restless: false };
            if island.outcome.sound {
                workspace.xpbd.copies.hand_back(&mut solver_bodies.all, world.dt());
            }
            solver_bodies.leave_island(&island.members, false, world);
        }
        self.jobs.put_back(jobs);
        self.members.put_back(members);
    }

    /// Steps the coupled islands.
    pub fn run_coupled_islands(
        &mut self,
        (islands, attachments): (&mut Islands, &mut Attachments),
        state: &mut State,
        around: Surroundings<'_>,
        phase: &mut Phase,
    ) {
        let mut coupled: Vec<&mut Island> = self.coupled.take();
        coupled.extend(islands.of(Batch::Coupled));
        let jobs = if threads::count() > 1 { JOBS_PER_THREAD * threads::count() } else { 1 };
        let size = coupled.len().div_ceil(jobs).max(1);
        let count = coupled.len().div_ceil(size);
        self.coupled_solvers
            .resize_with(self.coupled_solvers.len().max(count), CoupledSolver::default);
        for (islands, solver) in coupled.chunks(size).zip(&mut self.coupled_solvers) {
            islands.iter().for_each(|island| solver.loan.exchange(island, &mut state.objects));
        }

        self.handles
            .extend(coupled.iter().flat_map(|island| island.particle_bodies.iter().copied()));
        let mut members = self.claim(&mut state.objects);
        let (mut jobs, mut rest) = (self.coupled_jobs.take(), &mut members[..]);
        for (islands, solver) in coupled.chunks_mut(size).zip(&mut self.coupled_solvers) {
            let members =
                rest.split_off_mut(..islands.iter().map(|it| it.particle_bodies.len()).sum());
            jobs.extend(members.map(|members| CoupledJob { islands, members, solver }));
        }
        threads::for_each(&mut jobs, |job| job.step(&state.solver_bodies, attachments, around));
        self.coupled_jobs.put_back(jobs);
        self.members.put_back(members);

        for (islands, solver) in coupled.chunks(size).zip(&mut self.coupled_solvers) {
            solver
                .events
                .drain(..)
                .for_each(|(object, event)| state.events.push(Some(object), event));
            for island in islands {
                solver.loan.exchange(island, &mut state.objects);
                solver.loan.copy_back(island, &mut state.solver_bodies.all, attachments);
                leave_coupled_island(island, state, around, phase);
            }
        }
        self.coupled.put_back(coupled);
    }

    /// Borrows the objects behind `handles`, in that order, and empties those.
    fn claim<'a>(&mut self, objects: &'a mut ObjectStore) -> Vec<&'a mut dyn Deformable> {
        let (mut unclaimed, mut members): (Vec<Unclaimed<'_>>, _) =
            (self.unclaimed.take(), self.members.take());
        let all = objects.deformables().take_while(|_| !self.handles.is_empty());
        unclaimed.extend(all.map(|(handle, it)| (handle, Some(it))));
        members.extend(self.handles.drain(..).filter_map(|handle| {
            let place = unclaimed.binary_search_by_key(&handle, |it| it.0).ok()?;
            unclaimed[place].1.take()
        }));
        self.unclaimed.put_back(unclaimed);
        members
    }
}

impl Job<'_, '_> {
    fn step(&mut self, solver_bodies: &SolverBodies, world: &RapierSets<'_>) {
        let (handles, Workspace { xpbd, events }) =
            (&self.island.particle_bodies, &mut *self.workspace);
        let _span = debug_span!("stretch.object", handle = ?handles[0]).entered();
        xpbd.take_bodies(self.members, self.island.for_xpbd(), solver_bodies, world);
        xpbd.step(self.members, world.dt(), &mut self.island.ration, |member, event| {
            events.push((handles[member], event))
        });
    }
}

impl CoupledJob<'_, '_, '_> {
    fn step(
        &mut self,
        solver_bodies: &SolverBodies,
        attachments: &Attachments,
        around: Surroundings<'_>,
    ) {
        let mut rest = &mut *self.members;
        for island in self.islands.iter_mut() {
            let name = island.ropes.first().and_then(|&rope| self.solver.loan.ropes[rope].name());
            let _span = debug_span!("stretch.rope", name).entered();
            let members = rest.split_off_mut(..island.particle_bodies.len()).unwrap_or_default();
            self.solver.loan.copy(island, &solver_bodies.all, attachments);
            (island.outcome, island.ration) =
                self.solver.step(island, members, solver_bodies, around);
        }
    }
}

fn leave_coupled_island(
    island: &Island,
    state: &mut State,
    around: Surroundings<'_>,
    phase: &mut Phase,
) {
    let mass = state.solver_bodies.leave_island(
        &island.members,
        island.outcome.restless,
        &around.step.world,
    );
    for &rope in &island.ropes {
        let rope = &mut state.objects.ropes[rope];
        phase.count(rope.chain.nodes.len(), island.ration.substeps);
        rope.warn_if_jammed(mass, around.environment.length_unit);
    }
    let bodies = island.particle_bodies.iter().filter_map(|&it| state.objects.particle_body(it));
    bodies.for_each(|body| phase.count(body.slots.len(), island.ration.substeps));
}
