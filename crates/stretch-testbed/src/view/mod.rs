//! The picture of a scene: lit surfaces, and marks over them.

mod camera;
mod palette;
mod render;
mod stage;
mod surface;

use eframe::egui::{Align2, Color32, FontId, Painter, Stroke, vec2};
use stretch_script::play::{Figure, Kind, Sandbox};

pub use camera::Camera;
pub use render::Renderer;

use crate::desk::Desk;
use crate::mouse::{Gesture, Tool};
use surface::Surface;

/// The least radius that a line is drawn with, in points.
const LEAST_RADIUS: f32 = 1.5;

pub fn draw(
    painter: &Painter,
    renderer: &Renderer,
    figures: &[Figure],
    sandbox: &Sandbox,
    desk: &Desk,
) {
    let (camera, [mut outlying, mut things]) = (desk.camera, <[Surface; 2]>::default());
    for figure in figures {
        let colours = colours(figure, sandbox, desk);
        let is_outlying = !camera.is_flat() && camera.is_outlying(figure);
        let surface = if is_outlying { &mut outlying } else { &mut things };
        match figure.kind {
            Kind::Cloth if camera.is_flat() => surface.add_mosaic(figure, &colours),
            Kind::Cloth | Kind::SoftBody => surface.add_smooth(figure, &colours),
            _ => surface.add_creased(figure, &colours),
        }
        surface.add_tubes(figure, &colours, figure.radius.max(LEAST_RADIUS * camera.point_size()));
    }
    painter.add(renderer.picture(camera, outlying, things));
    marks(painter, figures, sandbox, desk);
    captions(painter, sandbox, desk);
}

/// The colour of each point of a figure.
fn colours(figure: &Figure, sandbox: &Sandbox, desk: &Desk) -> Vec<Color32> {
    match desk.show_strain.then(|| sandbox.strains(figure)).flatten() {
        Some(strains) => strains.iter().map(|it| palette::heat(it / desk.full_strain)).collect(),
        None => {
            let is_selected = desk.selected.as_ref() == Some(&figure.name);
            vec![palette::of(figure, is_selected); figure.points.len()]
        }
    }
}

/// The grips and the gesture.
fn marks(painter: &Painter, figures: &[Figure], sandbox: &Sandbox, desk: &Desk) {
    let (camera, mouse) = (&desk.camera, desk.mouse.at);
    let grips = figures.iter().filter(|figure| figure.kind == Kind::Grip);
    for grip in grips.filter_map(|grip| camera.project(grip.points[0])) {
        painter.circle(grip, 3.5, palette::MARK, Stroke::new(1.5, palette::SKY));
    }
    if let Some(held) = sandbox.status().held.and_then(|point| camera.project(point)) {
        painter.line_segment([held, mouse], Stroke::new(1.5, palette::MARK));
        painter.circle_filled(held, 3.0, palette::MARK);
        painter.circle_stroke(mouse, 6.0, Stroke::new(1.5, palette::MARK));
    }
    if let Some(Gesture::Cut(start)) = desk.mouse.gesture {
        painter.line_segment([start, mouse], Stroke::new(2.0, palette::KNIFE));
    }
}

/// The time at the top, and what to do next at the bottom.
fn captions(painter: &Painter, sandbox: &Sandbox, desk: &Desk) {
    let window = desk.camera.window().shrink2(vec2(12.0, 10.0));
    let time =
        format!("{:.2} s{}", sandbox.time(), if desk.clock.paused { ", paused" } else { "" });
    painter.text(window.left_top(), Align2::LEFT_TOP, time, FontId::monospace(14.0), palette::MARK);

    let (hint, colour) = match (desk.clock.stall(), desk.mouse.tool) {
        (Some(cost), _) => (
            format!(
                "Paused, because one step took {:.1} s. The scene is too costly.",
                cost.as_secs_f32()
            ),
            palette::KNIFE,
        ),
        (None, Tool::Cut) => {
            ("Draw a line across a rope or a cloth to cut it.".into(), palette::HINT)
        }
        (None, Tool::Drag) => {
            ("Drag a thing to pull it, or the sky to look around.".into(), palette::HINT)
        }
    };
    let hint = painter.layout(hint, FontId::proportional(14.0), colour, window.width());
    let place = Align2::LEFT_BOTTOM.anchor_size(window.left_bottom(), hint.size());
    painter.rect_filled(place.expand(4.0), 4.0, palette::SKY.gamma_multiply(0.8));
    painter.galley(place.min, hint, colour);
}
