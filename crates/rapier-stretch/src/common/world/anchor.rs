//! The points that things are tied to.

use super::common::rapier::*;
use super::common::space;
use super::sets::RapierSets;
use super::site::{Mover, Site};
use crate::base::{ClothHandle, ObjectHandle, RopeHandle, SoftShellHandle, SoftSolidHandle};

/// A point that a link, a rope or a pin is tied to.
///
/// A vector converts into a world point, and a body's handle into that body's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// A point fixed in world space, in m.
    World(Vector),
    /// A point on a rigid body.
    Body {
        /// The body.
        body: RigidBodyHandle,
        /// The point in the body's frame, in m.
        local: Vector,
    },
    /// A point of a rope. It stays on the same bit of rope: reeling, yielding and cutting rewrite the
    /// anchor to suit.
    Rope {
        /// The rope.
        rope: RopeHandle,
        /// The unstretched rope between its `from` end and the point, in m.
        distance: f32,
    },
    /// A particle of a cloth.
    Cloth {
        /// The cloth.
        cloth: ClothHandle,
        /// The particle's index.
        index: usize,
    },
    /// A particle of a soft body.
    SoftShell {
        /// The soft body.
        shell: SoftShellHandle,
        /// The particle's index.
        index: usize,
    },
    /// A particle of a solid.
    SoftSolid {
        /// The solid.
        solid: SoftSolidHandle,
        /// The particle's index.
        index: usize,
    },
}

impl From<Vector> for Anchor {
    fn from(point: Vector) -> Self {
        Self::World(point)
    }
}

impl From<[f32; DIM]> for Anchor {
    fn from(point: [f32; DIM]) -> Self {
        Self::World(point.into())
    }
}

impl From<RigidBodyHandle> for Anchor {
    fn from(body: RigidBodyHandle) -> Self {
        Self::on(body, Vector::ZERO)
    }
}

impl Anchor {
    /// The point of `body` that is at `local` in its frame, in m.
    pub fn on(body: RigidBodyHandle, local: impl Into<Vector>) -> Self {
        let local = local.into();
        Self::Body { body, local }
    }

    /// The point of `rope` that has `distance` metres of unstretched rope between it and the `from` end.
    pub fn on_rope(rope: RopeHandle, distance: f32) -> Self {
        Self::Rope { rope, distance }
    }

    /// The particle `index` of `cloth`.
    pub fn on_cloth(cloth: ClothHandle, index: usize) -> Self {
        Self::Cloth { cloth, index }
    }

    /// The particle `index` of the soft body `shell`.
    pub fn on_soft_shell(shell: SoftShellHandle, index: usize) -> Self {
        Self::SoftShell { shell, index }
    }

    /// The particle `index` of `solid`.
    pub fn on_soft_solid(solid: SoftSolidHandle, index: usize) -> Self {
        Self::SoftSolid { solid, index }
    }

    /// The particle `index` of `object`, if that is a cloth, a soft body or a solid.
    pub fn on_particle(object: impl Into<ObjectHandle>, index: usize) -> Option<Self> {
        match object.into() {
            ObjectHandle::Cloth(cloth) => Some(Self::on_cloth(cloth, index)),
            ObjectHandle::SoftShell(shell) => Some(Self::on_soft_shell(shell, index)),
            ObjectHandle::SoftSolid(solid) => Some(Self::on_soft_solid(solid, index)),
            _ => None,
        }
    }

    /// The index of the particle that it is on, if any.
    pub fn particle(&self) -> Option<usize> {
        match *self {
            Self::Cloth { index, .. }
            | Self::SoftShell { index, .. }
            | Self::SoftSolid { index, .. } => Some(index),
            _ => None,
        }
    }

    /// The body that it is on, if any.
    pub fn body(&self) -> Option<RigidBodyHandle> {
        if let Self::Body { body, .. } = *self { Some(body) } else { None }
    }

    /// The rope, cloth, soft body or solid that it is on, if any.
    pub fn object(&self) -> Option<ObjectHandle> {
        match *self {
            Self::World(_) | Self::Body { .. } => None,
            Self::Rope { rope, .. } => Some(rope.into()),
            Self::Cloth { cloth, .. } => Some(cloth.into()),
            Self::SoftShell { shell, .. } => Some(shell.into()),
            Self::SoftSolid { solid, .. } => Some(solid.into()),
        }
    }

    /// The point in its body's frame, or in the world's. On an object it is zero.
    pub(crate) fn local(&self) -> Vector {
        match *self {
            Self::World(point) | Self::Body { local: point, .. } => point,
            _ => Vector::ZERO,
        }
    }

    /// Moves it by `shift`, if it is a world point.
    pub(crate) fn translate(&mut self, shift: Vector) {
        if let Self::World(point) = self {
            *point += shift;
        }
    }

    /// Where a point of the world or of a body is now, or `None` if the body is gone or is not finite.
    #[inline(always)]
    pub(crate) fn locate(&self, world: &RapierSets<'_>) -> Option<Site> {
        let Self::Body { body: handle, local } = *self else {
            return Some(Site::fixed(self.local()));
        };
        let body = world.bodies.get(handle)?;
        let mut site = Site::fixed(body.position().transform_point(local));
        let mass = body.mass_properties();
        let arm = site.position - mass.world_com;
        site.disabled = !body.is_enabled();
        if !site.disabled {
            site.velocity = body.vels().linvel + space::swing(body.vels().angvel, arm);
        }
        if !site.disabled && body.is_dynamic() {
            site.mover = Some(Mover {
                body: handle,
                asleep: body.activation().sleeping,
                drowsy: world.is_drowsy(body),
                swept: body.is_ccd_active(),
                arm,
                inv_mass: mass.effective_inv_mass,
                inv_inertia: mass.effective_world_inv_inertia,
            });
        }
        (site.position + site.velocity).is_finite().then_some(site)
    }
}
