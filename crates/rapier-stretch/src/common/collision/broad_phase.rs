//! Finding the colliders and obstacles near an object.

use super::common::rapier::*;
use super::common::space;
use super::common::space::rapier::parry::bounding_volume::BoundingVolume;
use super::common::world::{ContactGroups, Motions, RapierSets, SpatialVector32};
use super::properties::{CollisionProperties, Pushed};
use super::solid::{Firmness, Solid, SolidSource, combined};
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

/// The solids that one object may meet in a step.
#[derive(Clone, Debug, Default)]
pub struct Candidates {
    /// In an order that depends only on their handles.
    pub solids: Vec<Solid>,
    nearby: Nearby,
}

/// The region that an object can reach in one step, and what it may meet there.
pub struct Query {
    pub bounds: Aabb,
    pub groups: ContactGroups,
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
            let solid = Solid::of(handle, &CollisionProperties::default(), world, self);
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
}

impl Candidates {
    /// Lists the solids that an `object` may meet within `bounds` at any time in a step of `dt`.
    pub fn find(
        &mut self,
        (colliders, motions): (ColliderSource<'_>, &Motions),
        object: &CollisionProperties,
        bounds: Aabb,
        dt: f32,
    ) {
        let Self { solids, nearby } = self;
        solids.clear();
        match colliders {
            ColliderSource::Own(obstacles) => solids.extend(
                obstacles.iter().map(|(key, it)| it.solid(ObstacleHandle(key), object, dt)),
            ),
            ColliderSource::World(world) => {
                nearby.find(world, motions, &Query { bounds, groups: object.groups });
                solids.extend(nearby.0.iter().map(|&it| Solid::of(it, object, world, motions)));
            }
        }
        solids.retain(|solid| solid.swept_bounds(dt).intersects(&bounds));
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
    fn solid(&self, handle: ObstacleHandle, object: &CollisionProperties, dt: f32) -> Solid {
        let turn = self.pose.rotation * self.previous.rotation.inverse();
        let path = SpatialVector32 {
            linear: (self.pose.translation - self.previous.translation) / dt,
            angular: space::turn_of(turn) / dt,
        };
        let average = |ours, theirs| combined(ours, theirs, CoefficientCombineRule::Average);
        Solid {
            source: SolidSource::Obstacle(handle),
            shape: self.shape.clone(),
            pose: self.pose,
            pivot: self.pose.translation,
            path,
            parent: None,
            body: None,
            skin: 0.0,
            clearance: object.radius,
            friction: average(object.friction, self.friction),
            restitution: average(object.restitution, 0.0),
            pushed: Pushed::Object,
            firmness: if path == SpatialVector32::default() {
                Firmness::Firm
            } else {
                Firmness::Driven
            },
        }
    }
}
