//! The settings of a link.

use super::table::{Limit, Optional, Plain, if_any};
use super::value::{SettingInfo, SettingType, SettingValue};
use crate::base::{LinkPreset, Result, Strength, StretchError, check};

/// The defaults that were worked out when the link was added, or was last given a preset. They do not
/// follow later changes, so that each setter changes one thing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinkBasis {
    pub length_unit: f32,
    pub length: f32,
    pub stiffness: f32,
    pub damping: f32,
}

settings! {
    {
        /// The settings of a link.
        enum LinkSetting,
        struct LinkSettings(LinkBasis),
        macros link_builder_methods link_setting_methods,
        after_change follow_preset
    }
    []
    {
        /// The length as built, which strain counts from, in m. A plastic set keeps its share of it.
        /// Default: the distance between the ends when it is added.
        Length(length as get_length, set_length): Plain<f32> {
            unit: "m", check: check::positive, default(s): s.basis.length
        }

        /// In N/m. Default: 1,000, or the preset's.
        Stiffness(stiffness, set_stiffness): Plain<f32> {
            unit: "N/m", check: check::positive, default(s): s.basis.stiffness
        }

        /// The force per speed of lengthening, in N·s/m. Default: 0, or the preset's.
        Damping(damping, set_damping): Plain<f32> {
            unit: "N·s/m", check: check::non_negative, default(s): s.basis.damping
        }
    }
    strength
    {
        /// Whether it goes slack when shorter than its rest length, as a cord or band does. Default:
        /// false, or true with a preset.
        TensionOnly(tension_only, by_hand): Plain<bool> { default(s): s.preset().is_some() }

        /// The real cord whose stiffness, damping, yield and break settings stand in for those that
        /// are not set. Default: none.
        Preset(preset, set_preset): Optional<LinkPreset> { default: None }
    }
}

impl LinkSettings {
    /// The default with no preset, in N/m.
    pub const PLAIN_STIFFNESS: f32 = 1000.0;

    /// Works out the default stiffness and damping from the preset, for the length that the link has.
    pub fn suit_preset(&mut self) {
        let (stiffness, lag) =
            self.preset().map(LinkPreset::material).map_or((Self::PLAIN_STIFFNESS, 0.0), |cord| {
                (cord.rigidity * self.basis.length_unit / self.length(), cord.lag)
            });
        self.basis.stiffness = stiffness;
        self.basis.damping = lag * self.stiffness();
    }

    /// Does so if the preset is another than in `old`.
    pub fn follow_preset(&mut self, old: &Self) {
        if self.preset() != old.preset() {
            self.suit_preset();
        }
    }

    /// Checks the defaults, which depend on where the link is.
    pub fn check_derived(&self) -> Result<()> {
        check::positive("length", self.length())?;
        check::positive("stiffness", self.stiffness())?;
        check::non_negative("damping", self.damping()).map(drop)
    }

    fn default_strength(&self) -> Strength {
        self.preset().map(|preset| preset.material().strength).unwrap_or_default()
    }
}
