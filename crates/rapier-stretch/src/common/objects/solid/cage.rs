//! The cells of a solid, as they were built.

use std::array::from_fn;

use super::common::rapier::*;
use super::common::skin;
use crate::base::{Result, StretchError};
use crate::numerics::particles::Particles;

/// Its edges from the first corner are right-handed.
pub(super) type Cell = [u32; DIM + 1];

/// A cell is flat if its volume is under this share of that of a cube on its longest edge.
const FLAT: f32 = 1e-7;
/// A cell that is [sharper](Shape::sharpness) than this is made softer. One sliver would otherwise set the substeps of the
/// whole solid. The cells of a cube have half of it.
const SHARPEST: f32 = 8.0 * DIM as f32;

#[derive(Clone, Debug)]
pub(super) struct Cage {
    /// Where the particles were as built.
    pub rest: Vec<Vector>,
    pub cells: Vec<Cell>,
    /// How many particles, from the first, are on the surface.
    pub outer: usize,
}

/// What the solver needs to know of a cell's form.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// Of each corner's shape function.
    pub gradients: [Vector; DIM + 1],
    pub volume: f32,
    longest_squared: f32,
}

impl Shape {
    pub fn of(corners: [Vector; DIM + 1]) -> Self {
        let inverse = edges(corners).inverse();
        let first = -(0..DIM).map(|k| inverse.row(k)).sum::<Vector>();
        let lengths =
            (0..=DIM).flat_map(|a| (0..a).map(move |b| corners[a].distance_squared(corners[b])));
        Self {
            gradients: from_fn(|k| if k == 0 { first } else { inverse.row(k - 1) }),
            volume: Self::volume(corners),
            longest_squared: lengths.fold(0.0, f32::max),
        }
    }

    /// It is negative for a cell that is inside out.
    pub fn volume(corners: [Vector; DIM + 1]) -> f32 {
        edges(corners).determinant() / (DIM * (DIM - 1)) as f32
    }

    /// `Σ|gₖ|²`, which the square of its highest frequency goes by.
    pub fn steepness(&self) -> f32 {
        self.gradients.iter().map(|it| it.length_squared()).sum()
    }

    /// The same, whatever its size.
    pub fn sharpness(&self) -> f32 {
        self.steepness() * self.longest_squared
    }

    /// The volume that its stiffness is that of.
    pub fn stiff_volume(&self) -> f32 {
        self.volume * (SHARPEST / self.sharpness()).min(1.0)
    }

    fn is_flat(&self) -> bool {
        let cube = libm::powf(self.longest_squared, 0.5 * DIM as f32);
        !(self.volume > FLAT * cube && self.sharpness().is_finite())
    }
}

fn edges(corners: [Vector; DIM + 1]) -> Matrix {
    Matrix::from_cols_array_2d(&from_fn(|k| (corners[k + 1] - corners[0]).to_array()))
}

/// A cell with its corners in an order that is right-handed.
pub(super) fn right_handed(mut cell: Cell, points: &[Vector]) -> Cell {
    if Shape::volume(cell.map(|it| points[it as usize])) < 0.0 {
        cell.swap(0, 1);
    }
    cell
}

/// Every face of the `cells`, with its cell. The two sides of a face follow each other.
pub(super) fn sorted_faces(cells: &[Cell]) -> Vec<([u32; DIM], [u32; DIM], usize)> {
    let keyed = |(index, &cell)| {
        skin::faces_of_cell(cell).map(|face| {
            let mut key = face;
            key.sort_unstable();
            (key, face, index)
        })
    };
    let mut faces: Vec<_> = cells.iter().enumerate().flat_map(keyed).collect();
    faces.sort_unstable();
    faces
}

/// The faces that only one of the `cells` has.
pub(super) fn surface_of(cells: &[Cell]) -> Vec<[u32; DIM]> {
    let faces = sorted_faces(cells);
    faces.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() == 1).map(|same| same[0].1).collect()
}

