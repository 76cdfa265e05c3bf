//! Shape matching (Müller et al. 2005): the pull of a soft body back to the form that it was built in.
//!
//! A skin around a fixed volume is at rest as a ball. Any other form would round off, and could stay
//! dented or folded. So each particle is also on a spring to its place in the form as built, moved
//! and turned to fit the body best. Unlike in the paper, the spring has a stiffness in physical units, so it
//! does not depend on the time step.

use super::common::rapier::*;
use super::common::solver::xpbd::{matrix_of, moment_of};
use super::common::space;
use crate::numerics::particles::{Affine, Column, Particles};

#[derive(Clone, Debug)]
pub(super) struct ShapeMatching {
    /// The particles as built, and the mean of `r·rᵀ` over their arms `r`.
    places: [Column; DIM],
    spread: Matrix,
    pub rotation: Rotation,
    /// Of one particle on its spring, in rad/s.
    pub frequency: f32,
}

impl ShapeMatching {
    pub fn new(particles: &Particles<DIM>, frequency: f32) -> Self {
        let spread = Matrix::from_cols_array_2d(&particles.moments(None).spread);
        Self { places: particles.form(), spread, rotation: Rotation::IDENTITY, frequency }
    }

    /// For `particles` that have moved since they were at `rest`, and have turned by `rotation`.
    pub fn anew(
        particles: &Particles<DIM>,
        rest: &[Vector],
        frequency: f32,
        rotation: Rotation,
    ) -> Self {
        let mut built = particles.clone();
        rest.iter().enumerate().for_each(|(slot, &point)| built.set_position(slot, point.into()));
        Self { rotation, ..Self::new(&built, frequency) }
    }

    /// That of the springs to the form, enlarged by `scale`, for each kg.
    ///
    /// ```text
    /// E = ½·ω²·mean(|r − goal|²)
    /// ```
    pub fn energy(&self, particles: &Particles<DIM>, scale: f32) -> f32 {
        let moments = particles.moments(Some(&self.places));
        let [spread, mixed] = [&moments.spread, &moments.mixed].map(Matrix::from_cols_array_2d);
        let trace = |matrix: Matrix| (0..DIM).map(|axis| matrix.col(axis)[axis]).sum::<f32>();
        let goal = matrix_of(|place| self.rotation * place * scale);
        let apart = trace(spread) - 2.0 * trace(goal * mixed) + scale * scale * trace(self.spread);
        0.5 * self.frequency * self.frequency * apart.max(0.0)
    }

    /// Draws the particles towards the form, enlarged by `scale`.
    ///
    /// ```text
    /// x ← x + (goal − x)·(ω·h)² / (1 + (ω·h)²)
    /// ```
    ///
    /// The fit is one Newton step from the previous one. The part of the pulls that would still turn
    /// the body is then taken out, so they keep both momenta exactly.
    pub fn solve(&mut self, particles: &mut Particles<DIM>, scale: f32, h: f32) {
        let moments = particles.moments(Some(&self.places));
        let [spread, mixed] = [&moments.spread, &moments.mixed].map(Matrix::from_cols_array_2d);
        let fit = |rotation: Rotation| matrix_of(|place| rotation * place * scale);

        let old = fit(self.rotation);
        let turn = space::spin_for(old * self.spread * old.transpose(), -moment_of(old * mixed));
        self.rotation = space::turned(self.rotation, turn);
        let goal = fit(self.rotation);
        let twist = space::spin_for(spread, moment_of(goal * mixed));

        let stiffness = self.frequency * self.frequency * h * h;
        let share = stiffness / (1.0 + stiffness);
        let pull = Affine {
            constant: [0.0; DIM],
            by_arm: matrix_of(|arm| (arm + space::swing(twist, arm)) * -share).to_cols_array_2d(),
            by_companion: (goal * share).to_cols_array_2d(),
        };
        particles.add_affine(Some(&self.places), &moments, &pull);
    }
}
