//! The points that things are tied to.

use super::host::RapierSets;
use super::rapier::*;
use super::space;
use crate::check;
use crate::error::{Result, StretchError};

/// A point that a link, a rope or a pin of a cloth is tied to.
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

    /// The body that it is on, if any.
    pub fn body(&self) -> Option<RigidBodyHandle> {
        match *self {
            Self::World(_) => None,
            Self::Body { body, .. } => Some(body),
        }
    }

    /// The point in its body's frame, or in the world's.
    pub(super) fn local(&self) -> Vector {
        let (Self::World(point) | Self::Body { local: point, .. }) = *self;
        point
    }

    /// Where it is now, or `None` if its body is gone or is not finite.
    pub(super) fn locate(&self, world: &RapierSets<'_>) -> Option<Site> {
        let Self::Body { body: handle, local } = *self else {
            return Some(Site::fixed(self.local()));
        };
        let body = world.bodies.get(handle)?;
        let mut site = Site::fixed(body.position().transform_point(local));
        if body.is_enabled() {
            site.velocity = body.velocity_at_point(site.position);
        }
        if body.is_enabled() && body.is_dynamic() {
            let mass = body.mass_properties();
            site.mover = Some(Mover {
                body: handle,
                asleep: body.is_sleeping(),
                arm: site.position - mass.world_com,
                inv_mass: mass.effective_inv_mass,
                inv_inertia: mass.effective_world_inv_inertia,
            });
        }
        (site.position.is_finite() && site.velocity.is_finite()).then_some(site)
    }

    /// [`locate`](Self::locate) for an anchor that the game has just given as `field`.
    pub(super) fn check(&self, field: &'static str, world: &RapierSets<'_>) -> Result<Site> {
        check::vector(field, self.local())?;
        if let Some(body) = self.body().filter(|&body| !world.bodies.contains(body)) {
            let handle = format!("{:?}", body.into_raw_parts());
            return Err(StretchError::StaleBody { field, handle });
        }
        let allowed = "on a body whose position and velocity are finite";
        self.locate(world).ok_or_else(|| StretchError::invalid(field, self, allowed))
    }
}

/// An anchor's state at one moment: all that a solver needs to know of what it is on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub position: Vector,
    pub velocity: Vector,
    /// Present if a force can move the anchor.
    pub mover: Option<Mover>,
}

impl Site {
    pub fn fixed(position: Vector) -> Self {
        Self { position, velocity: Vector::ZERO, mover: None }
    }

    /// The dynamic body, unless it sleeps.
    pub fn awake(&self) -> Option<Mover> {
        self.mover.filter(|mover| !mover.asleep)
    }
}

/// A dynamic body, seen from an anchor on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mover {
    pub body: RigidBodyHandle,
    pub asleep: bool,
    /// From the centre of mass to the anchor.
    pub arm: Vector,
    pub inv_mass: Vector,
    pub inv_inertia: AngularInertia,
}

impl Mover {
    /// The change of the anchor's velocity that `impulse` gives.
    pub fn response(&self, impulse: Vector) -> Vector {
        let spin = space::spin(self.inv_inertia, space::moment(self.arm, impulse));
        self.inv_mass * impulse + space::swing(spin, self.arm)
    }

    /// A bound on the anchor's inverse mass in any direction, in 1/kg.
    pub fn mobility(&self) -> f32 {
        let turning = space::largest_inv_inertia(self.inv_inertia) * self.arm.length_squared();
        self.inv_mass.max_element() + turning
    }
}
