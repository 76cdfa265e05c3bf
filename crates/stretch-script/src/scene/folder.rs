//! Where the meshes and models that a scene names come from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::read::read_bytes;
use crate::error::{Fault, Result};

/// Files in memory, for a platform that has no disk.
#[derive(Clone, Debug, Default)]
pub struct Bundle(BTreeMap<PathBuf, Arc<[u8]>>);

impl Bundle {
    /// Adds a file, under the path by which scenes name it.
    pub fn insert(&mut self, path: &str, bytes: &[u8]) {
        self.0.insert(path.into(), bytes.into());
    }
}

/// What the paths in a scene are relative to.
#[derive(Clone, Debug)]
pub enum Folder {
    Disk(PathBuf),
    Memory(Bundle),
}

impl Default for Folder {
    fn default() -> Self {
        Self::Disk(PathBuf::new())
    }
}

impl Folder {
    /// The whole path of a file that a scene names.
    pub fn join(&self, name: &str) -> PathBuf {
        match self {
            Self::Disk(folder) => folder.join(name),
            Self::Memory(_) => name.into(),
        }
    }

    /// Reads the file at a whole path.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let Self::Memory(Bundle(files)) = self else { return read_bytes(path) };
        files.get(path).map(|bytes| bytes.to_vec()).ok_or_else(|| {
            let known = Vec::from_iter(files.keys());
            Fault::new(format!("the playground does not have this file; it has only {known:?}"))
        })
    }
}
