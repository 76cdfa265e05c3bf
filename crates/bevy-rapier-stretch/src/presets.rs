//! The library's presets, as types that can be reflected.

use bevy::prelude::*;
use rapier_stretch::SettingValue;

macro_rules! presets {
    ($(#[$doc:meta])* $name:ident: $($variant:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
        #[non_exhaustive]
        pub enum $name {
            $(
                #[doc = concat!("See [`rapier_stretch::", stringify!($name), "::", stringify!($variant), "`].")]
                $variant,
            )*
        }

        impl From<$name> for SettingValue {
            fn from(preset: $name) -> Self {
                match preset {
                    $($name::$variant => rapier_stretch::$name::$variant.into(),)*
                }
            }
        }
    };
}

presets! {
    /// A real cord.
    LinkPreset: Bungee CopperWire RubberBand
}

presets! {
    /// A fabric.
    ClothPreset: Silk Cotton Canvas Rubber Denim Leather Sailcloth Paper
}
