//! The settings of what works a rope: its ends, winches and grips.

use super::check;
use super::error::Result;

/// One of a rope's two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde-commands",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum RopeEnd {
    /// The end that distances along the rope are measured from.
    #[default]
    From,
    /// The other end.
    To,
}

/// A drum at a tied end of a rope, which pays it out and reels it in. Its values are checked when it
/// is set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Winch {
    pub(crate) speed: f32,
    pub(crate) max_force: Option<f32>,
    pub(crate) min_length: Option<f32>,
    pub(crate) max_length: Option<f32>,
    pub(crate) ratchet: bool,
}

impl Winch {
    /// A winch that pays out `speed` m/s of unstretched rope. A negative speed reels in, and zero holds.
    pub fn new(speed: f32) -> Self {
        Self { speed, max_force: None, min_length: None, max_length: None, ratchet: false }
    }

    /// The same winch at another speed, in m/s.
    pub fn speed(mut self, speed: f32) -> Self {
        self.speed = speed;
        self
    }

    /// The tension at which it stalls, in N. A greater pull drags rope off the drum, as off a fishing
    /// reel, unless it has a [`ratchet`](Self::ratchet). Default: none.
    pub fn max_force(mut self, force: impl Into<Option<f32>>) -> Self {
        self.max_force = force.into();
        self
    }

    /// The rope's rest length below which it does not reel in, in m. Default: none.
    pub fn min_length(mut self, length: impl Into<Option<f32>>) -> Self {
        self.min_length = length.into();
        self
    }

    /// The rope's rest length beyond which it gives no more, in m. Default: none.
    pub fn max_length(mut self, length: impl Into<Option<f32>>) -> Self {
        self.max_length = length.into();
        self
    }

    /// Whether it holds a pull that is over its [`max_force`](Self::max_force). Default: false.
    pub fn ratchet(mut self, ratchet: bool) -> Self {
        self.ratchet = ratchet;
        self
    }

    /// Its [`speed`](Self::speed), in m/s.
    pub fn get_speed(&self) -> f32 {
        self.speed
    }

    /// Its [`max_force`](Self::max_force), in N.
    pub fn get_max_force(&self) -> Option<f32> {
        self.max_force
    }

    /// Its [`min_length`](Self::min_length), in m.
    pub fn get_min_length(&self) -> Option<f32> {
        self.min_length
    }

    /// Its [`max_length`](Self::max_length), in m.
    pub fn get_max_length(&self) -> Option<f32> {
        self.max_length
    }

    /// Whether it has a [`ratchet`](Self::ratchet).
    pub fn get_ratchet(&self) -> bool {
        self.ratchet
    }

    pub(crate) fn checked(self) -> Result<Self> {
        check::speed("speed", self.speed)?;
        self.max_force.map(|force| check::non_negative("max_force", force)).transpose()?;
        let least = self.min_length.map(|l| check::non_negative("min_length", l)).transpose()?;
        if let Some(most) = check::positive_if_set("max_length", self.max_length)? {
            check::require(Some(most) >= least, "max_length", most, "at least `min_length`")?;
        }
        Ok(self)
    }
}

/// What a grip does with the rope.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum GripMode {
    /// It stays at one point of the rope.
    #[default]
    Hold,
    /// It moves along the rope, whatever the load.
    Climb {
        /// In m/s of unstretched rope, towards the `to` end. A negative speed climbs towards `from`.
        speed: f32,
    },
    /// The rope runs through it, as through a ring or over a sheave.
    Slide {
        /// The coefficient of friction. Where the rope turns through the angle θ, the tensions on the
        /// two sides can differ by a factor of e^(`friction`·θ).
        friction: f32,
        /// A further force against sliding, in N.
        brake: f32,
    },
}

impl GripMode {
    /// Sliding with no friction and no brake.
    pub const FREE: Self = Self::Slide { friction: 0.0, brake: 0.0 };

    pub(crate) fn checked(self) -> Result<Self> {
        match self {
            Self::Hold => {}
            Self::Climb { speed } => drop(check::speed("speed", speed)?),
            Self::Slide { friction, brake } => {
                check::non_negative("friction", friction)?;
                check::non_negative("brake", brake)?;
            }
        }
        Ok(self)
    }
}
