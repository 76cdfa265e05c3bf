//! The mouse, over the scene.

use eframe::egui::{Event, PointerButton, Pos2, Ui};
use stretch_script::play::{Input, Sandbox, Stroke, Vec3, pick};

use crate::app::Desk;

/// How far beside a rope a click still takes it, in points.
const SLACK: f32 = 7.0;
/// The shortest stroke that cuts, in points.
const LEAST_STROKE: f32 = 4.0;

/// Each use of the mouse, and what it does.
pub const HELP: [(&str, &str); 5] = [
    ("Drag a thing", "select it, and pull it"),
    ("Right-drag", "cut along a line"),
    ("Drag elsewhere", "orbit, or pan in 2D"),
    ("Shift- or middle-drag", "pan"),
    ("Scroll", "zoom"),
];

#[derive(Default)]
pub struct Mouse {
    /// Where it was last seen.
    pub at: Pos2,
    pub gesture: Option<Gesture>,
}

/// What a held button is doing.
#[derive(Clone, Copy)]
pub enum Gesture {
    /// Dragging in the plane through this point that faces the camera.
    Pull(Vec3),
    /// Drawing a cut from here.
    Cut(Pos2),
    Orbit,
    Pan,
}

impl Desk {
    /// Takes the events one by one, since a slow frame can hold a whole gesture.
    pub fn read_mouse(&mut self, ui: &Ui, sandbox: &mut Sandbox) {
        let window = self.camera.window();
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(to) => self.move_to(to, sandbox),
                Event::PointerButton { pos, button, pressed, modifiers, .. } => {
                    self.move_to(pos, sandbox);
                    self.finish(sandbox);
                    if pressed && window.contains(pos) {
                        self.camera.stop_following();
                        self.mouse.gesture = Some(self.begin(button, modifiers.shift, sandbox));
                    }
                }
                _ => {}
            }
        }
        let scroll = ui.input(|input| input.smooth_scroll_delta().y);
        if scroll != 0.0 && window.contains(self.mouse.at) {
            self.camera.zoom(scroll, self.mouse.at);
        }
    }

    fn begin(&mut self, button: PointerButton, shift: bool, sandbox: &mut Sandbox) -> Gesture {
        match button {
            PointerButton::Primary if !shift => match self.grab(sandbox) {
                Some(point) => Gesture::Pull(point),
                None if self.camera.is_flat() => Gesture::Pan,
                None => Gesture::Orbit,
            },
            PointerButton::Secondary => Gesture::Cut(self.mouse.at),
            _ => Gesture::Pan,
        }
    }

    /// Selects what is under the mouse, and returns the point there if it could be taken hold of.
    fn grab(&mut self, sandbox: &mut Sandbox) -> Option<Vec3> {
        let (figures, ray) = (sandbox.figures(), self.camera.ray(self.mouse.at));
        let (figure, point) = pick(&figures, &ray, SLACK * self.camera.point_size())?;
        self.selected = Some(figure.name.clone());
        sandbox.input(Input::Steer(figure.name.clone()));
        sandbox.input(Input::Grab(figure.name.clone(), point));
        sandbox.status().held.map(|_| point)
    }

    fn move_to(&mut self, to: Pos2, sandbox: &mut Sandbox) {
        let motion = to - std::mem::replace(&mut self.mouse.at, to);
        match self.mouse.gesture {
            Some(Gesture::Pull(point)) => sandbox.input(Input::Drag(self.camera.beside(point, to))),
            Some(Gesture::Orbit) => self.camera.orbit(motion),
            Some(Gesture::Pan) => self.camera.pan(motion),
            Some(Gesture::Cut(_)) | None => {}
        }
    }

    fn finish(&mut self, sandbox: &mut Sandbox) {
        match self.mouse.gesture.take() {
            Some(Gesture::Pull(_)) => sandbox.input(Input::Drop),
            Some(Gesture::Cut(start)) if start.distance(self.mouse.at) >= LEAST_STROKE => {
                let [from, to] = [start, self.mouse.at].map(|end| self.camera.ray(end));
                sandbox.input(Input::Cut(Stroke { from, to }));
            }
            _ => {}
        }
    }
}
