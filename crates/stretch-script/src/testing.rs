//! Scenes as tests: finding them, and running them from a `#[test]`.

use std::io;
use std::path::{Path, PathBuf};

use crate::error::Fault;
use crate::{Report, Scene, SceneError};

/// Plays the scene file at `path`, or every scene in that folder and below it. In a `#[test]`, a
/// relative path starts at the package's root.
///
/// ```no_run
/// stretch_script::assert_passes("tests/scenes");
/// ```
///
/// # Panics
///
/// After all have been played, if one is wrong in itself, expects nothing, or has an expectation that
/// does not hold. The message lists each of those with its file and line.
#[track_caller]
pub fn assert_passes(path: impl AsRef<Path>) {
    let troubles = match find_scenes(path) {
        Ok(files) => files.iter().flat_map(|file| troubles(Scene::load(file).as_ref())).collect(),
        Err(error) => vec![format!("error: {error}")],
    };
    assert_none(&troubles);
}

/// `path` itself if it is not a folder, and otherwise the `.toml` files in it and below it, in the order
/// of their names. A folder with none is an error.
pub fn find_scenes(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, SceneError> {
    let (path, mut files) = (path.as_ref(), Vec::new());
    let message = match walk(path, &mut files) {
        Ok(()) if files.is_empty() => "there is no .toml file in this folder".into(),
        Ok(()) => return Ok(files),
        Err(error) => error.to_string(),
    };
    Err(SceneError { path: Some(path.into()), line: None, message })
}

impl Scene {
    /// Checks that the scene is a test: that it has an `[[expect]]`, and so could fail.
    pub fn check_is_test(&self) -> Result<(), SceneError> {
        if self.file.expect.is_empty() {
            return Err(self.locate(Fault::new("a test needs at least one [[expect]]")));
        }
        Ok(())
    }

    /// Plays the scene as a test.
    ///
    /// # Panics
    ///
    /// As [`assert_passes`] does.
    #[track_caller]
    pub fn assert_passes(&self) {
        assert_none(&troubles(Ok(self)));
    }
}

#[track_caller]
fn assert_none(troubles: &[String]) {
    assert!(troubles.is_empty(), "a scene did not pass\n{}", troubles.join("\n"));
}

/// What keeps a scene from passing, a line each. Its warnings go to stderr.
fn troubles(scene: Result<&Scene, &SceneError>) -> Vec<String> {
    match scene.map_err(SceneError::clone).and_then(play) {
        Ok(report) => {
            report.warnings.iter().for_each(|warning| eprintln!("{warning}"));
            report.failures().map(ToString::to_string).collect()
        }
        Err(error) => vec![format!("error: {error}")],
    }
}

fn play(scene: &Scene) -> Result<Report, SceneError> {
    scene.check_is_test()?;
    scene.run()
}

fn walk(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.into());
        return Ok(());
    }
    let mut entries = std::fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let path = entry.path();
        let is_toml = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        // The entry's own type, so that a link to a folder cannot lead in circles.
        if entry.file_type()?.is_dir() || is_toml && path.is_file() {
            walk(&path, files)?;
        }
    }
    Ok(())
}
