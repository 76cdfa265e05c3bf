//! The settings of a solid.

use super::table::{Limit, Plain, Rapier, if_any};
use super::value::{Groups, SettingInfo, SettingType, SettingValue};
use crate::base::{Result, StretchError, check};

/// What a solid's defaults depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SolidBasis {
    pub length_unit: f32,
    /// 2 or 3.
    pub dimensions: usize,
    /// Of the shape that it was given, and not of its cells.
    pub volume: f32,
    /// The default size of its cells.
    pub size: f32,
    /// Its thickness over the square of its reach, in 1/m. Its lowest frequency goes by this times the speed of sound.
    pub stoutness: f32,
    /// It is a mesh, or is slender.
    pub can_fold: bool,
}

settings! {
    {
        /// The settings of a solid. In 2D it counts as a slab that is 1 m deep.
        enum SoftSolidSetting,
        struct SolidSettings(SolidBasis),
        macros solid_builder_methods solid_setting_methods
    }
    []
    {
        /// The side of the cubes that it is filled with, in m. Each is five tetrahedra, or in 2D two triangles. Halving it costs
        /// 16 times as much in 3D. Default: about 200 cubes in 3D, and 60 squares in 2D.
        CellSize(cell_size, fixed): Plain<f32> { unit: "m", check: check::size, default(s): s.basis.size }

        /// The stress per strain, in Pa: about 1e4 for jelly, 1e5 for foam and 1e6 for soft rubber. Default: 1e5.
        YoungsModulus(youngs_modulus, set_youngs_modulus): Plain<f32> {
            unit: "Pa", check: check::positive, default(s): 1e5 * s.per_metres(2)
        }

        /// How much it bulges when it is squeezed, from 0 (cork) to under 0.5, at which it would keep its volume. Default: 0.3.
        PoissonRatio(poisson_ratio, set_poisson_ratio): Plain<f32> { check: poisson_ratio, default: 0.3 }

        /// In kg/m³. Default: 200.
        Density(density, set_density): Plain<f32> {
            unit: "kg/m³", check: check::positive, default(s): 200.0 * s.per_metres(0)
        }

        /// The shear stress per rate of shear, in Pa·s. It damps a heavy load too, as memory foam does. Default: 0.
        Viscosity(viscosity, set_viscosity): Plain<f32> { unit: "Pa·s", check: check::non_negative, default: 0.0 }

        /// How fast its own wobble dies away, in 1/s. It leaves flight, spin and a swing on its pins alone. Default: in
        /// proportion to the frequency of its slowest wobble, so that any solid calms within a few of those.
        Damping(damping, set_damping): Plain<f32> {
            unit: "1/s", check: check::non_negative,
            default(s): s.basis.stoutness * (s.youngs_modulus() / s.density()).sqrt()
        }

        /// The von Mises stress past which it dents for good, in Pa. Default: none.
        YieldStress(yield_stress, set_yield_stress): Limit<f32> {
            unit: "Pa", check: if_any(check::positive), default: None
        }

        /// How far from a collider its particles rest, in m. Default: 2 % of the `cell_size`, or of its own size if that is
        /// less.
        Thickness(thickness, set_thickness): Plain<f32> {
            unit: "m", check: check::positive, default(s): 0.02 * s.cell_size().min(s.own_size())
        }

        /// How far its surface rests from itself and from other objects, in m. Two objects keep the mean of their gaps.
        /// Default: twice the `thickness`.
        LayerGap(layer_gap, set_layer_gap): Plain<f32> {
            unit: "m", check: check::positive, default(s): 2.0 * s.thickness()
        }

        /// Whether its surface collides with itself. Default: true, but for a ball, or a box that is at most four times as long
        /// as it is thick.
        SelfCollision(self_collision, set_self_collision): Plain<bool> { default(s): s.basis.can_fold }
    }
    particle_body
    particles
}

fn poisson_ratio(field: &'static str, value: f32) -> Result<f32> {
    check::require((0.0..0.5).contains(&value), field, value, "at least 0 and less than 0.5")
}

impl SolidSettings {
    /// The factor that takes a quantity in kg·m^(`power` − dimensions) to the world's units.
    fn per_metres(&self, power: i32) -> f32 {
        libm::powf(self.basis.length_unit, (power - self.basis.dimensions as i32) as f32)
    }

    /// The side of a cube of its volume.
    fn own_size(&self) -> f32 {
        libm::powf(self.basis.volume, 1.0 / self.basis.dimensions as f32)
    }

    /// In kg.
    pub fn mass(&self) -> f32 {
        self.density() * self.basis.volume
    }

    /// Checks the values that depend on its size.
    pub fn check_derived(&self) -> Result<()> {
        check::positive("thickness", self.thickness())?;
        check::positive("density × volume", self.mass()).map(drop)
    }
}
