//! The settings of every kind of object. Each is declared once, in its object's table.
//!
//! From a row of a table come the builder's method, the check, the getter, the setter, the command, the
//! scene key and the entry in a save. See [`table`] for how to write one.

#[macro_use]
mod table;
#[macro_use]
mod shared;
#[macro_use]
mod worn;

mod bone_chain;
mod cloth;
mod garment;
mod link;
mod rope;
mod soft_body;
mod solid;
mod value;

pub use bone_chain::BoneChainSetting;
pub(crate) use bone_chain::{
    BoneChainBasis, BoneChainSettings, bone_chain_builder_methods, bone_chain_setting_methods,
};
pub use cloth::ClothSetting;
pub(crate) use cloth::{ClothBasis, ClothSettings, cloth_builder_methods, cloth_setting_methods};
pub use garment::GarmentSetting;
pub(crate) use garment::{
    GarmentBasis, GarmentSettings, garment_builder_methods, garment_setting_methods,
};
pub use link::LinkSetting;
pub(crate) use link::{LinkBasis, LinkSettings, link_builder_methods, link_setting_methods};
pub use rope::RopeSetting;
pub(crate) use rope::{
    RopeBasis, RopeSettings, girth, mean_area, rope_builder_methods, rope_setting_methods,
};
pub use soft_body::SoftShellSetting;
pub(crate) use soft_body::{
    SoftBodyBasis, SoftBodySettings, soft_body_builder_methods, soft_body_setting_methods,
};
pub use solid::SoftSolidSetting;
pub(crate) use solid::{SolidBasis, SolidSettings, solid_builder_methods, solid_setting_methods};
pub(crate) use table::{argument, getter, setter};
pub(crate) use value::Groups;
pub use value::{SettingInfo, SettingKind, SettingValue};
pub(crate) use worn::Wearing;
