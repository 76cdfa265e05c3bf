//! A soft body's settings, while it runs.

use super::SoftShell;
use super::common::collision::CollisionProperties;
use super::common::rapier::*;
use super::common::skin;
use super::common::solver::xpbd::{Dynamics, body_properties};
use super::common::world::ContactGroups;
use super::gas;
use super::shape_matching::ShapeMatching;
use crate::base::{Result, SoftBodySettings, soft_body_setting_methods};

/// The springs of shape matching are this many times as quick as the body's wobble.
const MATCHING_FREQUENCY: f32 = 3.0;

/// What the solver makes of the settings.
#[derive(PartialEq)]
pub(super) struct Material {
    /// In N/m.
    pub edge_stiffness: f32,
    /// The strain of each edge as built.
    pub prestrain: f32,
    /// Of shape matching, in rad/s.
    pub matching_frequency: f32,
    /// The rate at which motion that is not rigid dies away, in 1/s.
    pub calming: f32,
}

impl Material {
    /// With a gas at the pressure `filling`, if any.
    pub fn of(settings: &SoftBodySettings, filling: Option<f32>, particles: usize) -> Self {
        let (wobble, own) = (settings.wobble_squared().sqrt(), own_stiffness(settings, particles));
        let (edge_stiffness, prestrain) = filling
            .map_or((own, 0.0), |pressure| gas::taut_skin(settings, pressure, own, particles));
        Self {
            edge_stiffness,
            prestrain,
            matching_frequency: MATCHING_FREQUENCY * wobble,
            calming: 2.0 * settings.damping_ratio() * wobble,
        }
    }
}

/// That of each edge with no gas, in N/m.
fn own_stiffness(settings: &SoftBodySettings, particles: usize) -> f32 {
    skin::edge_stiffness(0.25 * settings.mass() * settings.wobble_squared(), particles)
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
        let (before, old) = (self.material(), std::mem::replace(&mut self.settings, new));
        self.filling = self.filling_after(0.0);
        let material = self.material();
        if material != before {
            self.body.scale_masses(new.mass() / old.mass());
            self.take_on_material(&material);
            if let Some(form) = &mut self.shape_matching {
                let (rest, frequency) = (&self.lattice.rest, material.matching_frequency);
                *form = ShapeMatching::anew(&self.body.particles, rest, frequency, form.rotation);
            }
        }
        self.body.set_properties(properties(&new));
    }

    /// Once it is built. Only a ball has the shape that its gas would give it, and starts full.
    pub(super) fn fill_at_first(&mut self) {
        let is_ball = self.shape_matching.is_none();
        self.set_filling(if is_ball { self.full() } else { self.filling_after(0.0) });
    }

    /// Lets the gas flow in for `dt` seconds.
    pub(super) fn fill(&mut self, dt: f32) {
        if self.filling != self.full() {
            self.set_filling(self.filling_after(dt));
            self.body.sleep.wake();
        }
    }

    /// The share of its `gas_pressure` that its skin can hold.
    pub(crate) fn pressure_share(&self) -> f32 {
        self.full().zip(self.settings.gas_pressure()).map_or(1.0, |(full, wanted)| full / wanted)
    }

    fn set_filling(&mut self, filling: Option<f32>) {
        self.filling = filling;
        self.take_on_material(&self.material());
        if filling == self.full() && self.pressure_share() < 1.0 {
            tracing::warn!(
                name = self.name(),
                gas_pressure = filling,
                "a soft body is too light for its gas, and gets this pressure: give it more `mass`",
            );
        }
    }

    fn full(&self) -> Option<f32> {
        gas::full(&self.settings, self.lattice.rest.len())
    }

    fn filling_after(&self, dt: f32) -> Option<f32> {
        let (settings, particles) = (&self.settings, self.lattice.rest.len());
        gas::filled(settings, (self.filling, dt), own_stiffness(settings, particles), particles)
    }

    fn material(&self) -> Material {
        Material::of(&self.settings, self.filling, self.lattice.rest.len())
    }

    fn take_on_material(&mut self, material: &Material) {
        self.lattice.refit(material.edge_stiffness, material.prestrain);
        self.calming = material.calming;
    }
}
