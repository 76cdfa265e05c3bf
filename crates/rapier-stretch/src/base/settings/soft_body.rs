//! The settings of a soft body.

use super::table::{Optional, Plain, Rapier, if_any, within};
use super::value::{Groups, SettingInfo, SettingType, SettingValue};
use crate::base::{Result, STANDARD_GRAVITY, StretchError, check};

/// What a soft body's defaults and stiffness depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SoftBodyBasis {
    pub length_unit: f32,
    /// That of a ball, or half the width of a box, or as near to that as another shape has.
    pub radius: f32,
    /// It was built from a mesh or a polygon, and so may have limbs.
    pub is_mesh: bool,
}

settings! {
    {
        /// The settings of a soft body.
        enum SoftShellSetting,
        struct SoftBodySettings(SoftBodyBasis),
        macros soft_body_builder_methods soft_body_setting_methods
    }
    []
    {
        /// The detail `n` of a ball or a box, from 0 to 5. In 3D a ball has `10·4ⁿ + 2` particles and
        /// a box `6·4ⁿ + 2`. In 2D both have `8·2ⁿ`. A mesh takes none. Default: 2.
        Subdivisions(subdivisions, fixed): Plain<usize> { check: within(0..=5), default: 2 }

        /// In kg. Default: 1.
        Mass(mass as get_mass, set_mass): Plain<f32> {
            unit: "kg", check: check::positive, default: 1.0
        }

        /// How firmly the skin holds its shape, from 0 (a water balloon) to 1 (a soft rubber ball). A
        /// value sags alike under standard gravity whatever the mass, size, detail and substeps.
        /// Default: 0.5.
        Stiffness(stiffness, set_stiffness): Plain<f32> {
            check: within(0.0..=1.0), default: 0.5
        }

        /// The volume that it keeps, as a share of its volume at the start, from 0.01 to 100. The
        /// volume follows a change within a fraction of a second: doubling takes a quarter. Default: 1.
        Pressure(pressure, set_pressure): Plain<f32> { check: check::pressure, default: 1.0 }

        /// Fills it with a gas in place of a liquid. This is the gas's pressure over the atmosphere's while it has the volume
        /// that [`pressure`](crate::SoftShellSetting::Pressure) asks for, in Pa. Its skin is made stiff enough to hold that. In
        /// 2D it counts as 1 m deep. Default: none.
        GasPressure(gas_pressure, set_gas_pressure): Optional<f32> {
            unit: "Pa", check: if_any(check::positive), default: None
        }

        /// That of what fills it, in Pa·s. It damps a heavy load too, which `damping_ratio` does not. In 2D it counts as 1 m
        /// deep. Default: 0.
        Viscosity(viscosity, set_viscosity): Plain<f32> {
            unit: "Pa·s", check: check::non_negative, default: 0.0
        }

        /// How fast it stops wobbling, as a share of critical damping: 0 never, and 1 at once. It
        /// leaves flight and spin alone. Default: 0.25.
        DampingRatio(damping_ratio, set_damping_ratio): Plain<f32> {
            check: check::non_negative, default: 0.25
        }

        /// How far from a collider the particles rest, in m. Default: 1 % of its radius, or of half
        /// its width.
        Thickness(thickness, set_thickness): Plain<f32> {
            unit: "m", check: check::positive, default(s): 0.01 * s.basis.radius
        }

        /// How far its skin rests from itself and from other objects, in m. Two objects keep the mean of their gaps.
        /// Default: twice the `thickness`.
        LayerGap(layer_gap, set_layer_gap): Plain<f32> {
            unit: "m", check: check::positive, default(s): 2.0 * s.thickness()
        }

        /// Whether its skin collides with itself. Default: true for a mesh or a polygon, and at a `stiffness` under 0.2.
        /// A firmer ball or box does not fold.
        SelfCollision(self_collision, set_self_collision): Plain<bool> {
            default(s): s.basis.is_mesh || s.stiffness() < 0.2
        }

        /// Substeps in each step at an effort of 1, up to 1,024. Default: none, so it takes enough for
        /// the skin's stiffness.
        Substeps(substeps, set_substeps): Optional<usize> {
            check: if_any(within(1..=check::MAX_SUBSTEPS)), default: None
        }
    }
    particle_body
    particles
}

impl SoftBodySettings {
    /// The square of the frequency at which it wobbles, in 1/s². It is a multiple of gravity ÷ radius, so that
    /// every size sags alike.
    pub fn wobble_squared(&self) -> f32 {
        let firmness = (1.0 + 3.0 * self.stiffness()) * (1.0 + 3.0 * self.stiffness());
        firmness * firmness * STANDARD_GRAVITY * self.basis.length_unit / self.basis.radius
    }

    /// Checks the default that depends on its size.
    pub fn check_derived(&self) -> Result<()> {
        check::positive("thickness", self.thickness()).map(drop)
    }
}
