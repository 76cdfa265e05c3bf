//! Admitting a scene to the playground, where it may come from a stranger's link.

use super::{Bundle, Sandbox, limits};
use crate::Scene;
use crate::error::{Fault, SceneError};
use crate::scene::Folder;

/// The steps that a trial takes before it skips ahead.
const OPENING: usize = 3;
/// The most work in a step, in operations.
const MAX_WORK: u64 = 100_000_000;
/// The most triangles and lines to draw.
const MAX_FACES: usize = 200_000;

impl Sandbox {
    /// Builds a scene whose meshes are in `files`, unless its text asks for more than the playground allows.
    pub fn limited(text: &str, files: &Bundle) -> Result<Self, SceneError> {
        let unplaced = |fault: Fault| SceneError { path: None, line: None, message: fault.message };
        limits::check_length(text.len()).map_err(unplaced)?;
        let mut scene = Scene::parse(text)?;
        limits::check(&scene.file).map_err(|fault| scene.locate(fault))?;
        scene.file.folder = Folder::Memory(files.clone());
        Self::new(scene)
    }
}

/// A short run that finds out what a scene costs. It takes the first steps, and then one step at each
/// time when a command or an object is due.
pub struct Trial(Sandbox);

impl Trial {
    /// Builds the scene as [`Sandbox::limited`] does.
    pub fn new(text: &str, files: &Bundle) -> Result<Self, SceneError> {
        Sandbox::limited(text, files).map(Self)
    }

    /// Takes the next step, or returns false if the scene has passed. The error is for a step that cost too much.
    pub fn step(&mut self) -> Result<bool, SceneError> {
        let sandbox = &mut self.0;
        if sandbox.tick >= OPENING {
            let Some(cue) = sandbox.cues.front() else { return Ok(false) };
            sandbox.tick = cue.tick;
        }
        let time = sandbox.time();
        sandbox.step();
        let Some(excess) = self.excess() else { return Ok(true) };
        let message = format!("at {time:.2} s, {excess}");
        Err(SceneError { path: None, line: None, message })
    }

    /// What was too costly in the latest step.
    fn excess(&self) -> Option<String> {
        let work = self.0.status().profile.cost.work();
        if work > MAX_WORK {
            let costliest = self.0.costs().first().map_or("", |(name, _)| name);
            return Some(format!(
                "a step is {work} operations, of which {costliest:?} has the most; \
                 the playground takes {MAX_WORK}"
            ));
        }
        let faces: usize =
            self.0.figures().iter().map(|it| it.triangles.len() + it.lines.len()).sum();
        (faces > MAX_FACES).then(|| {
            format!("the scene has {faces} faces to draw; the playground takes {MAX_FACES}")
        })
    }
}
