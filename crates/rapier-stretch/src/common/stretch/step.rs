//! The capability's part in a step, with a host and without.

use tracing::info_span;

use super::super::host::{Capability, Forces, RapierSets, StepContext};
use super::super::rope::{Objects, deformables};
use super::super::spring::{Planner, Spring};
use super::super::surroundings::Weather;
use super::super::{Link, StretchEvent};
use super::{State, Stretch};
use crate::error::Result;
use crate::profile::Stopwatch;
use crate::{ObjectKind, Profile, Snapshot, StateHasher};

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
        let (state, profile, mut watch) =
            (&mut self.state, &mut self.profile, Stopwatch::start(self.timed));
        *profile = Profile::default();
        state.events.begin_step();
        state.prepare_links(&mut self.planner, &mut step.world);
        watch.lap(&mut profile.links);
        state.prepare_ropes(&mut step.world, forces);
        watch.lap(&mut profile.ropes);
        state.prepare_swarms(&mut step.world, forces);
        watch.lap(&mut profile.cloths);
        state.tune_springs(&mut self.planner, step, forces);
        watch.lap(&mut profile.links);
    }

    fn finish(&mut self, step: &mut StepContext<'_>) {
        let _span = info_span!("stretch.finish").entered();
        self.mid_step = false;
        let mut watch = Stopwatch::start(self.timed);
        self.look_around(step);
        watch.lap(&mut self.profile.ropes);
        // Ropes come after whatever else moves bodies, or they would take its moves for teleports.
        self.step_swarms(step, &mut watch);
        self.step_ropes(step);
        watch.lap(&mut self.profile.ropes);

        let state = &mut self.state;
        state.atmosphere.time += f64::from(step.dt());
        state.note_pinned_bodies(&step.world);
        state.finish_links(&mut step.world);
        state.ground.remove_if_unused(&mut step.world);
        self.profile.links.awake = state.links.iter().len();
        watch.lap(&mut self.profile.links);
        self.subscribers.publish(state.events.latest());
    }

    fn on_disable(&mut self, world: &mut RapierSets<'_>) {
        self.mid_step = false;
        let state = &mut self.state;
        state.links.iter_mut().for_each(|(_, link)| link.spring.withdraw(world));
        state.rigging.withdraw(world);
        state.withdraw_swarms(world);
        state.ground.remove_if_unused(world);
        state.events.clear();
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
        self.state.hash(hasher);
    }

    #[cfg(feature = "serde")]
    fn save_state(&self) -> Result<Vec<u8>> {
        crate::save::seal(&self.state.to_saved())
    }

    #[cfg(feature = "serde")]
    fn load_state(&self, state: &[u8], world: &RapierSets<'_>) -> Result<Snapshot> {
        self.state
            .with_saved(crate::save::open(state)?, world)
            .map(Snapshot::new)
            .map_err(|flaw| flaw.into_error())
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
        forces.restore(step.world.bodies);
        self.state.events.clear();
        self.mid_step = false;
        if step.dt() > 0.0 {
            self.prepare(&mut step, &mut forces);
            forces.apply(step.world.bodies);
        }
        self.forces = forces;
        Ok(())
    }

    /// Call this just after your own `PhysicsPipeline::step`. It does nothing unless
    /// [`before_step`](Self::before_step) came first.
    pub fn after_step<'a>(&mut self, world: impl Into<RapierSets<'a>>) -> Result<()> {
        let mut step = StepContext::new(world.into());
        step.world.check()?;
        self.forces.restore(step.world.bodies);
        if std::mem::take(&mut self.mid_step) && step.dt() > 0.0 {
            self.finish(&mut step);
        }
        Ok(())
    }

    /// Takes all its joints, forces and its one body out of the world, and wakes what they held. The
    /// objects keep their state, and go back in at the next step.
    ///
    /// With no host, this is how to switch it off: withdraw, and stop calling `before_step` and
    /// `after_step`. Call it before dropping the capability, too, since `Drop` cannot reach the world.
    pub fn withdraw<'a>(&mut self, world: impl Into<RapierSets<'a>>) {
        let mut world = world.into();
        self.forces.restore(world.bodies);
        self.on_disable(&mut world);
    }
}

impl State {
    fn prepare_links(&mut self, planner: &mut Planner, world: &mut RapierSets<'_>) {
        let _span = info_span!("stretch.links").entered();
        let mut ground = self.ground.clone();
        planner.reset();
        self.retain_links(|link, emit| {
            let kept = link.prepare(&mut ground, world, emit);
            if kept {
                planner.count(&link.spring);
            }
            kept
        });
        self.ground = ground;
    }

