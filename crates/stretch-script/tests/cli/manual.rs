//! The manual keeps up with the format.

use std::collections::BTreeSet;

use stretch_script::{Scene, find_scenes, json_schema};

use super::*;

const MANUAL: &str = include_str!("../../../../docs/scenes.md");

/// Adds every key, keyword and command that `schema` has.
fn add_words(schema: &Value, words: &mut BTreeSet<String>) {
    words.extend(schema["properties"].as_object().into_iter().flat_map(|it| it.keys().cloned()));
    let keywords = schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]);
    words.extend(keywords.filter_map(Value::as_str).map(String::from));
    match schema {
        Value::Object(parts) => parts.values().for_each(|part| add_words(part, words)),
        Value::Array(parts) => parts.iter().for_each(|part| add_words(part, words)),
        _ => {}
    }
}

#[test]
fn it_has_every_key_command_and_quantity() {
    let mut words = BTreeSet::new();
    add_words(&serde_json::from_str(&json_schema()).unwrap(), &mut words);
    for path in find_scenes("../../tests/scenes").unwrap() {
        for quantity in Scene::load(path).unwrap().start().unwrap().quantities() {
            words.extend(quantity.rsplit('.').find(|part| !"xyz".contains(part)).map(String::from));
        }
    }
    let known =
        BTreeSet::from_iter(MANUAL.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)));
    // The events have a page of their own.
    words.retain(|word| !known.contains(word.as_str()) && !word.contains(':'));
    assert!(words.is_empty(), "docs/scenes.md lacks {words:?}");
}

#[test]
fn its_sample_passes() {
    let sample = MANUAL.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    Scene::parse(sample).unwrap().assert_passes();
}
