//! The numbers of the implicit solver. They are `f64`, as a stiff rope stretches by less than `f32` resolves.

use nalgebra::{SMatrix, SVector};

use super::common::rapier::*;
use super::common::space;

pub(crate) type Point = SVector<f64, DIM>;
pub(crate) type Block = SMatrix<f64, DIM, DIM>;

#[inline]
pub(crate) fn wide(vector: Vector) -> Point {
    Point::from(std::array::from_fn(|axis| f64::from(vector[axis])))
}

#[inline]
pub(crate) fn narrow(point: Point) -> Vector {
    Vector::from_array(std::array::from_fn(|axis| point[axis] as f32))
}

/// An angular quantity as a [`Point`]. In 2D it is the first component.
pub(crate) fn wide_angular(value: AngVector) -> Point {
    let parts = space::angular_parts(value);
    Point::from_fn(|axis, _| parts.get(axis).map_or(0.0, |&part| part.into()))
}

pub(crate) fn narrow_angular(value: Point) -> AngVector {
    space::angular_from(std::array::from_fn(|axis| value[axis] as f32))
}

/// Zero for a vector with no direction.
pub(crate) fn direction(vector: Point) -> Point {
    vector.try_normalize(0.0).unwrap_or_default()
}

/// The matrix of a linear function of an angular quantity.
fn tabulate(function: impl Fn(AngVector) -> Point) -> Block {
    let column = |axis| function(narrow_angular(Point::ith(axis, 1.0)));
    Block::from_columns(&std::array::from_fn::<_, DIM, _>(column))
}

/// The move of the end of `arm` in a small `turn`: their cross product.
#[inline(always)]
pub(crate) fn swing(turn: Point, arm: Point) -> Point {
    Point::from(std::array::from_fn(|axis| {
        let (j, k) = ((axis + 1) % DIM, (axis + 2) % DIM);
        if DIM == 2 {
            [-1.0, 1.0, 0.0][axis] * turn[0] * arm[j]
        } else {
            turn[j] * arm[k] - turn[k] * arm[j]
        }
    }))
}

/// The matrix that takes a small turn to the move of the end of `arm`. Its transpose takes a force
/// there to its moment.
#[inline]
pub(crate) fn lever(arm: Point) -> Block {
    let mut lever = Block::zeros();
    (0..DIM).for_each(|axis| lever.set_column(axis, &swing(Point::ith(axis, 1.0), arm)));
    lever
}

pub(crate) fn turned(rotation: Rotation, turn: Point) -> Rotation {
    if turn == Point::zeros() {
        return rotation;
    }
    space::turned(rotation, narrow_angular(turn))
}

/// `arm` after a small `turn`, to third order.
pub(crate) fn swung(arm: Point, turn: Point) -> Point {
    let first = swing(turn, arm);
    arm + first * (1.0 - turn.norm_squared() / 6.0) + swing(turn, first) * 0.5
}

/// The `L` with `L·Lᵀ = inv_inertia`. A locked axis gives a column of zeros, where a library's
/// Cholesky would fail.
pub(crate) fn inertia_root(inv_inertia: AngularInertia) -> Block {
    let mut rest = tabulate(|moment| wide_angular(space::spin(inv_inertia, moment)));
    let (mut root, least) = (Block::zeros(), rest.diagonal() * 1e-6);
    for axis in 0..DIM {
        if rest[(axis, axis)] > least[axis] {
            let column = rest.column(axis) / rest[(axis, axis)].sqrt();
            root.set_column(axis, &column);
            rest -= column * column.transpose();
        }
    }
    root
}