    fn finish_links(&mut self, world: &mut RapierSets<'_>) {
        let _span = info_span!("stretch.links").entered();
        self.retain_links(|link, emit| link.finish(world, emit));
    }

    fn retain_links(
        &mut self,
        mut keep: impl FnMut(&mut Link, &mut dyn FnMut(StretchEvent)) -> bool,
    ) {
        self.links.retain(|handle, link| {
            let kept = keep(link, &mut |event| self.events.push(Some(handle.into()), event));
            if let (false, Some(name)) = (kept, link.name()) {
                self.names.remove(name);
            }
            kept
        });
    }

    fn prepare_ropes(&mut self, world: &mut RapierSets<'_>, forces: &mut Forces) {
        let _span = info_span!("stretch.ropes").entered();
        let Self { links, ropes, cloths, shells, events, .. } = self;
        let emit = &mut |object, event| events.push(Some(object), event);
        self.rigging.prepare(&mut Objects { links, ropes, cloths, shells }, world, forces, emit);
        self.forget_detached();
    }

    fn tune_springs(
        &mut self,
        planner: &mut Planner,
        step: &mut StepContext<'_>,
        forces: &mut Forces,
    ) {
        if self.springs().next().is_none() {
            return;
        }
        let _span = info_span!("stretch.joints").entered();
        let max_substeps = self.max_rapier_substeps;
        if planner.is_demanding(max_substeps, &step.world) {
            self.springs().for_each(|it| planner.request(it, max_substeps, &step.world, forces));
        }
        planner.spread(&step.world);
        self.springs().for_each(|spring| planner.tune(spring, step));
    }

    fn springs(&mut self) -> impl Iterator<Item = &mut Spring> {
        self.links.iter_mut().filter(|(_, it)| !it.is_bonded()).map(|(_, link)| &mut link.spring)
    }
}

/// After Rapier's step.
impl Stretch {
    /// Finds the colliders that moved, wakes what they or anything else have disturbed, and finds the ties.
    fn look_around(&mut self, step: &StepContext<'_>) {
        let State { links, ropes, cloths, shells, events, rigging, atmosphere, effort, .. } =
            &mut self.state;
        if ropes.iter().len() + cloths.iter().len() + shells.iter().len() > 0 {
            self.streaks.find(&step.world);
        }
        let conditions =
            Weather { streaks: &self.streaks, atmosphere, effort: *effort }.during(step);
        let mut objects = Objects { links, ropes, cloths, shells };
        for (_, slumber) in objects.slumbers_mut(rigging.has_bonds()) {
            slumber.keep_watch(&conditions, &mut self.workshop.bedtime.nearby);
        }
        rigging.survey(&mut objects, &step.world, &mut |object, event| {
            events.push(Some(object), event)
        });
        self.state.forget_detached();
    }

    fn step_swarms(&mut self, step: &mut StepContext<'_>, watch: &mut Stopwatch) {
        let State { cloths, shells, events, rigging, atmosphere, effort, budget, .. } =
            &mut self.state;
        budget.warn(cloths);
        let weather = Weather { streaks: &self.streaks, atmosphere, effort: *effort };
        let Profile { cloths: lone_cloths, soft_shells, colliding, .. } = &mut self.profile;
        for (span, phase, kind) in [
            (info_span!("stretch.cloths"), lone_cloths, Some(ObjectKind::Cloth)),
            (info_span!("stretch.soft_bodies"), soft_shells, Some(ObjectKind::SoftShell)),
            (info_span!("stretch.colliding"), colliding, None),
        ] {
            let _span = span.entered();
            let objects = deformables(cloths, shells).filter(|(handle, it)| {
                (!it.swarm().collide_objects).then(|| handle.kind()) == kind
            });
            let emit = |object, event| events.push(Some(object), event);
            self.workshop.step(objects, rigging, (step, weather), phase, emit);
            watch.lap(phase);
        }
    }

    fn step_ropes(&mut self, step: &mut StepContext<'_>) {
        let _span = info_span!("stretch.ropes").entered();
        let State { links, ropes, cloths, shells, events, rigging, atmosphere, effort, .. } =
            &mut self.state;
        let weather = Weather { streaks: &self.streaks, atmosphere, effort: *effort };
        let emit = &mut |object, event| events.push(Some(object), event);
        let objects = &mut Objects { links, ropes, cloths, shells };
        rigging.step(objects, step, (weather, &self.rope_filter), &mut self.profile.ropes, emit);
        self.state.follow_shifts();
        self.state.part_broken_ropes();
    }
}
