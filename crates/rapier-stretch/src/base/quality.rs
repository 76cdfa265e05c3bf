//! Tiers of cost and quality.

/// A tier for a game's settings menu. It stands for a particle budget and an effort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde-commands",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Quality {
    /// 1,500 cloth particles, at half the effort.
    Low,
    /// 4,000 cloth particles, at an effort of 1.
    #[default]
    Medium,
    /// 16,000 cloth particles, at an effort of 1.
    High,
    /// 64,000 cloth particles, at twice the effort.
    Ultra,
}

impl Quality {
    /// How many cloth particles may be stepped.
    pub fn particle_budget(self) -> usize {
        match self {
            Self::Low => 1500,
            Self::Medium => 4000,
            Self::High => 16_000,
            Self::Ultra => 64_000,
        }
    }

    /// The factor on the number of substeps.
    pub fn effort(self) -> f32 {
        match self {
            Self::Low => 0.5,
            Self::Medium | Self::High => 1.0,
            Self::Ultra => 2.0,
        }
    }
}
