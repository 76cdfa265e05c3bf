//! The law by which links and ropes yield and break.
//!
//! ```text
//! force ▲          ___---× break_strain or break_force
//!       │     _.--‾   slope: hardening · stiffness
//!       │    /  ← yield_strain
//!       │   /   slope: stiffness
//!       └──┴─────────────► strain
//! ```
//!
//! A strut has a second such curve for compression, with limits of its own.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strength {
    pub yield_strain: Option<f32>,
    pub hardening: f32,
    pub break_strain: Option<f32>,
    pub break_force: Option<f32>,
    pub compression: Compression,
}

/// The limits for a push. Each is positive.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Compression {
    pub yield_strain: Option<f32>,
    pub break_strain: Option<f32>,
    pub break_force: Option<f32>,
}

impl Strength {
    /// The elastic strain at which flow resumes, after a permanent strain of `plastic`.
    pub fn elastic_limit(&self, plastic: f64) -> Option<f64> {
        let hardening = f64::from(self.hardening);
        let first = f64::from(self.yield_strain?);
        Some(first + plastic.max(0.0) * hardening / (1.0 - hardening))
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

    /// The same law for a push, with all its strains and forces negated.
    pub fn mirrored(&self) -> Self {
        let Compression { yield_strain, break_strain, break_force } = self.compression;
        Self {
            yield_strain,
            hardening: self.hardening,
            break_strain,
            break_force,
            compression: Compression::default(),
        }
    }

    /// [`flow`](Self::flow) in either direction. It is negative for a strut that is being crushed.
    pub fn flow_either_way(&self, strain: f64, plastic: f64) -> f64 {
        self.flow(strain, plastic) - self.mirrored().flow(-strain, -plastic)
    }

    pub fn breaks_either_way(&self, strain: f32, force: f32) -> bool {
        self.breaks(strain, force) || self.mirrored().breaks(-strain, -force)
    }
}

/// The [`Strength`] in a table of settings that has its rows, for an object that `pushes` or not.
macro_rules! strength_of {
    ($settings:expr, pushes: $pushes:expr) => {
        Strength {
            yield_strain: $settings.yield_strain(),
            hardening: $settings.hardening(),
            break_strain: $settings.break_strain(),
            break_force: $settings.break_force(),
            compression: if $pushes {
                Compression {
                    yield_strain: $settings.compressive_yield_strain(),
                    break_strain: $settings.compressive_break_strain(),
                    break_force: $settings.compressive_break_force(),
                }
            } else {
                Compression::default()
            },
        }
    };
}
pub(crate) use strength_of;
