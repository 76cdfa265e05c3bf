//! The testbed on a web page: what the scripts in `page/` call.

mod link;
mod playground;
mod trial;

use stretch_script::SceneError;
use stretch_script::play::Bundle;
use wasm_bindgen::prelude::*;

/// The meshes and models that scenes can name.
#[wasm_bindgen]
#[derive(Default)]
pub struct Meshes(Bundle);

#[wasm_bindgen]
impl Meshes {
    /// None yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, under the path by which scenes name it.
    pub fn add(&mut self, path: &str, bytes: &[u8]) {
        self.0.insert(path, bytes);
    }
}

/// Why a scene was not opened. JavaScript catches it as an exception.
#[wasm_bindgen(getter_with_clone)]
pub struct Refusal {
    /// The line at fault, counting from 1.
    pub line: Option<usize>,
    /// What is wrong, and what is allowed.
    pub message: String,
}

impl From<SceneError> for Refusal {
    fn from(error: SceneError) -> Self {
        Self { line: error.line, message: error.message }
    }
}
