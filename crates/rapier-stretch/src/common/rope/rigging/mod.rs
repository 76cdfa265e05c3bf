//! Stepping all the ropes, and the bodies and objects that they hold or touch.

mod carrier;
mod carriers;
mod group;
mod joint;
mod multibody;
mod objects;
mod record;
mod rest;
mod rig;
#[cfg(feature = "serde")]
mod save;
mod track;

pub(super) use carrier::Carrier;
pub(super) use carriers::Carriers;
pub(super) use group::Group;
pub(crate) use objects::{Objects, deformables};

use super::super::StretchEvent;
use super::super::crowd::{Bedtime, Crowd, Deformable, Tick};
use super::super::host::{Forces, RapierSets, StepContext};
use super::super::rapier::MultibodyIndex;
use super::super::surroundings::{Conditions, Weather};
use super::bond::{Beads, Bonds, Terms, Web};
use super::solver::{Solver, Substep, System};
use super::{ContactFilter, Rope};
use crate::bdf::Bdf;
use crate::check::MAX_SUBSTEPS;
use crate::handle::Set;
use crate::shelf::Shelf;
use crate::{ObjectHandle, Phase, RopeHandle, clock};
use group::Sorter;

/// In s.
const LONGEST_SUBSTEP: f32 = 1.0 / 240.0;

pub(super) type Ropes = Set<RopeHandle, Rope>;

/// Takes the event of a rope, or of a grip on it.
pub trait Emit: FnMut(ObjectHandle, StretchEvent) {}
impl<F: FnMut(ObjectHandle, StretchEvent)> Emit for F {}

#[derive(Clone, Debug, Default)]
pub struct Rigging {
    bonds: Bonds,
    terms: Terms,
    crowd: Crowd,
    swarms: Shelf<2>,
    bedtime: Bedtime,
    carriers: Carriers,
    sorter: Sorter,
    group: Group,
    system: System,
    multibodies: Vec<MultibodyIndex>,
}

impl Rigging {
    /// Must be called when something is tied to an object.
    pub fn expect_bonds(&mut self) {
        self.bonds.expected = true;
    }

    /// Whether anything may be tied to an object.
    pub fn has_bonds(&self) -> bool {
        self.bonds.expected
    }

    /// Before Rapier's step.
    pub fn prepare(
        &mut self,
        objects: &mut Objects<'_>,
        world: &mut RapierSets<'_>,
        forces: &mut Forces,
        emit: &mut impl Emit,
    ) {
        Self::drop_lost_holds(objects.ropes, world, emit);
        self.bonds.gather(objects, world, emit);
        let ropes = &mut *objects.ropes;
        for Carrier { record, .. } in &mut self.carriers.all {
            (record.engaged, record.tied) = (false, false);
        }
        for (_, rope) in ropes.iter().filter(|(_, rope)| rope.minds_bodies()) {
            rope.bodies(world).for_each(|(body, tied)| self.carriers.keep(body, tied, world));
        }
        let linked = self.bonds.all.iter().flat_map(|bond| bond.bodies());
        linked.for_each(|body| self.carriers.keep(body, true, world));
        self.carriers.predict(world, forces);
        for (_, rope) in ropes.iter_mut().filter(|(_, rope)| rope.minds_bodies()) {
            rope.follow_teleports(&self.carriers);
        }
    }

    /// After Rapier's step, and before any object's: finds those that are stepped with the ropes.
    pub fn survey(
        &mut self,
        objects: &mut Objects<'_>,
        world: &RapierSets<'_>,
        emit: &mut impl Emit,
    ) {
        Self::drop_lost_holds(objects.ropes, world, emit);
        self.bonds.gather(objects, world, emit);
        self.bonds.pair_up(objects, world.dt());
    }

    /// Takes on cloths and soft bodies that must be stepped together, if any of them is tied to or may
    /// touch what is stepped here. Returns whether it did.
    pub fn adopt(&mut self, swarms: impl Iterator<Item = ObjectHandle> + Clone) -> bool {
        let bound = swarms.clone().find(|&swarm| self.bonds.partners(swarm).next().is_some());
        if let Some(bound) = bound {
            self.bonds.pairs.extend(swarms.flat_map(|swarm| [[bound, swarm], [swarm, bound]]));
            self.bonds.sort_pairs();
        }
        bound.is_some()
    }

    /// After the step of the objects that it has not adopted.
    pub fn step(
        &mut self,
        objects: &mut Objects<'_>,
        step: &mut StepContext<'_>,
        (weather, filter): (Weather<'_>, &ContactFilter),
        phase: &mut Phase,
        emit: &mut impl Emit,
    ) {
        self.carriers.rewind(&step.world);
        self.begin_awake(objects, &weather.during(step));
        phase.asleep += self.count_sleepers(objects);
        self.sorter.reset(objects, &self.bonds, &self.carriers);
        while self.sorter.next(
            &mut self.group,
            (objects.ropes, &self.bonds),
            &mut self.carriers,
            &step.world,
        ) {
            let name = self.group.ropes.first().and_then(|&rope| objects.ropes[rope].name());
            let _span = tracing::debug_span!("stretch.rope", name).entered();
            self.step_group(objects, &weather.during(step), filter, phase, emit);
            let restless = self.finish_group(objects, &mut step.world, emit);
            self.try_to_sleep(objects, restless, &weather.during(step));
        }
        self.bonds.report(objects, |object| self.sorter.has_stepped(object));
        self.correct_partners(objects, &mut step.world);
        self.carriers.all.iter_mut().for_each(|carrier| carrier.settle(&mut step.world));
        if self.carriers.all.iter().any(Carrier::is_changed) {
            step.world.bodies.propagate_modified_body_positions_to_colliders(step.world.colliders);
        }
    }

    /// Forgets the bodies, and wakes those that ropes held.
    pub fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        self.carriers.withdraw(world);
    }

