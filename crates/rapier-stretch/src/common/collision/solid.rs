//! A collider or an obstacle as one object sees it: a posed shape, how it moves in a step, and what their two
//! materials make of a contact.

use super::common::rapier::*;
use super::common::space;
use super::common::world::{Motions, RapierSets, SpatialVector32};
use super::contact_cache::ColliderKey;
use super::convex_parts::{self, Part};
use super::properties::{CollisionProperties, Pushed};
use crate::base::ObstacleHandle;

/// A solid is slim if it fits through a gap of this many edges.
const SLIM: f32 = 2.0;

/// What a solid is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolidSource {
    Collider(ColliderHandle),
    Obstacle(ObstacleHandle),
}

impl SolidSource {
    /// It is invalid for an obstacle.
    pub fn collider(self) -> ColliderHandle {
        if let Self::Collider(collider) = self { collider } else { ColliderHandle::invalid() }
    }

    /// Contacts with obstacles are not cached.
    pub fn key(self) -> Option<ColliderKey> {
        if let Self::Collider(collider) = self { Some(collider.into()) } else { None }
    }
}

/// Which of two solids has its way when they pinch an object: the later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Firmness {
    /// It moves, and the object cannot stop it.
    Driven,
    /// The same, while it stands still.
    Parked,
    /// It is fixed, or else the object can push it.
    Firm,
}

/// It is made as it is at the end of the step.
#[derive(Clone, Debug)]
pub struct Solid {
    pub source: SolidSource,
    pub shape: SharedShape,
    pub pose: Pose,
    /// Its steady motion in the step: the velocity of the `pivot`, and the spin about that.
    pub pivot: Vector,
    pub path: SpatialVector32,
    pub parent: Option<RigidBodyHandle>,
    /// The number that the object's solver knows that parent by, once it has met it.
    pub body: Option<usize>,
    /// Rapier's contact skin.
    pub skin: f32,
    /// How far from the shape the object's particles rest: the skin and their radius.
    pub clearance: f32,
    pub friction: f32,
    pub restitution: f32,
    pub pushed: Pushed,
    pub firmness: Firmness,
}

impl Firmness {
    pub const ALL: [Self; 3] = [Self::Driven, Self::Parked, Self::Firm];
}

/// An object's coefficient, combined with a collider's by that collider's rule.
pub(super) fn combined(ours: f32, theirs: f32, rule: CoefficientCombineRule) -> f32 {
    CoefficientCombineRule::combine(ours, theirs, CoefficientCombineRule::Average, rule).max(0.0)
}

impl Solid {
    /// A collider as it is after Rapier's step, with the steady motion that would have taken it there.
    pub(super) fn of(
        handle: ColliderHandle,
        object: &CollisionProperties,
        world: &RapierSets<'_>,
        motions: &Motions,
    ) -> Self {
        let collider = &world.colliders[handle];
        let parent = collider.parent().and_then(|body| Some((body, world.bodies.get(body)?)));
        let moving = parent.filter(|(_, body)| !body.is_fixed());
        let path = moving.map(|(handle, _)| motions.velocity(handle, world)).unwrap_or_default();
        let pushed = moving.map_or(Pushed::Object, |(_, body)| Pushed::between(body));
        let is_stoppable =
            |body: &RigidBody| body.is_dynamic() && !object.one_way && pushed != Pushed::Object;
        let restitution = combined(
            object.restitution,
            collider.restitution(),
            collider.restitution_combine_rule(),
        );
        Self {
            source: SolidSource::Collider(handle),
            shape: collider.shared_shape().clone(),
            pose: *collider.position(),
            pivot: parent.map_or(Vector::ZERO, |(_, body)| body.center_of_mass()),
            path,
            parent: parent.map(|(handle, _)| handle),
            body: None,
            skin: collider.contact_skin(),
            clearance: collider.contact_skin() + object.radius,
            friction: combined(
                object.friction,
                collider.friction(),
                collider.friction_combine_rule(),
            ),
            restitution: restitution.min(1.0),
            pushed,
            firmness: match moving {
                _ if moving.is_none_or(|(_, body)| is_stoppable(body)) => Firmness::Firm,
                _ if path == SpatialVector32::default() => Firmness::Parked,
                _ => Firmness::Driven,
            },
        }
    }
}

