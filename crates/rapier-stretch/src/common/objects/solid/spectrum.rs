//! The highest frequencies of a solid's cells, which bound its substeps.

use super::cage::{Cage, Shape};
use super::common::rapier::*;
use super::common::world::wide;

const ITERATIONS: usize = 24;

/// The greatest eigenvalues of `M⁻¹·K`, in 1/m², for a density of 1 and each of Lamé's parameters alone. So:
///
/// ```text
/// ω² ≤ (μ·shear + λ·bulk) / ρ
/// ```
#[derive(Clone, Copy, Debug)]
pub(super) struct Spectrum {
    pub shear: f32,
    pub bulk: f32,
    /// The volume that the particles' masses were shared out by.
    pub volume: f32,
}

impl Spectrum {
    pub fn of(cage: &Cage, shapes: &[Shape]) -> Self {
        let masses = cage.lumped_volumes(shapes);
        let highest = |stress| highest(cage, shapes, &masses, stress);
        Self {
            shear: highest(|gradient| gradient + gradient.transpose()),
            bulk: highest(|gradient| {
                Matrix::IDENTITY * (0..DIM).map(|axis| gradient.col(axis)[axis]).sum::<f32>()
            }),
            volume: masses.iter().sum(),
        }
    }
}

/// By power iteration, for a material that has this `stress` for each gradient of its displacement.
fn highest(cage: &Cage, shapes: &[Shape], masses: &[f32], stress: fn(Matrix) -> Matrix) -> f32 {
    // Any start will do that has some of every mode in it. This is Knuth's multiplicative hash.
    let noise = |seed: usize| {
        ((seed * seed) as u32).wrapping_mul(2_654_435_761) as f32 / u32::MAX as f32 - 0.5
    };
    let start =
        |particle| Vector::from_array(std::array::from_fn(|axis| noise(DIM * particle + axis + 1)));
    let (mut mode, mut growth): (Vec<_>, _) = ((0..masses.len()).map(start).collect(), 0.0);
    let size = |mode: &[Vector]| {
        mode.iter()
            .zip(masses)
            .map(|(it, &mass)| f64::from(mass) * wide(*it).norm_squared())
            .sum::<f64>()
            .sqrt()
    };
    for _ in 0..ITERATIONS {
        let mut next = vec![Vector::ZERO; mode.len()];
        for (cell, shape) in cage.cells.iter().zip(shapes) {
            let corners = || cell.iter().map(|&it| it as usize).zip(shape.gradients);
            let column = |axis| {
                corners().map(|(corner, g)| mode[corner] * g[axis]).sum::<Vector>().to_array()
            };
            let stress = stress(Matrix::from_cols_array_2d(&std::array::from_fn(column)))
                * shape.stiff_volume();
            corners()
                .for_each(|(corner, gradient)| next[corner] += stress * gradient / masses[corner]);
        }
        growth = (size(&next) / size(&mode)) as f32;
        mode = next.into_iter().map(|it| it / growth).collect();
    }
    growth
}
