//! Describing a gravity field.

use std::fmt;
use std::sync::Arc;

use super::common::rapier::*;
use crate::base::{Result, check};

/// The acceleration of gravity at every point: a uniform field or your own function, plus any number
/// of attractors. The default has no gravity anywhere.
///
/// Its values are checked when it is given to the [`Gravity`](super::Gravity) capability.
#[derive(Clone, Default)]
#[must_use]
pub struct GravityField {
    pub(super) uniform: Vector,
    pub(super) function: Option<Arc<dyn Fn(Vector) -> Vector + Send + Sync>>,
    pub(super) attractors: Vec<Attractor>,
    /// Where the origin is, in the frame of the function.
    pub(super) origin: Vector,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Attractor {
    pub center: Vector,
    pub radius: f32,
    pub surface_gravity: f32,
}

impl GravityField {
    /// The same acceleration everywhere, in m/s².
    pub fn uniform(acceleration: impl Into<Vector>) -> Self {
        Self { uniform: acceleration.into(), ..Self::default() }
    }

    /// The acceleration in m/s² that `function` gives for a point in world space, in m.
    ///
    /// Where that is not finite the world's own gravity holds, and the first time is warned about. If
    /// the function's answers change, [set the field](super::Gravity::set_field) again to wake the
    /// bodies.
    pub fn from_fn(function: impl Fn(Vector) -> Vector + Send + Sync + 'static) -> Self {
        Self { function: Some(Arc::new(function)), ..Self::default() }
    }

    /// Adds the pull of a solid ball at `center`, of `radius` m, which is `surface_gravity` m/s² at its
    /// surface. Outside it falls with the square of the distance, and inside it falls evenly to zero
    /// at the centre. A negative `surface_gravity` repels.
    pub fn attractor(
        mut self,
        center: impl Into<Vector>,
        radius: f32,
        surface_gravity: f32,
    ) -> Self {
        self.attractors.push(Attractor { center: center.into(), radius, surface_gravity });
        self
    }

    /// The acceleration at a point in world space, in m/s².
    pub fn at(&self, point: impl Into<Vector>) -> Vector {
        let point = point.into();
        let base =
            self.function.as_ref().map_or(self.uniform, |function| function(point + self.origin));
        self.attractors.iter().fold(base, |sum, attractor| sum + attractor.at(point))
    }

    pub(super) fn checked(self) -> Result<Self> {
        check::vector("acceleration", self.uniform)?;
        for attractor in &self.attractors {
            check::vector("center", attractor.center)?;
            check::positive("radius", attractor.radius)?;
            check::finite("surface_gravity", attractor.surface_gravity)?;
        }
        Ok(self)
    }

    /// Whether the two are known to be the same. Of a function that cannot be known.
    pub(super) fn equals(&self, other: &Self) -> bool {
        self.function.is_none()
            && other.function.is_none()
            && (self.uniform, &self.attractors) == (other.uniform, &other.attractors)
    }
}

impl Attractor {
    fn at(&self, point: Vector) -> Vector {
        let inward = self.center - point;
        let reach = inward.length().max(self.radius);
        let nearness = self.radius / reach;
        inward / reach * (self.surface_gravity * nearness * nearness)
    }
}

impl fmt::Debug for GravityField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GravityField")
            .field("uniform", &self.uniform)
            .field("function", &self.function.as_ref().map(|_| ".."))
            .field("attractors", &self.attractors)
            .finish()
    }
}
