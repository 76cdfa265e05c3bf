//! Every scene file holds its expectations.

use std::path::{Path, PathBuf};

use stretch_script::Scene;
use toml::Value;

fn scenes_in(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    files
}

#[track_caller]
fn assert_passes(scene: &Scene, path: &Path) {
    let report = scene.run().unwrap();
    assert!(scene.expectations() > 0 && report.passed(), "{}\n{report}", path.display());
}

/// Drops the z of every vector. The test scenes all lie in the plane z = 0.
fn flatten(value: &mut Value) {
    match value {
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| flatten(value)),
        Value::Array(items) if items.iter().all(|item| item.is_table() || item.is_array()) => {
            items.iter_mut().for_each(flatten)
        }
        Value::Array(numbers) => numbers.truncate(2),
        _ => {}
    }
}

#[test]
fn test_scenes_and_examples_pass() {
    for path in [scenes_in("tests/scenes"), scenes_in("examples/scenes")].concat() {
        assert_passes(&Scene::load(&path).unwrap(), &path);
    }
}

#[test]
fn test_scenes_pass_in_2d() {
    for path in scenes_in("tests/scenes") {
        let mut scene: Value = toml::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
        flatten(&mut scene);
        let text = format!("dim = 2\n{}", toml::to_string(&scene).unwrap());
        assert_passes(&Scene::parse(&text).unwrap(), &path);
    }
}