/// Shape.
impl Solid {
    /// All of it as one part, whether or not it is convex.
    pub fn whole(&self) -> Part<'_> {
        Part { pose: self.pose, ..Part::whole(&*self.shape) }
    }

    pub fn bounds(&self) -> Aabb {
        self.shape.compute_aabb(&self.pose).add_half_extents(Vector::splat(self.skin))
    }

    /// Whether its shape is of a kind that can have ridges.
    pub fn has_edges(&self) -> bool {
        !matches!(
            self.shape.shape_type(),
            ShapeType::Ball | ShapeType::Capsule | ShapeType::HalfSpace
        )
    }

    /// Whether it could pass between particles that are `spacing` apart. Only particles can tell which side of a
    /// one-sided shape they are on.
    pub fn is_slim(&self, spacing: f32) -> bool {
        let extents = self.shape.compute_local_aabb().extents().to_array();
        extents.iter().filter(|&&extent| extent >= SLIM * spacing).count() <= 1
            && !convex_parts::is_one_sided(&*self.shape)
    }

    /// Whether it is part of the level, which neither moves nor can be moved.
    pub fn is_fixed(&self) -> bool {
        self.firmness == Firmness::Firm && self.pushed == Pushed::Object
    }

    /// Whether nothing can stop it, so that its contacts give way where they cannot be met.
    pub fn yields(&self) -> bool {
        self.firmness != Firmness::Firm
    }
}

/// Motion.
impl Solid {
    /// Takes it back by `dt` seconds, and into coordinates whose zero is at `origin`.
    pub fn rewind(&mut self, dt: f32, origin: Vector) {
        self.pose.translation -= origin;
        self.pivot -= origin;
        self.pose = self.pose_after(self.path * -dt);
        self.pivot -= self.path.linear * dt;
    }

    pub fn pose_after(&self, moved: SpatialVector32) -> Pose {
        if moved.angular == AngVector::default() {
            return Pose::from_parts(self.pose.translation + moved.linear, self.pose.rotation);
        }
        let turn = space::turned(Rotation::IDENTITY, moved.angular);
        let translation = self.pivot + moved.linear + turn * (self.pose.translation - self.pivot);
        Pose::from_parts(translation, turn * self.pose.rotation)
    }

    /// Around where it is and where it was `dt` seconds earlier.
    pub fn swept_bounds(&self, dt: f32) -> Aabb {
        let earlier = self.shape.compute_aabb(&self.pose_after(self.path * -dt));
        self.bounds().merged(&earlier.add_half_extents(Vector::splat(self.skin)))
    }

    /// About the speed of its fastest point, in m/s. The spin of an endless shape does not count.
    pub fn top_speed(&self) -> f32 {
        self.top_speed_against(Vector::ZERO)
    }

    /// The same, as seen from something that moves at `drift`.
    pub fn top_speed_against(&self, drift: Vector) -> f32 {
        if self.path.angular == AngVector::default() || self.shape.as_halfspace().is_some() {
            return self.path.linear.distance(drift);
        }
        let corners = self.bounds().vertices();
        corners
            .into_iter()
            .map(|corner| self.velocity_at(corner).distance(drift))
            .fold(0.0, f32::max)
    }

    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.path.at(point - self.pivot)
    }

    /// The velocity that friction works against during a step of `dt`, at a `point` with this `normal`. A point of a
    /// turning solid goes along a chord, and what followed its tangent would spiral outwards.
    pub fn surface_velocity(&self, point: Vector, normal: Vector, dt: f32) -> Vector {
        let spin = self.path.angular;
        let inward = space::swing(spin, space::swing(spin, point - self.pivot));
        self.velocity_at(point) + inward.reject_from_normalized(normal) * (0.5 * dt)
    }
}
