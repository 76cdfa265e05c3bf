//! Changing a setting of a running object.

use super::lib::*;
use crate::error::Result;

/// Does nothing if the named object is not in the world.
pub fn retune(stretch: &mut Stretch, name: &str, key: &str, value: SettingValue) -> Result<()> {
    if let Ok(link) = stretch.link_named(name) {
        stretch.link_mut(link)?.set_setting(LinkSetting::named(key)?, value)?;
    } else if let Ok(cloth) = stretch.cloth_named(name) {
        stretch.cloth_mut(cloth)?.set_setting(ClothSetting::named(key)?, value)?;
    } else if let Ok(shell) = stretch.soft_shell_named(name) {
        stretch.soft_shell_mut(shell)?.set_setting(SoftShellSetting::named(key)?, value)?;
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
    let is_piece = |piece: &str| {
        piece.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
    };
    let pieces = stretch.ropes().filter(|(_, rope)| rope.name().is_some_and(is_piece));
    let pieces: Vec<_> = pieces.map(|(handle, rope)| (handle, rope.built_length())).collect();
    let whole: f32 = pieces.iter().map(|(_, length)| length).sum();
    for (piece, length) in pieces {
        let setting = RopeSetting::named(key)?;
        let value = match (setting, value) {
            (RopeSetting::Mass, SettingValue::Number(mass)) => (mass * (length / whole)).into(),
            (RopeSetting::Damping, SettingValue::Number(damping)) => {
                (damping * (whole / length)).into()
            }
            _ => value,
        };
        stretch.rope_mut(piece)?.set_setting(setting, value)?;
    }
    Ok(())
}
