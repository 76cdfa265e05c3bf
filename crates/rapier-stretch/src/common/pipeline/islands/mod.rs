//! Building islands: the sets of objects and bodies that act on each other, and so are solved together.
//!
//! Cloths and soft bodies that touch only each other and colliders form [`particle`] islands, which XPBD
//! solves alone. Whatever has a rope or an attachment in it is a [`coupled`] island.

mod coupled;
mod pairs;
mod particle;

pub(crate) use coupled::Island;
pub(crate) use pairs::ObjectPairs;
pub(crate) use particle::Batch;

use super::attachments::Attachments;
use super::common;
use super::object_store::ObjectStore;
use super::state::State;
use crate::base::ObjectHandle;
use common::rapier::*;
use common::world::RapierSets;
use coupled::CoupledSearch;
use particle::ParticleIslands;

/// Scratch space for the islands of one step.
#[derive(Debug, Default)]
pub(crate) struct IslandBuilder {
    pub pairs: ObjectPairs,
    pub particle: ParticleIslands,
    coupled: CoupledSearch,
    /// Of the objects that collide with others, the ropes first.
    reaches: Vec<Reach>,
}

/// Where an object may get to in a step, and what it collides with there.
#[derive(Clone, Copy, Debug)]
struct Reach {
    object: ObjectHandle,
    bounds: Aabb,
    groups: InteractionGroups,
}

impl Reach {
    fn new(object: ObjectHandle, bounds: Aabb, leeway: f32, groups: InteractionGroups) -> Self {
        Self { object, bounds: bounds.add_half_extents(Vector::splat(leeway)), groups }
    }

    fn meets(&self, other: &Self) -> bool {
        self.bounds.intersects(&other.bounds) && self.groups.test(other.groups)
    }
}

impl IslandBuilder {
    /// Finds the objects that may act on each other in a step of `dt`, and builds the particle islands.
    pub fn build(&mut self, objects: &mut ObjectStore, attachments: &Attachments, dt: f32) {
        self.reaches.clear();
        let ropes =
            objects.ropes.iter().filter(|(_, it)| it.collision.collide_objects && !it.faulted);
        self.reaches.extend(ropes.map(|(handle, rope)| {
            Reach::new(handle.into(), rope.bounds(), rope.leeway(dt), rope.collision.groups)
        }));
        let ropes = self.reaches.len();
        let bodies = objects.particle_bodies().filter(|(_, body)| body.collision.collide_objects);
        self.reaches.extend(bodies.map(|(handle, body)| {
            Reach::new(handle, body.bounds(), body.leeway(dt), body.collision.groups)
        }));
        self.pairs.find(attachments, &self.reaches, ropes);
        self.particle.build(objects, &mut self.reaches[ropes..], &mut self.pairs);
    }

    /// Starts on the coupled islands. They also depend on the colliders near each rope, so they can be built only
    /// once the particle islands have moved those.
    pub fn begin_coupled(&mut self, state: &State, attachments: &Attachments) {
        self.coupled.reset(&state.objects, (attachments, &self.pairs), &state.solver_bodies);
    }

    /// Fills `island` with the next coupled island. Returns false if there are no more.
    pub fn next_coupled(
        &mut self,
        island: &mut Island,
        state: &mut State,
        attachments: &Attachments,
        world: &RapierSets<'_>,
    ) -> bool {
        let (ropes, solver_bodies) = (&state.objects.ropes, &mut state.solver_bodies);
        self.coupled.next(island, (ropes, attachments, &self.pairs), solver_bodies, world)
    }

    /// Whether an object has been in a coupled island in this step.
    pub fn has_stepped(&self, object: ObjectHandle) -> bool {
        self.coupled.has_stepped(object)
    }
}
