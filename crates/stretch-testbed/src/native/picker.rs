//! Choosing a scene from a folder.

use std::io;
use std::path::{Path, PathBuf};

use eframe::egui::{CollapsingHeader, RichText, Ui};

pub struct Picker {
    folder: PathBuf,
    unfolded: bool,
}

impl Picker {
    /// Lists `path` if it is a folder, and otherwise the folder that it is in.
    pub fn near(path: &Path) -> Self {
        let mut folder = std::path::absolute(path).unwrap_or_default();
        if !folder.is_dir() {
            folder.pop();
        }
        Self { folder: folder.canonicalize().unwrap_or(folder), unfolded: path.is_dir() }
    }

    /// Shows the list, under the name of the scene that is `open`, and returns a scene that is clicked.
    pub fn show(&mut self, ui: &mut Ui, open: Option<&Path>) -> Option<PathBuf> {
        let title = open.map_or("Scenes".into(), name);
        let header =
            CollapsingHeader::new(RichText::new(title).heading().strong()).id_salt("picker");
        let shown = header.open(Some(self.unfolded)).show(ui, |ui| self.list(ui));
        let picked = shown.body_returned.flatten();
        self.unfolded = (self.unfolded ^ shown.header_response.clicked()) && picked.is_none();
        picked
    }

    fn list(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        ui.weak(self.folder.display().to_string());
        if self.folder.parent().is_some() && ui.selectable_label(false, "../").clicked() {
            self.folder.pop();
        }
        let entries = entries(&self.folder).inspect_err(|error| drop(ui.label(error.to_string())));
        let mut picked = None;
        for path in entries.ok()? {
            let label = name(&path) + if path.is_dir() { "/" } else { "" };
            match ui.selectable_label(false, label).clicked() {
                true if path.is_dir() => self.folder = path,
                true => picked = Some(path),
                false => {}
            }
        }
        picked
    }
}

/// The folders and then the scenes in a folder, in name order, without those that are hidden.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_scene = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    let paths = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| (path.is_dir() || is_scene(path)) && !name(path).starts_with('.'));
    paths.sort_by_cached_key(|path| (!path.is_dir(), path.clone()));
    Ok(paths)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
