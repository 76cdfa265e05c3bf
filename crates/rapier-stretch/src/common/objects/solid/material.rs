//! What the solver makes of a solid's settings, and the substeps that it needs for that.
//!
//! Central differences are stable while, for the stiffest mode, with its frequency `ω` and its rate of damping `γ`:
//!
//! ```text
//! ω²·h² + 2·γ·h < 4
//! ```

use super::SoftSolid;
use super::common::collision::CollisionProperties;
use super::common::rapier::*;
use super::common::solver::xpbd::{Dynamics, body_properties};
use super::common::world::ContactGroups;
use crate::base::SolidSettings;
use crate::numerics::particles::Elasticity;

/// What is used of that 4. Large strains stiffen a cell somewhat.
const STABLE: f32 = 3.2;
/// The damping ratio of the stiffest mode, with no viscosity. Slower modes have less in proportion, so this calms only the
/// ringing from cell to cell.
const RINGING: f32 = 0.2;
/// In 3D, a greater Poisson's ratio acts as this. It would take ever more substeps, and only lock the cells.
const GREATEST_RATIO: f32 = if DIM == 3 { 0.49 } else { 0.5 };

pub(super) fn properties(settings: &SolidSettings) -> (CollisionProperties, Dynamics) {
    body_properties!(settings)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Material {
    mu: f32,
    lambda: f32,
    viscosity: f32,
    yield_stress: Option<f32>,
    /// `ω`, and the part of `γ` that is from the viscosity.
    frequency: f32,
    viscous_rate: f32,
}

impl SoftSolid {
    pub(super) fn material(&self) -> Material {
        let (settings, spectrum) = (&self.settings, &self.spectrum);
        let (modulus, ratio) =
            (settings.youngs_modulus(), settings.poisson_ratio().min(GREATEST_RATIO));
        let mu = 0.5 * modulus / (1.0 + ratio);
        // In 2D this is plane stress.
        let lambda = modulus * ratio / ((1.0 + ratio) * (1.0 - (DIM - 1) as f32 * ratio));
        let per_density = spectrum.volume / settings.mass();
        Material {
            mu,
            lambda,
            viscosity: settings.viscosity(),
            yield_stress: settings.yield_stress(),
            frequency: ((mu * spectrum.shear + lambda * spectrum.bulk) * per_density).sqrt(),
            viscous_rate: settings.viscosity() * spectrum.shear * per_density,
        }
    }
}

impl Material {
    /// The longest that is stable, in s.
    pub fn longest_substep(&self) -> f32 {
        let damping = 2.0 * RINGING * self.frequency + self.viscous_rate;
        STABLE / (damping + libm::hypotf(damping, STABLE.sqrt() * self.frequency))
    }

    pub fn at_rest(&self) -> Elasticity {
        Elasticity { mu: self.mu, lambda: self.lambda, ..Elasticity::default() }
    }

    /// The shares of its stiffness and of its viscosity that substeps of `h` can bear. Stiffness comes first, but leaves the
    /// viscosity up to half.
    pub fn shares(&self, h: f32) -> [f32; 2] {
        let viscous = 2.0 * self.viscous_rate * h;
        let room = STABLE - viscous.min(0.5 * STABLE);
        let fastest = (room + 4.0 * RINGING * RINGING).sqrt() - 2.0 * RINGING;
        let phase = (self.frequency * h).min(fastest);
        let left = (STABLE - phase * (phase + 4.0 * RINGING)).max(0.0);
        let slowed = phase / (self.frequency * h);
        [slowed * slowed, if viscous > left { left / viscous } else { 1.0 }]
    }

    pub fn for_substep(&self, h: f32) -> Elasticity {
        let [stiffness, viscosity] = self.shares(h);
        let (mu, lambda) = (self.mu * stiffness, self.lambda * stiffness);
        let ringing = 2.0 * RINGING / (self.frequency * stiffness.sqrt() * h);
        // The size of the deviator of a stress along one axis, for each Pa of that.
        let deviator = ((DIM - 1) as f32 / DIM as f32).sqrt();
        Elasticity {
            mu,
            lambda,
            viscous_mu: mu * ringing + self.viscosity * viscosity / h,
            viscous_lambda: lambda * ringing,
            yield_strain: self.yield_stress.map(|stress| deviator * stress / (2.0 * mu)),
        }
    }
}
