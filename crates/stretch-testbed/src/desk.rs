//! A frame of a scene, in a window or on a page: lay out, take input, step, draw.

use eframe::egui::{CentralPanel, Frame, Sense, Ui};
use stretch_script::play::Sandbox;

use crate::clock::Clock;
use crate::keys::Keys;
use crate::mouse::Mouse;
use crate::panel;
use crate::touch::Fingers;
use crate::view::{self, Camera, Renderer};

/// The least width at which the panel is open until the player closes it, in points.
const ROOMY: f32 = 800.0;

/// The state of the window around a scene.
pub struct Desk {
    pub camera: Camera,
    pub clock: Clock,
    pub mouse: Mouse,
    pub fingers: Fingers,
    pub keys: Keys,
    /// The name of what was last clicked.
    pub selected: Option<String>,
    pub show_strain: bool,
    /// The strain that is drawn in full red.
    pub full_strain: f32,
    /// Whether the panel is open, if the player has said.
    pub wants_panel: Option<bool>,
}

impl Desk {
    pub fn new(sandbox: &Sandbox) -> Self {
        Self {
            camera: Camera::on(sandbox),
            clock: Clock::default(),
            mouse: Mouse::default(),
            fingers: Fingers::default(),
            keys: Keys::default(),
            selected: None,
            show_strain: false,
            full_strain: 0.05,
            wants_panel: None,
        }
    }

    /// Fills `ui` with the scene and all around it. `heading` draws the top of the panel.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        sandbox: &mut Sandbox,
        renderer: &Renderer,
        heading: impl FnOnce(&mut Ui),
    ) {
        let has_panel = self.wants_panel.unwrap_or(ui.available_width() >= ROOMY);
        // On a phone, the panel takes the place of the events.
        let has_events = !(has_panel && panel::is_narrow(ui));
        let mut buttons = Keys::default();
        if has_panel {
            panel::show(ui, |ui| {
                heading(ui);
                panel::sections(ui, sandbox, self, &mut buttons);
            });
        }
        panel::toolbar(ui, sandbox, self, has_panel);
        if has_events {
            panel::events(ui, sandbox);
        }
        let bare = CentralPanel::default().frame(Frame::NONE);
        bare.show(ui, |ui| self.play(ui, sandbox, renderer, buttons));
    }

    fn play(&mut self, ui: &mut Ui, sandbox: &mut Sandbox, renderer: &Renderer, buttons: Keys) {
        let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        self.camera.set_window(rect);
        self.read_pointers(ui, sandbox);
        self.read_keys(ui, sandbox, buttons);

        let elapsed = ui.input(|input| input.stable_dt);
        self.clock.advance(sandbox, elapsed);
        if !self.clock.paused {
            ui.ctx().request_repaint();
        }

        let figures = sandbox.figures();
        self.camera.follow(&figures, elapsed);
        view::draw(&ui.painter_at(rect), renderer, &figures, sandbox, self);
    }
}
