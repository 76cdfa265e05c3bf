//! The selected object's material.

use eframe::egui::{RichText, Ui};
use stretch_script::play::{ClothPreset, Sandbox, Setting};

use super::{note, slider};

/// The width of the column of keys, in points.
const KEYS: f32 = 112.0;

pub fn show(ui: &mut Ui, sandbox: &mut Sandbox, name: &str) {
    ui.label(RichText::new(name).strong().size(15.0));
    let settings = sandbox.material(name);
    if settings.is_empty() {
        return note(ui, "It has no material to change.");
    }
    note(ui, "Changes act at once. To keep one, write its key and value in the scene's text.");
    if let Some(current) = sandbox.fabric(name) {
        ui.horizontal_wrapped(|ui| {
            for &fabric in ClothPreset::ALL {
                if ui.selectable_label(fabric == current, fabric.name()).clicked() {
                    sandbox.set_fabric(name, fabric);
                }
            }
        });
    }
    for mut setting in settings {
        ui.add_space(6.0);
        if ui.horizontal(|ui| edit(ui, &mut setting)).inner {
            sandbox.set_material(name, setting.key, setting.value);
        }
        ui.add_space(-ui.spacing().item_spacing.y);
        match setting.unit {
            "" => note(ui, setting.about),
            unit => note(ui, format!("{} In {unit}.", setting.about)),
        }
    }
}

/// A slider for the value in effect, or a button that sets one. Returns whether `setting.value` changed.
fn edit(ui: &mut Ui, setting: &mut Setting) -> bool {
    let (least, most) = setting.range.clone().into_inner();
    let logarithmic = least > 0.0;
    let key = ui.label(setting.key);
    ui.add_space((KEYS - key.rect.width()).max(0.0));
    let Some(mut value) = setting.in_effect else {
        ui.weak("not set");
        let middle = if logarithmic { (least * most).sqrt() } else { 0.5 * (least + most) };
        setting.value = Some(middle);
        return ui.button("Set").clicked();
    };
    ui.spacing_mut().slider_width = 64.0;
    ui.spacing_mut().item_spacing.x = 4.0;
    let slider = slider(&mut value, least..=most).logarithmic(logarithmic);
    let is_moved = ui.add(slider.custom_formatter(|value, _| short(value))).changed();
    let is_cleared = setting.value.is_some()
        && ui.small_button("Unset").on_hover_text("Go back to the library's default.").clicked();
    setting.value = (!is_cleared).then_some(value);
    is_moved || is_cleared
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
