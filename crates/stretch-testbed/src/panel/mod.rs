//! The panels around the picture.

mod controls;
mod material;
mod timings;
mod toolbar;
mod world;

use std::ops::RangeInclusive;

use eframe::egui::{
    CollapsingHeader, Color32, Context, Grid, Label, Panel, RichText, ScrollArea, Slider,
    SliderClamping, Theme, Ui, vec2,
};
use stretch_script::play::Sandbox;

pub use toolbar::toolbar;

use crate::desk::Desk;
use crate::keys::Keys;

/// That of the panel when it is at the side, in points.
const WIDTH: f32 = 330.0;
/// The width below which the panel goes under the scene, in points.
const NARROW: f32 = 600.0;
/// The share of the height that it takes there.
const SHEET: f32 = 0.45;
/// The height of the list of events, in points, and the greatest share of all the height that it takes.
const EVENTS: (f32, f32) = (84.0, 0.13);

/// Dark, with brighter text than egui's own.
pub fn set_style(egui: &Context) {
    egui.set_theme(Theme::Dark);
    egui.all_styles_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(215);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        style.visuals.weak_text_color = Some(Color32::from_gray(155));
        style.visuals.error_fg_color = Color32::LIGHT_RED;
        // A finger that drags over text means to scroll.
        style.interaction.selectable_labels = false;
    });
}

/// Whether the screen is as narrow as a phone's.
pub fn is_narrow(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < NARROW
}

/// The panel, at the side or on a phone at the bottom.
pub fn show(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    let panel = match is_narrow(ui) {
        true => Panel::bottom("sheet").exact_size(SHEET * ui.available_height()),
        false => Panel::left("side").exact_size(WIDTH),
    };
    panel.resizable(false).show(ui, |ui| {
        if ui.input(|input| input.has_touch_screen()) {
            ui.spacing_mut().interact_size.y = 28.0;
            ui.spacing_mut().button_padding = vec2(8.0, 4.0);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, body)
    });
}

/// What is in the panel. It adds the buttons that are held down to `buttons`.
pub fn sections(ui: &mut Ui, sandbox: &mut Sandbox, desk: &mut Desk, buttons: &mut Keys) {
    let status = sandbox.status();
    section(ui, "Material", true, |ui| match &desk.selected {
        Some(name) => material::show(ui, sandbox, name),
        None => note(ui, "Click or tap something in the scene to change what it is made of."),
    });
    if let Some(name) = &desk.selected {
        section(ui, "Readings", false, |ui| readings(ui, sandbox, name));
    }
    section(ui, "Cost of a step", true, |ui| timings::show(ui, &desk.clock, sandbox, &status));
    section(ui, "View", true, |ui| view(ui, sandbox, desk));
    section(ui, "Wind", true, |ui| world::wind(ui, sandbox, &status));
    section(ui, "Climb and winch", false, |ui| controls::steering(ui, sandbox, &status, buttons));
    section(ui, "Capabilities", false, |ui| world::capabilities(ui, sandbox, &status));
    section(ui, "State hash", false, |ui| world::hash(ui, sandbox));
    section(ui, "Mouse, touch and keys", false, controls::help);
}

/// The list of events, under the scene.
pub fn events(ui: &mut Ui, sandbox: &Sandbox) {
    let (most, share) = EVENTS;
    let height = most.min(share * ui.available_height());
    Panel::bottom("events").resizable(false).exact_size(height).show(ui, |ui| {
        let list = ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false);
        list.stick_to_bottom(true).show(ui, |ui| {
            if sandbox.log().len() == 0 {
                note(ui, "Events appear here: what yields, breaks or tears.");
            }
            for line in sandbox.log() {
                match is_narrow(ui) {
                    true => ui.label(RichText::new(line.trim_start()).size(12.0)),
                    false => ui.add(Label::new(RichText::new(line).monospace()).selectable(true)),
                };
            }
        });
    });
}

fn section(ui: &mut Ui, title: &str, open: bool, body: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).strong()).default_open(open).show(ui, body);
}

/// An explanation. It is always in sight, since a finger cannot hover.
fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).weak().size(12.0)).wrap());
}

/// A slider that leaves alone a value from outside its range, and takes one that is typed.
fn slider(value: &mut f32, range: RangeInclusive<f32>) -> Slider<'_> {
    Slider::new(value, range).clamping(SliderClamping::Never).update_while_editing(false)
}

fn view(ui: &mut Ui, sandbox: &mut Sandbox, desk: &mut Desk) {
    ui.horizontal(|ui| {
        let speed = Slider::new(&mut desk.clock.speed, 0.02..=2.0).logarithmic(true);
        ui.add(speed.suffix(" ×").text("speed"));
        if ui.button("One step").clicked() {
            desk.clock.step_once(sandbox);
        }
    });
    ui.checkbox(&mut desk.show_strain, "Colour by strain");
    if desk.show_strain {
        let full = Slider::new(&mut desk.full_strain, 1e-3..=1.0).logarithmic(true);
        ui.add(full.text("strain that is red"));
        note(ui, "Strain is how far a thing is stretched: 0.05 is 5 % longer. Blue is no strain.");
    }
}

fn readings(ui: &mut Ui, sandbox: &Sandbox, name: &str) {
    note(ui, "What a scene's [[expect]] tables can check, in m, kg, s, N and J.");
    Grid::new("readings").min_row_height(0.0).min_col_width(100.0).show(ui, |ui| {
        for (quantity, value) in sandbox.readings(name) {
            ui.label(quantity);
            ui.monospace(format!("{value:12.4}"));
            ui.end_row();
        }
    });
}
