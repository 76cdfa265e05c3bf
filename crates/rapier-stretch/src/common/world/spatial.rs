//! Spatial vectors: a linear and an angular part together, as in Featherstone, *Rigid Body Dynamics
//! Algorithms* (2008). One stands for a body's move, its velocity, or a force and its moment.

use std::ops::{Add, AddAssign, Mul, Sub};

use super::common::rapier::*;
use super::common::space;
use super::math::{Point, lever, narrow, narrow_angular, swing, wide, wide_angular};

/// In `f64`, for the implicit solver.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SpatialVector64 {
    pub linear: Point,
    pub angular: Point,
}

impl SpatialVector64 {
    pub fn new(linear: Vector, angular: AngVector) -> Self {
        Self { linear: wide(linear), angular: wide_angular(angular) }
    }

    /// `force` at the end of `arm`.
    pub fn of_force(force: Point, arm: Point) -> Self {
        Self { linear: force, angular: lever(arm).tr_mul(&force) }
    }

    /// This motion at the end of `arm`.
    pub fn at(&self, arm: Point) -> Point {
        self.linear + swing(self.angular, arm)
    }

    pub fn dot(&self, other: &Self) -> f64 {
        self.linear.dot(&other.linear) + self.angular.dot(&other.angular)
    }

    pub fn norm(&self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn narrow(&self) -> SpatialVector32 {
        SpatialVector32 { linear: narrow(self.linear), angular: narrow_angular(self.angular) }
    }
}

impl Add for SpatialVector64 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl AddAssign for SpatialVector64 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for SpatialVector64 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f64> for SpatialVector64 {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// In `f32`, for XPBD.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpatialVector32 {
    pub linear: Vector,
    pub angular: AngVector,
}

impl SpatialVector32 {
    /// The motion of the end of `arm`.
    #[inline]
    pub fn at(self, arm: Vector) -> Vector {
        self.linear + space::swing(self.angular, arm)
    }

    /// `force` at the end of `arm`.
    #[inline]
    pub fn of_force(force: Vector, arm: Vector) -> Self {
        Self { linear: force, angular: space::moment(arm, force) }
    }

    pub fn dot(self, other: Self) -> f32 {
        let [own, others] = [self, other].map(|it| space::angular_parts(it.angular));
        own.iter().zip(others).fold(self.linear.dot(other.linear), |sum, (a, b)| sum + a * b)
    }

    pub fn wide(self) -> SpatialVector64 {
        SpatialVector64::new(self.linear, self.angular)
    }
}

impl Add for SpatialVector32 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Mul<f32> for SpatialVector32 {
    type Output = Self;

    fn mul(self, scale: f32) -> Self {
        Self { linear: self.linear * scale, angular: self.angular * scale }
    }
}
