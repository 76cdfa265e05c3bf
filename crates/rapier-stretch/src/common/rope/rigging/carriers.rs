//! The carriers of all ropes, by body.

use super::super::super::anchor::Anchor;
use super::super::super::host::{Forces, RapierSets};
use super::super::super::rapier::{RigidBody, RigidBodyHandle};
use super::carrier::Carrier;
use super::record::BodyState;

/// A carrier lasts from step to step while a rope holds or touches its body. Others join for one step.
#[derive(Clone, Debug, Default)]
pub struct Carriers {
    pub all: Vec<Carrier>,
    /// The place in `all`, by the index of the body's handle. An entry may be out of date.
    places: Vec<usize>,
}

fn usable<'a>(body: RigidBodyHandle, world: &'a RapierSets<'_>) -> Option<&'a RigidBody> {
    world.bodies.get(body).filter(|body| BodyState::of(body).is_finite())
}

impl Carriers {
    /// Whether an anchor is a world point, or on a body that is in the world and finite.
    pub fn can_carry(anchor: Anchor, world: &RapierSets<'_>) -> bool {
        anchor.body().is_none_or(|body| usable(body, world).is_some())
    }

    pub fn find(&self, body: RigidBodyHandle) -> Option<usize> {
        let place = *self.places.get(body.into_raw_parts().0 as usize)?;
        self.all.get(place).is_some_and(|carrier| carrier.body == body).then_some(place)
    }

    /// Before Rapier's step: keeps a carrier for a body that is `tied` to a rope, or touches one.
    pub fn keep(&mut self, body: RigidBodyHandle, tied: bool, world: &RapierSets<'_>) {
        if let Some(place) = self.find(body).or_else(|| self.add(body, world)) {
            let record = &mut self.all[place].record;
            (record.engaged, record.tied) = (true, record.tied || tied);
        }
    }

    /// Before Rapier's step: drops the carriers that nothing keeps, and foresees the others' pull.
    pub fn predict(&mut self, world: &mut RapierSets<'_>, forces: &mut Forces) {
        self.all.retain(|carrier| {
            // A body that slept under a pull must not go on sleeping without it.
            if !carrier.record.engaged && carrier.is_loaded() {
                world.wake(carrier.body);
            }
            carrier.record.engaged && usable(carrier.body, world).is_some()
        });
        for place in 0..self.all.len() {
            self.index(place);
            self.all[place].predict(world, forces);
        }
    }

    /// After Rapier's step.
    pub fn rewind(&mut self, world: &RapierSets<'_>) {
        self.all.retain(|carrier| usable(carrier.body, world).is_some());
        for place in 0..self.all.len() {
            self.index(place);
            self.all[place].rewind(world);
        }
    }

    /// After [`rewind`](Self::rewind): the carrier of a body, which may be a new one. A body that is gone or
    /// is not finite has none.
    pub fn meet(&mut self, body: RigidBodyHandle, world: &RapierSets<'_>) -> Option<usize> {
        self.find(body).or_else(|| {
            let place = self.add(body, world)?;
            self.all[place].rewind(world);
            Some(place)
        })
    }

    /// Forgets all, and wakes the bodies that ropes held.
    pub fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        let loaded = self.all.drain(..).filter(|it| it.record.engaged || it.is_loaded());
        loaded.for_each(|carrier| world.wake(carrier.body));
    }

    pub(super) fn add(&mut self, body: RigidBodyHandle, world: &RapierSets<'_>) -> Option<usize> {
        self.all.push(Carrier::new(body, usable(body, world)?));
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