    fn drop_lost_holds(ropes: &mut Ropes, world: &RapierSets<'_>, emit: &mut impl Emit) {
        for (handle, rope) in ropes.iter_mut().filter(|(_, rope)| rope.minds_bodies()) {
            rope.drop_lost_holds(handle, world, emit);
        }
    }

    /// The swarms correct their bodies last, since a carrier's result replaces Rapier's.
    fn correct_partners(&self, objects: &mut Objects<'_>, world: &mut RapierSets<'_>) {
        let cloths = objects.cloths.iter_mut().map(|(it, cloth)| (it.into(), &mut cloth.swarm));
        let shells = objects.shells.iter_mut().map(|(it, shell)| (it.into(), &mut shell.swarm));
        for (handle, swarm) in cloths.chain(shells).take_while(|_| !self.bonds.pairs.is_empty()) {
            if self.sorter.has_stepped(handle) {
                swarm.correct_partners(world);
            }
        }
    }

    fn step_group(
        &mut self,
        Objects { links, ropes, cloths, shells }: &mut Objects<'_>,
        conditions: &Conditions<'_>,
        filter: &ContactFilter,
        phase: &mut Phase,
        emit: &mut impl Emit,
    ) {
        let Self { group, system, crowd, carriers: Carriers { all: carriers, .. }, .. } = self;
        let (dt, length_unit) =
            (conditions.step.dt(), f64::from(conditions.step.world.length_unit()));
        let mut swarms: Vec<&mut dyn Deformable> = self.swarms.take();
        swarms.extend(group.deformables(cloths, shells));

        let mut web = Web { terms: &mut self.terms, bonds: &mut self.bonds.all, links };
        web.begin_step(group, ropes, &swarms, dt);
        let efforts = group.ropes.iter().map(|&rope| ropes[rope].sheath.surface.effort);
        let effort = conditions.weather.effort * efforts.reduce(f32::max).unwrap_or(1.0);
        let longest = Beads::longest_substep(&mut swarms, dt).min(LONGEST_SUBSTEP) / effort;
        let speeds =
            group.ropes.iter().take_while(|_| !swarms.is_empty()).map(|&it| ropes[it].speed());
        let fastest = speeds.fold(0.0, f32::max);
        let around = |point| conditions.at(point);
        let needed = crowd.begin_step(&mut swarms, Some(fastest), around, |member, event| {
            emit(group.swarms[member], event)
        });
        let count = needed.max(clock::substeps(dt, longest, MAX_SUBSTEPS));

        let substep = Substep {
            bdf: Bdf::new(f64::from(dt) / count as f64, None),
            progress: [0.0; 2],
            length_unit,
        };
        let mut solver = Solver { group, ropes, carriers, system, web, substep };
        for done in 0..count {
            let tick = Tick::new(dt, done, count);
            solver.web.terms.beads.note_starts(&swarms);
            crowd.deform(&mut swarms, &tick);
            solver.web.terms.beads.note_coasts(&swarms, substep.bdf.h);
            solver.substep([done, done + 1].map(|done| done as f64 / count as f64), filter, emit);
            solver.web.terms.beads.write(&mut swarms, tick.h);
            swarms.iter_mut().for_each(|swarm| swarm.settle(&tick));
        }
        Crowd::end_step(&mut swarms, dt, |member, event| emit(group.swarms[member], event));
        group.ropes.iter().for_each(|&rope| phase.count(ropes[rope].chain.nodes.len(), count));
        swarms.iter().for_each(|member| phase.count(member.swarm().slots.len(), count));
        self.swarms.put_back(swarms);
    }

    /// Returns whether a rope is still creeping or running.
    fn finish_group(
        &mut self,
        Objects { ropes, cloths, shells, .. }: &mut Objects<'_>,
        world: &mut RapierSets<'_>,
        emit: &mut impl Emit,
    ) -> bool {
        let still_stepped = self.group.deformables(cloths, shells).count();
        let (mut sound, mut restless) = (still_stepped == self.group.swarms.len(), false);
        for &handle in &self.group.ropes {
            sound &= ropes[handle].end_step(handle, emit);
            restless |= ropes[handle].is_restless(world.dt());
        }
        let members = || self.group.members.iter().map(|member| &self.carriers.all[member.carrier]);
        let stirred = members().any(|carrier| carrier.is_disturbed(world));

        self.multibodies.clear();
        for carrier in members().filter(|carrier| sound && carrier.is_changed()) {
            if world.bodies[carrier.body].is_sleeping() {
                if !stirred {
                    continue;
                }
                world.wake(carrier.body);
            }
            match world.multibody_joints.rigid_body_link(carrier.body) {
                Some(link) if self.multibodies.contains(&link.multibody) => {}
                Some(link) => self.multibodies.push(link.multibody),
                None => carrier.write(world),
            }
        }
        for &multibody in &self.multibodies {
            let carrier = |body| members().find(|carrier| carrier.body == body);
            let correction = |body| carrier(body).map(Carrier::correction).unwrap_or_default();
            multibody::correct(multibody, correction, world);
        }

        let movable = members().filter(|carrier| carrier.mobility.is_some());
        let mass = movable.map(|carrier| f64::from(world.bodies[carrier.body].mass())).sum();
        for member in &self.group.members {
            let carrier = &mut self.carriers.all[member.carrier];
            (carrier.record.restless, carrier.record.group_mass) = (restless, mass);
            if carrier.mobility.is_none() {
                (carrier.center, carrier.rotation) = member.start;
            }
        }
        restless || !sound
    }
}
