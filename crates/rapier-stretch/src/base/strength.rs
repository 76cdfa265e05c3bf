//! The law by which links and ropes yield and break.
//!
//! ```text
//! force ▲          ___---× break_strain or break_force
//!       │     _.--‾   slope: hardening · stiffness
//!       │    /  ← yield_strain
//!       │   /   slope: stiffness
//!       └──┴─────────────► strain
//! ```

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strength {
    pub yield_strain: Option<f32>,
    pub hardening: f32,
    pub break_strain: Option<f32>,
    pub break_force: Option<f32>,
}

impl Strength {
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

/// The [`Strength`] in a table of settings that has its rows.
macro_rules! strength_of {
    ($settings:expr) => {
        Strength {
            yield_strain: $settings.yield_strain(),
            hardening: $settings.hardening(),
            break_strain: $settings.break_strain(),
            break_force: $settings.break_force(),
        }
    };
}
pub(crate) use strength_of;
