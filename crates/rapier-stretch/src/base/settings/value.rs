//! Settings as data, for commands, scene files, editors and scripting layers.

use crate::base::{ClothPreset, LinkPreset, Result, StretchError};

/// The value of any setting.
///
/// With the `serde` feature it is written as in a scene file: `0.5`, `true`, `"silk"`, `"none"` or
/// `"default"`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde-commands",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum SettingValue {
    /// Whatever the setting would be if it had never been set.
    Default,
    /// No value, for a setting that [can have none](SettingInfo::is_optional), such as a limit.
    None,
    /// On or off.
    #[cfg_attr(feature = "serde-commands", serde(untagged))]
    Flag(bool),
    /// A whole number. A setting that takes any number takes this too.
    #[cfg_attr(feature = "serde-commands", serde(untagged))]
    Integer(i64),
    /// A number, in the setting's unit.
    #[cfg_attr(feature = "serde-commands", serde(untagged))]
    Number(f32),
    /// A real cord.
    #[cfg_attr(feature = "serde-commands", serde(untagged))]
    LinkPreset(LinkPreset),
    /// A fabric.
    #[cfg_attr(feature = "serde-commands", serde(untagged))]
    ClothPreset(ClothPreset),
    /// Collision groups. Rapier's `InteractionGroups` converts into this.
    #[cfg_attr(feature = "serde-commands", serde(untagged))]
    Groups {
        /// The groups that the object is in, one bit for each.
        memberships: u32,
        /// The groups that it meets.
        filter: u32,
        /// Whether one side's filter is enough, as in Rapier's `InteractionTestMode::Or`.
        #[cfg_attr(feature = "serde-commands", serde(default))]
        either: bool,
    },
}

/// What a setting is, for an editor or a scripting layer to offer it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingInfo {
    /// The name of its builder method, which is also its key in a scene file.
    pub name: &'static str,
    /// The values that it takes.
    pub kind: SettingKind,
    /// Its unit, such as `N/m`. It is empty for a pure number.
    pub unit: &'static str,
    /// The documentation of its builder method, in Markdown.
    pub doc: &'static str,
    /// Whether it can be [`SettingValue::None`].
    pub is_optional: bool,
    /// Whether it decides which particles the object has, and so cannot change once that is built.
    pub is_fixed: bool,
}

/// The values that a setting takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingKind {
    /// On or off.
    Flag,
    /// A whole number from 0 up.
    Count,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A [`LinkPreset`].
    LinkPreset,
    /// A [`ClothPreset`].
    ClothPreset,
    /// Collision groups.
    Groups,
}

/// Rapier's `InteractionGroups`, with no dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Groups {
    pub memberships: u32,
    pub filter: u32,
    pub either: bool,
}

impl Groups {
    pub const ALL: Self = Self { memberships: u32::MAX, filter: u32::MAX, either: false };
}

/// A type that settings can have.
pub(super) trait SettingType: Into<SettingValue> {
    const KIND: SettingKind;
    const IS_OPTIONAL: bool = false;
    /// Its values, to end the sentence "it must be".
    const ALLOWED: &'static str;

    fn from_value(value: SettingValue) -> Option<Self>;

    /// What a table keeps for a `value` of the setting `name`: nothing for the default.
    fn given(name: &'static str, value: SettingValue) -> Result<Option<Self>> {
        if value == SettingValue::Default {
            return Ok(None);
        }
        let wrong = || StretchError::invalid(name, format_args!("{value}"), Self::ALLOWED);
        Self::from_value(value).map(Some).ok_or_else(wrong)
    }
}

/// Implements [`SettingType`], each with a pattern of the values that it takes.
macro_rules! setting_types {
    ($($type:ty: $kind:ident, $allowed:literal, $to:expr, { $($value:pat => $from:expr,)* })*) => {$(
        impl From<$type> for SettingValue {
            fn from(value: $type) -> Self {
                let convert: fn($type) -> Self = $to;
                convert(value)
            }
        }

        impl SettingType for $type {
            const KIND: SettingKind = SettingKind::$kind;
            const ALLOWED: &'static str = $allowed;

            fn from_value(value: SettingValue) -> Option<Self> {
                match value {
                    $($value => $from,)*
                    _ => None,
                }
            }
        }
    )*};
}

setting_types! {
    bool: Flag, "true or false", SettingValue::Flag, {
        SettingValue::Flag(flag) => Some(flag),
    }
    usize: Count, "a whole number from 0 up", |n| SettingValue::Integer(n.try_into().unwrap_or(i64::MAX)), {
        SettingValue::Integer(count) => count.try_into().ok(),
        SettingValue::Number(count) => whole(count)?.try_into().ok(),
    }
    i32: Integer, "a whole number of 32 bits", |n| SettingValue::Integer(n.into()), {
        SettingValue::Integer(integer) => integer.try_into().ok(),
        SettingValue::Number(integer) => whole(integer)?.try_into().ok(),
    }
    f32: Number, "a number", SettingValue::Number, {
        SettingValue::Number(number) => Some(number),
        SettingValue::Integer(number) => Some(number as f32),
    }
    LinkPreset: LinkPreset, "the preset of a link", SettingValue::LinkPreset, {
        SettingValue::LinkPreset(preset) => Some(preset),
    }
    ClothPreset: ClothPreset, "the preset of a cloth", SettingValue::ClothPreset, {
        SettingValue::ClothPreset(preset) => Some(preset),
    }
    Groups: Groups, "collision groups", |Groups { memberships, filter, either }| {
        SettingValue::Groups { memberships, filter, either }
    }, {
        SettingValue::Groups { memberships, filter, either } => Some(Groups { memberships, filter, either }),
    }
}

/// Many scripting languages have only one type of number.
fn whole(number: f32) -> Option<i64> {
    (number.fract() == 0.0).then_some(number as i64)
}

impl<T: Into<SettingValue>> From<Option<T>> for SettingValue {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl<T: SettingType> SettingType for Option<T> {
    const KIND: SettingKind = T::KIND;
    const IS_OPTIONAL: bool = true;
    const ALLOWED: &'static str = T::ALLOWED;

    fn from_value(value: SettingValue) -> Option<Self> {
        if value == SettingValue::None { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// As in a scene file, but with no quotes.
impl std::fmt::Display for SettingValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::None => f.write_str("none"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::LinkPreset(preset) => f.write_str(preset.name()),
            Self::ClothPreset(preset) => f.write_str(preset.name()),
            Self::Groups { memberships, filter, .. } => {
                write!(f, "the groups {memberships:#x}, which meet {filter:#x}")
            }
        }
    }
}
