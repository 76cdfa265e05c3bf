//! The tables of settings in a save.

use super::common::save;
use super::{Loaded, Saved, load, non_negative, saved_as, schema};
use crate::base::{
    BoneChainBasis, BoneChainSetting, BoneChainSettings, ClothBasis, ClothSetting, ClothSettings,
    GarmentBasis, GarmentSetting, GarmentSettings, LinkBasis, LinkSetting, LinkSettings, RopeBasis,
    RopeSetting, RopeSettings, SoftBodyBasis, SoftBodySettings, SoftShellSetting, SoftSolidSetting,
    SolidBasis, SolidSettings, check,
};

saved_as!(struct LinkBasis => LinkBasis { length_unit, length, stiffness, damping });
saved_as!(struct RopeBasis => RopeBasis { length_unit, length } without { part: None });
saved_as!(struct ClothBasis => ClothBasis { length_unit, area });
saved_as!(struct SoftBodyBasis => SoftBodyBasis { length_unit, radius, is_mesh });
saved_as!(struct SolidBasis => SolidBasis { length_unit, dimensions, volume, size, stoutness, can_fold });
saved_as!(struct GarmentBasis => GarmentBasis { length_unit, area, spacing });
saved_as!(struct BoneChainBasis => BoneChainBasis { length_unit, length });

/// Implements [`Saved`] for tables. `size` is the field of the basis that defaults are scaled by.
macro_rules! saved_settings {
    ($($settings:ty: $setting:ty, $basis:ident, size: $size:ident;)*) => {$(
        impl Saved for $settings {
            type Form = schema::Settings<$setting, schema::$basis>;

            fn save(&self) -> Self::Form {
                let given = <$setting>::ALL.iter().filter_map(|&it| Some((it, self.given(it)?)));
                schema::Settings { given: given.collect(), basis: self.basis.save() }
            }

            fn load(form: Self::Form) -> Loaded<Self> {
                let mut settings = Self { basis: load("basis", form.basis)?, ..Self::default() };
                check::length_unit(settings.basis.length_unit)?;
                non_negative(stringify!($size), settings.basis.$size)?;
                for (setting, value) in form.given {
                    settings.give(setting, value)?;
                }
                settings.check_given()?;
                Ok(settings)
            }
        }
    )*};
}

saved_settings! {
    LinkSettings: LinkSetting, LinkBasis, size: length;
    RopeSettings: RopeSetting, RopeBasis, size: length;
    ClothSettings: ClothSetting, ClothBasis, size: area;
    SoftBodySettings: SoftShellSetting, SoftBodyBasis, size: radius;
    SolidSettings: SoftSolidSetting, SolidBasis, size: volume;
    GarmentSettings: GarmentSetting, GarmentBasis, size: area;
    BoneChainSettings: BoneChainSetting, BoneChainBasis, size: length;
}
