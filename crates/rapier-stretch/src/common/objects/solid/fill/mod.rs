//! Filling a closed surface with cells.
//!
//! A [`lattice`] of cubes is laid over it, and each cube is split into cells. Those inside are [chosen](choice), and their
//! surface is then [fitted](fit) to the given one, as far as that leaves them well shaped. This follows Molino et al. (2003), with
//! cubes in place of their body-centred lattice, so that a box comes out exact.

mod choice;
mod fit;
mod lattice;

use super::cage::{self, Cage};
use super::common;
use crate::base::{Result, check};
use common::collision::FaceTree;
use common::rapier::*;
use lattice::Lattice;

/// The cells, of about `size`, inside a `surface` with these `bounds`.
pub(super) fn cage(surface: &FaceTree<'_>, bounds: Aabb, size: f32) -> Result<Cage> {
    let lattice = Lattice::new(bounds, size)?;
    let cells = choice::inside(&lattice, surface);
    check::require(!cells.is_empty(), "cell_size", size, "small enough for a cell to fit inside")?;
    let mut cage = Cage::new(&lattice.points, cells)?;
    fit::to_surface(&mut cage, surface, lattice.step.max_element());
    Ok(cage)
}
