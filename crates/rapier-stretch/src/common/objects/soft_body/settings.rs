//! A soft body's settings, while it runs.

use super::SoftShell;
use super::common::collision::CollisionProperties;
use super::common::rapier::*;
use super::common::skin;
use super::common::solver::xpbd::{Dynamics, body_properties};
use super::common::world::ContactGroups;
use super::lattice::Lattice;
use super::shape_matching::ShapeMatching;
use crate::base::{Result, SoftBodySettings, soft_body_setting_methods};

/// The springs of shape matching are this many times as quick as the body's wobble.
const MATCHING_FREQUENCY: f32 = 3.0;

/// What the solver makes of the settings.
#[derive(PartialEq)]
pub(super) struct Material {
    /// In N/m.
    pub edge_stiffness: f32,
    /// Of shape matching, in rad/s.
    pub matching_frequency: f32,
    /// The rate at which motion that is not rigid dies away, in 1/s.
    pub calming: f32,
}

impl Material {
    pub fn of(settings: &SoftBodySettings, particles: usize) -> Self {
        let (squared, wobble) = (settings.wobble_squared(), settings.wobble_squared().sqrt());
        Self {
            edge_stiffness: skin::edge_stiffness(0.25 * settings.mass() * squared, particles),
            matching_frequency: MATCHING_FREQUENCY * wobble,
            calming: 2.0 * settings.damping_ratio() * wobble,
        }
    }
}

pub(super) fn properties(settings: &SoftBodySettings) -> (CollisionProperties, Dynamics) {
    body_properties!(settings)
}

/// Settings. A change takes effect in the next step, and wakes the soft body. A bad value gives the error that the
/// builder would, and changes nothing.
impl SoftShell {
    soft_body_setting_methods!();

    fn settings(&self) -> SoftBodySettings {
        self.settings
    }

    fn apply_settings(&mut self, new: SoftBodySettings) {
        let (old, particles) =
            (std::mem::replace(&mut self.settings, new), self.lattice.rest.len());
        let material = Material::of(&new, particles);
        if material != Material::of(&old, particles) {
            self.body.scale_masses(new.mass() / old.mass());
            self.lattice = Lattice::new(
                std::mem::take(&mut self.lattice.rest),
                &self.body.faces,
                material.edge_stiffness,
            );
            self.calming = material.calming;
            if let Some(old) = &self.shape_matching {
                self.shape_matching = Some(ShapeMatching::anew(
                    &self.body.particles,
                    &self.lattice.rest,
                    material.matching_frequency,
                    old.rotation,
                ));
            }
        }
        self.body.set_properties(properties(&new));
    }
}
