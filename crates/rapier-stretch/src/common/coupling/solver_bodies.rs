//! The solver bodies, by rigid body.

use super::common::rapier::*;
use super::common::world::SpatialVector64;
use super::common::world::{Anchor, BodyState, Forces, Motions, RapierSets, StepContext};
use super::solver_body::SolverBody;

/// A solver body lasts from step to step while an object holds or touches its body, or it has a
/// correction that Rapier was not told of. Others join for one step.
#[derive(Clone, Debug, Default)]
pub struct SolverBodies {
    pub all: Vec<SolverBody>,
    /// The place in `all`, by the index of the body's handle. An entry may be out of date.
    places: Vec<usize>,
    /// The bodies whose poses the latest step has corrected.
    pub moved: Vec<RigidBodyHandle>,
    /// Scratch space for the write-back.
    pub(super) multibodies: Vec<MultibodyIndex>,
    /// By place: whether the body's pose is to be written.
    pub(super) due: Vec<bool>,
}

/// A solver body as a member of an island. One that objects cannot move may be in many.
#[derive(Clone, Copy, Debug)]
pub struct IslandBody {
    pub solver_body: usize,
    /// The implicit solver moves it. Otherwise XPBD alone does.
    pub implicit: bool,
}

fn usable<'a>(body: RigidBodyHandle, world: &'a RapierSets<'_>) -> Option<&'a RigidBody> {
    world.bodies.get(body).filter(|body| BodyState::of(body).is_finite())
}

impl SolverBodies {
    /// Whether an anchor is a world point, or on a body that is in the world and finite.
    pub fn can_carry(anchor: Anchor, world: &RapierSets<'_>) -> bool {
        anchor.body().is_none_or(|body| usable(body, world).is_some())
    }

    pub fn find(&self, body: RigidBodyHandle) -> Option<usize> {
        let place = *self.places.get(body.into_raw_parts().0 as usize)?;
        self.all.get(place).is_some_and(|solver_body| solver_body.body == body).then_some(place)
    }

    /// Before Rapier's step, and before any [`keep`](Self::keep).
    pub fn release_all(&mut self) {
        for SolverBody { record, .. } in &mut self.all {
            (record.engaged, record.tied) = (false, false);
        }
    }

    /// Before Rapier's step: keeps a solver body for a body that is `tied` to an object, or touches one.
    pub fn keep(&mut self, body: RigidBodyHandle, tied: bool, world: &RapierSets<'_>) {
        if let Some(place) = self.find(body).or_else(|| self.add(body, world)) {
            let record = &mut self.all[place].record;
            (record.engaged, record.tied) = (true, record.tied || tied);
        }
    }

    /// Before Rapier's step: drops the solver bodies that nothing keeps, and foresees the others' pull.
    pub fn predict(
        &mut self,
        world: &mut RapierSets<'_>,
        motions: &mut Motions,
        forces: &mut Forces,
    ) {
        self.moved.clear();
        self.all.retain(|solver_body| {
            // A body that slept under a pull must not go on sleeping without it.
            if !solver_body.record.engaged && solver_body.is_loaded() {
                world.wake(solver_body.body);
            }
            let owed = !solver_body.is_loaded()
                && solver_body.record.unwritten != SpatialVector64::default();
            (solver_body.record.engaged || owed) && usable(solver_body.body, world).is_some()
        });
        for place in 0..self.all.len() {
            self.index(place);
            motions.note(self.all[place].body, world);
            self.all[place].predict(world, forces);
        }
    }

    /// After Rapier's step.
    pub fn rewind(&mut self, step: &StepContext<'_>, motions: &Motions) {
        self.all.retain(|solver_body| usable(solver_body.body, &step.world).is_some());
        for place in 0..self.all.len() {
            self.index(place);
            self.all[place].rewind(step, motions);
        }
    }

    /// After [`rewind`](Self::rewind): the solver body of a body, which may be a new one. A body that is gone or
    /// is not finite has none.
    pub fn meet(
        &mut self,
        body: RigidBodyHandle,
        step: &StepContext<'_>,
        motions: &Motions,
    ) -> Option<usize> {
        self.find(body).or_else(|| {
            let place = self.add(body, &step.world)?;
            self.all[place].rewind(step, motions);
            Some(place)
        })
    }

    /// After the solve of an island, in which a rope may still be `restless`. Returns the mass of its bodies.
    pub fn leave_island(
        &mut self,
        island: &[IslandBody],
        restless: bool,
        world: &RapierSets<'_>,
    ) -> f64 {
        let movable =
            island.iter().map(|it| &self.all[it.solver_body]).filter(|it| it.mobility.is_some());
        let mass = movable.map(|it| f64::from(world.bodies[it.body].mass())).sum();
        for member in island {
            let body = &mut self.all[member.solver_body];
            (body.record.restless, body.record.island_mass) = (restless, mass);
        }
        mass
    }

    /// Forgets all, and wakes the bodies that objects held.
    pub fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        self.moved.clear();
        let loaded = self.all.drain(..).filter(|it| it.record.engaged || it.is_loaded());
        loaded.for_each(|solver_body| world.wake(solver_body.body));
    }

    pub(super) fn add(&mut self, body: RigidBodyHandle, world: &RapierSets<'_>) -> Option<usize> {
        self.all.push(SolverBody::new(body, usable(body, world)?));
        self.index(self.all.len() - 1);
        Some(self.all.len() - 1)
    }

    fn index(&mut self, place: usize) {
        let index = self.all[place].body.into_raw_parts().0 as usize;
        if self.places.len() <= index {
            self.places.resize(index + 1, usize::MAX);
        }
        self.places[index] = place;
    }
}
