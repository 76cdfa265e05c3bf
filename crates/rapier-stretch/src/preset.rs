//! Ready-made links.

use crate::strength::Strength;

/// Real cords to start from. All are tension-only, and a longer one is softer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum LinkPreset {
    /// A jumper's cord: 2,000 N at 100 % strain and elastic up to there; it breaks at 250 %.
    Bungee,
    /// 1 mm² of copper: yields at 0.2 % strain and 234 N, and breaks at 30 %.
    CopperWire,
    /// An office band: 5 N at 100 % strain, and elastic until it breaks at 400 %.
    RubberBand,
}

pub(crate) struct Material {
    /// Young's modulus × area, in N.
    pub rigidity: f32,
    /// Damping ÷ stiffness, in s.
    pub lag: f32,
    pub strength: Strength,
}

impl LinkPreset {
    pub(crate) fn material(self) -> Material {
        let (rigidity, lag, yield_strain, hardening, break_strain) = match self {
            Self::Bungee => (2000.0, 0.05, Some(1.0), 0.5, 2.5),
            Self::CopperWire => (1.17e5, 0.001, Some(0.002), 0.002, 0.3),
            Self::RubberBand => (5.0, 0.01, None, 0.0, 4.0),
        };
        let strength = Strength {
            yield_strain,
            hardening,
            break_strain: Some(break_strain),
            break_force: None,
        };
        Material { rigidity, lag, strength }
    }
}
