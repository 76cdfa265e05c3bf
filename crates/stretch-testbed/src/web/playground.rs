//! The testbed in a canvas.

use std::any::Any;
use std::cell::RefMut;

use eframe::egui::{Context, Ui};
use eframe::{AppCreator, WebOptions, WebRunner};
use serde_json::{Value, json};
use stretch_script::play::{Figure, Sandbox};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::{Meshes, Refusal};
use crate::clock::Clock;
use crate::desk::Desk;
use crate::panel;
use crate::view::Renderer;

/// The page's handle on the testbed.
#[wasm_bindgen]
pub struct Playground(WebRunner);

struct App {
    egui: Context,
    renderer: Renderer,
    scene: Option<(Sandbox, Desk)>,
}

#[wasm_bindgen]
impl Playground {
    /// Takes over a canvas, which stays empty until a scene is opened.
    pub async fn start(canvas: HtmlCanvasElement) -> Result<Playground, JsValue> {
        let create: AppCreator<'_> = Box::new(|page| {
            let (egui, renderer) = (page.egui_ctx.clone(), Renderer::new(page)?);
            panel::set_style(&egui);
            Ok(Box::new(App { egui, renderer, scene: None }))
        });
        let runner = WebRunner::new();
        runner.start(canvas, WebOptions::default(), create).await?;
        Ok(Self(runner))
    }

    /// Replaces the scene, unless the new one is refused. If it `is_edit`, the view and the selection stay.
    pub fn open(&self, text: &str, meshes: &Meshes, is_edit: bool) -> Result<(), Refusal> {
        let (sandbox, mut app) = (Sandbox::limited(text, &meshes.0)?, self.app()?);
        let desk = match app.scene.take() {
            Some((_, mut desk)) if is_edit => {
                desk.camera.keep_if_it_suits(&sandbox);
                Desk { clock: Clock::default(), ..desk }
            }
            old => {
                Desk { wants_panel: old.and_then(|(_, it)| it.wants_panel), ..Desk::new(&sandbox) }
            }
        };
        app.scene = Some((sandbox, desk));
        app.egui.request_repaint();
        Ok(())
    }

    /// What is on the canvas, as JSON, for a script that drives the page. It is `null` with no scene.
    pub fn state(&self) -> Result<String, Refusal> {
        let state = self.app()?.scene.as_ref().map(|(sandbox, desk)| state(sandbox, desk));
        Ok(Value::from(state).to_string())
    }

    fn app(&self) -> Result<RefMut<'_, App>, Refusal> {
        let message = "the playground has crashed; reload the page".into();
        self.0.app_mut().ok_or(Refusal { line: None, message })
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Some((sandbox, desk)) = &mut self.scene {
            desk.show(ui, sandbox, &self.renderer, |_| {});
        }
    }

    fn as_any_mut(&mut self) -> Option<&mut dyn Any> {
        Some(self)
    }
}

/// Places are in CSS pixels from the canvas's top left corner.
fn state(sandbox: &Sandbox, desk: &Desk) -> Value {
    let (view, status) = (desk.camera.window(), sandbox.status());
    let figure = |figure: &Figure| {
        let center = figure.bounds().center();
        let pixel = desk.camera.project(center).map(|it| [it.x, it.y]);
        json!({ "name": figure.name, "center": center.to_array(), "pixel": pixel })
    };
    json!({
        "dim": if status.flat { 2 } else { 3 },
        "time": sandbox.time(),
        "paused": desk.clock.paused,
        "hash": sandbox.final_hash(),
        "events": Vec::from_iter(sandbox.log()),
        "selected": desk.selected,
        "view": { "x": view.left(), "y": view.top(), "width": view.width(), "height": view.height() },
        "figures": Vec::from_iter(sandbox.figures().iter().map(figure)),
    })
}
