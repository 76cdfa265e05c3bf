//! What the steps cost.

use std::time::Duration;

use eframe::egui::{Grid, Sense, Shape, Stroke, Ui, pos2, vec2};
use stretch_script::play::{Sandbox, Status};

use super::note;
use crate::clock::Clock;

/// So many of the costliest objects are listed.
const LISTED: usize = 5;
/// In a browser, the library has no clock to time its phases with.
const PHASES_ARE_TIMED: bool = !cfg!(target_family = "wasm");

pub fn show(ui: &mut Ui, clock: &Clock, sandbox: &Sandbox, status: &Status) {
    let costs = clock.costs();
    let mut sorted = Vec::from(costs.clone());
    sorted.sort();
    let Some(&worst) = sorted.last() else { return };
    let median = sorted[sorted.len() / 2];
    ui.label(format!("{:.2} ms median, {:.2} ms worst", ms(median), ms(worst)));
    graph(ui, costs.iter().map(|cost| cost.div_duration_f32(worst)));
    let (steps, allowed) = (costs.len(), 1e3 * sandbox.dt());
    note(
        ui,
        format!(
            "All the physics of the last {steps} steps, without drawing. Real time needs under {allowed:.1} ms."
        ),
    );
    if status.capabilities.contains(&("stretch", true)) {
        phases(ui, status);
        objects(ui, sandbox, status.profile.cost.work());
    }
}

/// Draws `heights`, each from 0 to 1, from left to right.
fn graph(ui: &mut Ui, heights: impl Iterator<Item = f32>) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    let point = |(step, height): (usize, f32)| {
        let x = rect.left() + rect.width() * step as f32 / Clock::HISTORY as f32;
        pos2(x, rect.bottom() - rect.height() * height)
    };
    let stroke = Stroke::new(1.0, ui.visuals().hyperlink_color);
    ui.painter().rect_filled(rect, 2.0, ui.visuals().extreme_bg_color);
    ui.painter().add(Shape::line(heights.enumerate().map(point).collect(), stroke));
}

/// The latest step's profile, without the phases that had nothing to do.
fn phases(ui: &mut Ui, Status { profile, .. }: &Status) {
    let phases = [
        ("links", profile.links),
        ("ropes", profile.ropes),
        ("cloths", profile.cloths),
        ("soft bodies, solids", profile.soft_shells),
        ("colliding", profile.colliding),
        ("garments", profile.garments),
        ("bone chains", profile.bone_chains),
    ];
    Grid::new("phases").min_row_height(0.0).show(ui, |ui| {
        for heading in ["", "awake", "particles", "substeps"] {
            ui.weak(heading);
        }
        if PHASES_ARE_TIMED {
            ui.weak("ms");
        }
        ui.end_row();
        for (name, phase) in phases.into_iter().filter(|(_, it)| it.awake + it.asleep > 0) {
            ui.label(name);
            ui.monospace(format!("{}/{}", phase.awake, phase.awake + phase.asleep));
            ui.monospace(phase.particles.to_string());
            ui.monospace(phase.substeps.to_string());
            if PHASES_ARE_TIMED {
                ui.monospace(format!("{:.2}", ms(phase.time)));
            }
            ui.end_row();
        }
    });
}

/// The costliest objects of the latest step, each with its share of all the `work`.
fn objects(ui: &mut Ui, sandbox: &Sandbox, work: u64) {
    let costs = sandbox.costs();
    if costs.is_empty() {
        return note(ui, "What is at rest falls asleep, and costs nothing.");
    }
    Grid::new("objects").min_row_height(0.0).show(ui, |ui| {
        for heading in ["costliest", "share of work", "substeps"] {
            ui.weak(heading);
        }
        ui.end_row();
        for (name, cost) in costs.iter().take(LISTED) {
            ui.label(*name);
            ui.monospace(format!("{} %", 100 * cost.work() / work.max(1)));
            ui.monospace(cost.substeps.to_string());
            if cost.limited {
                ui.colored_label(ui.visuals().warn_fg_color, "limited");
            }
            ui.end_row();
        }
    });
    note(
        ui,
        "Substeps are the parts that a step is split into. An object that is limited has reached the work limit, and is less accurate.",
    );
}

fn ms(time: Duration) -> f64 {
    1e3 * time.as_secs_f64()
}
