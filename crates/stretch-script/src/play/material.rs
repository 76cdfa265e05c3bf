//! Changing what an object is made of.
//!
//! A change acts at once. It is also written to the object's table, so that it outlasts a restart.

use std::ops::RangeInclusive;

use rapier_stretch::{
    BoneChainSetting, ClothSetting, GarmentSetting, LinkSetting, RopeSetting, SettingValue,
    SoftShellSetting,
};

use super::{ClothPreset, Sandbox};
use crate::error::Result;
use crate::scene::{BodyTable, File, Settings};

/// One number of a material.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Its key in a scene file.
    pub key: &'static str,
    /// Its unit, which is empty for a pure number.
    pub unit: &'static str,
    /// The values worth trying in a scene whose unit is the metre.
    pub range: RangeInclusive<f32>,
    /// It is `None` where the default holds.
    pub value: Option<f32>,
}

/// The table with a name, in a list of them.
macro_rules! table {
    ($tables:expr, $name:expr) => {
        $tables.iter_mut().map(|it| it.get_mut()).find(|it| it.name.as_deref() == Some($name))
    };
}

/// Materials. A piece of a rope, such as `line#2`, has that of the whole.
impl Sandbox {
    /// The settings of the named body, link, rope, cloth or soft body.
    pub fn material(&mut self, name: &str) -> Vec<Setting> {
        let (file, name) = (&mut self.scene.file, whole(name));
        if let Some(body) = table!(file.body, name) {
            return body_settings(body).into_iter().map(|(setting, _)| setting).collect();
        }
        let Some((settings, offered)) = object_settings(file, name) else { return Vec::new() };
        let number = |key| match settings.get(key)? {
            SettingValue::Number(number) => Some(number),
            SettingValue::Integer(number) => Some(number as f32),
            _ => None,
        };
        offered
            .into_iter()
            .map(|setting| Setting { value: number(setting.key), ..setting })
            .collect()
    }

    /// Sets one of the [`material`](Self::material)'s keys, or gives it back its default. A bad value is logged.
    pub fn set_material(&mut self, name: &str, key: &str, value: Option<f32>) {
        let changed = match table!(self.scene.file.body, name) {
            Some(table) => {
                let mut new = table.clone();
                body_settings(&mut new)
                    .into_iter()
                    .filter(|(it, _)| it.key == key)
                    .for_each(|(_, slot)| *slot = value);
                self.world.retune_body(&new).map(|()| *table = new)
            }
            None => self.retune(whole(name), key, value.map_or(SettingValue::Default, Into::into)),
        };
        changed.unwrap_or_else(|fault| self.note(fault.message));
    }

    /// The preset of the named object, if it is a cloth.
    pub fn fabric(&mut self, name: &str) -> Option<ClothPreset> {
        match table!(self.scene.file.cloth, name)?.settings.get("preset") {
            Some(SettingValue::ClothPreset(preset)) => Some(preset),
            _ => Some(ClothPreset::default()),
        }
    }

    /// Sets the preset of the named cloth. Its settings still override that.
    pub fn set_fabric(&mut self, name: &str, fabric: ClothPreset) {
        self.retune(name, "preset", fabric.into()).unwrap_or_else(|fault| self.note(fault.message));
    }

    fn retune(&mut self, name: &str, key: &str, value: SettingValue) -> Result<()> {
        let Some((settings, _)) = object_settings(&mut self.scene.file, name) else {
            return Ok(());
        };
        self.world.retune(name, key, value)?;
        settings.set(key, value);
        // An object that is yet to come has its table in a cue.
        self.cues = self.scene.file.cues(&self.timeline)?.into();
        self.cues.retain(|cue| cue.tick >= self.tick);
        Ok(())
    }
}

fn whole(name: &str) -> &str {
    name.rsplit_once('#').map_or(name, |(whole, _)| whole)
}

/// Each setting of a body, with its place in the table.
fn body_settings(body: &mut BodyTable) -> [(Setting, &mut Option<f32>); 3] {
    let rows = [
        ("mass", "kg", 0.01..=1e4, &mut body.mass),
        ("friction", "", 0.0..=2.0, &mut body.friction),
        ("restitution", "", 0.0..=1.0, &mut body.restitution),
    ];
    rows.map(|(key, unit, range, slot)| (Setting { key, unit, range, value: *slot }, slot))
}

/// The settings in an object's table, and those that are offered for it, with no values.
fn object_settings<'a>(file: &'a mut File, name: &str) -> Option<(&'a mut Settings, Vec<Setting>)> {
    macro_rules! offer {
        ($($kind:ident: $enum:ident { $($setting:ident $range:expr,)* })*) => {$(
            if let Some(table) = table!(file.$kind, name) {
                let offered = [$(($enum::$setting.info(), $range)),*].map(|(info, range)| {
                    Setting { key: info.name, unit: info.unit, range, value: None }
                });
                return Some((&mut table.settings, offered.into()));
            }
        )*};
    }
    offer! {
        link: LinkSetting {
            Stiffness 1.0..=1e6,
            Damping 0.01..=1e4,
            YieldStrain 1e-3..=10.0,
            BreakStrain 1e-3..=10.0,
            BreakForce 1.0..=1e6,
        }
        rope: RopeSetting {
            Mass 0.01..=100.0,
            YoungsModulus 1e5..=1e12,
            Damping 0.1..=1e5,
            BendingStiffness 1e-4..=100.0,
            Friction 0.0..=2.0,
            BreakForce 1.0..=1e6,
        }
        cloth: ClothSetting {
            Mass 0.01..=100.0,
            StretchStiffness 10.0..=1e5,
            BendStiffness 1e-7..=1.0,
            Damping 0.01..=10.0,
            Friction 0.0..=2.0,
            TearStrain 0.01..=10.0,
        }
        garment: GarmentSetting {
            Blend 0.0..=1.0,
            LinearInertia 0.0..=1.0,
            AngularInertia 0.0..=1.0,
            AirScale 0.0..=2.0,
            BendStiffness 1e-7..=1.0,
            Damping 0.01..=10.0,
        }
        bone_chain: BoneChainSetting {
            Blend 0.0..=1.0,
            Stiffness 0.0..=10.0,
            Damping 0.1..=30.0,
            MaxAngle 0.0..=3.0,
        }
        soft_body: SoftShellSetting {
            Mass 0.01..=100.0,
            Stiffness 0.0..=1.0,
            Pressure 0.1..=10.0,
            DampingRatio 0.0..=1.0,
            Friction 0.0..=2.0,
        }
    }
    None
}
