//! All that lasts from one step to the next.

use super::budget::Budget;
use super::common::coupling::SolverBodies;
use super::common::objects::link::Ground;
use super::common::rapier::*;
use super::common::world::{Atmosphere, RapierSets};
use super::object_store::ObjectStore;
use crate::base::{Events, Quality};
use crate::numerics::particles::LaneWidth;

/// What a snapshot copies, and a save is made from.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub objects: ObjectStore,
    pub solver_bodies: SolverBodies,
    pub ground: Ground,
    pub atmosphere: Atmosphere,
    pub budget: Budget,
    pub effort: f32,
    pub lanes: LaneWidth,
    pub max_rapier_substeps: usize,
    pub events: Events<Vector>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            objects: ObjectStore::default(),
            solver_bodies: SolverBodies::default(),
            ground: Ground::default(),
            atmosphere: Atmosphere::default(),
            budget: Budget::default(),
            effort: Quality::default().effort(),
            lanes: LaneWidth::native(),
            max_rapier_substeps: 32,
            events: Events::default(),
        }
    }
}

impl State {
    /// Does what an object could not do itself when a setting of its was changed.
    pub fn follow_settings(&mut self) {
        self.objects.follow_shifts();
        self.budget.follow_priorities(&mut self.objects.cloths);
    }

    /// Takes every joint and force out of the world, and wakes what they held.
    pub fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        let ObjectStore { links, cloths, soft_bodies, .. } = &mut self.objects;
        links.iter_mut().for_each(|(_, link)| link.spring.withdraw(world));
        self.solver_bodies.withdraw(world);
        cloths.iter_mut().for_each(|(_, cloth)| cloth.body.stand_still(world));
        soft_bodies.iter_mut().for_each(|(_, shell)| shell.body.stand_still(world));
        self.ground.remove_if_unused(world);
        self.events.clear();
    }
}
