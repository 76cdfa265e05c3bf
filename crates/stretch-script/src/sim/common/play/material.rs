//! Reading and changing a setting of a running object.

use super::lib::*;
use crate::error::Result;

/// The value in effect. It is `None` if the named object is not in the world.
pub fn setting(stretch: &Stretch, name: &str, key: &str) -> Option<SettingValue> {
    Some(if let Ok(link) = stretch.link_named(name) {
        stretch.link(link).ok()?.setting(LinkSetting::named(key).ok()?)
    } else if let Ok(cloth) = stretch.cloth_named(name) {
        stretch.cloth(cloth).ok()?.setting(ClothSetting::named(key).ok()?)
    } else if let Ok(shell) = stretch.soft_shell_named(name) {
        stretch.soft_shell(shell).ok()?.setting(SoftShellSetting::named(key).ok()?)
    } else if let Ok(solid) = stretch.soft_solid_named(name) {
        stretch.soft_solid(solid).ok()?.setting(SoftSolidSetting::named(key).ok()?)
    } else if let Ok(garment) = stretch.garment_named(name) {
        stretch.garment(garment).ok()?.setting(GarmentSetting::named(key).ok()?)
    } else if let Ok(chain) = stretch.bone_chain_named(name) {
        stretch.bone_chain(chain).ok()?.setting(BoneChainSetting::named(key).ok()?)
    } else {
        let (pieces, setting) = (pieces(stretch, name), RopeSetting::named(key).ok()?);
        let (&(first, length), whole) = (pieces.first()?, whole_length(&pieces));
        rescaled(setting, stretch.rope(first).ok()?.setting(setting), length, whole)
    })
}

/// Does nothing if the named object is not in the world.
pub fn retune(stretch: &mut Stretch, name: &str, key: &str, value: SettingValue) -> Result<()> {
    if let Ok(link) = stretch.link_named(name) {
        stretch.link_mut(link)?.set_setting(LinkSetting::named(key)?, value)?;
    } else if let Ok(cloth) = stretch.cloth_named(name) {
        stretch.cloth_mut(cloth)?.set_setting(ClothSetting::named(key)?, value)?;
    } else if let Ok(shell) = stretch.soft_shell_named(name) {
        stretch.soft_shell_mut(shell)?.set_setting(SoftShellSetting::named(key)?, value)?;
    } else if let Ok(solid) = stretch.soft_solid_named(name) {
        stretch.soft_solid_mut(solid)?.set_setting(SoftSolidSetting::named(key)?, value)?;
    } else if let Ok(garment) = stretch.garment_named(name) {
        stretch.garment_mut(garment)?.set_setting(GarmentSetting::named(key)?, value)?;
    } else if let Ok(chain) = stretch.bone_chain_named(name) {
        stretch.bone_chain_mut(chain)?.set_setting(BoneChainSetting::named(key)?, value)?;
    } else {
        retune_pieces(stretch, name, key, value)?;
    }
    Ok(())
}

/// Changes every piece of the named rope. The mass and the damping are those of all the pieces in a row.
fn retune_pieces(stretch: &mut Stretch, name: &str, key: &str, value: SettingValue) -> Result<()> {
    let pieces = pieces(stretch, name);
    let whole = whole_length(&pieces);
    for (piece, length) in pieces {
        let setting = RopeSetting::named(key)?;
        stretch.rope_mut(piece)?.set_setting(setting, rescaled(setting, value, whole, length))?;
    }
    Ok(())
}

/// Each piece of the named rope, with its length as built.
fn pieces(stretch: &Stretch, name: &str) -> Vec<(RopeHandle, f32)> {
    let is_piece = |piece: &str| {
        piece.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
    };
    let pieces = stretch.ropes().filter(|(_, rope)| rope.name().is_some_and(is_piece));
    pieces.map(|(handle, rope)| (handle, rope.built_length())).collect()
}

fn whole_length(pieces: &[(RopeHandle, f32)]) -> f32 {
    pieces.iter().map(|(_, length)| length).sum()
}

/// Turns the setting of a rope of the length `from` into that of the same cord with the length `to`.
fn rescaled(setting: RopeSetting, value: SettingValue, from: f32, to: f32) -> SettingValue {
    match (setting, value) {
        (RopeSetting::Mass, SettingValue::Number(mass)) => (mass * (to / from)).into(),
        (RopeSetting::Damping, SettingValue::Number(damping)) => (damping * (from / to)).into(),
        _ => value,
    }
}
