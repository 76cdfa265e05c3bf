//! The panels around the picture.

mod material;
mod picker;
mod timings;

use eframe::egui::{
    CollapsingHeader, Color32, Context, Grid, RichText, ScrollArea, Slider, Theme, Ui,
};
use stretch_script::SceneError;
use stretch_script::play::{Input, Sandbox, Status};

pub use picker::Picker;

use crate::app::Desk;
use crate::{keys, mouse};

/// That of the side panel, in points.
pub const WIDTH: f32 = 330.0;
/// In points.
pub const LOG_HEIGHT: f32 = 84.0;
/// The end of a wind slider, in m/s.
const GALE: f32 = 25.0;

/// Dark, with brighter text than egui's own.
pub fn set_style(egui: &Context) {
    egui.set_theme(Theme::Dark);
    egui.all_styles_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
        style.visuals.error_fg_color = Color32::LIGHT_RED;
    });
}

/// The side panel, below the picker.
pub fn sections(ui: &mut Ui, sandbox: &mut Sandbox, desk: &mut Desk) {
    let status = sandbox.status();
    section(ui, "Run", true, |ui| run(ui, sandbox, desk, &status));
    section(ui, "Wind", true, |ui| wind(ui, sandbox, &status));
    section(ui, "Material", true, |ui| match &desk.selected {
        Some(name) => material::show(ui, sandbox, name),
        None => drop(ui.weak("Click something.")),
    });
    if let Some(name) = &desk.selected {
        section(ui, "Readings", false, |ui| readings(ui, sandbox, name));
    }
    section(ui, "Timings", true, |ui| timings::show(ui, &desk.clock, sandbox, &status));
    section(ui, "Controls", true, |ui| controls(ui, &status));
}

pub fn log(ui: &mut Ui, sandbox: &Sandbox) {
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        if sandbox.log().len() == 0 {
            ui.weak("No events yet.");
        }
        for line in sandbox.log() {
            ui.monospace(line);
        }
    });
}

pub fn error(ui: &mut Ui, error: &SceneError) {
    ui.label(RichText::new(error.to_string()).monospace().color(ui.visuals().error_fg_color));
}

pub fn welcome(ui: &mut Ui) {
    ui.centered_and_justified(|ui| ui.weak("Pick a scene on the left."));
}

fn section(ui: &mut Ui, title: &str, open: bool, body: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).strong()).default_open(open).show(ui, body);
}

fn run(ui: &mut Ui, sandbox: &mut Sandbox, desk: &mut Desk, status: &Status) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut desk.clock.paused, "paused");
        if ui.button("Step").clicked() {
            desk.clock.step_once(sandbox);
        }
        if ui.button("Restart").clicked() {
            sandbox.restart();
        }
    });
    ui.horizontal(|ui| {
        for &(name, mut on) in &status.capabilities {
            if ui.checkbox(&mut on, name).changed() {
                sandbox.input(Input::Enable(name, on));
            }
        }
    });
    ui.add(Slider::new(&mut desk.clock.speed, 0.02..=2.0).logarithmic(true).text("speed"));
    ui.horizontal(|ui| {
        ui.checkbox(&mut desk.show_strain, "strain");
        let full = Slider::new(&mut desk.full_strain, 1e-3..=1.0).logarithmic(true);
        ui.add_enabled(desk.show_strain, full.text("is red"));
    });
}

fn wind(ui: &mut Ui, sandbox: &mut Sandbox, status: &Status) {
    let (mut breeze, gale, mut changed) = (status.breeze, GALE * status.length_unit, false);
    let axes = if status.flat { &["x", "y"][..] } else { &["x", "y", "z"] };
    for (axis, name) in axes.iter().enumerate() {
        let slider = material::slider(&mut breeze.velocity[axis], -gale..=gale);
        changed |= ui.add(slider.text(format!("{name}, m/s"))).changed();
    }
    changed |= ui.add(material::slider(&mut breeze.gusts, 0.0..=1.0).text("gusts")).changed();
    if changed {
        sandbox.input(Input::Wind(breeze));
    }
}

fn readings(ui: &mut Ui, sandbox: &Sandbox, name: &str) {
    Grid::new("readings").min_row_height(0.0).min_col_width(100.0).show(ui, |ui| {
        for (quantity, value) in sandbox.readings(name) {
            ui.label(quantity);
            ui.monospace(format!("{value:12.4}"));
            ui.end_row();
        }
    });
}

fn controls(ui: &mut Ui, status: &Status) {
    let [climber, winch] =
        [&status.climber, &status.winch].map(|it| it.as_deref().unwrap_or("none"));
    ui.label(format!("Climber: {climber}. Winch on: {winch}."))
        .on_hover_text("Click a body or a rope to change them.");
    Grid::new("controls").min_row_height(0.0).show(ui, |ui| {
        for (control, effect) in mouse::HELP.into_iter().chain(keys::HELP) {
            ui.label(control);
            ui.weak(effect);
            ui.end_row();
        }
    });
}
