//! Changing what an object is made of.
//!
//! A change acts at once. It is also written to the object's table, so that it outlasts a restart.

use std::ops::RangeInclusive;

use rapier_stretch::{
    BoneChainSetting, ClothSetting, GarmentSetting, LinkSetting, RopeSetting, SettingValue,
    SoftShellSetting, SoftSolidSetting,
};

use super::limits::number;
use super::{ClothPreset, Sandbox};
use crate::error::Result;
use crate::scene::{BodyKind, BodyTable, File, Settings};

/// One number of a material.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Its key in a scene file.
    pub key: &'static str,
    /// Its unit, which is empty for a pure number.
    pub unit: &'static str,
    /// The values worth trying in a scene whose unit is the metre.
    pub range: RangeInclusive<f32>,
    /// What it does, in a sentence for a newcomer.
    pub about: &'static str,
    /// It is `None` where the default holds.
    pub value: Option<f32>,
    /// The value that acts, be it the default. It is `None` for a limit that is off, and for the
    /// defaults of an object that is not in the world.
    pub in_effect: Option<f32>,
}

/// The table with a name, in a list of them.
macro_rules! table {
    ($tables:expr, $name:expr) => {
        $tables.iter_mut().map(|it| it.get_mut()).find(|it| it.name.as_deref() == Some($name))
    };
}

/// Materials. A piece of a rope, such as `line#2`, has that of the whole.
impl Sandbox {
    /// The settings of the named body, link, rope, cloth, soft body or solid.
    pub fn material(&mut self, name: &str) -> Vec<Setting> {
        let (file, name) = (&mut self.scene.file, whole(name));
        if let Some(body) = table!(file.body, name) {
            return body_settings(body).into_iter().map(|(setting, _)| setting).collect();
        }
        let Some((settings, offered)) = object_settings(file, name) else { return Vec::new() };
        let filled = |setting: Setting| {
            let value = settings.get(setting.key).and_then(number);
            let in_effect = self.world.setting(name, setting.key).map_or(value, number);
            Setting { value, in_effect, ..setting }
        };
        offered.into_iter().map(filled).collect()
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

const MASS: &str = "Its total mass.";
const FRICTION: &str = "How well it grips what it touches. 0 is ice.";
const BREAK_FORCE: &str = "It breaks when it is pulled harder than this.";
const BEND: &str = "How much it resists folding.";
const CALM: &str = "How fast its motion dies away.";
const BLEND: &str = "0 follows the animation, and 1 is fully simulated.";

/// Each setting that has an effect on a body, with its place in the table.
fn body_settings(body: &mut BodyTable) -> Vec<(Setting, &mut Option<f32>)> {
    let (is_dynamic, has_shape) = (matches!(body.kind, BodyKind::Dynamic), body.shape.is_some());
    let row = |key, unit, range, about, default, value: Option<f32>| {
        let in_effect = Some(value.unwrap_or(default));
        Setting { key, unit, range, about, value, in_effect }
    };
    let BodyTable { mass, friction, restitution: bounce, .. } = body;
    let about = "How well it bounces. At 1 it loses no speed.";
    let rows = [
        (row("mass", "kg", 0.01..=1e4, MASS, BodyTable::MASS, *mass), mass),
        (row("friction", "", 0.0..=2.0, FRICTION, BodyTable::FRICTION, *friction), friction),
        (row("restitution", "", 0.0..=1.0, about, BodyTable::RESTITUTION, *bounce), bounce),
    ];
    let acts = [is_dynamic, has_shape, has_shape];
    rows.into_iter().zip(acts).filter_map(|(row, acts)| acts.then_some(row)).collect()
}

/// The settings in an object's table, and those that are offered for it, with no values.
fn object_settings<'a>(file: &'a mut File, name: &str) -> Option<(&'a mut Settings, Vec<Setting>)> {
    macro_rules! offer {
        ($($kind:ident: $enum:ident { $($setting:ident $range:expr, $about:expr;)* })*) => {$(
            if let Some(table) = table!(file.$kind, name) {
                let offered = [$(($enum::$setting.info(), $range, $about)),*];
                let offered = offered.map(|(info, range, about)| {
                    let (key, unit) = (info.name, info.unit);
                    Setting { key, unit, range, about, value: None, in_effect: None }
                });
                return Some((&mut table.settings, offered.into()));
            }
        )*};
    }
    offer! {
        link: LinkSetting {
            Stiffness 1.0..=1e6, "The force that it takes to stretch it by a metre.";
            Damping 0.01..=1e4, "How fast its bouncing dies away.";
            YieldStrain 1e-3..=10.0, "Past this stretch it stays longer for good. 0.1 is 10 %.";
            BreakStrain 1e-3..=10.0, "It breaks at this stretch. 0.1 is 10 %.";
            BreakForce 1.0..=1e6, BREAK_FORCE;
        }
        rope: RopeSetting {
            Mass 0.01..=100.0, MASS;
            YoungsModulus 1e5..=1e12, "How hard it is to stretch. Rubber is 1e6, and steel 2e11.";
            Damping 0.1..=1e5, "How fast its bouncing dies away.";
            BendingStiffness 1e-4..=100.0, "How much it resists bending.";
            Friction 0.0..=2.0, FRICTION;
            BreakForce 1.0..=1e6, BREAK_FORCE;
        }
        cloth: ClothSetting {
            Mass 0.01..=100.0, MASS;
            StretchStiffness 10.0..=1e5, "How hard its threads are to stretch.";
            BendStiffness 1e-7..=1.0, BEND;
            Damping 0.01..=10.0, CALM;
            Friction 0.0..=2.0, FRICTION;
            TearStrain 0.01..=10.0, "A thread tears at this stretch. 0.1 is 10 %.";
        }
        garment: GarmentSetting {
            Blend 0.0..=1.0, BLEND;
            LinearInertia 0.0..=1.0, "How much it feels its wearer's starts and stops.";
            AngularInertia 0.0..=1.0, "How much it feels its wearer's turns.";
            AirScale 0.0..=2.0, "How much wind its wearer makes by moving.";
            BendStiffness 1e-7..=1.0, BEND;
            Damping 0.01..=10.0, CALM;
        }
        bone_chain: BoneChainSetting {
            Blend 0.0..=1.0, BLEND;
            Stiffness 0.0..=10.0, "How firmly it keeps its pose. At 0 it hangs like a cord.";
            Damping 0.1..=30.0, CALM;
            MaxAngle 0.0..=3.0, "How far each bone may turn from its pose.";
        }
        soft_body: SoftShellSetting {
            Mass 0.01..=100.0, MASS;
            Stiffness 0.0..=1.0, "0 is a water balloon, and 1 is a soft rubber ball.";
            Pressure 0.1..=10.0, "Its volume, as a multiple of the volume it started with.";
            DampingRatio 0.0..=1.0, "How fast its wobbling dies away.";
            Friction 0.0..=2.0, FRICTION;
        }
        solid: SoftSolidSetting {
            YoungsModulus 1e3..=1e6, "How hard it is to squeeze. Jelly is 1e4, and foam 1e5.";
            PoissonRatio 0.0..=0.48, "How much it bulges when it is squeezed.";
            Density 20.0..=2e3, "Its mass for each cubic metre. Water is 1000.";
            Viscosity 0.1..=1e3, "How slowly it gives, as memory foam does.";
            YieldStress 100.0..=1e6, "Past this stress it dents for good.";
            Friction 0.0..=2.0, FRICTION;
        }
    }
    None
}
