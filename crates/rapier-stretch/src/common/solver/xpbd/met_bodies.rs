//! The dynamic bodies that one cloth or soft body is pinned to or may touch.

use super::common::coupling::{SolverBodies, is_constrained, is_movable};
use super::common::rapier::*;
use super::common::space;
use super::common::world::{BodyState, Motions, RapierSets, SpatialVector32};
use super::rigid_bodies::{RigidCopy, place_of};

#[derive(Clone, Debug, Default)]
pub struct MetBody {
    pub body: RigidBodyHandle,
    /// Whether a pin or a contact needs it in this step, and whether one did in the step before.
    pub engaged: bool,
    pub was_engaged: bool,
    pub mass: f32,
    /// From its centre of mass to its furthest point.
    pub reach: f32,
    /// Its mass, or that of a heavier body that touches it or is joined to it.
    pub backing: f32,
    /// It sleeps, and the object is no load to it and bears none of it.
    pub idle: bool,
    /// It has a joint or a contact in Rapier.
    pub constrained: bool,
    /// Where Rapier left its centre of mass, relative to the object's origin, and the steady velocity that
    /// would have taken it there.
    pub center: Vector,
    pub path: SpatialVector32,
    /// How much of its mass a cloth may have to hold against its pins, in kg.
    pub held: f32,
    /// After a step: the mean force of the island's cloths and soft bodies on it, in N.
    pub pull: Vector,
    /// Its place among the island's [`RigidCopies`].
    pub copy: Option<usize>,
}

impl MetBody {
    /// From its centre of mass to `point`, when `remaining` seconds of the step are left.
    pub fn arm(&self, point: Vector, copy: &RigidCopy, remaining: f32) -> Vector {
        point - (self.center - self.path.linear * remaining + copy.deviation().linear)
    }

    /// How far the end of `arm` is from the straight line between the ends of its path. The arc of a turn
    /// counts only across the `normal`, where friction follows it.
    #[inline]
    pub fn deviation_at(&self, arm: Vector, normal: Vector, copy: &RigidCopy) -> Vector {
        let inward = space::swing(self.path.angular, space::swing(self.path.angular, arm));
        copy.deviation().at(arm) - inward.reject_from_normalized(normal) * copy.sagitta
    }
}

#[derive(Clone, Debug, Default)]
pub struct MetBodies {
    pub all: Vec<MetBody>,
}

fn movable<'a>(body: RigidBodyHandle, world: &'a RapierSets<'_>) -> Option<&'a RigidBody> {
    world.bodies.get(body).filter(|it| is_movable(it) && BodyState::of(it).is_finite())
}

impl MetBodies {
    /// Those that it was engaged with in its latest step.
    pub fn engaged(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.all.iter().filter(|it| it.engaged).map(|it| it.body)
    }

    #[cfg(feature = "serde")]
    pub fn engaged_with(bodies: Vec<RigidBodyHandle>) -> Self {
        Self {
            all: bodies
                .into_iter()
                .map(|body| MetBody { body, engaged: true, ..MetBody::default() })
                .collect(),
        }
    }

    /// Those that it is solved with in this step. A body that it has just left was still given its force.
    pub fn solved_with(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.all.iter().filter(|it| it.engaged || it.was_engaged).map(|it| it.body)
    }

    /// After Rapier's step, and before any [`meet`](Self::meet).
    pub fn begin_step(&mut self, origin: Vector, motions: &Motions, world: &RapierSets<'_>) {
        self.all.retain(|it| it.engaged && movable(it.body, world).is_some());
        for met in &mut self.all {
            *met = MetBody { was_engaged: true, ..follow(met.body, origin, motions, world) };
        }
    }

    /// The index of a body, if it can be moved.
    pub fn meet(
        &mut self,
        body: RigidBodyHandle,
        origin: Vector,
        motions: &Motions,
        world: &RapierSets<'_>,
    ) -> Option<usize> {
        movable(body, world)?;
        self.all.iter().position(|it| it.body == body).or_else(|| {
            self.all.push(follow(body, origin, motions, world));
            Some(self.all.len() - 1)
        })
    }

    /// Finds each body's copy, once the island has them.
    pub fn find_copies(&mut self, copies: &[RigidCopy], solver_bodies: &SolverBodies) {
        for met in &mut self.all {
            met.copy = solver_bodies.find(met.body).and_then(|it| place_of(it, copies));
        }
    }

    /// Forgets the bodies, and wakes those that it may have held.
    pub fn withdraw(&mut self, world: &mut RapierSets<'_>) {
        self.all.drain(..).filter(|it| it.engaged).for_each(|it| world.wake(it.body));
    }
}

fn follow(
    handle: RigidBodyHandle,
    origin: Vector,
    motions: &Motions,
    world: &RapierSets<'_>,
) -> MetBody {
    let body = &world.bodies[handle];
    let touching = world.touching(handle).filter_map(|it| world.colliders.get(it)?.parent());
    let neighbours = touching.chain(world.jointed(handle)).filter_map(|it| movable(it, world));
    MetBody {
        body: handle,
        mass: body.mass(),
        reach: body.mass_properties().max_extent(),
        backing: neighbours.map(RigidBody::mass).fold(body.mass(), f32::max),
        idle: body.is_sleeping(),
        constrained: is_constrained(handle, world),
        center: (body.translation() - origin) + *body.rotation() * body.local_center_of_mass(),
        path: motions.velocity(handle, world),
        ..MetBody::default()
    }
}
