//! The library's imports go one way, from later layers to earlier ones.

use std::path::{Path, PathBuf};

/// In order. Those in one group may not import each other.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["numerics"],
    &["save"],
    &["world"],
    &["collision"],
    &["coupling"],
    &["solver/implicit", "solver/xpbd"],
    &["animation"],
    &[
        "objects/garment",
        "objects/bone_chain",
        "objects/link",
        "objects/rope",
        "objects/cloth",
        "objects/soft_body",
        "objects/solid",
    ],
    &["pipeline"],
    &["api"],
];

/// What each dimension mounts beside `common`, for every layer to use.
const GEOMETRY: &[&str] = &["rapier", "space", "skin", "axes", "section", "rims"];

fn source_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() { source_files(&path, found) } else { found.push(path) }
    }
}

/// The layer that a path such as `objects/rope/step.rs` is in, with its rank.
fn layer_of(path: &str) -> Option<(usize, &'static str)> {
    let mut all = LAYERS
        .iter()
        .enumerate()
        .flat_map(|(rank, group)| group.iter().map(move |&layer| (rank, layer)));
    all.find(|(_, layer)| {
        path.strip_prefix(layer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    })
}

/// What is wrong with one line of the file at `path`, which is relative to `src` or to `src/common`.
fn fault(path: &str, line: &str) -> Option<String> {
    let (rank, own) = layer_of(path)?;
    let code = line.split("//").next().unwrap_or_default();
    if code.contains("super::super") || code.contains("crate::dim") {
        return Some("climbs out of its folder".into());
    }
    if own == "numerics" && code.contains("rapier") {
        return Some("knows Rapier".into());
    }
    let is_layer_root = path == format!("{own}/mod.rs");
    if is_layer_root && code.contains("super::") && code.trim() != "use super::common;" {
        return Some("reaches past `common`".into());
    }
    let paths = ["common::", "crate::"]
        .into_iter()
        .flat_map(|root| code.split(root).skip(1).map(move |rest| (root, rest)));
    paths.into_iter().find_map(|(root, rest)| {
        let end =
            rest.find(|c: char| !(c.is_alphanumeric() || "_:".contains(c))).unwrap_or(rest.len());
        let target = rest[..end].replace("::", "/");
        let list = rest.strip_prefix('{').and_then(|list| Some(list.split_once('}')?.0));
        let is_geometry = list
            .unwrap_or(&target)
            .split(", ")
            .all(|it| GEOMETRY.iter().any(|name| it.starts_with(name)));
        match layer_of(&target) {
            Some((theirs, layer)) => {
                (theirs >= rank && layer != own).then(|| format!("imports {layer}"))
            }
            // The public items at the crate's root are those of `base`.
            None if root == "crate::" || is_geometry => None,
            None => Some(format!("imports `{target}` by no layer's name")),
        }
    })
}

#[test]
fn no_file_imports_a_later_layer() {
    let (source, mut files) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/rapier-stretch/src"), Vec::new());
    ["base", "numerics", "common"].iter().for_each(|it| source_files(&source.join(it), &mut files));
    let mut faults = Vec::new();
    for file in &files {
        let path = file.strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
        let path = path.trim_start_matches("common/");
        let is_index = ["mod.rs", "solver/mod.rs", "objects/mod.rs"].contains(&path);
        assert!(is_index || layer_of(path).is_some(), "{path} is in no layer");
        for (line, number) in std::fs::read_to_string(file).unwrap().lines().zip(1..) {
            faults.extend(fault(path, line).map(|fault| format!("{path}:{number} {fault}")));
        }
    }
    assert!(files.len() > 100 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_check_catches_each_kind_of_wrong_import() {
    let wrong = [
        ("world/anchor.rs", "use super::common::pipeline::State;"),
        ("objects/rope/step.rs", "use super::common::objects::cloth::Cloth;"),
        ("objects/rope/mod.rs", "use super::cloth::Cloth;"),
        ("collision/solid.rs", "use super::common::{Rope, world};"),
        ("collision/solid.rs", "use super::super::world::Point;"),
        ("base/check.rs", "use crate::numerics::skyline::Skyline;"),
        ("numerics/bdf2.rs", "use rapier3d::prelude::*;"),
    ];
    for (path, line) in wrong {
        assert!(fault(path, line).is_some(), "{path}: {line}");
    }
    assert_eq!(fault("pipeline/step.rs", "use super::common::objects::rope::Rope;"), None);
}
