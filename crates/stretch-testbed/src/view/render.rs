//! Drawing meshes with `three-d`, in the middle of egui's own drawing.

use std::error::Error;
use std::sync::Arc;

use eframe::egui::{PaintCallback, PaintCallbackInfo};
use eframe::{CreationContext, egui_glow};
use stretch_script::play::Vec3;
use three_d::{
    AmbientLight, ClearState, ColorMaterial, Context, CpuMesh, DepthTest, DirectionalLight, Light,
    Mesh, PhysicalMaterial, RenderStates, RenderTarget, Srgba, Viewport,
};

use super::surface::Surface;
use super::{Camera, palette};

/// The side of the shadow map, in texels.
const SHADOW_SIZE: u32 = 2048;
/// The way that the sun shines, in a world where y is up.
const SUN: Vec3 = Vec3::new(-0.35, -0.8, -0.5);

#[derive(Clone)]
pub struct Renderer(Context);

impl Renderer {
    pub fn new(window: &CreationContext<'_>) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let gl = window.gl.clone().ok_or("the window has no OpenGL")?;
        Ok(Self(Context::from_gl_context(gl)?))
    }

    /// The picture through a camera. What is `outlying` casts no shadow, so that the map is spent on `things`.
    pub fn picture(&self, camera: Camera, outlying: Surface, things: Surface) -> PaintCallback {
        let (renderer, meshes) = (self.clone(), [outlying, things].map(Surface::into_mesh));
        // egui wants a callback that could go to another thread, which a WebGL context cannot.
        #[cfg(target_family = "wasm")]
        let renderer = send_wrapper::SendWrapper::new(renderer);
        let paint =
            egui_glow::CallbackFn::new(move |info, _| renderer.paint(&info, &camera, &meshes));
        PaintCallback { rect: camera.window(), callback: Arc::new(paint) }
    }

    fn paint(&self, info: &PaintCallbackInfo, camera: &Camera, meshes: &[Option<CpuMesh>; 2]) {
        let [outlying, things] = meshes.each_ref().map(|it| Some(Mesh::new(&self.0, it.as_ref()?)));
        let (viewport, [width, height]) = (viewport(info), info.screen_size_px);
        let (lens, area) = (camera.lens(viewport), viewport.into());
        let [r, g, b, a] = palette::SKY.to_normalized_gamma_f32();
        let screen = RenderTarget::screen(&self.0, width, height);
        screen.clear_partially(area, ClearState::color_and_depth(r, g, b, a, 1.0));

        let all = outlying.iter().chain(&things);
        if camera.is_flat() {
            let render_states =
                RenderStates { depth_test: DepthTest::Always, ..Default::default() };
            let ink = ColorMaterial { render_states, ..Default::default() };
            screen.render_partially_with_material(area, &ink, &lens, all, &[]);
        } else {
            let matt = PhysicalMaterial { roughness: 0.75, ..Default::default() };
            let lights = self.lights(camera, things.as_ref());
            let lights = lights.each_ref().map(|light| &**light);
            screen.render_partially_with_material(area, &matt, &lens, all, &lights);
        }
    }

    /// The sun with the shadows of `things`, a lamp at the eye, and the sky.
    fn lights(&self, camera: &Camera, things: Option<&Mesh>) -> [Box<dyn Light>; 3] {
        let beam = |intensity, way: Vec3| {
            DirectionalLight::new(&self.0, intensity, Srgba::WHITE, way.to_array().into())
        };
        let mut sun = beam(1.9, camera.upright() * SUN);
        if sun.generate_shadow_map(SHADOW_SIZE, things).is_err() {
            sun.clear_shadow_map();
        }
        let sky = AmbientLight::new(&self.0, 0.22, Srgba::WHITE);
        [Box::new(sun), Box::new(beam(0.9, camera.forward())), Box::new(sky)]
    }
}

fn viewport(info: &PaintCallbackInfo) -> Viewport {
    let pixels = info.viewport_in_pixels();
    let [width, height] = [pixels.width_px, pixels.height_px].map(|side| side.max(1) as u32);
    Viewport { x: pixels.left_px, y: pixels.from_bottom_px, width, height }
}
