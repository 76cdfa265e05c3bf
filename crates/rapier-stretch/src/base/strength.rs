//! The law by which links and ropes yield and break.
//!
//! ```text
//! force ▲          ___---× break_strain or break_force
//!       │     _.--‾   slope: hardening · stiffness
//!       │    /  ← yield_strain
//!       │   /   slope: stiffness
//!       └──┴─────────────► strain
//! ```

use super::check;
use super::error::{Result, StretchError};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strength {
    pub yield_strain: Option<f32>,
    pub hardening: f32,
    pub break_strain: Option<f32>,
    pub break_force: Option<f32>,
}

/// The settings of a [`Strength`] that a builder has been given.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StrengthPlan {
    pub yield_strain: Option<Option<f32>>,
    pub hardening: Option<f32>,
    pub break_strain: Option<Option<f32>>,
    pub break_force: Option<Option<f32>>,
}

impl StrengthPlan {
    pub fn or(self, default: Strength) -> Strength {
        Strength {
            yield_strain: self.yield_strain.unwrap_or(default.yield_strain),
            hardening: self.hardening.unwrap_or(default.hardening),
            break_strain: self.break_strain.unwrap_or(default.break_strain),
            break_force: self.break_force.unwrap_or(default.break_force),
        }
    }
}

impl Strength {
    pub fn checked(self) -> Result<Self> {
        check::positive_if_set("yield_strain", self.yield_strain)?;
        let ok = (0.0..1.0).contains(&self.hardening);
        check::require(ok, "hardening", self.hardening, "at least 0 and less than 1")?;
        check::positive_if_set("break_strain", self.break_strain)?;
        check::positive_if_set("break_force", self.break_force)?;
        Ok(self)
    }

    /// The elastic strain at which flow resumes, after a permanent strain of `plastic`.
    pub fn elastic_limit(&self, plastic: f64) -> Option<f64> {
        let hardening = f64::from(self.hardening);
        let first = f64::from(self.yield_strain?);
        Some(first + plastic * hardening / (1.0 - hardening))
    }

    /// The permanent strain that is added when the total strain reaches `strain`.
    pub fn flow(&self, strain: f64, plastic: f64) -> f64 {
        self.elastic_limit(plastic).map_or(0.0, |limit| {
            (strain - plastic - limit).max(0.0) * (1.0 - f64::from(self.hardening))
        })
    }

    pub fn breaks(&self, strain: f32, force: f32) -> bool {
        self.break_strain.is_some_and(|limit| strain > limit)
            || self.break_force.is_some_and(|limit| force > limit)
    }
}

/// For a setting that cannot be cleared.
pub(crate) fn not_a_limit(setting: impl std::fmt::Debug) -> StretchError {
    StretchError::invalid("setting", setting, "a limit for yielding or breaking")
}

/// The builder methods that fill in a `strength` field.
macro_rules! strength_setters {
    () => {
        /// The elastic strain past which the rest length flows, so that the force stays level.
        /// Default: none, it never yields.
        pub fn yield_strain(mut self, strain: impl Into<Option<f32>>) -> Self {
            self.strength.yield_strain = Some(strain.into());
            self
        }

        /// The stiffness while yielding, as a share of the elastic stiffness: at least 0 and less
        /// than 1. Default: 0.
        pub fn hardening(mut self, share: f32) -> Self {
            self.strength.hardening = Some(share);
            self
        }

        /// The strain, against the length as built, past which it breaks. Default: none.
        pub fn break_strain(mut self, strain: impl Into<Option<f32>>) -> Self {
            self.strength.break_strain = Some(strain.into());
            self
        }

        /// The tension past which it breaks, in N. Default: none.
        pub fn break_force(mut self, force: impl Into<Option<f32>>) -> Self {
            self.strength.break_force = Some(force.into());
            self
        }
    };
}

/// The methods that change the strength of an object with a `change_strength` method.
macro_rules! strength_changers {
    () => {
        /// Sets or clears the elastic strain past which it yields.
        pub fn set_yield_strain(&mut self, strain: impl Into<Option<f32>>) -> Result<()> {
            self.change_strength(|strength| strength.yield_strain = strain.into())
        }

        /// Sets the stiffness while yielding, as a share of the elastic stiffness.
        pub fn set_hardening(&mut self, share: f32) -> Result<()> {
            self.change_strength(|strength| strength.hardening = share)
        }

        /// Sets or clears the strain past which it breaks.
        pub fn set_break_strain(&mut self, strain: impl Into<Option<f32>>) -> Result<()> {
            self.change_strength(|strength| strength.break_strain = strain.into())
        }

        /// Sets or clears the tension past which it breaks, in N.
        pub fn set_break_force(&mut self, force: impl Into<Option<f32>>) -> Result<()> {
            self.change_strength(|strength| strength.break_force = force.into())
        }
    };
}

pub(crate) use {strength_changers, strength_setters};
