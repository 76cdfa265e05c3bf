//! Clothes and hair on animated characters.
//!
//! A character's pose is read after Bevy's animation and before the step. What comes out is written in the character's
//! own frames, so it goes along when the step then moves the character's body.

mod bone_chain;
#[cfg(feature = "render")]
mod garment;
mod rig;
mod skeleton;
#[cfg(feature = "render")]
mod skin;
mod worn;

use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

pub use self::bone_chain::BoneChain;
#[cfg(feature = "render")]
pub use self::garment::Garment;
pub(super) use self::rig::Rigs;
pub use self::skeleton::{BoneCollider, Skeleton, StretchViewpoint};
pub use self::worn::WornState;
use super::common;
use super::plugin::StretchSet;

pub(super) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    #[cfg(feature = "render")]
    let (find_skins, dress, draw) =
        (skin::find, garment::sync, garment::draw.before(bevy::asset::AssetEventSystems));
    #[cfg(not(feature = "render"))]
    let (find_skins, dress, draw) = (|| {}, || {}, || {});

    let read =
        (bone_chain::unswing, find_skins, skeleton::sync, skeleton::pose, bone_chain::sync, dress);
    (
        read.chain().in_set(StretchSet::ReadPoses),
        (bone_chain::swing, draw).in_set(StretchSet::WritePoses),
    )
        .into_configs()
}
