//! A window on a scene file, which is reloaded when it is saved.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{CentralPanel, Panel, RichText, Ui};
use stretch_script::play::Watched;

use super::picker::Picker;
use crate::desk::Desk;
use crate::panel;
use crate::view::Renderer;

/// How often a window in which nothing moves looks at its file.
const POLL: Duration = Duration::from_millis(250);

pub struct Testbed {
    renderer: Renderer,
    picker: Picker,
    scene: Option<Watched>,
    /// It is there once the scene has loaded, and outlasts reloads.
    desk: Option<Desk>,
}

impl Testbed {
    pub fn new(
        window: &eframe::CreationContext<'_>,
        path: PathBuf,
    ) -> Result<Self, Box<dyn Error + Send + Sync>> {
        panel::set_style(&window.egui_ctx);
        let renderer = Renderer::new(window)?;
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
}

impl eframe::App for Testbed {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.reload();
        if let Some(error) = self.scene.as_ref().and_then(|scene| scene.error.as_ref()) {
            let text = RichText::new(error.to_string()).color(ui.visuals().error_fg_color);
            Panel::top("error").resizable(false).show(ui, |ui| ui.label(text.monospace()));
        }

        let (open, mut picked) = (self.scene.as_ref().map(|it| it.path().to_owned()), None);
        let picker = |ui: &mut Ui| picked = self.picker.show(ui, open.as_deref());
        match self.scene.as_mut().and_then(|it| it.sandbox.as_mut()).zip(self.desk.as_mut()) {
            Some((sandbox, desk)) => desk.show(ui, sandbox, &self.renderer, picker),
            None => {
                panel::show(ui, picker);
                CentralPanel::default().show(ui, |ui| {
                    ui.centered_and_justified(|ui| ui.weak("Pick a scene in the panel."))
                });
            }
        }

        if let Some(path) = picked {
            (self.scene, self.desk) = (Some(Watched::open(path)), None);
            ui.ctx().request_repaint();
        }
        ui.ctx().request_repaint_after(POLL);
    }
}
