//! Stepping all the ropes, and the bodies that they hold or touch.

mod carrier;
mod carriers;
mod group;
mod joint;
mod multibody;
mod record;
mod rig;
mod track;

pub(super) use carrier::Carrier;
pub(super) use carriers::Carriers;
pub(super) use group::Group;

use super::super::StretchEvent;
use super::super::contact::Streaks;
use super::super::host::{Forces, RapierSets, StepContext};
use super::super::rapier::MultibodyIndex;
use super::solver::{Solver, Substep, System};
use super::{ContactFilter, Rope};
use crate::bdf::Bdf;
use crate::check::MAX_SUBSTEPS;
use crate::handle::Set;
use crate::{ObjectHandle, RopeHandle, clock};
use group::Sorter;

/// In s.
const LONGEST_SUBSTEP: f32 = 1.0 / 240.0;

/// A substep is solved again if its contacts turn out to have been too few.
const MAX_ATTEMPTS: usize = 3;

type Ropes = Set<RopeHandle, Rope>;

/// Takes the event of a rope, or of a grip on it.
pub trait Emit: FnMut(ObjectHandle, StretchEvent) {}
impl<F: FnMut(ObjectHandle, StretchEvent)> Emit for F {}

#[derive(Clone, Debug, Default)]
pub struct Rigging {
    carriers: Carriers,
    sorter: Sorter,
    group: Group,
    system: System,
    multibodies: Vec<MultibodyIndex>,
}

impl Rigging {
    /// Before Rapier's step.
    pub fn prepare(
        &mut self,
        ropes: &mut Ropes,
        world: &mut RapierSets<'_>,
        forces: &mut Forces,
        emit: &mut impl Emit,
    ) {
        for Carrier { record, .. } in &mut self.carriers.all {
            (record.engaged, record.tied) = (false, false);
        }
        for (handle, rope) in ropes.iter_mut().filter(|(_, rope)| !rope.faulted) {
            rope.drop_lost_holds(handle, world, emit);
            rope.bodies(world).for_each(|(body, tied)| self.carriers.keep(body, tied, world));
        }
        self.carriers.predict(world, forces);
        for (_, rope) in ropes.iter_mut().filter(|(_, rope)| !rope.faulted) {
            rope.follow_teleports(&self.carriers);
        }
    }

    /// After Rapier's step.
    pub fn step(
        &mut self,
        ropes: &mut Ropes,
        step: &mut StepContext<'_>,
        streaks: &Streaks,
        filter: &ContactFilter,
        emit: &mut impl Emit,
    ) {
        self.carriers.rewind(&step.world);
        for (handle, rope) in ropes.iter_mut().filter(|(_, rope)| !rope.faulted) {
            rope.drop_lost_holds(handle, &step.world, emit);
            rope.follow_teleports(&self.carriers);
            rope.begin_step(step, streaks, &mut self.carriers);
        }
        self.sorter.reset(ropes);
        while self.sorter.next(&mut self.group, ropes, &mut self.carriers, &step.world) {
            let name = ropes[self.group.ropes[0]].name();
            let _span = tracing::debug_span!("stretch.rope", name).entered();
            self.step_group(ropes, &step.world, filter, emit);
            self.finish_group(ropes, &mut step.world, emit);
        }
        self.carriers.all.iter_mut().for_each(|carrier| carrier.settle(&mut step.world));
        if self.carriers.all.iter().any(Carrier::is_changed) {
            step.world.bodies.propagate_modified_body_positions_to_colliders(step.world.colliders);
        }
    }

    /// Forgets the bodies, and wakes those that ropes held.
    pub fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        self.carriers.withdraw(world);
    }

    fn step_group(
        &mut self,
        ropes: &mut Ropes,
        world: &RapierSets<'_>,
        filter: &ContactFilter,
        emit: &mut impl Emit,
    ) {
        let Self { group, system, carriers: Carriers { all: carriers, .. }, .. } = self;
        let count = clock::substeps(world.dt(), LONGEST_SUBSTEP, MAX_SUBSTEPS);
        let h = f64::from(world.dt()) / count as f64;
        for done in 0..count {
            let mut histories = group.ropes.iter().map(|&rope| ropes[rope].chain.previous_substep);
            let shared =
                histories.next().flatten().filter(|&h| histories.all(|other| other == Some(h)));
            let substep = Substep {
                bdf: Bdf::new(h, shared),
                progress: [done, done + 1].map(|done| done as f64 / count as f64),
                length_unit: world.length_unit().into(),
            };
            group.members.iter().for_each(|member| carriers[member.carrier].coast(&substep));
            let mut solver = Solver { group, ropes, carriers, system, substep };
            let mut converged = false;
            for attempt in 0..MAX_ATTEMPTS {
                let mut fresh = false;
                for &rope in &solver.group.ropes {
                    fresh |= solver.ropes[rope].find_contacts(
                        rope,
                        (solver.carriers, filter),
                        h,
                        attempt > 0,
                    );
                }
                if !fresh {
                    break;
                }
                converged = solver.run();
            }
            solver.commit(converged);
            for &rope in &group.ropes {
                ropes[rope].end_substep(rope, converged, emit);
            }
        }
    }

    fn finish_group(
        &mut self,
        ropes: &mut Ropes,
        world: &mut RapierSets<'_>,
        emit: &mut impl Emit,
    ) {
        let (mut sound, mut restless) = (true, false);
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
                None => carrier.write(&mut world.bodies[carrier.body]),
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
    }
}
