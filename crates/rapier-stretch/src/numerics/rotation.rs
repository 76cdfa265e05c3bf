//! Rotations in space, in `f64`, and their logarithms. A rotation in a plane is one about z.
//!
//! The formulas are those of Solà et al., *A micro Lie theory for state estimation in robotics* (2018).

use std::f64::consts::{PI, TAU};

use nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector3};

/// The orientation of a rod's cross-section. Its x axis runs along the rod.
pub(crate) type Frame = UnitQuaternion<f64>;
/// A direction, a moment, or a rotation as axis × angle.
pub(crate) type Axial = Vector3<f64>;

/// Below this angle, in radians, a series takes the place of a ratio of two small numbers.
const SMALL_ANGLE: f64 = 1e-4;

/// The rotation by axis × angle.
pub(crate) fn exp(turn: Axial) -> Frame {
    let angle = turn.norm();
    let (sine, cosine) = libm::sincos(0.5 * angle);
    let scale = if angle < SMALL_ANGLE { 0.5 - angle * angle / 48.0 } else { sine / angle };
    Frame::new_unchecked(Quaternion::from_parts(cosine, turn * scale))
}

/// The shortest turn from one frame to another, as axis × angle. It has the same components in both.
pub(crate) fn between(from: &Frame, to: &Frame) -> Axial {
    let relative = from.inverse() * to;
    let (cosine, sine) = (relative.w.abs(), relative.imag().norm());
    let half =
        if sine < SMALL_ANGLE { 1.0 + sine * sine / 6.0 } else { libm::atan2(sine, cosine) / sine };
    relative.imag() * (2.0 * half).copysign(relative.w)
}

/// Of a `turn` and the same one the other way round, that which is nearer to `other`.
pub(crate) fn nearer_way(turn: Axial, other: Axial) -> Axial {
    let angle = turn.norm();
    let is_beyond = turn.dot(&other) < (angle - PI) * angle;
    if is_beyond { turn * (1.0 - TAU / angle) } else { turn }
}

/// `frame`, turned the shortest way until its x axis lies along `direction`. This is parallel transport.
pub(crate) fn aimed(frame: &Frame, direction: Axial) -> Frame {
    let Some(to) = frame.inverse_transform_vector(&direction).try_normalize(0.0) else {
        return *frame;
    };
    let arc = Frame::try_new(Quaternion::new(1.0 + to.x, 0.0, -to.z, to.y), 1e-9);
    // Straight back, every axis is as short, and z keeps a plane.
    let half_turn = Frame::new_unchecked(Quaternion::new(0.0, 0.0, 0.0, 1.0));
    normalized(frame * arc.unwrap_or(half_turn))
}

/// `frame`, after a `turn` about its own axes.
pub(crate) fn turned(frame: &Frame, turn: Axial) -> Frame {
    normalized(frame * exp(turn))
}

/// The frame that is the `share` of the way from one to another.
pub(crate) fn blended(from: &Frame, to: &Frame, share: f64) -> Frame {
    turned(from, between(from, to) * share)
}

/// `frame`, without what rounding has added to its length.
pub(crate) fn normalized(frame: Frame) -> Frame {
    Frame::new_normalize(frame.into_inner())
}

/// How axis × angle changes when a small rotation follows the `turn`: the inverse of the left Jacobian.
pub(crate) fn inverse_jacobian(turn: Axial) -> Matrix3<f64> {
    // It has a pole at a whole turn.
    let turn = turn.cap_magnitude(1.5 * PI);
    let (angle, cross) = (turn.norm(), turn.cross_matrix());
    let second = if angle < SMALL_ANGLE {
        1.0 / 12.0
    } else {
        (1.0 - 0.5 * angle / libm::tan(0.5 * angle)) / (angle * angle)
    };
    Matrix3::identity() - cross * 0.5 + cross * cross * second
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_jacobian_matches_a_finite_difference() {
        let (turn, nudge) = (Axial::new(0.7, -1.1, 0.4), Axial::new(2e-7, 1e-7, -3e-7));
        let change = between(&Frame::identity(), &(exp(nudge) * exp(turn))) - turn;
        assert!((change - inverse_jacobian(turn) * nudge).norm() < 1e-12);
    }
}
