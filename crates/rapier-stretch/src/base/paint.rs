//! The values that artists paint on a garment.

use super::error::{Result, StretchError};

/// A value that each vertex of a garment has. Where vertices are welded along a seam, the tighter limit counts, and
/// factors are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde-commands",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Paint {
    /// How far the vertex may go from its skinned position, in m. Zero pins it. Default: infinite.
    MaxDistance,
    /// How far it may go behind its skinned position, towards the body, in m. It has no effect in 2D. Default: infinite.
    Backstop,
    /// The natural frequency of a spring to its skinned position, in Hz, up to 1,000. At 1 Hz its own weight takes it
    /// 25 cm away, and at 5 Hz 1 cm. Default: 0.
    Pull,
    /// A factor on its mass, from 0.001 to 1,000. Default: 1.
    Mass,
    /// A factor on the stiffness in bending and shear around it, from 0 to 1,000. Default: 1.
    Stiffness,
}

impl Paint {
    /// Every kind.
    pub const ALL: &[Self] =
        &[Self::MaxDistance, Self::Backstop, Self::Pull, Self::Mass, Self::Stiffness];

    /// Its key in a scene file.
    pub fn name(self) -> &'static str {
        match self {
            Self::MaxDistance => "max_distance",
            Self::Backstop => "backstop",
            Self::Pull => "pull",
            Self::Mass => "mass",
            Self::Stiffness => "stiffness",
        }
    }

    /// What a vertex has that was not painted.
    pub fn default_value(self) -> f32 {
        match self {
            Self::MaxDistance | Self::Backstop => f32::INFINITY,
            Self::Pull => 0.0,
            Self::Mass | Self::Stiffness => 1.0,
        }
    }

    /// Checks that `values` has one that is in range for each of so many `vertices`.
    pub(crate) fn check(self, values: &[f32], vertices: usize) -> Result<()> {
        super::check::one_for_each(self.name(), values.len(), (vertices, "vertices"))?;
        let (range, allowed) = match self {
            Self::MaxDistance => (0.0..=f32::INFINITY, "zero or more"),
            Self::Backstop => (-1e6..=f32::INFINITY, "a distance from -1e6 up"),
            Self::Pull | Self::Stiffness => (0.0..=1e3, "from 0 to 1000"),
            Self::Mass => (1e-3..=1e3, "from 0.001 to 1000"),
        };
        match values.iter().position(|value| !range.contains(value)) {
            Some(i) => Err(StretchError::invalid(
                self.name(),
                format_args!("{} at vertex {i}", values[i]),
                allowed,
            )),
            None => Ok(()),
        }
    }
}
