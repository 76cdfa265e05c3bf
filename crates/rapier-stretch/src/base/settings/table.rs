//! The macro that turns a table of settings into code.
//!
//! A row looks like this:
//!
//! ```text
//! /// The mass of the whole cloth, in kg. Default: the preset's.
//! Mass(mass as get_mass, set_mass): Plain<f32> {
//!     unit: "kg", check: check::positive, default(s): s.preset_mass()
//! }
//! ```
//!
//! - The brackets name the builder's method and the setter. The getter has the builder method's name, or the
//!   one after `as`. In place of a setter, `fixed` makes the setting read-only, and `by_hand` leaves the
//!   setter to the object.
//! - The type is [`Plain`], [`Optional`], [`Limit`] or [`Rapier`].
//! - `unit` and `check` may be left out. A check sees only values that were given.
//! - A default may depend on the other settings and on the table's *basis*, which holds facts about the
//!   object such as its size. A setting that has not been given follows its default when those change.
//!
//! The solver reads a setting as `settings.mass()`.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use crate::base::{Result, check};

/// It always has a value.
pub(crate) type Plain<T> = T;
/// It may have none. The builder's method takes a value, and the setter takes an `Option` too.
pub(crate) type Optional<T> = Option<T>;
/// The same, but the builder's method also takes an `Option`, to take a preset's limit away.
pub(crate) type Limit<T> = Option<T>;
/// The methods have Rapier's `InteractionGroups` in its place.
pub(crate) type Rapier<T> = T;

/// A check that a value is in a range.
pub(super) fn within<T: PartialOrd + Debug + Clone>(
    range: RangeInclusive<T>,
) -> impl Fn(&'static str, T) -> Result<T> {
    move |name, value| check::within(name, value, range.clone())
}

