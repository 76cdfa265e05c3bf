//! The row of buttons over the scene.

use eframe::egui::{Button, Frame, Panel, Ui, vec2};
use stretch_script::play::Sandbox;

use crate::desk::Desk;
use crate::mouse::Tool;
use crate::view::Camera;

/// Around and between the buttons, in points.
const GAP: i8 = 4;
/// The size of a button where there is room, in points.
const BUTTON: (f32, f32) = (76.0, 34.0);
const BUTTONS: f32 = 6.0;

pub fn toolbar(ui: &mut Ui, sandbox: &mut Sandbox, desk: &mut Desk, has_panel: bool) {
    let frame = Frame::side_top_panel(ui.style()).inner_margin(GAP);
    Panel::top("toolbar").resizable(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = GAP.into();
        ui.spacing_mut().button_padding.x = 0.0;
        ui.horizontal(|ui| buttons(ui, sandbox, desk, has_panel));
    });
}

fn buttons(ui: &mut Ui, sandbox: &mut Sandbox, desk: &mut Desk, has_panel: bool) {
    let ((widest, height), gap) = (BUTTON, f32::from(GAP));
    let size = vec2(widest.min((ui.available_width() + gap) / BUTTONS - gap), height);
    let mut button =
        |label, is_on| ui.add_sized(size, Button::new(label).selected(is_on)).clicked();
    for (tool, label) in [(Tool::Drag, "Drag"), (Tool::Cut, "Cut")] {
        if button(label, desk.mouse.tool == tool) {
            desk.mouse.tool = tool;
        }
    }
    desk.clock.paused ^= button(if desk.clock.paused { "Play" } else { "Pause" }, false);
    if button("Restart", false) {
        sandbox.restart();
    }
    if button("Fit view", false) {
        desk.camera = Camera::on(sandbox);
    }
    if button("Panel", has_panel) {
        desk.wants_panel = Some(!has_panel);
    }
}
