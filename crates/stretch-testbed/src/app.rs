//! A frame: reload, take input, step, draw.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{CentralPanel, Frame, Panel, ScrollArea, Sense, Ui};
use stretch_script::play::{Sandbox, Watched};

use crate::clock::Clock;
use crate::keys::Keys;
use crate::mouse::Mouse;
use crate::panel::{self, Picker};
use crate::view::{self, Camera, Renderer};

/// How often a window in which nothing moves looks at its file.
const POLL: Duration = Duration::from_millis(250);

pub struct Testbed {
    renderer: Renderer,
    picker: Picker,
    scene: Option<Watched>,
    /// It is there once the scene has loaded, and outlasts reloads.
    desk: Option<Desk>,
}

/// The state of the window around a scene.
pub struct Desk {
    pub camera: Camera,
    pub clock: Clock,
    pub mouse: Mouse,
    pub keys: Keys,
    /// The name of what was last clicked.
    pub selected: Option<String>,
    pub show_strain: bool,
    /// The strain that is drawn in full red.
    pub full_strain: f32,
}

impl Testbed {
    pub fn new(
        window: &eframe::CreationContext<'_>,
        path: PathBuf,
    ) -> Result<Self, Box<dyn Error + Send + Sync>> {
        panel::set_style(&window.egui_ctx);
        let renderer = Renderer::new(window.gl.clone().ok_or("the window has no OpenGL")?)?;
        let picker = Picker::near(&path);
        let scene = (!path.is_dir()).then(|| Watched::open(path));
        Ok(Self { renderer, picker, scene, desk: None })
    }

    fn reload(&mut self) {
        let Some(scene) = &mut self.scene else { return };
        let reloaded = scene.refresh();
        match (&scene.sandbox, &mut self.desk) {
            (Some(sandbox), None) => self.desk = Some(Desk::new(sandbox)),
            (Some(sandbox), Some(desk)) if reloaded => desk.camera.keep_if_it_suits(sandbox),
            _ => {}
        }
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        let picked = self.picker.show(ui, self.scene.as_ref().map(Watched::path));
        if let Some((sandbox, desk)) = playing(&mut self.scene, &mut self.desk) {
            panel::sections(ui, sandbox, desk);
        }
        if let Some(path) = picked {
            (self.scene, self.desk) = (Some(Watched::open(path)), None);
            ui.ctx().request_repaint();
        }
    }
}

impl eframe::App for Testbed {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.reload();
        Panel::left("side").resizable(false).exact_size(panel::WIDTH).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| self.side_panel(ui));
        });
        if let Some(error) = self.scene.as_ref().and_then(|scene| scene.error.as_ref()) {
            Panel::top("error").resizable(false).show(ui, |ui| panel::error(ui, error));
        }
        match playing(&mut self.scene, &mut self.desk) {
            Some((sandbox, desk)) => {
                let log = Panel::bottom("log").resizable(false).exact_size(panel::LOG_HEIGHT);
                log.show(ui, |ui| panel::log(ui, sandbox));
                let bare = CentralPanel::default().frame(Frame::NONE);
                bare.show(ui, |ui| desk.play(ui, sandbox, &self.renderer));
            }
            None => drop(CentralPanel::default().show(ui, panel::welcome)),
        }
        ui.ctx().request_repaint_after(POLL);
    }
}

fn playing<'a>(
    scene: &'a mut Option<Watched>,
    desk: &'a mut Option<Desk>,
) -> Option<(&'a mut Sandbox, &'a mut Desk)> {
    scene.as_mut()?.sandbox.as_mut().zip(desk.as_mut())
}

impl Desk {
    fn new(sandbox: &Sandbox) -> Self {
        Self {
            camera: Camera::on(sandbox),
            clock: Clock::default(),
            mouse: Mouse::default(),
            keys: Keys::default(),
            selected: None,
            show_strain: false,
            full_strain: 0.05,
        }
    }

    fn play(&mut self, ui: &mut Ui, sandbox: &mut Sandbox, renderer: &Renderer) {
        let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        self.camera.set_window(rect);
        self.read_mouse(ui, sandbox);
        self.read_keys(ui, sandbox);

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
