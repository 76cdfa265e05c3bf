//! A collider or an obstacle as the detectors see it: a posed shape, and how it moves in one step.

use super::common::rapier::*;
use super::common::space;
use super::common::world::{Motions, RapierSets};
use crate::base::ObstacleHandle;

/// A friction or restitution value, with the rule by which it combines.
#[derive(Clone, Copy)]
pub struct Coefficient(pub f32, pub CoefficientCombineRule);

impl Coefficient {
    pub fn with(self, ours: f32) -> f32 {
        CoefficientCombineRule::combine(ours, self.0, CoefficientCombineRule::Average, self.1)
            .max(0.0)
    }
}

/// What a solid is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SolidSource {
    Collider(ColliderHandle),
    Obstacle(ObstacleHandle),
}

/// A shape as it is at the end of the step, and how it moves.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub source: SolidSource,
    pub shape: &'a dyn Shape,
    pub pose: Pose,
    pub body: Option<RigidBodyHandle>,
    pub skin: f32,
    pub friction: Coefficient,
    pub restitution: Coefficient,
    /// The point that has `velocity`, and that `spin` is about.
    pub pivot: Vector,
    pub velocity: Vector,
    pub spin: AngVector,
}

impl Solid<'_> {
    pub fn bounds(&self) -> Aabb {
        let bounds = self.shape.compute_aabb(&self.pose);
        bounds.add_half_extents(Vector::splat(self.skin))
    }

    /// Whether its shape is of a kind that can have ridges.
    pub fn has_edges(&self) -> bool {
        !matches!(
            self.shape.shape_type(),
            ShapeType::Ball | ShapeType::Capsule | ShapeType::HalfSpace
        )
    }

    /// The same solid, in coordinates whose zero is at `origin`.
    pub fn relative_to(mut self, origin: Vector) -> Self {
        self.pose.translation -= origin;
        self.pivot -= origin;
        self
    }

    /// The same solid, where it was `dt` seconds earlier.
    pub fn rewound(mut self, dt: f32) -> Self {
        if self.spin != AngVector::default() {
            let turn = space::turned(Rotation::IDENTITY, self.spin * -dt);
            let translation = self.pivot + turn * (self.pose.translation - self.pivot);
            self.pose = Pose::from_parts(translation, turn * self.pose.rotation);
        }
        self.relative_to(self.velocity * dt)
    }

    /// Around where it is and where it was `dt` seconds earlier.
    pub fn swept_bounds(&self, dt: f32) -> Aabb {
        self.bounds().merged(&self.rewound(dt).bounds())
    }

    /// About the speed of its fastest point, in m/s. The spin of an endless shape does not count.
    pub fn top_speed(&self) -> f32 {
        if self.spin == AngVector::default() || self.shape.as_halfspace().is_some() {
            return self.velocity.length();
        }
        let corners = self.bounds().vertices();
        corners.into_iter().map(|corner| self.velocity_at(corner).length()).fold(0.0, f32::max)
    }

    pub(super) fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + space::swing(self.spin, point - self.pivot)
    }

    /// The velocity that friction works against during a step of `dt`, at a `point` with this `normal`. A point of a
    /// turning solid goes along a chord, and what followed its tangent would spiral outwards.
    pub(super) fn surface_velocity(&self, point: Vector, normal: Vector, dt: f32) -> Vector {
        let inward = space::swing(self.spin, space::swing(self.spin, point - self.pivot));
        self.velocity_at(point) + inward.reject_from_normalized(normal) * (0.5 * dt)
    }
}

/// A collider as it is after Rapier's step, with the steady motion that would have taken it there.
pub fn moving_solid<'a>(
    handle: ColliderHandle,
    world: &'a RapierSets<'_>,
    motions: &Motions,
) -> Solid<'a> {
    let collider = &world.colliders[handle];
    let body = collider.parent().and_then(|body| Some((body, world.bodies.get(body)?)));
    let moving = body.filter(|(_, body)| !body.is_fixed());
    let velocity = moving.map(|(handle, _)| motions.velocity(handle, world)).unwrap_or_default();
    Solid {
        source: SolidSource::Collider(handle),
        shape: collider.shape(),
        pose: *collider.position(),
        body: collider.parent(),
        skin: collider.contact_skin(),
        friction: Coefficient(collider.friction(), collider.friction_combine_rule()),
        restitution: Coefficient(collider.restitution(), collider.restitution_combine_rule()),
        pivot: body.map_or(Vector::ZERO, |(_, body)| body.center_of_mass()),
        velocity: velocity.linear,
        spin: velocity.angular,
    }
}
