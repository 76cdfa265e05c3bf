//! Sharing the limit on a step's work among its islands.

use super::common::coupling::SolverBody;
use super::common::solver::xpbd::ParticleBody;
use super::common::world::{Environment, LONGEST_SUBSTEP};
use super::islands::{Batch, Island, Islands};
use super::object_store::ObjectStore;
use super::state::State;
use crate::base::{Allotment, MAX_SUBSTEPS, SubstepCount, Workload, clock};

/// Scratch space.
#[derive(Debug, Default)]
pub(crate) struct WorkLimit {
    workloads: Vec<Workload>,
    demands: Vec<u64>,
}

impl WorkLimit {
    /// Gives each island its ration.
    pub fn ration(&mut self, islands: &mut Islands, state: &mut State, environment: &Environment) {
        let State { objects, solver_bodies, work_limit, .. } = state;
        self.workloads.clear();
        self.workloads.extend(
            islands.all().iter().map(|it| workload(it, objects, &solver_bodies.all, environment)),
        );
        self.demands.clear();
        self.demands.extend(self.workloads.iter().map(Workload::demand));
        let allotment = work_limit.map(|limit| Allotment::new(limit, &mut self.demands));
        for (island, workload) in islands.all_mut().iter_mut().zip(&self.workloads) {
            island.ration = workload.ration(allotment.map(|it| it.allowance(workload.demand())));
        }
    }
}

fn workload(
    island: &Island,
    objects: &mut ObjectStore,
    solver_bodies: &[SolverBody],
    environment: &Environment,
) -> Workload {
    let mut sum = Workload::default();
    if island.batch == Batch::Coupled {
        sum.substeps = rope_substeps(island, objects, solver_bodies, environment);
    }
    for &rope in &island.ropes {
        sum = sum.join(objects.ropes[rope].workload());
    }
    for &member in &island.particle_bodies {
        sum = objects.deformable(member).map_or(sum, |it| sum.join(it.workload()));
    }
    for &member in &island.particle_bodies {
        let SubstepCount { base, wanted } = sum.substeps;
        let allowed = objects
            .deformable(member)
            .map_or(wanted, |it| it.allowed_substeps(wanted, environment.dt));
        sum.substeps = SubstepCount::new(base, allowed);
    }
    sum
}

/// The substeps that an island's ropes and attachments need.
fn rope_substeps(
    island: &Island,
    objects: &mut ObjectStore,
    solver_bodies: &[SolverBody],
    environment: &Environment,
) -> SubstepCount {
    let (dt, mut longest) = (environment.dt, LONGEST_SUBSTEP);
    for &member in &island.particle_bodies {
        let body = objects.deformable(member).map(|it| it.body_mut());
        longest = longest.min(body.map_or(dt, |it: &mut ParticleBody| it.tied_substep(dt)));
    }
    let ropes = || island.ropes.iter().map(|&rope| &objects.ropes[rope]);
    let effort =
        environment.effort * ropes().map(|it| it.settings.effort()).reduce(f32::max).unwrap_or(1.0);
    let flung =
        ropes().map(|it| it.longest_substep(solver_bodies, environment.length_unit.into()) as f32);
    let longest = flung.fold(longest, f32::min);
    // A low effort must not let a rope through what would stop it otherwise.
    let careful = ropes().map(|it| it.careful_substep()).fold(f32::INFINITY, f32::min);
    SubstepCount::new(
        clock::substeps(dt, LONGEST_SUBSTEP / effort, MAX_SUBSTEPS),
        clock::substeps(dt, (longest / effort).min(careful.max(longest)), MAX_SUBSTEPS),
    )
}
