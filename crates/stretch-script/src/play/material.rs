//! Changing what an object is made of.
//!
//! A change is written to the object's table. A link's settings and a soft body's pressure also have
//! setters, and act at once. The rest are fixed when an object is built, and wait for a restart.

use std::ops::RangeInclusive;

use super::{ClothPreset, Sandbox};
use crate::scene::File;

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

/// Materials. A piece of a rope, such as `line#2`, has that of the whole.
impl Sandbox {
    /// The settings of the named body, link, rope, cloth or soft body.
    pub fn material(&mut self, name: &str) -> Vec<Setting> {
        settings(&mut self.scene.file, name).into_iter().map(|(setting, _)| setting).collect()
    }

    /// Sets one of the [`material`](Self::material)'s keys, or gives it back its default.
    pub fn set_material(&mut self, name: &str, key: &str, value: Option<f32>) {
        let mut settings = settings(&mut self.scene.file, name).into_iter();
        let Some((_, slot)) = settings.find(|(setting, _)| setting.key == key) else { return };
        match self.world.retune(name, key, value) {
            Ok(at_once) => {
                *slot = value;
                self.needs_restart |= !at_once;
            }
            Err(fault) => self.note(fault.message),
        }
    }

    /// The preset of the named object, if it is a cloth.
    pub fn fabric(&mut self, name: &str) -> Option<ClothPreset> {
        preset(&mut self.scene.file, name).map(|preset| preset.unwrap_or(ClothPreset::Cotton))
    }

    /// Sets the preset of the named cloth. Its settings still override that.
    pub fn set_fabric(&mut self, name: &str, fabric: ClothPreset) {
        if let Some(preset) = preset(&mut self.scene.file, name) {
            (*preset, self.needs_restart) = (Some(fabric), true);
        }
    }

    /// Whether a change of material is waiting for a [`restart`](Self::restart).
    pub fn needs_restart(&self) -> bool {
        self.needs_restart
    }
}

/// The table with a name, in a list of them.
macro_rules! table {
    ($tables:expr, $name:expr) => {
        $tables.iter_mut().map(|it| it.get_mut()).find(|it| it.name.as_deref() == Some($name))
    };
}

fn preset<'a>(file: &'a mut File, name: &str) -> Option<&'a mut Option<ClothPreset>> {
    table!(file.cloth, name).map(|cloth| &mut cloth.preset)
}

/// Each setting of an object, with its place in the file.
fn settings<'a>(file: &'a mut File, name: &str) -> Vec<(Setting, &'a mut Option<f32>)> {
    let whole = name.rsplit_once('#').map_or(name, |(whole, _)| whole);
    macro_rules! offer {
        ($($kind:ident { $($key:ident $unit:literal $range:expr,)* })*) => {$(
            if let Some(table) = table!(file.$kind, whole) {
                return vec![$((
                    Setting { key: stringify!($key), unit: $unit, range: $range, value: table.$key },
                    &mut table.$key,
                )),*];
            }
        )*};
    }
    offer! {
        body {
            mass "kg" 0.01..=1e4,
            friction "" 0.0..=2.0,
            restitution "" 0.0..=1.0,
        }
        link {
            stiffness "N/m" 1.0..=1e6,
            damping "N·s/m" 0.01..=1e4,
            yield_strain "" 1e-3..=10.0,
            break_strain "" 1e-3..=10.0,
            break_force "N" 1.0..=1e6,
        }
        rope {
            mass "kg" 0.01..=100.0,
            youngs_modulus "Pa" 1e5..=1e12,
            damping "N·s/m" 0.1..=1e5,
            bending_stiffness "N·m²" 1e-4..=100.0,
            friction "" 0.0..=2.0,
            break_force "N" 1.0..=1e6,
        }
        cloth {
            mass "kg" 0.01..=100.0,
            stretch_stiffness "N/m" 10.0..=1e5,
            bend_stiffness "N·m" 1e-7..=1.0,
            damping "1/s" 0.01..=10.0,
            friction "" 0.0..=2.0,
            tear_strain "" 0.01..=10.0,
        }
        soft_body {
            mass "kg" 0.01..=100.0,
            stiffness "" 0.0..=1.0,
            pressure "" 0.1..=10.0,
            damping_ratio "" 0.0..=1.0,
            friction "" 0.0..=2.0,
        }
    }
    Vec::new()
}
