//! The mouse over the scene, and the gestures that it shares with a finger.

use eframe::egui::{Event, PointerButton, Pos2, Ui};
use stretch_script::play::{Input, Sandbox, Stroke, Vec3, pick};

use crate::desk::Desk;

/// How far beside a rope a click still takes it, in points.
const SLACK: f32 = 7.0;
/// The shortest stroke that cuts, in points.
const LEAST_STROKE: f32 = 4.0;
/// The logarithm of the zoom, for each point scrolled.
const ZOOM: f32 = 0.003;

/// Each use of the mouse or the fingers, and what it does.
pub const HELP: [(&str, &str); 6] = [
    ("Drag a thing", "select it, and pull it"),
    ("Drag elsewhere", "orbit, or pan in 2D"),
    ("Right-drag", "cut, with either tool"),
    ("Shift- or middle-drag", "pan"),
    ("Scroll", "zoom"),
    ("Two fingers", "pan and zoom"),
];

#[derive(Default)]
pub struct Mouse {
    /// Where it was last seen.
    pub at: Pos2,
    pub tool: Tool,
    pub gesture: Option<Gesture>,
}

/// What the left button or one finger does.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Drag,
    Cut,
}

/// What a held button or a finger is doing.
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
    pub fn read_pointers(&mut self, ui: &Ui, sandbox: &mut Sandbox) {
        let window = self.camera.window();
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Touch { id, phase, pos, .. } => self.touch(id, phase, pos, sandbox),
                // Fingers are also reported as a mouse.
                _ if self.fingers.are_down() => {}
                Event::PointerMoved(to) => self.move_to(to, sandbox),
                Event::PointerButton { pos, button, pressed, modifiers, .. } => {
                    self.move_to(pos, sandbox);
                    self.finish(sandbox);
                    if pressed && window.contains(pos) {
                        self.camera.stop_following();
                        self.mouse.gesture = Some(match button {
                            PointerButton::Primary if !modifiers.shift => {
                                self.use_tool(SLACK, sandbox)
                            }
                            PointerButton::Secondary => Gesture::Cut(pos),
                            _ => Gesture::Pan,
                        });
                    }
                }
                _ => {}
            }
        }
        // A browser reports a pinch on a touchpad as a zoom.
        let zoom = ui.input(|it| it.zoom_delta() * (ZOOM * it.smooth_scroll_delta().y).exp());
        if zoom != 1.0
            && window.contains(self.mouse.at)
            && ui.input(|it| it.multi_touch().is_none())
        {
            self.camera.zoom(zoom, self.mouse.at);
        }
    }

    /// Starts the tool's gesture. A rope is taken from `slack` points beside it.
    pub fn use_tool(&mut self, slack: f32, sandbox: &mut Sandbox) -> Gesture {
        if self.mouse.tool == Tool::Cut {
            return Gesture::Cut(self.mouse.at);
        }
        match self.grab(slack, sandbox) {
            Some(point) => Gesture::Pull(point),
            None if self.camera.is_flat() => Gesture::Pan,
            None => Gesture::Orbit,
        }
    }

    /// Selects what is under the mouse, and returns the point there if it could be taken hold of.
    fn grab(&mut self, slack: f32, sandbox: &mut Sandbox) -> Option<Vec3> {
        let (figures, ray) = (sandbox.figures(), self.camera.ray(self.mouse.at));
        let (figure, point) = pick(&figures, &ray, slack * self.camera.point_size())?;
        self.selected = Some(figure.name.clone());
        sandbox.input(Input::Steer(figure.name.clone()));
        sandbox.input(Input::Grab(figure.name.clone(), point));
        sandbox.status().held.map(|_| point)
    }

    pub fn move_to(&mut self, to: Pos2, sandbox: &mut Sandbox) {
        let motion = to - std::mem::replace(&mut self.mouse.at, to);
        match self.mouse.gesture {
            Some(Gesture::Pull(point)) => sandbox.input(Input::Drag(self.camera.beside(point, to))),
            Some(Gesture::Orbit) => self.camera.orbit(motion),
            Some(Gesture::Pan) => self.camera.pan(motion),
            Some(Gesture::Cut(_)) | None => {}
        }
    }

    /// Ends the gesture with no cut.
    pub fn abandon(&mut self, sandbox: &mut Sandbox) {
        if let Some(Gesture::Pull(_)) = self.mouse.gesture.take() {
            sandbox.input(Input::Drop);
        }
    }

    pub fn finish(&mut self, sandbox: &mut Sandbox) {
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
