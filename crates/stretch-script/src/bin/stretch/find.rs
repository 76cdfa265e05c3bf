//! Which files are scenes.

use std::path::{Path, PathBuf};

use crate::{Result, about};

/// The scenes at `paths` whose path holds one of `filters`, or all of them if there is no filter.
pub fn find_scenes(paths: &[PathBuf], filters: &[String]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(stretch_script::find_scenes(path)?);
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
    if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Err(about(out, "output must not go to a .toml file, which may be a scene").into());
    }
    Ok(())
}

fn holds(path: &Path, filter: &str) -> bool {
    path.to_string_lossy().to_lowercase().contains(&filter.to_lowercase())
}
