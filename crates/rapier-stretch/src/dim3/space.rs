//! The geometry that differs between 2D and 3D.

use rapier3d::prelude::*;

pub use rapier3d as rapier;

/// The moment of `force` at the end of `arm`.
#[inline]
pub fn moment(arm: Vector, force: Vector) -> AngVector {
    arm.cross(force)
}

/// The velocity of the end of `arm` when it turns at `spin`.
#[inline]
pub fn swing(spin: AngVector, arm: Vector) -> Vector {
    spin.cross(arm)
}

/// The change of spin that the angular impulse `moment` gives.
#[inline]
pub fn spin(inv_inertia: AngularInertia, moment: AngVector) -> AngVector {
    inv_inertia.mul_vec(moment)
}

/// A bound on the inverse inertia about any axis.
pub fn largest_inv_inertia(i: AngularInertia) -> f32 {
    let (xy, xz, yz) = (i.m12.abs(), i.m13.abs(), i.m23.abs());
    (i.m11 + xy + xz).max(i.m22 + xy + yz).max(i.m33 + xz + yz)
}

/// The spin that gives a rigid body the angular `momentum`. `spread` is `Σ m·r·rᵀ` over its arms `r`.
pub fn spin_for(spread: Matrix, momentum: AngVector) -> AngVector {
    let size = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
    let inertia = Matrix::from_diagonal(Vector::splat(size)) - spread;
    // The inverse takes the third power of the inertia, which `f32` may not hold.
    let spin = (inertia / size).inverse() * (momentum / size);
    if spin.is_finite() { spin } else { Vector::ZERO }
}

/// The shorter turn that `rotation` makes, as axis × angle.
pub fn turn_of(rotation: Rotation) -> AngVector {
    let shorter = if rotation.w < 0.0 { -rotation } else { rotation };
    shorter.to_scaled_axis()
}

/// Some unit vector at right angles to the unit vector `direction`.
pub fn any_normal(direction: Vector) -> Vector {
    direction.any_orthonormal_vector()
}

/// The components of an angular quantity.
pub fn angular_parts(value: AngVector) -> [f32; 3] {
    value.into()
}

/// A rotation that takes the x axis to the unit vector `direction`.
pub fn rotation_from_x(direction: Vector) -> Rotation {
    Rotation::from_rotation_arc(Vector::X, direction)
}

/// One of the axes that a frame with this `rotation` can turn about.
pub fn turn_axis(rotation: Rotation, axis: usize) -> AngVector {
    rotation * Vector::AXES[axis]
}

/// The inverse of [`angular_parts`].
pub fn angular_from(parts: [f32; 3]) -> AngVector {
    parts.into()
}

/// `rotation`, followed by the turn `turn`.
pub fn turned(rotation: Rotation, turn: AngVector) -> Rotation {
    (Rotation::from_scaled_axis(turn) * rotation).normalize()
}

/// The x, y, z and w of a quaternion of any length that makes this `rotation`.
pub fn quaternion_of(rotation: Rotation) -> [f32; 4] {
    rotation.to_array()
}

/// The rotation of a unit quaternion.
pub fn from_quaternion(parts: [f32; 4]) -> Rotation {
    Rotation::from_array(parts)
}

/// The shape inside a rounded one, and the radius of the rounding.
pub fn core_of(shape: &dyn Shape) -> Option<(&dyn Shape, f32)> {
    match shape.as_typed_shape() {
        TypedShape::RoundCuboid(it) => Some((&it.inner_shape, it.border_radius)),
        TypedShape::RoundCylinder(it) => Some((&it.inner_shape, it.border_radius)),
        TypedShape::RoundCone(it) => Some((&it.inner_shape, it.border_radius)),
        TypedShape::RoundConvexPolyhedron(it) => Some((&it.inner_shape, it.border_radius)),
        _ => None,
    }
}

/// The quaternion's x, y, z and w.
#[cfg(feature = "serde")]
pub type RotationParts = [f32; 4];

#[cfg(feature = "serde")]
pub fn rotation_parts(rotation: Rotation) -> RotationParts {
    rotation.to_array()
}

#[cfg(feature = "serde")]
pub fn rotation_from(parts: RotationParts) -> Rotation {
    Rotation::from_array(parts)
}

/// A unit normal and a corner of a mesh's triangle.
pub fn plane_of(face: &dyn Shape) -> Option<(Vector, Vector)> {
    face.as_triangle().and_then(|it| Some((it.normal()?, it.a)))
}

/// Whether what is under a heightfield passes up through it.
pub fn has_open_underside(field: &HeightField) -> bool {
    field.flags().contains(HeightFieldFlags::FIX_INTERNAL_EDGES)
}

/// Whether a body's spin changes by itself as it tumbles.
pub fn tumbles(body: &RigidBody) -> bool {
    let inertia = body.mass_properties().local_mprops.inv_principal_inertia;
    let is_round = inertia.max_element() <= inertia.min_element();
    body.gyroscopic_forces_enabled()
        && !body.is_rotation_locked().contains(&true)
        && inertia.min_element() > 0.0
        && !is_round
}

/// The spin that Rapier leaves a body that [`tumbles`] with, after `substeps` of `h` seconds with no torque. Each
/// takes an explicit step of Euler's equations, and scales the angular momentum back to its size.
pub fn tumbled(
    body: &RigidBody,
    (rotation, mut spin): (Rotation, AngVector),
    substeps: usize,
    h: f32,
) -> AngVector {
    let mass = &body.mass_properties().local_mprops;
    let mut axes = rotation * mass.principal_inertia_local_frame;
    for _ in 0..substeps {
        let local = axes.inverse() * spin;
        let momentum = local * mass.principal_inertia();
        let next = (momentum + momentum.cross(local) * h).normalize_or_zero() * momentum.length();
        spin = axes * (next * mass.inv_principal_inertia);
        axes = (Rotation::from_vec4((spin * (0.5 * h)).extend(1.0)) * axes).normalize();
    }
    spin
}

/// `rotation`, with the sign that puts it nearer to `other`.
pub fn aligned(rotation: Rotation, other: Rotation) -> Rotation {
    if rotation.dot(other) < 0.0 { -rotation } else { rotation }
}

/// The corners of a shape that is a face.
pub fn corners_of(face: &dyn Shape) -> Option<[Vector; 3]> {
    face.as_triangle().map(|it| [it.a, it.b, it.c])
}

/// An affine map as a matrix with one more row and column.
pub type Homogeneous = rapier3d::glamx::Mat4;

/// The matrix of a rotation.
#[inline]
pub fn matrix_of(rotation: Rotation) -> Matrix {
    Matrix::from_quat(rotation)
}

/// The rotation that is left of an invertible matrix without its scale and shear. A mirror counts as a scale of x.
#[inline]
pub fn rotation_of(matrix: Matrix) -> Rotation {
    let y = matrix.y_axis.normalize();
    let z = matrix.z_axis.reject_from_normalized(y).normalize();
    Rotation::from_mat3(&Matrix::from_cols(y.cross(z), y, z)).normalize()
}

/// The least rotation from one unit vector to another, which is not its opposite. Unlike glam's, it has no dead zone.
#[inline]
pub fn arc(from: Vector, to: Vector) -> Rotation {
    Rotation::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalize()
}

/// A quaternion, followed by `rotation`.
pub fn turned_quaternion(rotation: Rotation, quaternion: [f32; 4]) -> [f32; 4] {
    (rotation * Rotation::from_array(quaternion)).to_array()
}
