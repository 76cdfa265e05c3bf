//! The keyboard, and the buttons that stand in for it.

use eframe::egui::{Event, InputState, Key, Ui};
use stretch_script::play::{Input, Sandbox};

use crate::desk::Desk;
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
    ("C", "ropes and cloth off, on"),
    ("T", "colour by strain"),
    ("F", "fit the scene in view"),
];

/// The pairs of keys that act while held, each as −1, 0 or 1.
#[derive(Clone, Copy, Default)]
pub struct Keys {
    pub climb: f32,
    pub swing: f32,
    pub reel: f32,
}

impl Keys {
    /// These, with the keys that are down.
    fn with_held(self, input: &InputState) -> Self {
        let axis = |own: f32, less, more| {
            let keys = f32::from(input.key_down(more)) - f32::from(input.key_down(less));
            (own + keys).clamp(-1.0, 1.0)
        };
        Self {
            climb: axis(self.climb, Key::S, Key::W),
            swing: axis(self.swing, Key::A, Key::D),
            reel: axis(self.reel, Key::Q, Key::E),
        }
    }
}

impl Desk {
    /// `buttons` are those of the panel that are held down.
    pub fn read_keys(&mut self, ui: &Ui, sandbox: &mut Sandbox, buttons: Keys) {
        if ui.ctx().egui_wants_keyboard_input() {
            return self.steer(buttons, sandbox);
        }
        for event in ui.input(|input| input.events.clone()) {
            if let Event::Key { key, pressed: true, repeat, modifiers, .. } = event
                && modifiers.is_none()
                && (!repeat || key == Key::N)
            {
                self.press(key, sandbox);
            }
        }
        self.steer(ui.input(|input| buttons.with_held(input)), sandbox);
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