/// A check for a setting that may have no value.
pub(super) fn if_any<T>(
    check: impl Fn(&'static str, T) -> Result<T>,
) -> impl Fn(&'static str, Option<T>) -> Result<Option<T>> {
    move |name, value| value.map(|value| check(name, value)).transpose()
}

/// Declares a table: `settings!({ head } [] parts)`. Each part is rows in braces, or the name of a macro that
/// adds shared rows.
///
/// It defines the struct of the given values, the public enum of the settings, and two macros: one with the
/// methods of a builder that has a `settings` field, and one with those of the object. The object provides
/// `settings(&self)` and `apply_settings(&mut self, new)`. `after_change` names a method that brings the basis
/// up to date.
macro_rules! settings {
    ($head:tt [$($rows:tt)*] { $($more:tt)* } $($parts:tt)*) => {
        settings!($head [$($rows)* $($more)*] $($parts)*);
    };
    ($head:tt $rows:tt $shared:ident $($parts:tt)*) => {
        $shared!($head $rows $($parts)*);
    };
    (
        {
            $(#[$enum_doc:meta])*
            enum $enum:ident,
            struct $struct:ident($basis:ty),
            macros $builder_methods:ident $object_methods:ident
            $(, after_change $hook:ident)?
        }
        [$(
            $(#[doc = $doc:literal])+
            $(#[doc(alias = $alias:literal)])?
            $variant:ident($name:ident $(as $getter:ident)?, $setter:ident): $style:ident<$type:ty> {
                $(unit: $unit:literal,)? $(check: $check:expr,)? default $(($this:ident))?: $default:expr
            }
        )*]
    ) => {
        $(#[$enum_doc])*
        ///
        /// Each is the builder method of that name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(
            feature = "serde-commands",
            derive(serde::Serialize, serde::Deserialize),
            serde(rename_all = "snake_case")
        )]
        #[non_exhaustive]
        pub enum $enum {
            $($(#[doc = $doc])+ $variant,)*
        }

        impl $enum {
            /// Every setting.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, type, unit and documentation.
            pub fn info(self) -> &'static SettingInfo {
                const ALL: &[SettingInfo] = &[$(SettingInfo {
                    name: stringify!($name),
                    kind: <$style<$type>>::KIND,
                    unit: concat!($($unit)?),
                    doc: concat!($($doc, "\n"),+).trim_ascii(),
                    is_optional: <$style<$type>>::IS_OPTIONAL,
                    is_fixed: $crate::base::settings::setter!(is $setter),
                }),*];
                &ALL[self as usize]
            }

            /// The setting with this name, such as `"damping"`.
            pub fn named(name: &str) -> Result<Self> {
                Self::ALL.iter().copied().find(|setting| setting.info().name == name).ok_or_else(|| {
                    let names: Vec<_> = Self::ALL.iter().map(|setting| setting.info().name).collect();
                    StretchError::invalid("setting", name, format!("one of {}", names.join(", ")))
                })
            }
        }

        /// The values that have been given. The method of each name fills in the default.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct $struct {
            pub basis: $basis,
            $(pub $name: Option<$style<$type>>,)*
        }

        impl $struct {
            $(
                #[inline]
                pub fn $name(&self) -> $style<$type> {
                    $(let $this = self;)?
                    let default = || $default;
                    self.$name.unwrap_or_else(default)
                }
            )*

            /// The value in effect.
            pub fn get(&self, setting: $enum) -> SettingValue {
                match setting {
                    $($enum::$variant => self.$name().into(),)*
                }
            }

            /// The value that was given, if any.
            #[cfg(feature = "serde")]
            pub fn given(&self, setting: $enum) -> Option<SettingValue> {
                match setting {
                    $($enum::$variant => self.$name.map(Into::into),)*
                }
            }

            /// Takes a value of the right type. Its range is not checked yet.
            pub fn give(&mut self, setting: $enum, value: SettingValue) -> Result<()> {
                match setting {
                    $($enum::$variant => self.$name = SettingType::given(stringify!($name), value)?,)*
                }
                Ok(())
            }

            /// Checks every value that was given.
            pub fn check_given(&self) -> Result<()> {
                $enum::ALL.iter().try_for_each(|&setting| self.check(setting))
            }

            /// Checks that a running object may go from `old` to these, which differ in `setting`.
            pub fn check_change(&self, setting: $enum, old: &Self) -> Result<()> {
                let SettingInfo { name, is_fixed, .. } = *setting.info();
                if is_fixed {
                    let allowed = format!("left at {}: it is fixed once the object is built", old.get(setting));
                    return Err(StretchError::invalid(name, format_args!("{}", self.get(setting)), allowed));
                }
                self.check(setting)?;
                // What was out of range already, as after reeling in a whole rope, blocks no other change.
                old.check_derived().map_or(Ok(()), |()| self.check_derived())
            }

            fn check(&self, setting: $enum) -> Result<()> {
                match setting {
                    $($enum::$variant => {
                        $(self.$name.map(|value| $check(stringify!($name), value)).transpose()?;)?
                    })*
                }
                Ok(())
            }
        }

        macro_rules! $builder_methods {
            () => {
                $(
                    $(#[doc = $doc])+
                    $(#[doc(alias = $alias)])?
                    pub fn $name(
                        mut self,
                        $name: $crate::base::settings::argument!(builder $style $type),
                    ) -> Self {
                        self.settings.$name = Some($name.into());
                        self
                    }
                )*

                /// Gives any setting a value. A value of the wrong type is refused now, and one that is out of
                /// range when the object is added.
                pub fn with_setting(
                    mut self,
                    setting: $crate::$enum,
                    value: impl Into<$crate::SettingValue>,
                ) -> Result<Self> {
                    self.settings.give(setting, value.into()).map(|()| self)
                }
            };
        }

        macro_rules! $object_methods {
            () => {
                $(
                    $crate::base::settings::getter!($($getter)? $name; $name, $setter, $style $type, $($doc)+);
                    $crate::base::settings::setter!($setter, $name, $enum::$variant, $style $type);
                )*

                /// The value in effect of any setting.
                pub fn setting(&self, setting: $crate::$enum) -> $crate::SettingValue {
                    self.settings().get(setting)
                }

                /// Changes any setting, as its own setter would. [`SettingValue::Default`](crate::SettingValue)
                /// gives it back its default.
                pub fn set_setting(
                    &mut self,
                    setting: $crate::$enum,
                    value: impl Into<$crate::SettingValue>,
                ) -> Result<()> {
                    let value = value.into();
                    self.change(setting, &|settings| settings.give(setting, value))
                }

                fn change(
                    &mut self,
                    setting: $crate::$enum,
                    edit: &dyn Fn(&mut $crate::base::settings::$struct) -> Result<()>,
                ) -> Result<()> {
                    let (old, mut new) = (self.settings(), self.settings());
                    edit(&mut new)?;
                    $(new.$hook(&old);)?
                    new.check_change(setting, &old)?;
                    self.apply_settings(new);
                    Ok(())
                }
            };
        }

        pub(crate) use {$builder_methods, $object_methods};
    };
}

/// The type that a setting has in a builder's method, a getter or a setter.
macro_rules! argument {
    ($method:ident Plain $type:ty) => { $type };
    ($method:ident Rapier $type:ty) => { InteractionGroups };
    (getter $style:ident $type:ty) => { Option<$type> };
    (builder Optional $type:ty) => { $type };
    ($method:ident $style:ident $type:ty) => { impl Into<Option<$type>> };
}

macro_rules! getter {
    ($getter:ident $($_:ident)?; $name:ident, fixed, $style:ident $type:ty, $($doc:literal)+) => {
        $crate::base::settings::getter!(
            $getter; $name, _, $style $type, $($doc)+ "" " It is read-only, since it decides which particles there are."
        );
    };
    ($getter:ident $($_:ident)?; $name:ident, $setter:tt, $style:ident $type:ty, $($doc:literal)+) => {
        $(#[doc = $doc])+
        pub fn $getter(&self) -> $crate::base::settings::argument!(getter $style $type) {
            self.settings().$name().into()
        }
    };
}

macro_rules! setter {
    (is fixed) => { true };
    (is $setter:ident) => { false };
    (fixed, $($_:tt)*) => {};
    (by_hand, $($_:tt)*) => {};
    ($setter:ident, $name:ident, $enum:ident::$variant:ident, $style:ident $type:ty) => {
        #[doc = concat!("Sets [`", stringify!($name), "`](crate::", stringify!($enum), "::", stringify!($variant), ").")]
        pub fn $setter(&mut self, $name: $crate::base::settings::argument!(setter $style $type)) -> Result<()> {
            let value = Some($name.into());
            self.change($crate::$enum::$variant, &|settings| {
                settings.$name = value;
                Ok(())
            })
        }
    };
}

pub(crate) use {argument, getter, setter};
