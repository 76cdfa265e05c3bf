//! A link's settings, while it runs.

use super::Link;
use crate::base::{
    Compression, LinkPreset, LinkSettings, Result, Strength, link_setting_methods, strength_of,
};

/// What a link is made of.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Material {
    pub length: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub tension_only: bool,
    pub strength: Strength,
}

impl Material {
    pub fn of(settings: &LinkSettings) -> Self {
        Self {
            length: settings.length(),
            stiffness: settings.stiffness(),
            damping: settings.damping(),
            tension_only: settings.tension_only(),
            strength: strength_of!(settings, pushes: !settings.tension_only()),
        }
    }
}

/// Settings. A change takes effect in the next step, and wakes its ends. A bad value gives the error that the
/// builder would, and changes nothing.
impl Link {
    link_setting_methods!();

    /// Sets whether it goes slack rather than push.
    pub fn set_tension_only(&mut self, tension_only: bool) {
        self.apply_settings(LinkSettings { tension_only: Some(tension_only), ..self.settings });
    }

    /// The same as [`set_length`](Self::set_length).
    pub fn set_built_length(&mut self, length: f32) -> Result<()> {
        self.set_length(length)
    }

    fn settings(&self) -> LinkSettings {
        self.settings
    }

    fn apply_settings(&mut self, new: LinkSettings) {
        (self.settings, self.material, self.changed) = (new, Material::of(&new), true);
    }
}
