//! How much work Rapier's solver must do for the springs to come out right.
//!
//! Rapier solves each joint once per substep, as if it were alone. That is exact for a lone spring,
//! and for any spring that the substeps resolve. A stiff spring on a light body with other joints
//! comes out far too soft, so its island is given more substeps, and more passes for its damping.

use super::super::host::{Effort, Forces, RapierSets, StepContext, Substeps};
use super::super::rapier::*;
use super::Spring;
use super::tuning::{RESOLVED, implicit_share};

/// The most solver passes that are added to a substep.
const MAX_PASSES: usize = 128;

/// Scratch space for one step. Call [`reset`](Self::reset); then [`count`](Self::count) every
/// spring; [`request`](Self::request) for every spring; [`spread`](Self::spread); and
/// [`tune`](Self::tune) every spring.
#[derive(Debug, Default)]
pub struct Planner {
    /// By the index of the body's handle.
    loads: Vec<Load>,
    substeps: Substeps,
}

/// The sums over the springs on one body.
#[derive(Clone, Copy, Debug, Default)]
struct Load {
    /// Of stiffness × mobility, in 1/s².
    omega_squared: f32,
    /// Of damping × mobility, in 1/s.
    decay: f32,
}

impl Planner {
    pub fn reset(&mut self) {
        self.loads.fill(Load::default());
    }

    pub fn count(&mut self, spring: &Spring) {
        let Some(law) = spring.law else { return };
        for mover in spring.span.0.iter().filter_map(|site| site.mover) {
            let load = self.load_mut(mover.body);
            load.omega_squared += law.stiffness * mover.mobility();
            load.decay += law.damping * mover.mobility();
        }
    }

    /// Asks for the work that `spring` needs, up to `max_substeps` substeps in all.
    pub fn request(
        &mut self,
        spring: &Spring,
        max_substeps: usize,
        world: &RapierSets<'_>,
        forces: &mut Forces,
    ) {
        if spring.law.is_none() {
            return;
        }
        let base = world.base_substeps();
        let load = self.load_of(spring);
        let resolving = (world.dt() * (load.omega_squared / RESOLVED).sqrt()).ceil() as usize;
        let substeps = resolving.min(max_substeps).max(base);

        // A pass leaves the share q/(1 + q) of a row's error to the next.
        let h = world.dt() / substeps as f32;
        let omega_h_squared = load.omega_squared * h * h;
        let q = implicit_share(omega_h_squared) * omega_h_squared + load.decay * h;
        let effort = Effort {
            substeps: substeps - base,
            passes: if max_substeps > base { ((q + 0.9) as usize).min(MAX_PASSES) } else { 0 },
        };
        if effort == Effort::default() {
            return;
        }
        let mut movers = spring.span.0.iter().filter_map(|site| site.awake());
        if let Some(mover) = movers.find(|mover| world.jointed(mover.body).nth(1).is_some()) {
            forces.raise_effort(mover.body, effort);
            self.substeps.expect(mover.body, effort.substeps);
        }
    }

    /// Works out the substeps that each island will get.
    pub fn spread(&mut self, world: &RapierSets<'_>) {
        self.substeps.count(world);
    }

    pub fn tune(&self, spring: &mut Spring, step: &mut StepContext<'_>) {
        let load = self.load_of(spring);
        let substeps = self.substeps.of(spring.anchors.iter().filter_map(|anchor| anchor.body()));
        spring.tune(step, load.omega_squared, step.dt() / substeps as f32);
    }

    /// Both ends' loads together. By Gershgorin's theorem that bounds the frequencies near `spring`.
    fn load_of(&self, spring: &Spring) -> Load {
        let movers = spring.span.0.iter().filter_map(|site| site.mover);
        let loads = movers.filter_map(|mover| self.loads.get(index(mover.body)));
        loads.fold(Load::default(), |sum, load| Load {
            omega_squared: sum.omega_squared + load.omega_squared,
            decay: sum.decay + load.decay,
        })
    }

    fn load_mut(&mut self, body: RigidBodyHandle) -> &mut Load {
        if self.loads.len() <= index(body) {
            self.loads.resize(index(body) + 1, Load::default());
        }
        &mut self.loads[index(body)]
    }
}

fn index(body: RigidBodyHandle) -> usize {
    body.into_raw_parts().0 as usize
}
