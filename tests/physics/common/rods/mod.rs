//! Rods: clamps, rest shapes, tapers and moments. Twist is tested in 3D alone.

mod bending;
mod handling;
mod overload;
mod rough_play;

use super::lab::{self, *};
use super::saves;

/// A level rod of 1 m and 0.1 kg along x, clamped at the origin.
pub fn cantilever(bending: f32) -> RopeBuilder {
    let rod = RopeBuilder::new(at(0.0, 0.0), at(1.0, 0.0)).clamp_from();
    rod.rod(true).mass(0.1).bending_stiffness(bending)
}

pub fn tip(lab: &Lab, rod: RopeHandle) -> Vector {
    *lab.rope(rod).positions().last().unwrap()
}

/// The part of a moment that is about the axis out of the shared plane.
pub fn about_z(moment: AngVector) -> f32 {
    (Pose::new(Vector::ZERO, moment * 1e-3).rotation * Vector::X).y * 1e3
}

/// A small body of this `weight`, in N, that soon comes to rest.
pub fn weight(lab: &mut Lab, position: Vector, weight: f32) -> RigidBodyHandle {
    let body = lab.ball(position, weight / G);
    lab.body_mut(body).set_linear_damping(10.0);
    body
}

pub fn edit<T>(
    lab: &mut Lab,
    rod: RopeHandle,
    change: impl FnOnce(&mut Rope) -> Result<T, StretchError>,
) -> T {
    change(lab.stretch().rope_mut(rod).unwrap()).unwrap()
}
