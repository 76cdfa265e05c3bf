//! From an anchor that names an entity to one that the library takes.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use rapier_stretch::ObjectHandle;

use super::Anchor;
use super::common::bevy_rapier::prelude::*;
use super::common::context::ContextItem;
use super::common::objects::{SoftShell, SoftSolid};
use super::common::scene::{Membership, Places, sound};
use super::common::{plain, space};
use crate::error::{ComponentError, Result};

/// A scale that is taken from a turning `Transform` wavers by rounding. This share of it is no change.
const SCALE_NOISE: f32 = 1e-4;

/// An anchor, as it stands now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie {
    pub given: Anchor,
    pub anchor: plain::Anchor,
    /// For an anchor on an entity, the map from the entity's frame to its body's.
    pub frame: Affine3A,
    /// It is on a moving body that is drawn at the latest step, and not between two.
    pub is_drawn_latest: bool,
}

impl Tie {
    /// Whether it holds the same point as `old`.
    pub fn matches(&self, old: &Self) -> bool {
        let is_near = |a: Vect, b: Vect| a.distance(b) <= SCALE_NOISE * a.length();
        match (self.anchor, old.anchor) {
            (plain::Anchor::Body { body, local }, plain::Anchor::Body { body: was, local: at }) => {
                body == was && is_near(local, at)
            }
            (anchor, old) => anchor == old,
        }
    }

    /// Whether its entity sits on its body as it did in `old`.
    pub fn has_frame_of(&self, old: &Self) -> bool {
        let size = self.frame.matrix3.x_axis.length() + self.frame.translation.length();
        self.frame.abs_diff_eq(old.frame, SCALE_NOISE * size)
    }
}

#[derive(SystemParam)]
pub(crate) struct Resolver<'w, 's> {
    pub membership: Membership<'w, 's>,
    pub places: Places<'w, 's>,
    bodies: Query<
        'w,
        's,
        (Entity, &'static RigidBody, &'static RapierRigidBodyHandle, Has<TransformInterpolation>),
    >,
    soft: Query<'w, 's, AnyOf<(&'static SoftShell, &'static SoftSolid)>>,
}

impl Resolver<'_, '_> {
    pub fn resolve(
        &self,
        field: &'static str,
        given: Anchor,
        context: &mut ContextItem,
    ) -> Result<Tie> {
        let handle = |entity| context.own.handle::<ObjectHandle>(entity);
        let anchor = match given {
            Anchor::World(point) => point.into(),
            Anchor::Entity { entity, local } => {
                return self.on_entity(field, entity, local, context);
            }
            Anchor::Rope { rope, distance } => match handle(rope) {
                Some(ObjectHandle::Rope(rope)) => plain::Anchor::on_rope(rope, distance),
                _ => {
                    return Err(ComponentError::entity(
                        field,
                        rope,
                        "a working `Rope` in this context",
                    ));
                }
            },
            Anchor::Particle { object, index } => match handle(object) {
                Some(ObjectHandle::Cloth(cloth)) => plain::Anchor::on_cloth(cloth, index),
                Some(ObjectHandle::SoftShell(shell)) => plain::Anchor::on_soft_shell(shell, index),
                Some(ObjectHandle::SoftSolid(solid)) => plain::Anchor::on_soft_solid(solid, index),
                _ => {
                    let allowed = "a working `Cloth`, `SoftShell` or `SoftSolid` in this context";
                    return Err(ComponentError::entity(field, object, allowed));
                }
            },
        };
        Ok(Tie { given, anchor, frame: Affine3A::IDENTITY, is_drawn_latest: false })
    }

    fn on_entity(
        &self,
        field: &'static str,
        entity: Entity,
        local: Vect,
        context: &mut ContextItem,
    ) -> Result<Tie> {
        let refuse = |allowed| ComponentError::entity(field, entity, allowed);
        if !self.places.exists(entity) {
            return Err(refuse("one that exists"));
        }
        if self.soft.contains(entity) {
            return Err(refuse(
                "one that is no `SoftShell` or `SoftSolid`: use `Anchor::on_particle` for those",
            ));
        }
        // What physics moves carries its children. Otherwise a child may be animated, and is followed on its own.
        let nearest = self.membership.lineage(entity).find_map(|it| self.bodies.get(it).ok());
        let carrier = nearest.filter(|&(owner, kind, ..)| {
            owner == entity
                || matches!(kind, RigidBody::Dynamic | RigidBody::KinematicVelocityBased)
        });
        let owner = carrier.map_or(entity, |(owner, ..)| owner);
        let placed = sound(self.places.global(owner))
            .map_err(|_| refuse("one whose `Transform` is finite, with no scale of zero"))?;
        let body = match carrier {
            Some(_) if self.membership.context_of(owner) != Some(context.entity) => {
                return Err(refuse("a body in the same Rapier context"));
            }
            Some((_, _, handle, _)) => handle.0,
            None => {
                context.own.proxies.of(entity, space::pose_of(&placed), &mut context.bodies.bodies)
            }
        };
        // Rapier's bodies have no scale.
        let frame =
            Affine3A::from_scale(placed.scale) * self.places.relative(entity, Some(owner)).affine();
        let on_body = space::flatten(frame.transform_point3(space::lift(local, Vec3::ZERO)));
        Ok(Tie {
            given: Anchor::on(entity, local),
            anchor: plain::Anchor::on(body, on_body),
            frame,
            is_drawn_latest: nearest.is_some_and(|(_, kind, _, is_interpolated)| {
                *kind != RigidBody::Fixed && !is_interpolated
            }),
        })
    }
}
