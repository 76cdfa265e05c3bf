//! The keyboard.

use eframe::egui::{Event, InputState, Key, Ui};
use stretch_script::play::{Input, Sandbox};

use crate::app::Desk;
use crate::view::Camera;

/// In m/s.
const CLIMB_SPEED: f32 = 1.0;
/// In m/s.
const REEL_SPEED: f32 = 1.0;
/// In m/s².
const SWING: f32 = 3.0;

/// Each key, and what it does.
pub const HELP: [(&str, &str); 10] = [
    ("W, S", "climb up, down"),
    ("A, D", "swing left, right"),
    ("G", "let go, or catch a rope"),
    ("Q, E", "reel in, pay out"),
    ("Space", "pause"),
    ("N", "one step"),
    ("R", "restart"),
    ("C", "stretch on or off"),
    ("T", "colour by strain"),
    ("F", "frame the scene"),
];

/// The pairs of keys that act while held, each as −1, 0 or 1.
#[derive(Clone, Copy, Default)]
pub struct Keys {
    climb: f32,
    swing: f32,
    reel: f32,
}

impl Keys {
    fn held(input: &InputState) -> Self {
        let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        Self {
            climb: axis(Key::S, Key::W),
            swing: axis(Key::A, Key::D),
            reel: axis(Key::Q, Key::E),
        }
    }
}

impl Desk {
    pub fn read_keys(&mut self, ui: &Ui, sandbox: &mut Sandbox) {
        if ui.ctx().egui_wants_keyboard_input() {
            return self.steer(Keys::default(), sandbox);
        }
        for event in ui.input(|input| input.events.clone()) {
            if let Event::Key { key, pressed: true, repeat, modifiers, .. } = event
                && modifiers.is_none()
                && (!repeat || key == Key::N)
            {
                self.press(key, sandbox);
            }
        }
        self.steer(ui.input(Keys::held), sandbox);
    }

    fn press(&mut self, key: Key, sandbox: &mut Sandbox) {
        match key {
            Key::G => sandbox.input(Input::ToggleGrip),
            Key::Space => self.clock.paused ^= true,
            Key::N => self.clock.step_once(sandbox),
            Key::R => sandbox.restart(),
            Key::C => {
                let is_on = sandbox.status().capabilities.contains(&("stretch", true));
                sandbox.input(Input::Enable("stretch", !is_on));
            }
            Key::T => self.show_strain ^= true,
            Key::F => self.camera = Camera::on(sandbox),
            _ => {}
        }
    }

    /// A grip and a winch hear only of changes, so that the scene's own commands stand otherwise.
    fn steer(&mut self, now: Keys, sandbox: &mut Sandbox) {
        let before = std::mem::replace(&mut self.keys, now);
        if now.climb != before.climb {
            sandbox.input(Input::Climb(now.climb * CLIMB_SPEED));
        }
        if now.reel != before.reel {
            sandbox.input(Input::Reel(now.reel * REEL_SPEED));
        }
        sandbox.input(Input::Swing(self.camera.right() * now.swing * SWING));
    }
}
