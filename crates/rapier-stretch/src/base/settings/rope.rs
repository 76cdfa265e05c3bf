//! The settings of a rope.

use std::f32::consts::PI;

use super::table::{Limit, Plain, Rapier, if_any, within};
use super::value::{Groups, SettingInfo, SettingType, SettingValue};
use crate::base::{Result, Strength, StretchError, check};

/// What a rope's defaults depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RopeBasis {
    pub length_unit: f32,
    /// That of its path when it is added, and afterwards its length as built or reeled.
    pub length: f64,
    /// The shares of its taper that its ends are at, once they may have been cut or reeled.
    pub part: Option<[f64; 2]>,
}

/// The stiffness of a round rod in bending over that in twisting. It is 1 + ν, for the Poisson's ratio of a metal.
const BENDING_PER_TWISTING: f32 = 1.3;

/// The share of its radius that a rod with this `taper` has, a `share` of the way along it. Beyond its ends it is even.
pub(crate) fn girth(taper: f64, share: f64) -> f64 {
    1.0 + (taper - 1.0) * share.clamp(0.0, 1.0)
}

/// The mean of the square of that between two shares.
pub(crate) fn mean_area(taper: f64, [from, to]: [f64; 2]) -> f64 {
    let [a, b] = [from, to].map(|share| girth(taper, share));
    let cone = (a * a + a * b + b * b) / 3.0;
    let [before, beyond] = [to.min(0.0) - from, to - from.max(1.0)].map(|it| it.max(0.0));
    cone + (before * (a * a - cone) + beyond * (b * b - cone)) / (to - from).max(f64::MIN_POSITIVE)
}

settings! {
    {
        /// The settings of a rope.
        enum RopeSetting,
        struct RopeSettings(RopeBasis),
        macros rope_builder_methods rope_setting_methods
    }
    []
    strength
    {
        /// The length as built or reeled, in m. The rope is laid evenly along its path, so a longer
        /// one starts slack and a shorter one stretched. A new length stretches or shrinks every
        /// segment alike, and what is tied to the rope keeps its share of the way. Default: the
        /// path's length.
        Length(length as get_length, set_length): Plain<f32> {
            unit: "m", check: check::positive, default(s): s.basis.length as f32
        }

        /// The number of segments that it is built with, up to 16,384. Default: 32.
        Segments(segments, fixed): Plain<usize> {
            check: within(1..=check::MAX_SEGMENTS), default: 32
        }

        /// The mass of the whole rope, in kg. Default: 1,000 kg/m³ over its `area`.
        Mass(mass as get_mass, set_mass): Plain<f32> {
            unit: "kg", check: check::positive, default(s): (s.density() * s.exact_length()) as f32
        }

        /// In Pa. Default: 10⁹, about that of nylon rope.
        YoungsModulus(youngs_modulus, set_youngs_modulus): Plain<f32> {
            unit: "Pa", check: check::positive, default(s): 1e9 / s.basis.length_unit
        }

        /// The cross-section that carries the load, in m². Default: a circle of its `radius`.
        Area(area, set_area): Plain<f32> {
            unit: "m²", check: check::positive, default(s): PI * s.radius() * s.radius()
        }

        /// How far from a collider its centre line rests, in m. Default: 0.01.
        Radius(radius, set_radius): Plain<f32> {
            unit: "m", check: check::positive, default(s): 0.01 * s.basis.length_unit
        }

        /// The force per speed at which the whole rope lengthens, in N·s/m. Default: its stiffness ×
        /// 0.01 s.
        Damping(damping, set_damping): Plain<f32> {
            unit: "N·s/m",
            check: check::non_negative,
            default(s): (s.lag() * s.rigidity() / s.exact_length()) as f32
        }

        /// How it resists bending, as a hose or a wire does: Young's modulus × the second moment of
        /// area, in N·m². Default: 0, or that product if it has a `shear_modulus`.
        BendingStiffness(bending_stiffness, set_bending_stiffness): Plain<f32> {
            unit: "N·m²",
            check: check::non_negative,
            default(s): s.shear_modulus().map_or(0.0, |_| s.youngs_modulus() * s.second_moment())
        }

        /// The rate at which the nodes lose their velocity, in 1/s. This is what calms sideways
        /// motion, which `damping` does not touch. A value that is set acts against the world. Default: 0.1,
/// against the motion that the rope shares with what holds it.
        Drag(drag, set_drag): Plain<f32> {
            unit: "1/s", check: check::non_negative, default: 0.1
        }

        /// How hard the air that blows across it pushes, over a width of twice its `radius`, from 0
        /// to 100. Default: 1.2.
        DragCoefficient(drag_coefficient, set_drag_coefficient): Plain<f32> {
            check: within(0.0..=100.0), default: 1.2
        }

        /// How much it bounces, from 0 to 1, combined with a collider's by that collider's rule.
        /// Default: 0.
        Restitution(restitution, set_restitution): Plain<f32> {
            check: within(0.0..=1.0), default: 0.0
        }

        /// Whether its segments push as well as pull. Default: false.
        Rod(rod, set_rod): Plain<bool> { default: false }

        /// Whether it meets the colliders of the bodies that it is tied to or gripped by. Default:
        /// false.
        CollideAttached(collide_attached, set_collide_attached): Plain<bool> { default: false }

        /// Whether it collides with itself. Default: false.
        SelfCollision(self_collision, set_self_collision): Plain<bool> { default: false }
    }
    particles
    {
        /// How a rod resists twisting: the shear modulus × the polar moment of area, in N·m². It has no effect in 2D.
        /// Default: `shear_modulus` × 2 × `second_moment`, or else `bending_stiffness` ÷ 1.3, as for a round wire.
        TwistStiffness(twist_stiffness, set_twist_stiffness): Plain<f32> {
            unit: "N·m²",
            check: check::non_negative,
            default(s): match s.shear_modulus() {
                Some(modulus) => 2.0 * modulus * s.second_moment(),
                None => s.bending_stiffness() / BENDING_PER_TWISTING,
            }
        }

        /// In Pa. With it, a rod's stiffness in bending and in twisting follows from its material and its section. For
        /// most materials it is about `youngs_modulus` ÷ 2.6. Default: none.
        ShearModulus(shear_modulus, set_shear_modulus): Limit<f32> {
            unit: "Pa", check: if_any(check::positive), default: None
        }

        /// The second moment of area of a rod's section, in m⁴. For a tube it is π·(R⁴ − r⁴)/4. Default: that of a
        /// disc of its `area`.
        SecondMoment(second_moment, set_second_moment): Plain<f32> {
            unit: "m⁴", check: check::second_moment, default(s): s.area() * s.area() / (4.0 * PI)
        }

        /// A rod's radius at its `to` end over that at its `from` end, from 0.01 to 100. Its other settings are those
        /// of the `from` end, but for `mass`. Default: 1.
        Taper(taper, set_taper): Plain<f32> { check: within(0.01..=100.0), default: 1.0 }

        /// A rod's damping in bending and twisting, over its stiffness, in s. A vibration of ω rad/s has a damping
        /// ratio of ω/2 times this. Default: 0.01.
        BendingDamping(bending_damping, set_bending_damping): Plain<f32> {
            unit: "s", check: check::non_negative, default: 0.01
        }

        /// The moment past which a rod stays bent or twisted, in N·m. Default: none.
        YieldMoment(yield_moment, set_yield_moment): Limit<f32> {
            unit: "N·m", check: if_any(check::positive), default: None
        }

        /// The moment at which a rod breaks, in N·m. Default: none.
        BreakMoment(break_moment, set_break_moment): Limit<f32> {
            unit: "N·m", check: if_any(check::positive), default: None
        }
    }
}

