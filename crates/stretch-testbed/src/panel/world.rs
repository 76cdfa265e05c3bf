//! What holds for the whole scene: the wind, the capabilities and the hash.

use eframe::egui::{Label, RichText, Ui};
use stretch_script::play::{Input, Sandbox, Status};

use super::{note, slider};

/// The end of a wind slider, in m/s.
const GALE: f32 = 25.0;

/// Each capability's name, what it is called in the panel, and what it does.
const CAPABILITIES: [(&str, &str, &str); 3] = [
    (
        "stretch",
        "Ropes, cloth and soft bodies",
        "Without it they stand still, and what hangs from them falls.",
    ),
    (
        "strength",
        "Breakable joints",
        "Joints and hinge chains break at their break_force. Ropes and cloth do not need it.",
    ),
    (
        "gravity",
        "Gravity field",
        "The scene's gravity_field, such as a planet's, replaces ordinary gravity. \
         Things fall without it too.",
    ),
];

pub fn wind(ui: &mut Ui, sandbox: &mut Sandbox, status: &Status) {
    let (mut breeze, gale, mut changed) = (status.breeze, GALE * status.length_unit, false);
    let axes = if status.flat { &["x", "y"][..] } else { &["x", "y", "z"] };
    for (axis, name) in axes.iter().enumerate() {
        let slider = slider(&mut breeze.velocity[axis], -gale..=gale);
        changed |= ui.add(slider.text(format!("m/s along {name}"))).changed();
    }
    let gusts = slider(&mut breeze.gusts, 0.0..=1.0).text("gusts (0 is steady)");
    changed |= ui.add(gusts).changed();
    if changed {
        sandbox.input(Input::Wind(breeze));
    }
}

pub fn capabilities(ui: &mut Ui, sandbox: &mut Sandbox, status: &Status) {
    note(ui, "The parts of the library that a game can switch on and off while it runs.");
    for (name, label, about) in CAPABILITIES {
        let mut is_on = status.capabilities.contains(&(name, true));
        if ui.checkbox(&mut is_on, format!("{label} ({name})")).changed() {
            sandbox.input(Input::Enable(name, is_on));
        }
        note(ui, about);
    }
}

pub fn hash(ui: &mut Ui, sandbox: &Sandbox) {
    let hash = sandbox.final_hash().unwrap_or_else(|| "not yet".into());
    let line = format!("At {} s: {hash}", sandbox.duration() as f32);
    ui.add(Label::new(RichText::new(line).monospace()).selectable(true));
    note(
        ui,
        "It sums up every position and velocity at the end of the scene's duration. \
         If you change nothing, it is the same in every run.",
    );
}
