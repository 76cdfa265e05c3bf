//! Ready-made links and fabrics.

use super::strength::{Compression, Strength};

/// Real cords to start from. All are tension-only, and a longer one is softer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde-commands",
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
    /// Every preset.
    pub const ALL: &[Self] = &[Self::Bungee, Self::CopperWire, Self::RubberBand];

    /// Its name in a scene file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bungee => "bungee",
            Self::CopperWire => "copper_wire",
            Self::RubberBand => "rubber_band",
        }
    }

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
            compression: Compression::default(),
        };
        Material { rigidity, lag, strength }
    }
}

/// Fabrics to start from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde-commands",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum ClothPreset {
    /// 0.05 kg/m². It shears freely, and its own weight bends it over 1 cm.
    Silk,
    /// 0.2 kg/m². Its own weight bends it over 2 cm.
    #[default]
    Cotton,
    /// 0.45 kg/m². It hardly shears, and its own weight bends it over 5 cm.
    Canvas,
    /// A sheet 1 mm thick: 1 kg/m², and it stretches at 1,500 N/m.
    Rubber,
}

/// A fabric. Its stiffnesses are given as the lengths of itself, in m, that they hold up.
pub(crate) struct Textile {
    /// In kg/m².
    pub density: f32,
    pub stretch: Option<f32>,
    pub shear: f32,
    pub bend: f32,
}

impl ClothPreset {
    /// Every preset.
    pub const ALL: &[Self] = &[Self::Silk, Self::Cotton, Self::Canvas, Self::Rubber];

    /// Its name in a scene file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Silk => "silk",
            Self::Cotton => "cotton",
            Self::Canvas => "canvas",
            Self::Rubber => "rubber",
        }
    }

    pub(crate) fn textile(self) -> Textile {
        let (density, stretch, shear, bend) = match self {
            Self::Silk => (0.05, None, 1.0, 0.01),
            Self::Cotton => (0.2, None, 5.0, 0.02),
            Self::Canvas => (0.45, None, 50.0, 0.05),
            Self::Rubber => (1.0, Some(153.0), 51.0, 0.026),
        };
        Textile { density, stretch, shear, bend }
    }
}
