//! Commands: changes to a running capability, as plain data.

use crate::Info;

/// A request to the `stretch` capability, with its vectors as `V`. Objects go by their names.
///
/// Each dimension calls its own `StretchCommand`. With the `serde` feature a command is a map whose
/// `do` key names it, as in a scene file.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(tag = "do", deny_unknown_fields)
)]
#[non_exhaustive]
pub enum Command<V> {
    /// `stretch.info`: reports on every object and on the particle budget.
    #[cfg_attr(feature = "serde", serde(rename = "stretch.info"))]
    Info {},
    /// `cloth.pin`: pins a particle where it is, or releases it.
    #[cfg_attr(feature = "serde", serde(rename = "cloth.pin"))]
    ClothPin {
        /// The cloth's name.
        cloth: String,
        /// The particle: row · `nu` + column.
        index: usize,
        /// Whether to pin or to release.
        pinned: bool,
    },
    /// `cloth.move`: moves a pin during the next step, pinning the particle if need be.
    #[cfg_attr(feature = "serde", serde(rename = "cloth.move"))]
    ClothMove {
        /// The cloth's name.
        cloth: String,
        /// The particle.
        index: usize,
        /// Where it goes, in world space, in m.
        position: V,
    },
    /// `link.set`: changes one setting of a link.
    #[cfg_attr(feature = "serde", serde(rename = "link.set"))]
    LinkSet {
        /// The link's name.
        link: String,
        /// The setting.
        setting: LinkSetting,
        /// Its new value, in the setting's unit.
        value: f32,
    },
    /// `rope.cut`: cuts a rope in two. The name stays with the piece at `from`.
    #[cfg_attr(feature = "serde", serde(rename = "rope.cut"))]
    RopeCut {
        /// The rope's name.
        rope: String,
        /// Where to cut, in m of unstretched rope from its `from` end.
        distance: f32,
    },
    /// `soft_body.set_pressure`: changes the volume that a soft body keeps.
    #[cfg_attr(feature = "serde", serde(rename = "soft_body.set_pressure"))]
    SoftBodySetPressure {
        /// The soft body's name.
        soft_body: String,
        /// The volume to keep, as a share of the volume at the start.
        pressure: f32,
    },
    /// `wind.set`: changes the wind.
    #[cfg_attr(feature = "serde", serde(rename = "wind.set"))]
    WindSet {
        /// The wind's velocity, in m/s.
        velocity: V,
    },
}

/// The settings that [`Command::LinkSet`] can change. Each is the builder method of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum LinkSetting {
    /// In m.
    Length,
    /// In N/m.
    Stiffness,
    /// In N·s/m.
    Damping,
    /// A strain.
    YieldStrain,
    /// A share of the stiffness.
    Hardening,
    /// A strain.
    BreakStrain,
    /// In N.
    BreakForce,
}

/// What a command answers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reply {
    /// The command was carried out and has nothing to say.
    Done,
    /// The answer to [`Command::Info`].
    Info(Info),
}

impl<V> Command<V> {
    /// The same command with another vector type. `convert` is given each vector and its field's name.
    pub fn try_map<W, E>(
        self,
        mut convert: impl FnMut(&'static str, V) -> Result<W, E>,
    ) -> Result<Command<W>, E> {
        use Command::*;
        Ok(match self {
            Info {} => Info {},
            ClothPin { cloth, index, pinned } => ClothPin { cloth, index, pinned },
            ClothMove { cloth, index, position } => {
                let position = convert("position", position)?;
                ClothMove { cloth, index, position }
            }
            LinkSet { link, setting, value } => LinkSet { link, setting, value },
            RopeCut { rope, distance } => RopeCut { rope, distance },
            SoftBodySetPressure { soft_body, pressure } => {
                SoftBodySetPressure { soft_body, pressure }
            }
            WindSet { velocity } => WindSet { velocity: convert("velocity", velocity)? },
        })
    }
}
