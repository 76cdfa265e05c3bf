//! Running a scene with no picture.

use stretch_script::play::{self, Sandbox};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use super::{Meshes, Refusal};

/// A short run that finds out whether a scene is too costly. A worker takes it, so that it can be stopped.
#[wasm_bindgen]
pub struct Trial(play::Trial);

#[wasm_bindgen]
impl Trial {
    /// Builds the scene.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, meshes: &Meshes) -> Result<Self, Refusal> {
        Ok(Self(play::Trial::new(text, &meshes.0)?))
    }

    /// Takes the next step, or returns false if the scene has passed.
    pub fn step(&mut self) -> Result<bool, Refusal> {
        Ok(self.0.step()?)
    }
}

/// Plays a scene for its duration, and returns what each step took, in ms.
#[wasm_bindgen(js_name = timeSteps)]
pub fn time_steps(text: &str, meshes: &Meshes) -> Result<Vec<f64>, Refusal> {
    let (mut sandbox, mut costs) = (Sandbox::limited(text, &meshes.0)?, Vec::new());
    while sandbox.time() < sandbox.duration() {
        let start = Instant::now();
        sandbox.step();
        costs.push(1e3 * start.elapsed().as_secs_f64());
    }
    Ok(costs)
}