impl Cage {
    /// Of the `points` that these `cells` use. They keep their order, but that those on the surface come first.
    pub fn new(points: &[Vector], mut cells: Vec<Cell>) -> Result<Self> {
        let shape = |cell: &Cell| Shape::of(cell.map(|it| points[it as usize]));
        if let Some(flat) = cells.iter().position(|cell| shape(cell).is_flat()) {
            return Err(StretchError::invalid(
                "cells",
                format_args!("flat at index {flat}"),
                "tetrahedra that each have a volume (triangles with an area in 2D)",
            ));
        }
        let faces = sorted_faces(&cells);
        if let Some(same) = faces.chunk_by(|a, b| a.0 == b.0).find(|same| same.len() > 2) {
            let value = format_args!("a join of {} at index {}", same.len(), same[0].2);
            return Err(StretchError::invalid(
                "cells",
                value,
                "apart, with at most two at each face",
            ));
        }
        let mut is_outer = vec![None; points.len()];
        cells.iter().flatten().for_each(|&point| is_outer[point as usize] = Some(false));
        surface_of(&cells)
            .iter()
            .flatten()
            .for_each(|&point| is_outer[point as usize] = Some(true));

        let (mut rest, mut particles) = (Vec::new(), vec![0; points.len()]);
        for wanted in [true, false] {
            for point in (0..points.len()).filter(|&point| is_outer[point] == Some(wanted)) {
                particles[point] = rest.len() as u32;
                rest.push(points[point]);
            }
        }
        cells.iter_mut().flatten().for_each(|corner| *corner = particles[*corner as usize]);
        Ok(Self { rest, cells, outer: is_outer.iter().filter(|&&it| it == Some(true)).count() })
    }

    pub fn corners(&self, cell: &Cell) -> [Vector; DIM + 1] {
        cell.map(|it| self.rest[it as usize])
    }

    pub fn shapes(&self) -> Vec<Shape> {
        self.cells.iter().map(|cell| Shape::of(self.corners(cell))).collect()
    }

    /// The volume whose mass each particle has. A cell gives most to the corners that it holds most stiffly. That evens out the
    /// particles' frequencies, and so allows longer substeps.
    pub fn lumped_volumes(&self, shapes: &[Shape]) -> Vec<f32> {
        let mut volumes = vec![0.0; self.rest.len()];
        for (cell, shape) in self.cells.iter().zip(shapes) {
            for (&corner, gradient) in cell.iter().zip(shape.gradients) {
                volumes[corner as usize] +=
                    shape.volume * gradient.length_squared() / shape.steepness();
            }
        }
        volumes
    }

    /// The faces of its surface, and the mean length of their edges.
    pub fn skin(&self) -> (Vec<[u32; DIM]>, f32) {
        let faces = surface_of(&self.cells);
        let length =
            |face: &[u32; DIM]| self.rest[face[0] as usize].distance(self.rest[face[1] as usize]);
        let spacing = faces.iter().map(length).sum::<f32>() / faces.len() as f32;
        (faces, spacing)
    }

    /// The middle of the particles that are `held`, or else of all.
    pub fn middle(&self, held: impl ExactSizeIterator<Item = usize>) -> Vector {
        match held.len() {
            0 => Aabb::from_points_ref(&self.rest).center(),
            _ => Aabb::from_points(held.map(|particle| self.rest[particle])).center(),
        }
    }

    /// Its thickness over the square of its reach from its `middle`, if it has this `surface` and `volume`. For a ball, both are the radius.
    pub fn stoutness(&self, surface: &[[u32; DIM]], volume: f32, middle: Vector) -> f32 {
        let area =
            |face: &[u32; DIM]| skin::area_vector(&face.map(|it| self.rest[it as usize])).length();
        let radius_squared =
            self.rest.iter().map(|it| it.distance_squared(middle)).fold(0.0, f32::max);
        DIM as f32 * volume / surface.iter().map(area).sum::<f32>() / radius_squared
    }

    /// Empty particles for it.
    pub fn particles(&self) -> Particles<DIM> {
        Particles::new(self.rest.len(), std::iter::once(0..self.rest.len()).collect())
    }
}
