//! The law by which links and ropes yield and break.
//!
//! ```text
//! force ▲          ___---× break_strain or break_force
//!       │     _.--‾   slope: hardening · stiffness
//!       │    /  ← yield_strain
//!       │   /   slope: stiffness
//!       └──┴─────────────► strain
//! ```

use crate::check;
use crate::error::Result;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strength {
    pub yield_strain: Option<f32>,
    pub hardening: f32,
    pub break_strain: Option<f32>,
    pub break_force: Option<f32>,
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

/// The builder methods that fill in a `strength` field.
macro_rules! strength_setters {
    () => {
        /// The elastic strain past which the rest length flows, so that the force stays level.
        /// Default: none, it never yields.
        pub fn yield_strain(mut self, strain: impl Into<Option<f32>>) -> Self {
            self.strength.yield_strain = strain.into();
            self
        }

        /// The stiffness while yielding, as a share of the elastic stiffness: at least 0 and less
        /// than 1. Default: 0.
        pub fn hardening(mut self, share: f32) -> Self {
            self.strength.hardening = share;
            self
        }

        /// The strain, against the length as built, past which it breaks. Default: none.
        pub fn break_strain(mut self, strain: impl Into<Option<f32>>) -> Self {
            self.strength.break_strain = strain.into();
            self
        }

        /// The tension past which it breaks, in N. Default: none.
        pub fn break_force(mut self, force: impl Into<Option<f32>>) -> Self {
            self.strength.break_force = force.into();
            self
        }
    };
}

pub(crate) use strength_setters;
