//! Finding the solids near an object.

use super::super::host::RapierSets;
use super::super::rapier::*;
use super::super::space;
use super::super::space::rapier::parry::bounding_volume::BoundingVolume;
use super::solid::{Coefficient, Solid};

/// Where an object's solids come from.
#[derive(Clone, Copy)]
pub enum Scenery<'a> {
    World(&'a RapierSets<'a>),
    Own(&'a [Obstacle]),
}

/// A posed shape that belongs to no Rapier world.
#[derive(Clone)]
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
    pub groups: InteractionGroups,
    pub dt: f32,
}

impl Scenery<'_> {
    /// Visits the solids that meet the query, in an order that depends only on their handles.
    pub fn visit(&self, query: &Query, nearby: &mut Nearby, mut visit: impl FnMut(&Solid<'_>)) {
        match *self {
            Self::Own(obstacles) => {
                for obstacle in obstacles {
                    visit_parts(obstacle.solid(query.dt), &query.bounds, &mut visit);
                }
            }
            Self::World(world) => {
                nearby.find(world, query);
                for &collider in &nearby.0 {
                    let solid = solid_of(&world.colliders[collider], world);
                    visit_parts(solid, &query.bounds, &mut visit);
                }
            }
        }
    }
}

impl Nearby {
    pub fn found(&self) -> &[ColliderHandle] {
        &self.0
    }

    pub fn find(&mut self, world: &RapierSets<'_>, query: &Query) {
        let filter = QueryFilter::new().exclude_sensors().groups(query.groups);
        let dispatcher = world.narrow_phase.query_dispatcher();
        let pipeline = (world.broad_phase).as_query_pipeline(
            dispatcher,
            world.bodies,
            world.colliders,
            filter,
        );
        let found = pipeline.intersect_aabb_conservative(query.bounds).filter(|(_, collider)| {
            collider.is_enabled() && collider.solver_groups().test(query.groups)
        });
        self.0.clear();
        self.0.extend(found.map(|(handle, _)| handle));
        self.0.sort_unstable_by_key(|handle| handle.into_raw_parts());
    }
}

impl Obstacle {
    fn solid(&self, dt: f32) -> Solid<'_> {
        let turn = self.pose.rotation * self.previous.rotation.inverse();
        Solid {
            shape: &*self.shape,
            pose: self.pose,
            skin: 0.0,
            friction: Coefficient(self.friction, CoefficientCombineRule::Average),
            restitution: Coefficient(0.0, CoefficientCombineRule::Average),
            pivot: self.pose.translation,
            velocity: (self.pose.translation - self.previous.translation) / dt,
            spin: space::turn_of(turn) / dt,
        }
    }
}

pub fn solid_of<'a>(collider: &'a Collider, world: &RapierSets<'_>) -> Solid<'a> {
    let body = collider.parent().and_then(|body| world.bodies.get(body));
    Solid {
        shape: collider.shape(),
        pose: *collider.position(),
        skin: collider.contact_skin(),
        friction: Coefficient(collider.friction(), collider.friction_combine_rule()),
        restitution: Coefficient(collider.restitution(), collider.restitution_combine_rule()),
        pivot: body.map_or(Vector::ZERO, RigidBody::center_of_mass),
        velocity: body.map_or(Vector::ZERO, RigidBody::linvel),
        spin: body.map(RigidBody::angvel).unwrap_or_default(),
    }
}

/// Visits a compound part by part: asked as a whole it gives one plane only, and can give an inner
/// face.
fn visit_parts(solid: Solid<'_>, bounds: &Aabb, visit: &mut impl FnMut(&Solid<'_>)) {
    if !solid.bounds().intersects(bounds) {
        return;
    }
    let Some(compound) = solid.shape.as_compound() else {
        return visit(&solid);
    };
    for (pose, shape) in compound.shapes() {
        let (shape, pose) = (&**shape, solid.pose * *pose);
        visit_parts(Solid { shape, pose, ..solid }, bounds, visit);
    }
}
