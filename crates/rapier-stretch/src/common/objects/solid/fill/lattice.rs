//! A box that is divided into cubes, and those into cells.

use std::array::from_fn;

use super::cage::{Cell, right_handed};
use super::common::rapier::*;
use super::common::skin::CELLS_OF_CUBE;
use crate::base::{Result, StretchError};

/// The most particles that the box may have.
const MOST_PARTICLES: usize = 1 << 17;

/// Cubes and points are numbered along x first. A cube's cells follow each other.
pub(super) struct Lattice {
    /// The cubes along each axis, and the sides of each, which are stretched a little to fill the box.
    counts: [usize; DIM],
    pub step: Vector,
    pub points: Vec<Vector>,
}

fn coordinates(mut number: usize, counts: [usize; DIM]) -> [usize; DIM] {
    counts.map(|count| {
        let coordinate = number % count;
        number /= count;
        coordinate
    })
}

fn number(coordinates: [usize; DIM], counts: [usize; DIM]) -> usize {
    coordinates
        .into_iter()
        .zip(counts)
        .rev()
        .fold(0, |number, (coordinate, count)| number * count + coordinate)
}

impl Lattice {
    pub fn new(bounds: Aabb, size: f32) -> Result<Self> {
        let counts = (bounds.extents() / size).round().max(Vector::ONE);
        let particles: f64 =
            counts.to_array().into_iter().map(|count| f64::from(count) + 1.0).product();
        if particles > MOST_PARTICLES as f64 {
            let value =
                format_args!("{size:?}, which takes {particles:.0} particles to fill its bounds");
            return Err(StretchError::invalid(
                "cell_size",
                value,
                format!("large enough for at most {MOST_PARTICLES}"),
            ));
        }
        let (step, counts) =
            (bounds.extents() / counts, counts.to_array().map(|count| count as usize));
        let point = |it| {
            bounds.mins
                + step * Vector::from(coordinates(it, counts.map(|n| n + 1)).map(|i| i as f32))
        };
        Ok(Self { counts, step, points: (0..particles as usize).map(point).collect() })
    }

    pub fn cubes(&self) -> usize {
        self.counts.iter().product()
    }

    /// The numbers of a cube's cells.
    pub fn cells_of(&self, cube: usize) -> std::ops::Range<usize> {
        cube * CELLS_OF_CUBE.len()..(cube + 1) * CELLS_OF_CUBE.len()
    }

    pub fn cell(&self, cell: usize) -> Cell {
        let cube = coordinates(cell / CELLS_OF_CUBE.len(), self.counts);
        let mirror = cube.iter().sum::<usize>() % 2;
        let point = |corner: u8| self.point_of(cube, usize::from(corner) ^ mirror) as u32;
        right_handed(CELLS_OF_CUBE[cell % CELLS_OF_CUBE.len()].map(point), &self.points)
    }

    pub fn center(&self, cube: usize) -> Vector {
        self.points[self.point_of(coordinates(cube, self.counts), 0)] + 0.5 * self.step
    }

    /// A cube, and all that touch it.
    pub fn cubes_around(&self, cube: usize) -> impl Iterator<Item = usize> {
        self.block(coordinates(cube, self.counts), 3)
    }

    /// The cubes that have a point as a corner.
    pub fn cubes_at(&self, point: u32) -> impl Iterator<Item = usize> {
        self.block(coordinates(point as usize, self.counts.map(|n| n + 1)), 2)
    }

    /// Those of a block, `side` cubes wide, that starts one before `second` along each axis.
    fn block(&self, second: [usize; DIM], side: usize) -> impl Iterator<Item = usize> {
        (0..side.pow(DIM as u32)).filter_map(move |place| {
            let offset = coordinates(place, [side; DIM]);
            let cube: [usize; DIM] = from_fn(|axis| (second[axis] + offset[axis]).wrapping_sub(1));
            (0..DIM).all(|axis| cube[axis] < self.counts[axis]).then(|| number(cube, self.counts))
        })
    }

    fn point_of(&self, cube: [usize; DIM], corner: usize) -> usize {
        number(from_fn(|axis| cube[axis] + (corner >> axis & 1)), self.counts.map(|n| n + 1))
    }
}
