//! Between this dimension and the space that frames turn in. The plane of 2D is z = 0.

use nalgebra::Quaternion;

use super::common::rapier::*;
use super::common::space;
use super::common::world::Point;
use crate::numerics::rotation::{Axial, Frame};

/// The first of the axes that things can turn about.
const FIRST_AXIS: usize = 3 - ANG_DIM;

pub fn lift(point: Point) -> Axial {
    Axial::from(std::array::from_fn(|axis| if axis < DIM { point[axis] } else { 0.0 }))
}

pub fn flat(vector: Axial) -> Point {
    Point::from(std::array::from_fn(|axis| vector[axis]))
}

pub fn lift_angular(turn: Point) -> Axial {
    Axial::from(std::array::from_fn(|axis| axis.checked_sub(FIRST_AXIS).map_or(0.0, |it| turn[it])))
}

pub fn flat_angular(turn: Axial) -> Point {
    Point::from(std::array::from_fn(
        |axis| if axis < ANG_DIM { turn[FIRST_AXIS + axis] } else { 0.0 },
    ))
}

pub fn frame_of(rotation: Rotation) -> Frame {
    Frame::new_normalize(Quaternion::from(space::quaternion_of(rotation).map(f64::from)))
}

pub fn rotation_of(frame: &Frame) -> Rotation {
    space::from_quaternion([frame.i, frame.j, frame.k, frame.w].map(|part| part as f32))
}
