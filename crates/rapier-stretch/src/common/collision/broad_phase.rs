//! Finding the colliders and obstacles near an object.

use super::common::rapier::*;
use super::common::space;
use super::common::space::rapier::parry::bounding_volume::BoundingVolume;
use super::common::world::{ContactGroups, Motions, RapierSets};
use super::solid::{Coefficient, Solid, SolidSource, moving_solid};
use crate::base::{Arena, ObstacleHandle};

/// A collider that moves less than this in a step, in m, is found by looking that much further.
const CREEP: f32 = 0.01;

/// Where an object's solids come from.
#[derive(Clone, Copy)]
pub enum ColliderSource<'a> {
    World(&'a RapierSets<'a>),
    Own(&'a Arena<Obstacle>),
}

/// A posed shape that belongs to no Rapier world.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub shape: SharedShape,
    pub friction: f32,
    /// At the end of the step.
    pub pose: Pose,
    /// At the start of the step.
    pub previous: Pose,
}

/// Scratch space for the colliders that a query finds.
#[derive(Clone, Debug, Default)]
pub struct Nearby(Vec<ColliderHandle>);

/// The region that an object can reach in one step, and what it may meet there.
pub struct Query {
    pub bounds: Aabb,
    pub groups: ContactGroups,
    pub dt: f32,
}

impl Motions {
    /// After Rapier's step: finds the colliders that have moved.
    pub fn sweep_colliders(&mut self, world: &RapierSets<'_>) {
        self.swept.clear();
        let bodies = world.islands.active_bodies().filter_map(|body| world.bodies.get(body));
        for &handle in bodies.flat_map(RigidBody::colliders) {
            if !world.colliders.contains(handle) {
                continue;
            }
            let solid = moving_solid(handle, world, self);
            if solid.top_speed() * world.dt() > CREEP * world.length_unit() {
                self.swept.push((handle, solid.swept_bounds(world.dt())));
            }
        }
    }
}

impl<'a> ColliderSource<'a> {
    pub fn world(self) -> Option<&'a RapierSets<'a>> {
        match self {
            Self::World(world) => Some(world),
            Self::Own(_) => None,
        }
    }

    /// Visits the solids that meet the query at any time in the step, in an order that depends only on
    /// their handles.
    pub fn visit(
        &self,
        query: &Query,
        motions: &Motions,
        nearby: &mut Nearby,
        mut visit: impl FnMut(&Solid<'_>, &SharedShape),
    ) {
        let mut visit = |solid: Solid<'_>, shape| {
            if solid.swept_bounds(query.dt).intersects(&query.bounds) {
                visit(&solid, shape);
            }
        };
        match *self {
            Self::Own(obstacles) => {
                for (key, obstacle) in obstacles.iter() {
                    visit(obstacle.solid(ObstacleHandle(key), query.dt), &obstacle.shape);
                }
            }
            Self::World(world) => {
                nearby.find(world, motions, query);
                for &collider in &nearby.0 {
                    visit(
                        moving_solid(collider, world, motions),
                        world.colliders[collider].shared_shape(),
                    );
                }
            }
        }
    }
}

impl Nearby {
    pub fn found(&self) -> &[ColliderHandle] {
        &self.0
    }

    pub fn find(&mut self, world: &RapierSets<'_>, motions: &Motions, query: &Query) {
        let bounds = query.bounds.add_half_extents(Vector::splat(CREEP * world.length_unit()));
        let pipeline = world.queries();
        let there = pipeline.intersect_aabb_conservative(bounds).map(|(handle, _)| handle);
        let passing = motions
            .swept
            .iter()
            .filter(|(_, path)| path.intersects(&bounds))
            .map(|&(handle, _)| handle);
        self.0.clear();
        self.0.extend(
            there.chain(passing).filter(|&handle| query.groups.meet(&world.colliders[handle])),
        );
        self.0.sort_unstable_by_key(|handle| handle.into_raw_parts());
        self.0.dedup();
    }
}

impl Obstacle {
    fn solid(&self, handle: ObstacleHandle, dt: f32) -> Solid<'_> {
        let turn = self.pose.rotation * self.previous.rotation.inverse();
        Solid {
            source: SolidSource::Obstacle(handle),
            shape: &*self.shape,
            pose: self.pose,
            body: None,
            skin: 0.0,
            friction: Coefficient(self.friction, CoefficientCombineRule::Average),
            restitution: Coefficient(0.0, CoefficientCombineRule::Average),
            pivot: self.pose.translation,
            velocity: (self.pose.translation - self.previous.translation) / dt,
            spin: space::turn_of(turn) / dt,
        }
    }
}
