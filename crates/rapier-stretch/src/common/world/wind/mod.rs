//! The air that cloth and ropes move in.

#[cfg(feature = "serde")]
mod save;

use std::fmt;
use std::sync::Arc;

use super::common;
use super::math::{Point, narrow, wide};
use crate::base::{Result, check};
use common::rapier::*;

/// Across the wind, gusts are this share as strong as along it.
const CROSSWIND: f32 = 0.5;

/// The air's velocity at each place and time: steady, with gusts, or from a function.
///
/// A vector converts into a steady wind. Its values are checked when it is set.
#[derive(Clone, Default)]
#[must_use]
pub struct Wind {
    velocity: Vector,
    gusts: Option<Gusts>,
    field: Option<Arc<dyn Fn(Vector, f64) -> Vector + Send + Sync>>,
}

#[derive(Clone, Copy, Debug)]
struct Gusts {
    strength: f32,
    period: f32,
    seed: u64,
}

impl Wind {
    /// The same `velocity` everywhere, in m/s.
    pub fn steady(velocity: impl Into<Vector>) -> Self {
        Self { velocity: velocity.into(), ..Self::default() }
    }

    /// The velocity in m/s that `field` gives for a world point in m, and for the seconds that have been
    /// stepped. It is asked about once a step for each particle. An answer that is not finite counts as calm.
    pub fn from_fn(field: impl Fn(Vector, f64) -> Vector + Send + Sync + 'static) -> Self {
        Self { field: Some(Arc::new(field)), ..Self::default() }
    }

    /// Adds gusts to a steady wind, which travel with it. They change its speed by up to the share
    /// `strength`, from 0 to 10, and turn about every `period` seconds. A `seed` always gives the same
    /// gusts. Default: none.
    pub fn gusts(mut self, strength: f32, period: f32, seed: u64) -> Self {
        self.gusts = Some(Gusts { strength, period, seed });
        self
    }

    fn checked(self) -> Result<Self> {
        check::vector("wind", self.velocity)?;
        if let Some(gusts) = self.gusts {
            check::within("strength", gusts.strength, 0.0..=10.0)?;
            check::positive("period", gusts.period)?;
        }
        Ok(self)
    }
}

impl<V: Into<Vector>> From<V> for Wind {
    fn from(velocity: V) -> Self {
        Self::steady(velocity)
    }
}

impl fmt::Debug for Wind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut wind = f.debug_struct("Wind");
        wind.field("velocity", &self.velocity).field("gusts", &self.gusts).finish_non_exhaustive()
    }
}

impl Gusts {
    fn at(&self, wind: Vector, point: Vector, time: f64) -> Vector {
        let (along, speed) = wind.normalize_and_length();
        if speed == 0.0 {
            return Vector::ZERO;
        }
        let phase = (time - f64::from(point.dot(along) / speed)) / f64::from(self.period);
        let (knot, share) = (phase.floor() as i64, (phase - phase.floor()) as f32);
        let eased = share * share * (3.0 - 2.0 * share);
        let swirl = self.knot(knot).lerp(self.knot(knot.wrapping_add(1)), eased);
        swirl.project_onto_normalized(along).lerp(swirl, CROSSWIND) * (self.strength * speed)
    }

    /// A vector of up to unit length, from the SplitMix64 hash of the seed and `knot`.
    fn knot(&self, knot: i64) -> Vector {
        let mix = |bits: u64| {
            let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^ (bits >> 31)
        };
        let bits =
            mix(mix(self.seed).wrapping_add((knot as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)));
        let part = |axis: usize| f32::from((bits >> (16 * axis)) as i16) / 32768.0;
        Vector::from_array(std::array::from_fn(part)).clamp_length_max(1.0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Atmosphere {
    wind: Wind,
    /// In kg/m³, whatever the world's unit of length.
    pub density: f32,
    /// The seconds that have been stepped.
    pub time: f64,
    /// Where the origin is, in the frame that the wind was set in.
    origin: Point,
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self { wind: Wind::default(), density: 1.2, time: 0.0, origin: Point::zeros() }
    }
}

impl Atmosphere {
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        (self.wind, self.origin) = (wind.checked()?, Point::zeros());
        Ok(())
    }

    pub fn set_gusts(&mut self, strength: f32, period: f32, seed: u64) -> Result<()> {
        let steady = self.wind.field.is_none();
        check::require(steady, "wind", format_args!("a function"), "steady, to have gusts")?;
        self.set_wind(Wind::steady(self.wind.velocity).gusts(strength, period, seed))
    }

    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.density = check::non_negative("air_density", density)?;
        Ok(())
    }

    /// Follows a move of the whole world by `shift`.
    pub fn translate(&mut self, shift: Vector) {
        self.origin -= wide(shift);
    }

    /// How much later a gust reaches the origin than it would have before that was shifted, in s.
    fn delay(&self) -> f64 {
        let wind = wide(self.wind.velocity);
        self.origin.dot(&wind) / wind.norm_squared().max(f64::MIN_POSITIVE)
    }

    /// The wind with no gusts. That of a function is zero.
    pub fn steady_wind(&self) -> Vector {
        self.wind.velocity
    }

    /// Whether the steady wind is all that there is.
    pub fn is_uniform(&self) -> bool {
        self.wind.gusts.is_none() && self.wind.field.is_none()
    }

    pub fn wind_at(&self, point: Vector) -> Vector {
        let Wind { velocity, gusts, field } = &self.wind;
        let change = match (field, gusts) {
            (Some(field), _) => field(narrow(wide(point) + self.origin), self.time),
            (None, Some(gusts)) => gusts.at(*velocity, point, self.time - self.delay()),
            (None, None) => return *velocity,
        };
        if change.length_squared().is_finite() { *velocity + change } else { *velocity }
    }
}
