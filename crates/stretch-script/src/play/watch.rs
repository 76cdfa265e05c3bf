//! Reloading a scene when its file is saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Sandbox;
use crate::{Scene, SceneError};

/// A scene file, and the sandbox of its latest version that was sound.
pub struct Watched {
    path: PathBuf,
    stamp: Stamp,
    /// It is `None` until the file has been sound once.
    pub sandbox: Option<Sandbox>,
    /// What is wrong with the file as it is now.
    pub error: Option<SceneError>,
}

/// When a file was written and how long it is, unless it is missing.
type Stamp = Option<(SystemTime, u64)>;

impl Watched {
    /// Loads a file.
    pub fn open(path: PathBuf) -> Self {
        let mut watched = Self { stamp: stamp(&path), path, sandbox: None, error: None };
        watched.load();
        watched
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Loads the file again if it has changed, and returns whether that gave a new sandbox.
    pub fn refresh(&mut self) -> bool {
        let now = stamp(&self.path);
        std::mem::replace(&mut self.stamp, now) != now && self.load()
    }

    fn load(&mut self) -> bool {
        match Scene::load(&self.path).and_then(Sandbox::new) {
            Ok(sandbox) => (self.sandbox, self.error) = (Some(sandbox), None),
            Err(error) => self.error = Some(error),
        }
        self.error.is_none()
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
