//! The settings of a bone chain.

use super::table::{Limit, Plain, if_any, within};
use super::value::{SettingInfo, SettingType, SettingValue};
use crate::base::{Result, StretchError, check};

/// What a bone chain's defaults depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoneChainBasis {
    pub length_unit: f32,
    /// From its root to its furthest tip, along the bones.
    pub length: f32,
}

settings! {
    {
        /// The settings of a bone chain.
        enum BoneChainSetting,
        struct BoneChainSettings(BoneChainBasis),
        macros bone_chain_builder_methods bone_chain_setting_methods
    }
    []
    {
        /// A joint with no child gets a bone that carries on from its parent's. This is its length as a share of that one's,
        /// up to 10. Give 0 if the rig has joints that only mark the tips. Default: 1.
        Tip(tip, fixed): Plain<f32> { check: within(0.0..=10.0), default: 1.0 }

        /// The stiffness to the animated pose, as the frequency at which the tip swings with no gravity, in Hz, up to 1,000.
        /// At 0 it hangs like a cord. At 1 Hz its own weight moves the tip by up to 25 cm, and at 5 Hz by 1 cm. Default: 1.
        Stiffness(stiffness, set_stiffness): Plain<f32> { unit: "Hz", check: within(0.0..=1e3), default: 1.0 }

        /// The rate at which it loses its motion against its wearer, in 1/s. Default: 4.
        Damping(damping, set_damping): Plain<f32> { unit: "1/s", check: check::non_negative, default: 4.0 }

        /// How far each bone may turn from its animated angle to its parent, in rad, up to 3. Default: π/2.
        #[doc(alias = "angle_limit")]
        MaxAngle(max_angle, set_max_angle): Plain<f32> {
            unit: "rad", check: within(0.0..=3.0), default: std::f32::consts::FRAC_PI_2
        }

        /// How far from a collider its bones rest, in m. Default: 0.02.
        Radius(radius, set_radius): Plain<f32> {
            unit: "m", check: check::non_negative, default(s): 0.02 * s.basis.length_unit
        }

        /// The speed of the wind whose force equals its weight, in m/s. With none, it feels no air. Default: 8.
        TerminalSpeed(terminal_speed, set_terminal_speed): Limit<f32> {
            unit: "m/s", check: if_any(check::positive), default(s): Some(8.0 * s.basis.length_unit)
        }
    }
    worn
}

impl BoneChainSettings {
    wearing!();

    /// No default depends on its shape.
    pub fn check_derived(&self) -> Result<()> {
        Ok(())
    }
}
