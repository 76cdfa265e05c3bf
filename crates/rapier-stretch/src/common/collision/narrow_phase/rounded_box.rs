//! Particles against a box, a ball, a capsule or a half-space.
//!
//! Each of those is a box with rounded edges, whose planes a kernel finds for a lane of particles at once.

use super::common::collision::Solid;
use super::common::rapier::*;
use super::common::space;
use crate::numerics::particles::{RoundedBox, Turn};

impl Solid {
    /// This solid as the kernels see it, if its shape is a simple one.
    pub fn as_rounded_box(&self) -> Option<RoundedBox<DIM>> {
        let (core, border) = space::core_of(&*self.shape).unwrap_or((&*self.shape, 0.0));
        let (mut origin, mut axes) = (Vector::ZERO, Vector::AXES);
        let (mins, maxs, radius) = match core.as_typed_shape() {
            TypedShape::Ball(ball) => (Vector::ZERO, Vector::ZERO, ball.radius),
            TypedShape::Cuboid(cuboid) => (-cuboid.half_extents, cuboid.half_extents, 0.0),
            TypedShape::Capsule(Capsule { segment, radius }) => {
                let turn = space::rotation_from_x((segment.b - segment.a).normalize_or(Vector::X));
                (origin, axes) = (segment.a, axes.map(|axis| turn * axis));
                (Vector::ZERO, Vector::X * segment.length(), *radius)
            }
            TypedShape::HalfSpace(half) => {
                axes = [Vector::ZERO; DIM];
                axes[0] = half.normal;
                (Vector::NEG_INFINITY, Vector::INFINITY.with_x(0.0), 0.0)
            }
            _ => return None,
        };
        let origin = self.pose.transform_point(origin);
        Some(RoundedBox {
            origin: origin.into(),
            axes: axes.map(|axis| (self.pose.rotation * axis).into()),
            mins: mins.into(),
            maxs: maxs.into(),
            rounding: radius + border + self.skin,
            velocity: self.velocity_at(origin).into(),
            drift: self.path.linear.into(),
            swing: self.swing(),
            friction: self.friction,
        })
    }

    /// Its turn in a step of `dt`, if it has any.
    pub fn turn(&self, dt: f32) -> Option<Turn<DIM>> {
        (self.path.angular != AngVector::default()).then(|| Turn {
            swing: self.swing(),
            drift: self.path.linear.into(),
            middle: 0.5 * dt,
        })
    }

    fn swing(&self) -> [[f32; DIM]; DIM] {
        Vector::AXES.map(|axis| space::swing(self.path.angular, axis).into())
    }
}
