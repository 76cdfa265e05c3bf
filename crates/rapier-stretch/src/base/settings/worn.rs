//! The rows that garments and bone chains share.

/// How something that is worn follows its wearer: the values of those rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wearing {
    pub length_unit: f32,
    pub blend: f32,
    pub blend_time: f32,
    pub culled: bool,
    pub lod_distance: Option<f32>,
    pub linear_inertia: f32,
    pub angular_inertia: f32,
    pub max_linear_speed: f32,
    pub max_angular_speed: f32,
    pub air_scale: f32,
    pub gravity_scale: f32,
    pub effort: f32,
}

macro_rules! worn {
    ($head:tt $rows:tt $($parts:tt)*) => {
        settings!($head $rows {
            /// How much of the simulation shows, from 0 (the animation alone) to 1. At 0 it costs almost nothing.
            /// Default: 1.
            Blend(blend, set_blend): Plain<f32> { check: within(0.0..=1.0), default: 1.0 }

            /// The time in which it blends all the way in or out, in s. With 0, a change of `blend` shows in the next
            /// step. Default: 0.5.
            BlendTime(blend_time, set_blend_time): Plain<f32> {
                unit: "s", check: check::non_negative, default: 0.5
            }

            /// Whether it is out of sight. It then blends out, and follows the animation. Default: false.
            Culled(culled, set_culled): Plain<bool> { default: false }

            /// The distance from the capability's viewpoint past which it blends out, in m. It has no effect until a
            /// viewpoint is set. Default: 30.
            LodDistance(lod_distance, set_lod_distance): Limit<f32> {
                unit: "m", check: if_any(check::positive), default(s): Some(30.0 * s.basis.length_unit)
            }

            /// The share that it feels of its wearer's starts and stops, from 0 to 1. Default: 1.
            LinearInertia(linear_inertia, set_linear_inertia): Plain<f32> {
                check: within(0.0..=1.0), default: 1.0
            }

            /// The share that it feels of its wearer's turns, from 0 to 1. Default: 1.
            AngularInertia(angular_inertia, set_angular_inertia): Plain<f32> {
                check: within(0.0..=1.0), default: 1.0
            }

            /// A wearer that is faster than this, in m/s, is felt to go at this speed. Default: 30.
            MaxLinearSpeed(max_linear_speed, set_max_linear_speed): Plain<f32> {
                unit: "m/s", check: check::non_negative, default(s): 30.0 * s.basis.length_unit
            }

            /// A wearer that turns faster than this, in rad/s, is felt to turn at this rate. Default: 35.
            MaxAngularSpeed(max_angular_speed, set_max_angular_speed): Plain<f32> {
                unit: "rad/s", check: check::non_negative, default: 35.0
            }

            /// A factor on the wind that its wearer makes by moving, from 0 to 10. Default: 1.
            AirScale(air_scale, set_air_scale): Plain<f32> { check: within(0.0..=10.0), default: 1.0 }

            /// A factor on gravity. Default: 1.
            GravityScale(gravity_scale, set_gravity_scale): Plain<f32> {
                check: check::finite, default: 1.0
            }

            /// A factor on its number of substeps, from 0.1 to 16, on top of the capability's. Default: 1.
            Effort(effort, set_effort): Plain<f32> { check: check::effort, default: 1.0 }
        } $($parts)*);
    };
}

/// The method that gathers those rows of a table.
macro_rules! wearing {
    () => {
        #[inline]
        pub fn wearing(&self) -> super::Wearing {
            super::Wearing {
                length_unit: self.basis.length_unit,
                blend: self.blend(),
                blend_time: self.blend_time(),
                culled: self.culled(),
                lod_distance: self.lod_distance(),
                linear_inertia: self.linear_inertia(),
                angular_inertia: self.angular_inertia(),
                max_linear_speed: self.max_linear_speed(),
                max_angular_speed: self.max_angular_speed(),
                air_scale: self.air_scale(),
                gravity_scale: self.gravity_scale(),
                effort: self.effort(),
            }
        }
    };
}
