//! A gas inside a soft body, by Boyle's law.

use super::common::rapier::*;
use super::common::skin;
use super::step::EDGE_RESOLUTION;
use crate::base::{MAX_SUBSTEPS, SoftBodySettings};

/// In Pa.
const ATMOSPHERE: f32 = 101_325.0;
/// The skin is stiff enough to hold the gas at this strain. A stiffer one would take more substeps.
const SKIN_STRAIN: f32 = 0.1;
/// The pressure rises no further once the volume is down to this share.
const LEAST_VOLUME: f32 = 0.01;
/// The most substeps in a second: all that a step at 60 Hz can take.
const TOP_RATE: f32 = 60.0 * MAX_SUBSTEPS as f32;
/// A gas rounds off a box or a sagging ball, and all at once that would throw the body about. So its pressure starts where
/// it strains the skin by this much, and rises by a factor of e in this time, in s.
const FIRST_STRAIN: f32 = 1e-3;
const FILLING_TIME: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Gas {
    /// The pressure outside.
    ambient: f32,
    /// The pressure over that, while it has this volume.
    excess: f32,
    volume: f32,
}

impl Gas {
    /// That of a body which is meant to have this `volume`, at the pressure `excess`.
    pub fn new(settings: &SoftBodySettings, excess: f32, volume: f32) -> Self {
        // A pressure in 2D is a force per length, in which the unit of length cancels.
        let unit = if DIM == 3 { settings.basis.length_unit } else { 1.0 };
        Self { ambient: ATMOSPHERE / unit, excess, volume }
    }

    /// Over the atmosphere's.
    pub fn pressure(&self, volume: f32) -> f32 {
        self.excess + (self.ambient + self.excess) * (1.0 / self.share(volume) - 1.0)
    }

    /// The work that it has taken to bring it to `volume`.
    pub fn energy(&self, volume: f32) -> f32 {
        let (share, ambient) = (f64::from(self.share(volume)), f64::from(self.ambient));
        let absolute = ambient + f64::from(self.excess);
        (f64::from(self.volume) * (ambient * (share - 1.0) - absolute * libm::log(share))) as f32
    }

    /// Its pressure at the end of a substep of `h`, times `h²`. That push adds `give` times itself to the volume, and the
    /// pressure falls with that by the bulk modulus `K`.
    ///
    /// ```text
    /// p·h² = p(V)·h² / (1 + K·give·h² / V)
    /// ```
    pub fn push(&self, volume: f32, give: f32, h: f32) -> f32 {
        let pressure = self.pressure(volume);
        let stiffness = (pressure + self.ambient) / (self.share(volume) * self.volume);
        pressure * h * h / (1.0 + stiffness * give * h * h)
    }

    fn share(&self, volume: f32) -> f32 {
        (volume / self.volume).max(LEAST_VOLUME)
    }
}

/// The stiffness of each edge in N/m, at least its `own`, and the strain at which a ball's skin holds its gas at the size that
/// it was built with.
pub(super) fn taut_skin(
    settings: &SoftBodySettings,
    pressure: f32,
    own: f32,
    particles: usize,
) -> (f32, f32) {
    let needed = skin::tension_per_length(pressure, settings.basis.radius, particles);
    let share = (needed / own).min(SKIN_STRAIN / (1.0 + SKIN_STRAIN));
    (needed / share, share / (1.0 - share))
}

/// The `gas_pressure`, as far as the stiffest skin that can be stepped holds it.
pub(super) fn full(settings: &SoftBodySettings, particles: usize) -> Option<f32> {
    let wanted = settings.gas_pressure()?;
    let frequency = EDGE_RESOLUTION * TOP_RATE;
    let stiffest = frequency * frequency * settings.mass() / particles as f32;
    let tension = stiffest * SKIN_STRAIN / (1.0 + SKIN_STRAIN);
    let most = tension / skin::tension_per_length(1.0, settings.basis.radius, particles);
    Some(wanted.min(most))
}

/// The pressure of the gas `dt` seconds after it was `before`. The edges have the stiffness `own` with no gas.
pub(super) fn filled(
    settings: &SoftBodySettings,
    (before, dt): (Option<f32>, f32),
    own: f32,
    particles: usize,
) -> Option<f32> {
    let first =
        FIRST_STRAIN * own / skin::tension_per_length(1.0, settings.basis.radius, particles);
    let most = before.unwrap_or(first).max(f32::MIN_POSITIVE) * libm::expf(dt / FILLING_TIME);
    full(settings, particles).map(|full| full.min(most))
}