impl RopeSettings {
    /// The length, with no rounding.
    pub fn exact_length(&self) -> f64 {
        self.length.map_or(self.basis.length, f64::from)
    }

    /// Young's modulus × area, in N.
    pub fn rigidity(&self) -> f64 {
        f64::from(self.youngs_modulus()) * f64::from(self.area())
    }

    /// Damping ÷ stiffness, in s.
    pub fn lag(&self) -> f64 {
        self.damping
            .map_or(0.01, |damping| f64::from(damping) * self.exact_length() / self.rigidity())
    }

    /// The mean, in kg/m.
    pub fn density(&self) -> f64 {
        let unit = self.basis.length_unit;
        let fullness = mean_area(self.taper().into(), self.basis.part.unwrap_or([0.0, 1.0]));
        let of_water = || 1e3 * f64::from(self.area()) / f64::from(unit * unit * unit) * fullness;
        self.mass.map_or_else(of_water, |mass| f64::from(mass) / self.exact_length())
    }

    /// Whether any setting has been given that only a rod can follow.
    pub fn needs_frames(&self) -> bool {
        let limits = [self.shear_modulus(), self.yield_moment(), self.break_moment()];
        let given =
            [self.twist_stiffness, self.bending_damping, self.taper.filter(|&it| it != 1.0)];
        limits.iter().chain(&given).any(Option::is_some)
    }

    /// Checks the defaults, and the stiffness that the settings make together.
    pub fn check_derived(&self) -> Result<()> {
        check::positive("length", self.length())?;
        check::positive("area", self.area())?;
        check::non_negative("bending_stiffness", self.bending_stiffness())?;
        check::non_negative("twist_stiffness", self.twist_stiffness())?;
        let stiffness = (self.rigidity() / self.exact_length()) as f32;
        check::positive("youngs_modulus · area / length", stiffness).map(drop)
    }

    fn default_strength(&self) -> Strength {
        Strength::default()
    }
}
