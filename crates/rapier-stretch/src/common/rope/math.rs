//! The numbers that ropes are solved in: `f64`, as a stiff one stretches by less than `f32` resolves.

use std::ops::{Add, AddAssign, Mul, Sub};

use nalgebra::{SMatrix, SVector};

use super::super::rapier::*;
use super::super::space;

pub(super) type Point = SVector<f64, DIM>;
pub(super) type Block = SMatrix<f64, DIM, DIM>;

pub(super) fn wide(vector: Vector) -> Point {
    vector.to_array().map(f64::from).into()
}

pub(super) fn narrow(point: Point) -> Vector {
    Vector::from_array(std::array::from_fn(|axis| point[axis] as f32))
}

/// An angular quantity as a [`Point`]. In 2D it is the first component.
pub(super) fn wide_angular(value: AngVector) -> Point {
    let parts = space::angular_parts(value);
    Point::from_fn(|axis, _| parts.get(axis).map_or(0.0, |&part| part.into()))
}

pub(super) fn narrow_angular(value: Point) -> AngVector {
    space::angular_from(std::array::from_fn(|axis| value[axis] as f32))
}

/// Zero for a vector with no direction.
pub(super) fn direction(vector: Point) -> Point {
    vector.try_normalize(0.0).unwrap_or_default()
}

/// The matrix of a linear function of an angular quantity.
fn tabulate(function: impl Fn(AngVector) -> Point) -> Block {
    let column = |axis| function(narrow_angular(Point::ith(axis, 1.0)));
    Block::from_columns(&std::array::from_fn::<_, DIM, _>(column))
}

/// The matrix that takes a small turn to the move of the end of `arm`. Its transpose takes a force
/// there to its moment.
pub(super) fn lever(arm: Point) -> Block {
    tabulate(|turn| wide(space::swing(turn, narrow(arm))))
}

pub(super) fn turned(rotation: Rotation, turn: Point) -> Rotation {
    if turn == Point::zeros() {
        return rotation;
    }
    space::turned(rotation, narrow_angular(turn))
}

/// The `L` with `L·Lᵀ = inv_inertia`. A locked axis gives a column of zeros, where a library's
/// Cholesky would fail.
pub(super) fn inertia_root(inv_inertia: AngularInertia) -> Block {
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

/// A linear and an angular part: a body's move, its velocity, or a force and its moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Screw {
    pub linear: Point,
    pub angular: Point,
}

impl Screw {
    pub fn new(linear: Vector, angular: AngVector) -> Self {
        Self { linear: wide(linear), angular: wide_angular(angular) }
    }

    /// `force` at the end of `arm`.
    pub fn of_force(force: Point, arm: Point) -> Self {
        Self { linear: force, angular: lever(arm).tr_mul(&force) }
    }

    /// This motion at the end of `arm`.
    pub fn at(&self, arm: Point) -> Point {
        self.linear + lever(arm) * self.angular
    }

    pub fn dot(&self, other: &Self) -> f64 {
        self.linear.dot(&other.linear) + self.angular.dot(&other.angular)
    }

    pub fn norm(&self) -> f64 {
        self.dot(self).sqrt()
    }
}

impl Add for Screw {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl AddAssign for Screw {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Screw {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f64> for Screw {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}
