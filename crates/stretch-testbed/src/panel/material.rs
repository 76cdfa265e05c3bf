//! The selected object's material.

use std::ops::RangeInclusive;

use eframe::egui::{Checkbox, Slider, SliderClamping, Ui};
use stretch_script::play::{ClothPreset, Sandbox, Setting};

pub fn show(ui: &mut Ui, sandbox: &mut Sandbox, name: &str) {
    ui.strong(name).on_hover_text("A change acts at once. None is written to the file.");
    if let Some(current) = sandbox.fabric(name) {
        ui.horizontal(|ui| {
            for &fabric in ClothPreset::ALL {
                if ui.selectable_label(fabric == current, fabric.name()).clicked() {
                    sandbox.set_fabric(name, fabric);
                }
            }
        });
    }
    for mut setting in sandbox.material(name) {
        if ui.horizontal(|ui| edit(ui, &mut setting)).inner {
            sandbox.set_material(name, setting.key, setting.value);
        }
    }
}

/// A slider that leaves alone a value from outside its range, and takes one that is typed.
pub fn slider(value: &mut f32, range: RangeInclusive<f32>) -> Slider<'_> {
    Slider::new(value, range).clamping(SliderClamping::Never).update_while_editing(false)
}

/// A box that says whether the key is set, and a slider if it is. Returns whether either changed.
fn edit(ui: &mut Ui, setting: &mut Setting) -> bool {
    let (least, most) = setting.range.clone().into_inner();
    let (logarithmic, mut is_set) = (least > 0.0, setting.value.is_some());
    let mut changed = ui.add(Checkbox::without_text(&mut is_set)).changed();
    if changed {
        let middle = if logarithmic { (least * most).sqrt() } else { 0.5 * (least + most) };
        setting.value = is_set.then_some(middle);
    }
    let Some(value) = &mut setting.value else {
        ui.weak(format!("{}: default", setting.key));
        return changed;
    };
    ui.spacing_mut().slider_width = 70.0;
    let slider = slider(value, least..=most).logarithmic(logarithmic);
    changed |= ui.add(slider.custom_formatter(|value, _| short(value))).changed();
    ui.label(setting.key);
    ui.weak(setting.unit);
    changed
}

/// Three significant digits.
fn short(value: f64) -> String {
    let scientific = format!("{value:.2e}");
    match scientific.parse::<f64>() {
        Ok(rounded) if rounded == 0.0 || (1e-3..1e5).contains(&rounded.abs()) => {
            rounded.to_string()
        }
        _ => scientific,
    }
}
