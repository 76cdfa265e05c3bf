//! Choosing the cells of a lattice that stand for a shape.

use super::cage::{Cell, Shape, sorted_faces, surface_of};
use super::common::collision::FaceTree;
use super::common::rapier::*;
use super::common::skin;
use super::fit::{LEAST_VOLUME, REACH};
use super::lattice::Lattice;

/// The surface touches a cube if it comes within this share of a side of the middle, along each axis. It is over a half, so that
/// the cubes along a thin limb share faces.
const TOUCHING: f32 = 0.6;

/// Which of a lattice's cells are taken.
struct Choice<'a> {
    lattice: &'a Lattice,
    taken: Vec<bool>,
}

pub(super) fn inside(lattice: &Lattice, surface: &FaceTree<'_>) -> Vec<Cell> {
    let middle = |cell: Cell| {
        cell.map(|it| lattice.points[it as usize]).iter().sum::<Vector>() / (DIM + 1) as f32
    };
    let all = 0..lattice.cells_of(lattice.cubes()).start;
    let mut choice = Choice {
        lattice,
        taken: all.map(|cell| surface.encloses(middle(lattice.cell(cell)))).collect(),
    };
    choice.peel_caps(surface);
    choice.add_thin_parts(surface);
    choice.drop_crumbs();
    while choice.thicken_hinges() {}
    choice.cells()
}

impl Choice<'_> {
    fn numbers(&self) -> impl Iterator<Item = usize> {
        (0..self.taken.len()).filter(|&cell| self.taken[cell])
    }

    fn cells(&self) -> Vec<Cell> {
        self.numbers().map(|cell| self.lattice.cell(cell)).collect()
    }

    /// Drops each cell that lies on thicker parts with all its corners outside, and would be flat if they were on the surface.
    /// It could not be fitted, and would stand out as a spike.
    fn peel_caps(&mut self, surface: &FaceTree<'_>) {
        let (lattice, cells) = (self.lattice, self.cells());
        let mut is_inner = vec![false; lattice.points.len()];
        cells.iter().flatten().for_each(|&point| is_inner[point as usize] = true);
        surface_of(&cells).iter().flatten().for_each(|&point| is_inner[point as usize] = false);

        let has_inner =
            |cell: usize| lattice.cell(cell).iter().any(|&point| is_inner[point as usize]);
        let is_cap = |&cell: &usize| {
            let corners = lattice.cell(cell).map(|point| lattice.points[point as usize]);
            let foot =
                |point| surface.nearest(point, REACH * lattice.step.max_element()).unwrap_or(point);
            !has_inner(cell)
                && lattice.cells_of(cell / skin::CELLS_OF_CUBE.len()).any(has_inner)
                && Shape::volume(corners.map(foot)) < LEAST_VOLUME * Shape::volume(corners)
        };
        let caps: Vec<_> = self.numbers().filter(is_cap).collect();
        caps.into_iter().for_each(|cell| self.taken[cell] = false);
    }

    /// A limb that is thinner than a cube has few cells or none. It gets all the cubes that it touches.
    fn add_thin_parts(&mut self, surface: &FaceTree<'_>) {
        let (lattice, reach) = (self.lattice, TOUCHING * self.lattice.step);
        let touches = |cube| {
            let center = lattice.center(cube);
            surface
                .nearest(center, reach.length())
                .is_some_and(|it| (it - center).abs().cmple(reach).all())
        };
        let touched: Vec<_> = (0..lattice.cubes()).map(touches).collect();
        let is_solid = |cube| {
            let cells = lattice.cells_of(cube);
            2 * cells.clone().filter(|&cell| self.taken[cell]).count() > cells.len()
        };
        let is_thin = |&cube: &usize| touched[cube] && !lattice.cubes_around(cube).any(is_solid);
        let thin: Vec<_> = (0..lattice.cubes()).filter(is_thin).collect();
        for cube in
            thin.into_iter().flat_map(|cube| lattice.cubes_around(cube)).filter(|&it| touched[it])
        {
            self.taken[lattice.cells_of(cube)].fill(true);
        }
    }

    /// Drops each group of cells that is less than a cube, and shares no face with the rest.
    fn drop_crumbs(&mut self) {
        let numbers: Vec<_> = self.numbers().collect();
        let mut neighbours = vec![Vec::new(); numbers.len()];
        for pair in sorted_faces(&self.cells()).windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            neighbours[pair[0].2].push(pair[1].2);
            neighbours[pair[1].2].push(pair[0].2);
        }
        let mut seen = vec![false; numbers.len()];
        for first in 0..numbers.len() {
            let (mut group, mut open) = (Vec::new(), vec![first]);
            while let Some(cell) = open.pop() {
                if !std::mem::replace(&mut seen[cell], true) {
                    group.push(numbers[cell]);
                    open.extend(&neighbours[cell]);
                }
            }
            if group.len() < skin::CELLS_OF_CUBE.len() {
                group.into_iter().for_each(|cell| self.taken[cell] = false);
            }
        }
    }

    /// Where cells meet along an edge alone, or in 2D at a point, they would swing freely. This takes all the cells there.
    /// Returns whether there was such a place.
    fn thicken_hinges(&mut self) -> bool {
        let faces = surface_of(&self.cells());
        let mut sides: Vec<_> =
            faces.into_iter().flat_map(skin::sides).map(|(side, _)| side).collect();
        sides.sort_unstable();
        let (lattice, mut found) = (self.lattice, false);
        for hinge in sides.chunk_by(|a, b| a == b).filter(|same| same.len() > 2).map(|same| same[0])
        {
            for cell in lattice.cubes_at(hinge[0]).flat_map(|cube| lattice.cells_of(cube)) {
                if hinge.iter().all(|point| lattice.cell(cell).contains(point)) {
                    found |= !std::mem::replace(&mut self.taken[cell], true);
                }
            }
        }
        found
    }
}
