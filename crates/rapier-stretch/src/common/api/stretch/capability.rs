//! The capability's part in a step, with a host and without.

use tracing::info_span;

use super::Stretch;
use super::common::api::host::Capability;
use super::common::rapier::*;
use super::common::world::{Forces, RapierSets, StepContext, colliders_of, refresh_broad_phase};
use crate::base::{Result, Snapshot, StateHasher};

impl Capability for Stretch {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    /// After the others, so that it sees where they left the bodies.
    fn order(&self) -> i32 {
        1000
    }

    fn prepare(&mut self, step: &mut StepContext<'_>, forces: &mut Forces) {
        let _span = info_span!("stretch.prepare").entered();
        self.mid_step = true;
        self.pipeline.before_rapier(&mut self.state, step, forces);
    }

    fn finish(&mut self, step: &mut StepContext<'_>) {
        let _span = info_span!("stretch.finish").entered();
        self.mid_step = false;
        self.pipeline.after_rapier(&mut self.state, step);
        self.subscribers.publish(self.state.events.latest());
    }

    fn on_disable(&mut self, world: &mut RapierSets<'_>) {
        self.mid_step = false;
        self.state.withdraw(world);
    }

    fn moved_bodies(&self) -> &[RigidBodyHandle] {
        &self.state.solver_bodies.moved
    }

    fn on_shift_origin(&mut self, new_origin: Vector, world: &mut RapierSets<'_>) {
        self.state.translate(-new_origin, world);
    }

    fn on_clear(&mut self, world: &mut RapierSets<'_>) {
        self.withdraw(&mut *world);
        self.state.clear();
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.state.clone())
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.state.clone_from(snapshot.get()?);
        self.mid_step = false;
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.state.objects.hash(hasher);
    }

    #[cfg(feature = "serde")]
    fn save_state(&self) -> Result<Vec<u8>> {
        self.state.save()
    }

    #[cfg(feature = "serde")]
    fn load_state(&self, state: &[u8], world: &RapierSets<'_>) -> Result<Snapshot> {
        self.state.load(state, world).map(Snapshot::new)
    }
}

/// Stepping with no host.
impl Stretch {
    /// The name that a host knows it by.
    pub const NAME: &'static str = "stretch";

    /// Call this just before your own `PhysicsPipeline::step`, with the same sets and parameters.
    ///
    /// The step's length is `integration_parameters.dt`, and may vary. With zero, this call and
    /// [`after_step`](Self::after_step) do nothing; skip Rapier's step then, too.
    pub fn before_step<'a>(&mut self, world: impl Into<RapierSets<'a>>) -> Result<()> {
        let mut step = StepContext::new(world.into());
        step.world.check()?;
        let mut forces = std::mem::take(&mut self.forces);
        forces.restore(&mut step.world);
        self.state.events.clear();
        self.mid_step = false;
        if step.dt() > 0.0 {
            self.prepare(&mut step, &mut forces);
            forces.apply(&mut step.world);
        }
        self.forces = forces;
        Ok(())
    }

    /// Call this just after your own `PhysicsPipeline::step`. It does nothing unless
    /// [`before_step`](Self::before_step) came first.
    pub fn after_step<'a>(&mut self, world: impl Into<RapierSets<'a>>) -> Result<()> {
        let mut step = StepContext::new(world.into());
        step.world.check()?;
        let (mut substeps, joints) =
            (std::mem::take(&mut self.substeps), step.world.impulse_joints.len());
        substeps.count(&step.world);
        self.forces.restore(&mut step.world);
        if std::mem::take(&mut self.mid_step) && step.dt() > 0.0 {
            self.finish(&mut StepContext {
                substeps: Some(&substeps),
                ..StepContext::new((&mut step.world).into())
            });
        }
        if step.world.impulse_joints.len() < joints {
            step.world.flush_joint_changes();
        }
        self.substeps = substeps;
        Ok(())
    }

    /// Call this after [`after_step`](Self::after_step), so that scene queries find the bodies where it has put them.
    /// Without it, a fast body that a rope has just caught can be missed until the next step. A host does so itself.
    pub fn refresh_broad_phase(
        &self,
        broad_phase: &mut BroadPhaseBvh,
        parameters: &IntegrationParameters,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
    ) {
        refresh_broad_phase(
            colliders_of(self.moved_bodies(), bodies),
            broad_phase,
            (parameters, bodies, colliders),
        );
    }

    /// Takes all its joints, forces and its one body out of the world, and wakes what they held. The
    /// objects keep their state, and go back in at the next step.
    ///
    /// With no host, this is how to switch it off: withdraw, and stop calling `before_step` and
    /// `after_step`. Call it before dropping the capability, too, since `Drop` cannot reach the world.
    pub fn withdraw<'a>(&mut self, world: impl Into<RapierSets<'a>>) {
        let mut world = world.into();
        self.forces.restore(&mut world);
        self.on_disable(&mut world);
    }
}
