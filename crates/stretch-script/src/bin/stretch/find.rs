//! Which files are scenes.

use std::io;
use std::path::{Path, PathBuf};

use crate::{Result, about};

/// The scenes at `paths` whose path holds one of `filters`, or all of them if there is no filter.
pub fn find_scenes(paths: &[PathBuf], filters: &[String]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        walk(path, &mut files).map_err(|error| about(path, error))?;
        if files.len() == before {
            return Err(about(path, "there is no .toml file in this folder").into());
        }
    }
    if let Some(idle) = filters.iter().find(|&filter| !files.iter().any(|it| holds(it, filter))) {
        let found = files.len();
        return Err(format!("`--filter` is {idle:?}, which is in none of the {found} paths").into());
    }
    files.retain(|file| filters.is_empty() || filters.iter().any(|filter| holds(file, filter)));
    Ok(files)
}

/// Keeps a slip such as `--junit scenes/*.toml` from destroying a scene.
pub fn refuse_overwriting(out: &Path) -> Result<()> {
    match is_scene(out) {
        true => Err(about(out, "output must not go to a .toml file, which may be a scene").into()),
        false => Ok(()),
    }
}

fn is_scene(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn holds(path: &Path, filter: &str) -> bool {
    path.to_string_lossy().to_lowercase().contains(&filter.to_lowercase())
}

/// Adds `path` if it is a file, and the `.toml` files below it, in name order, if it is a folder.
fn walk(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path.into());
        return Ok(());
    }
    let mut entries = std::fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let path = entry.path();
        // The entry's own type, so that a link to a folder cannot lead in circles.
        if entry.file_type()?.is_dir() || path.is_file() && is_scene(&path) {
            walk(&path, files)?;
        }
    }
    Ok(())
}
