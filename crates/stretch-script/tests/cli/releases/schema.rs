//! The scene format has only grown, and the releases' scenes use all of it.
//!
//! Schemas and scenes are both flattened to lines such as `.body[].mass: number`,
//! `.body[].kind = "fixed"` and `.command[](rope.cut).distance: number`.

use stretch_script::json_schema;

use super::*;

#[derive(Default)]
struct Format {
    /// Each type and keyword that a key may have.
    allowed: BTreeSet<String>,
    /// The path of each table.
    tables: BTreeSet<String>,
    /// Each key that must be given, after the path of its table.
    required: BTreeSet<(String, String)>,
}

impl Format {
    fn of(schema: &Value) -> Self {
        let mut format = Self::default();
        format.add(schema, "");
        format
    }

    fn add(&mut self, schema: &Value, path: &str) {
        let list = |key| schema[key].as_array().into_iter().flatten();
        list("anyOf").chain(list("oneOf")).for_each(|choice| self.add(choice, path));
        self.allowed.extend(list("enum").map(|word| format!("{path} = {word}")));
        match schema["type"].as_str() {
            Some("array") => self.add(&schema["items"], &format!("{path}[]")),
            Some("object") => {
                let path = with_verb(path, &schema["properties"]["do"]["const"]);
                for (key, part) in schema["properties"].as_object().unwrap() {
                    self.add(part, &format!("{path}.{key}"));
                }
                self.required.extend(list("required").map(|key| (path.clone(), key.to_string())));
                self.tables.insert(path);
            }
            // An integer may stand for any number.
            Some("number") => {
                self.allowed.extend([format!("{path}: number"), format!("{path}: integer")]);
            }
            Some(kind) => self.allowed.extend([format!("{path}: {kind}")]),
            None => {}
        }
    }
}

/// The path of a table, with its `do` if it is a command.
fn with_verb(path: &str, verb: &Value) -> String {
    verb.as_str().map_or(path.into(), |verb| format!("{path}({verb})"))
}

/// The lines of [`Format::allowed`] that `value` is an example of.
fn used_by(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(parts) => {
            let path = with_verb(path, &value["do"]);
            parts.iter().flat_map(|(key, part)| used_by(part, &format!("{path}.{key}"))).collect()
        }
        Value::Array(parts) => {
            parts.iter().flat_map(|it| used_by(it, &format!("{path}[]"))).collect()
        }
        Value::Bool(_) => vec![format!("{path}: boolean")],
        Value::String(_) => vec![format!("{path}: string"), format!("{path} = {value}")],
        // `inf` is read as null.
        Value::Number(_) | Value::Null => {
            vec![format!("{path}: number"), format!("{path}: integer")]
        }
    }
}

fn released() -> impl Iterator<Item = Format> {
    releases().into_iter().map(|release| Format::of(&read_json(&release.join("schema.json"))))
}

#[test]
fn no_key_is_gone_or_has_become_required() {
    let new = Format::of(&serde_json::from_str(&json_schema()).unwrap());
    for old in released() {
        assert_within(&old.allowed, &new.allowed, "the schema no longer allows");
        let added = new.required.difference(&old.required);
        let added = Vec::from_iter(added.filter(|(table, _)| old.tables.contains(table)));
        assert!(added.is_empty(), "the schema has come to require {added:#?}");
    }
}

#[test]
fn the_scenes_use_every_key_keyword_and_command() {
    let used = scenes().flat_map(|path| used_by(&read_toml(&path), "")).collect();
    released().for_each(|format| assert_within(&format.allowed, &used, "no scene has"));
}
