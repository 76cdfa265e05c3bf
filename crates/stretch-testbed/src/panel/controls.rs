//! Steering with no keyboard, and the list of controls.

use eframe::egui::{Button, Grid, Sense, Ui};
use stretch_script::play::{Input, Sandbox, Status};

use super::note;
use crate::keys::{self, Keys};
use crate::mouse;

/// Buttons for the climber and the winch. Those that are held down are added to `held`.
pub fn steering(ui: &mut Ui, sandbox: &mut Sandbox, status: &Status, held: &mut Keys) {
    note(
        ui,
        "Click a body to make it the climber, or a rope to put the winch on it. Then hold a button.",
    );
    if let Some(climber) = &status.climber {
        ui.label(format!("The climber is {climber}."));
        ui.horizontal_wrapped(|ui| {
            held.climb = axis(ui, ["Climb down", "Climb up"]);
            held.swing = axis(ui, ["Swing left", "Swing right"]);
            if ui.button("Let go, or catch a rope").clicked() {
                sandbox.input(Input::ToggleGrip);
            }
        });
    }
    if let Some(rope) = &status.winch {
        ui.label(format!("The winch is on {rope}."));
        ui.horizontal(|ui| held.reel = axis(ui, ["Reel in", "Pay out"]));
    }
}

/// Two buttons. Returns −1 while the first is held down, and 1 while the second is.
fn axis(ui: &mut Ui, labels: [&str; 2]) -> f32 {
    // egui gives up on a click that lasts long, but not on a drag.
    let [less, more] = labels
        .map(|label| ui.add(Button::new(label).sense(Sense::drag())).is_pointer_button_down_on());
    f32::from(more) - f32::from(less)
}

pub fn help(ui: &mut Ui) {
    Grid::new("controls").min_row_height(0.0).show(ui, |ui| {
        for (control, effect) in mouse::HELP.into_iter().chain(keys::HELP) {
            ui.label(control);
            ui.weak(effect);
            ui.end_row();
        }
    });
}
