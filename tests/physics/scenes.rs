//! Every scene file holds its expectations.

use stretch_script::{Report, Scene, assert_passes, find_scenes};
use toml::Value;

#[test]
fn test_scenes_pass() {
    assert_passes("tests/scenes");
}

#[test]
fn examples_pass() {
    assert_passes("examples/scenes");
}

/// Takes the value of `key` from 3D to 2D. A test scene with no `dim` lies in the plane z = 0, and turns about z.
fn flatten(key: &str, value: &mut Value) {
    match (key, &mut *value) {
        ("distances", _) => {}
        ("blade", Value::Array(corners)) => {
            corners.truncate(2);
            corners.iter_mut().for_each(|corner| flatten("", corner))
        }
        ("rotation" | "angular_velocity", Value::Array(axis)) => *value = axis[2].clone(),
        ("value", Value::String(path)) => *path = path.trim_end_matches(".z").into(),
        (_, Value::Table(table)) => table.iter_mut().for_each(|(key, value)| flatten(key, value)),
        (_, Value::Array(items)) if items.iter().all(|item| item.is_table() || item.is_array()) => {
            items.iter_mut().for_each(|item| flatten(key, item))
        }
        (_, Value::Array(numbers)) => numbers.truncate(2),
        _ => {}
    }
}

#[test]
fn test_scenes_pass_in_2d() {
    for path in find_scenes("tests/scenes").unwrap() {
        let mut scene: Value = toml::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
        if scene.get("dim").is_some() {
            continue;
        }
        flatten("", &mut scene);
        let text = format!("dim = 2\n{}", toml::to_string(&scene).unwrap());
        let report = Scene::parse(&text).and_then(|scene| scene.run()).unwrap();
        assert!(report.passed() && report.warnings.is_empty(), "{}\n{report}", path.display());
    }
}

/// A box of 0.2 × 0.4 × 0.6 m holds 48 litres, and fills alike on any number of lanes.
#[test]
fn the_lane_width_changes_no_result() {
    let [one, four] = [1, 4].map(|lanes| {
        let text = format!(
            "duration = 0.2
            lane_width = {lanes}
            soft_body = [{{ name = 'box', half_extents = [0.1, 0.2, 0.3], pressure = 1.2 }}]
            expect = [{{ value = 'box.volume', at = 0, near = 0.048, tolerance = 1e-6 }}]"
        );
        Scene::parse(&text).unwrap().run().unwrap()
    });
    assert_eq!([one.info.lanes, four.info.lanes], [1, 4]);
    assert!(one.passed() && one.hash == four.hash, "{one}\n{four}");
}

/// With a hand of 0.1 kg, the climber's stiff link needs more substeps than Rapier's four to sink by the
/// right 79.1 · 9.81 / 1e5 = 7.76 mm.
#[test]
fn the_substeps_asked_of_rapier_can_be_limited() {
    let climber = std::fs::read_to_string("tests/scenes/climber.toml").unwrap();
    let climber = climber.replace("mass = 1,", "mass = 0.1,");
    let command = "[[command]]\nat = 0\ndo = 'stretch.set_max_rapier_substeps'\nsubsteps = 0";
    let [free, by_key, by_command] =
        [climber.clone(), format!("max_rapier_substeps = 0\n{climber}"), climber + command]
            .map(|text| Scene::parse(&text).unwrap().run().unwrap());
    let error = |report: &Report| (report.expectations[0].measured + 1.00776).abs();
    assert!(error(&free) < 5e-5 && error(&by_key) > 3e-4, "{free}\n{by_key}");
    assert_eq!(by_key.hash, by_command.hash);
}
