//! The geometry that differs between 2D and 3D.

use rapier2d::prelude::*;

pub use rapier2d as rapier;

/// The moment of `force` at the end of `arm`.
#[inline]
pub fn moment(arm: Vector, force: Vector) -> AngVector {
    arm.perp_dot(force)
}

/// The velocity of the end of `arm` when it turns at `spin`.
#[inline]
pub fn swing(spin: AngVector, arm: Vector) -> Vector {
    arm.perp() * spin
}

/// The change of spin that the angular impulse `moment` gives.
#[inline]
pub fn spin(inv_inertia: AngularInertia, moment: AngVector) -> AngVector {
    inv_inertia * moment
}

/// A bound on the inverse inertia about any axis.
pub fn largest_inv_inertia(inv_inertia: AngularInertia) -> f32 {
    inv_inertia
}

/// The spin that gives a rigid body the angular `momentum`. `spread` is `Σ m·r·rᵀ` over its arms `r`.
pub fn spin_for(spread: Matrix, momentum: AngVector) -> AngVector {
    let inertia = spread.x_axis.x + spread.y_axis.y;
    if inertia > 0.0 { momentum / inertia } else { 0.0 }
}

/// The shorter turn that `rotation` makes, as an angle.
pub fn turn_of(rotation: Rotation) -> AngVector {
    rotation.angle()
}

/// Some unit vector at right angles to the unit vector `direction`.
pub fn any_normal(direction: Vector) -> Vector {
    direction.perp()
}

/// The components of an angular quantity.
pub fn angular_parts(value: AngVector) -> [f32; 1] {
    [value]
}

/// A rotation that takes the x axis to the unit vector `direction`.
pub fn rotation_from_x(direction: Vector) -> Rotation {
    Rotation::from_rotation_arc(Vector::X, direction)
}

/// One of the axes that a frame with this `rotation` can turn about.
pub fn turn_axis(_rotation: Rotation, _axis: usize) -> AngVector {
    1.0
}

/// The inverse of [`angular_parts`].
pub fn angular_from([angle]: [f32; 1]) -> AngVector {
    angle
}

/// `rotation`, followed by the turn `turn`.
pub fn turned(rotation: Rotation, turn: AngVector) -> Rotation {
    (Rotation::new(turn) * rotation).normalize()
}

/// The x, y, z and w of a quaternion of any length that makes this `rotation` about z.
pub fn quaternion_of(Rotation { re, im }: Rotation) -> [f32; 4] {
    if re >= 0.0 { [0.0, 0.0, im, 1.0 + re] } else { [0.0, 0.0, 1.0 - re, im] }
}

/// The rotation of a unit quaternion that turns about z.
pub fn from_quaternion([_, _, z, w]: [f32; 4]) -> Rotation {
    Rotation { re: w * w - z * z, im: 2.0 * w * z }
}

/// The shape inside a rounded one, and the radius of the rounding.
pub fn core_of(shape: &dyn Shape) -> Option<(&dyn Shape, f32)> {
    match shape.as_typed_shape() {
        TypedShape::RoundCuboid(it) => Some((&it.inner_shape, it.border_radius)),
        TypedShape::RoundConvexPolygon(it) => Some((&it.inner_shape, it.border_radius)),
        _ => None,
    }
}

/// The angle's cosine and sine.
#[cfg(feature = "serde")]
pub type RotationParts = [f32; 2];

#[cfg(feature = "serde")]
pub fn rotation_parts(rotation: Rotation) -> RotationParts {
    [rotation.re, rotation.im]
}

#[cfg(feature = "serde")]
pub fn rotation_from([re, im]: RotationParts) -> Rotation {
    Rotation { re, im }
}

/// A unit normal and an end of a polyline's segment.
pub fn plane_of(face: &dyn Shape) -> Option<(Vector, Vector)> {
    face.as_segment().and_then(|it| Some((it.normal()?, it.a)))
}

/// Whether what is under a heightfield passes up through it.
pub fn has_open_underside(_: &HeightField) -> bool {
    false
}

/// Whether a body's spin changes by itself as it tumbles. In a plane it never does.
pub fn tumbles(_: &RigidBody) -> bool {
    false
}

/// The spin that Rapier leaves a body with, after some substeps with no torque.
pub fn tumbled(_: &RigidBody, (_, spin): (Rotation, AngVector), _: usize, _: f32) -> AngVector {
    spin
}

/// `rotation`, which in a plane has only one form.
pub fn aligned(rotation: Rotation, _: Rotation) -> Rotation {
    rotation
}

/// The ends of a shape that is a face.
pub fn corners_of(face: &dyn Shape) -> Option<[Vector; 2]> {
    face.as_segment().map(|it| [it.a, it.b])
}

/// An affine map as a matrix with one more row and column.
pub type Homogeneous = rapier2d::glamx::Mat3;

/// The matrix of a rotation.
#[inline]
pub fn matrix_of(rotation: Rotation) -> Matrix {
    let x = Vector::new(rotation.re, rotation.im);
    Matrix::from_cols(x, x.perp())
}

/// The rotation that is left of an invertible matrix without its scale and shear. A mirror counts as a scale of x.
#[inline]
pub fn rotation_of(matrix: Matrix) -> Rotation {
    arc(Vector::Y, matrix.y_axis.normalize())
}

/// The rotation from one unit vector to another.
#[inline]
pub fn arc(from: Vector, to: Vector) -> Rotation {
    Rotation { re: from.dot(to), im: from.perp_dot(to) }
}

/// In a plane, cells keep no quaternion.
pub fn turned_quaternion(_: Rotation, quaternion: [f32; 4]) -> [f32; 4] {
    quaternion
}
