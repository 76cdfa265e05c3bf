//! A scene file, parsed. It has no dimension: vectors are lists until a world is built.

mod action;
mod character;
mod folder;
mod idle;
mod locate;
pub(crate) mod model;
mod obj;
mod object;
mod read;
mod settings;
mod tables;
mod timeline;

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

pub(crate) use action::{Action, Cue, WorldCommand};
pub(crate) use character::*;
pub use folder::Bundle;
pub(crate) use folder::Folder;
use locate::{line_at, locate};
pub(crate) use obj::load_obj;
pub(crate) use object::Object;
use read::{parse, read_text};
pub(crate) use settings::Settings;
pub(crate) use tables::*;
pub(crate) use timeline::Timeline;

use crate::error::{Fault, Result, SceneError};
use crate::expect::ExpectTable;

/// A world, timed commands and expectations, read from TOML.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) file: File,
    path: Option<PathBuf>,
    text: String,
}

/// The top level of a scene file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// Where the files that it names are looked for.
    #[serde(skip)]
    pub folder: Folder,
    pub dim: Option<Spanned<u32>>,
    duration: Spanned<f64>,
    dt: Option<Spanned<f64>>,
    pub gravity: Option<Spanned<Coords>>,
    pub gravity_field: Option<Spanned<GravityTable>>,
    pub wind: Option<Spanned<Coords>>,
    pub viewpoint: Option<Spanned<Coords>>,
    pub gusts: Option<Spanned<GustsTable>>,
    pub air_density: Option<Spanned<f32>>,
    pub length_unit: Option<Spanned<f32>>,
    pub quality: Option<Spanned<rapier_stretch::Quality>>,
    pub effort: Option<Spanned<f32>>,
    pub work_limit: Option<Spanned<u64>>,
    pub particle_budget: Option<Spanned<usize>>,
    pub max_rapier_substeps: Option<Spanned<usize>>,
    pub lane_width: Option<Spanned<usize>>,
    pub solver_iterations: Option<Spanned<usize>>,
    #[serde(default)]
    pub body: Vec<Spanned<BodyTable>>,
    #[serde(default)]
    pub chain: Vec<Spanned<ChainTable>>,
    #[serde(default)]
    pub joint: Vec<Spanned<JointTable>>,
    #[serde(default)]
    pub link: Vec<Spanned<LinkTable>>,
    #[serde(default)]
    pub rope: Vec<Spanned<RopeTable>>,
    #[serde(default)]
    pub guide: Vec<Spanned<GripTable>>,
    #[serde(default)]
    pub grip: Vec<Spanned<GripTable>>,
    #[serde(default)]
    pub cloth: Vec<Spanned<ClothTable>>,
    #[serde(default)]
    pub soft_body: Vec<Spanned<SoftBodyTable>>,
    #[serde(default)]
    pub solid: Vec<Spanned<SoftBodyTable>>,
    #[serde(default)]
    pub skeleton: Vec<Spanned<SkeletonTable>>,
    #[serde(default)]
    pub garment: Vec<Spanned<GarmentTable>>,
    #[serde(default)]
    pub bone_chain: Vec<Spanned<BoneChainTable>>,
    #[serde(default)]
    pub command: Vec<Spanned<toml::Table>>,
    #[serde(default)]
    pub expect: Vec<Spanned<ExpectTable>>,
}

impl Scene {
    /// Reads a scene file. Its keys and types are checked now, and its values when it is run.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let (text, path) = (read_text(path.as_ref()), Some(path.as_ref().to_owned()));
        match text {
            Ok(text) => Self::read(text, path),
            Err(error) => Err(SceneError { path, line: None, message: error.message }),
        }
    }

    /// [`load`](Self::load), from text. Meshes are then looked for from the current folder.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        Self::read(text.into(), None)
    }

    fn read(text: String, path: Option<PathBuf>) -> Result<Self, SceneError> {
        match parse(&text) {
            Ok(file) => {
                let folder = path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
                let folder = Folder::Disk(folder.into());
                Ok(Self { file: File { folder, ..file }, path, text })
            }
            Err(fault) => Err(locate(fault, &text, path)),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line of each of the `offsets`, which are in order.
    pub(crate) fn lines(
        &self,
        offsets: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = usize> {
        offsets.scan((0, 1), |(from, line), offset| {
            *line += line_at(&self.text[*from..], offset - *from) - 1;
            *from = offset;
            Some(*line)
        })
    }

    pub(crate) fn locate(&self, fault: Fault) -> SceneError {
        locate(fault, &self.text, self.path.clone())
    }
}

/// Runs `work` on a table or value, and places any fault at it.
pub(crate) fn placed<'a, T, U>(
    item: &'a Spanned<T>,
    work: impl FnOnce(&'a T) -> Result<U>,
) -> Result<U> {
    work(item.get_ref()).map_err(|fault| fault.at(item.span().start))
}

/// [`placed`] for a key that may be left out.
pub(crate) fn if_set<'a, T, U>(
    item: &'a Option<Spanned<T>>,
    work: impl FnOnce(&'a T) -> Result<U>,
) -> Result<Option<U>> {
    item.as_ref().map(|item| placed(item, work)).transpose()
}
