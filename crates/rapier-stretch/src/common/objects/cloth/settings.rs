//! A cloth's settings, while it runs.

use super::Cloth;
use super::common::collision::CollisionProperties;
use super::common::rapier::*;
use super::common::solver::xpbd::{Dynamics, body_properties};
use super::common::world::ContactGroups;
use super::material::Stiffness;
use crate::base::{ClothPreset, ClothSettings, Result, cloth_setting_methods};

pub(super) fn properties(settings: &ClothSettings) -> (CollisionProperties, Dynamics) {
    body_properties!(settings)
}

/// Settings. A change takes effect in the next step, and wakes the cloth. A bad value gives the error that the
/// builder would, and changes nothing.
///
/// A setting that has never been set follows its default. So a new `preset` changes the mass and the
/// stiffnesses, and a new `mass` changes the stiffnesses, unless those were set.
impl Cloth {
    cloth_setting_methods!();

    fn settings(&self) -> ClothSettings {
        self.settings
    }

    fn apply_settings(&mut self, new: ClothSettings) {
        let old = std::mem::replace(&mut self.settings, new);
        let material = |settings: &ClothSettings| (settings.mass(), Stiffness::of(settings));
        if material(&new) != material(&old) {
            let body = &mut self.body;
            body.scale_masses(new.mass() / old.mass());
            body.particles.forget_bending();
            self.fabric.set_material(new.density(), Stiffness::of(&new), |index| {
                body.slot(index as usize) as u32
            });
            self.refit_loading();
            self.has_warned = false;
        }
        // How much room the tethers leave depends on these.
        let limits = |it: &ClothSettings| {
            (
                Stiffness::of(it).stretch.is_some(),
                Stiffness::of(it).is_nominal,
                it.stretch_limit(),
                it.can_tear(),
            )
        };
        if limits(&new) != limits(&old) {
            self.tethers = None;
        }
        self.body.set_properties(properties(&new));
    }
}
