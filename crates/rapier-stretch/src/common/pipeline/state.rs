//! All that lasts from one step to the next.

use super::budget::Budget;
use super::common::coupling::SolverBodies;
use super::common::objects::link::Ground;
use super::common::rapier::*;
use super::common::world::{Atmosphere, RapierSets};
use super::object_store::ObjectStore;
use crate::base::{DEFAULT_WORK_LIMIT, Events, Quality};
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
    /// On what contacts and loads add to a step, in operations.
    pub work_limit: Option<u64>,
    pub lanes: LaneWidth,
    pub max_rapier_substeps: usize,
    pub events: Events<Vector>,
    /// It has been withdrawn, so the bodies may have gone on without it.
    pub paused: bool,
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
            work_limit: Some(DEFAULT_WORK_LIMIT),
            lanes: LaneWidth::native(),
            max_rapier_substeps: 32,
            events: Events::default(),
            paused: false,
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
        self.objects.links.iter_mut().for_each(|(_, link)| link.spring.withdraw(world));
        self.solver_bodies.withdraw(world);
        self.objects.particle_bodies_mut().for_each(|body| body.stand_still(world));
        self.ground.remove_if_unused(world);
        self.events.clear();
        self.paused = true;
        world.flush_joint_changes();
    }

    /// Forgets every object, once it has been withdrawn. Their handles stay stale.
    pub fn clear(&mut self) {
        let objects = &mut self.objects;
        objects.links.retain(|_, _| false);
        objects.ropes.retain(|_, _| false);
        objects.grips.retain(|_, _| false);
        objects.cloths.retain(|_, _| false);
        objects.soft_bodies.retain(|_, _| false);
        objects.solids.retain(|_, _| false);
        objects.characters.clear();
        objects.names.clear();
        self.budget.share_out(&mut objects.cloths);
        (self.ground.body, self.paused) = (None, false);
    }

    /// Moves all its world points by `shift`, once the Rapier world has been moved by that.
    pub fn translate(&mut self, shift: Vector, world: &mut RapierSets<'_>) {
        self.objects.wake_all();
        self.ground.stay_at_origin(world);
        self.objects.links.iter_mut().for_each(|(_, link)| link.spring.translate(shift, world));
        self.objects.ropes.iter_mut().for_each(|(_, rope)| rope.translate(shift));
        self.objects.cloths.iter_mut().for_each(|(_, cloth)| cloth.translate(shift));
        self.objects.soft_bodies.iter_mut().for_each(|(_, shell)| shell.body.translate(shift));
        self.objects.solids.iter_mut().for_each(|(_, solid)| solid.body.translate(shift));
        self.objects.characters.translate(shift);
        self.solver_bodies.all.iter_mut().for_each(|body| body.translate(shift));
        self.atmosphere.translate(shift);
    }
}
