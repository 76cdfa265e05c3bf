//! How much work Rapier's solver must do for the springs to come out right.
//!
//! Rapier solves each joint once per substep, as if it were alone. That is exact for a lone spring,
//! and for any spring that the substeps resolve. A stiff spring on a light body with other joints
//! comes out far too soft, so its island is given more substeps, and more passes for its damping.

use super::Spring;
use super::common::rapier::*;
use super::common::world::{Effort, Forces, RapierSets, StepContext, Substeps};
use super::passes::most_passes;
use super::tuning::{Neighbourhood, RESOLVED, implicit_share};

/// The most solver passes that are added to a substep.
const MAX_EXTRA_PASSES: usize = 128;

/// Scratch space for one step. Call [`reset`](Self::reset); then [`count`](Self::count) every
/// spring; [`request`](Self::request) for every spring, if any is demanding; [`spread`](Self::spread); and
/// [`tune`](Self::tune) every spring.
#[derive(Debug, Default)]
pub struct EffortPlanner {
    /// By the index of the body's handle.
    loads: Vec<Load>,
    substeps: Substeps,
    multibodies: bool,
    passes: usize,
    /// How many of the springs have a joint, and whether the world has other joints.
    joints: usize,
    other_joints: bool,
}

/// The sums over the springs on one body.
#[derive(Clone, Copy, Debug, Default)]
struct Load {
    /// Of stiffness × mobility, in 1/s².
    omega_squared: f32,
    /// Of damping × mobility, in 1/s.
    decay: f32,
    /// How many of them have a joint.
    springs: u32,
}

impl Load {
    fn combine(self, other: Self, by: fn(f32, f32) -> f32) -> Self {
        Self {
            omega_squared: by(self.omega_squared, other.omega_squared),
            decay: by(self.decay, other.decay),
            springs: self.springs.max(other.springs),
        }
    }

    fn effort(&self, max_substeps: usize, world: &RapierSets<'_>) -> Effort {
        let base = world.base_substeps();
        let resolving = (world.dt() * (self.omega_squared / RESOLVED).sqrt()).ceil() as usize;
        let substeps = resolving.min(max_substeps).max(base);

        // A pass leaves the share q/(1 + q) of a row's error to the next.
        let h = world.dt() / substeps as f32;
        let omega_h_squared = self.omega_squared * h * h;
        let q = implicit_share(omega_h_squared) * omega_h_squared + self.decay * h;
        Effort {
            substeps: substeps - base,
            passes: if max_substeps > base {
                ((q + 0.9) as usize).min(MAX_EXTRA_PASSES)
            } else {
                0
            },
        }
    }
}

impl EffortPlanner {
    pub fn reset(&mut self) {
        self.loads.fill(Load::default());
        self.joints = 0;
        self.substeps.forget();
    }

    #[inline]
    pub fn count(&mut self, spring: &Spring) {
        let Some(law) = spring.law else { return };
        self.joints += usize::from(spring.joint.is_some());
        for mover in spring.span.ends.iter().filter_map(|site| site.mover.as_ref()) {
            let (load, mobility) = (self.load_mut(mover.body), mover.mobility());
            load.omega_squared += law.stiffness * mobility;
            load.decay += law.damping * mobility;
            load.springs += u32::from(spring.joint.is_some());
        }
    }

    /// Whether any spring may need more work than the world's own.
    pub fn is_demanding(&self, max_substeps: usize, world: &RapierSets<'_>) -> bool {
        let most =
            self.loads.iter().fold(Load::default(), |most, &load| most.combine(load, f32::max));
        most.combine(most, |a, b| a + b).effort(max_substeps, world) != Effort::default()
    }

    /// Asks for the work that `spring` needs, up to `max_substeps` substeps in all.
    pub fn request(
        &mut self,
        spring: &Spring,
        max_substeps: usize,
        world: &RapierSets<'_>,
        forces: &mut Forces,
    ) {
        let effort = self.load_of(spring).effort(max_substeps, world);
        if spring.law.is_none() || effort == Effort::default() {
            return;
        }
        let mut movers = spring.span.ends.iter().filter_map(|site| site.awake());
        if let Some(mover) = movers.find(|mover| world.jointed(mover.body).nth(1).is_some()) {
            forces.raise_effort(mover.body, effort);
            self.substeps.expect(mover.body, effort.substeps);
        }
    }

    /// Tells of `extra` substeps that something else has asked for.
    pub fn expect(&mut self, body: RigidBodyHandle, extra: usize) {
        self.substeps.expect(body, extra);
    }

    /// Works out the substeps that each island will get.
    pub fn spread(&mut self, world: &RapierSets<'_>) {
        self.substeps.count(world);
        self.passes = most_passes(world);
        self.other_joints = world.impulse_joints.len() > self.joints;
        self.multibodies = world.multibody_joints.iter().next().is_some();
    }

    #[inline]
    pub fn tune(&self, spring: &mut Spring, step: &mut StepContext<'_>) {
        let Load { omega_squared, springs, .. } = self.load_of(spring);
        let substeps = self.substeps.of(spring.anchors.iter().filter_map(|anchor| anchor.body()));
        let h = step.dt() / substeps as f32;
        let has_more =
            |body| step.world.jointed(body).count() > self.loads[index(body)].springs as usize;
        let mut movers = spring.span.ends.iter().filter_map(|site| site.mover);
        let jointed =
            self.other_joints && spring.law.is_some() && movers.any(|mover| has_more(mover.body));
        spring.tune(
            step,
            Neighbourhood {
                omega_squared,
                h,
                shared: springs > 1,
                jointed,
                multibodies: self.multibodies,
                passes: self.passes,
            },
        );
    }

    /// Both ends' loads together. By Gershgorin's theorem that bounds the frequencies near `spring`.
    fn load_of(&self, spring: &Spring) -> Load {
        let movers = spring.span.ends.iter().filter_map(|site| site.mover.as_ref());
        let loads = movers.filter_map(|mover| self.loads.get(index(mover.body)));
        loads.fold(Load::default(), |sum, &load| sum.combine(load, |a, b| a + b))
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
