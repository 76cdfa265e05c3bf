//! What worked with a release still works. `tests/releases/README.md` describes the files.

mod schema;

use std::collections::BTreeSet;

use rapier_stretch::ObjectHandle;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use stretch_script::{Scene, find_scenes};

use super::*;

type StretchCommand = rapier_stretch::Command<[f32; 3]>;

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/releases");

/// The folder of each release.
fn releases() -> Vec<PathBuf> {
    let entries = Path::new(RELEASES).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folders = Vec::from_iter(entries.filter(|path| path.is_dir()));
    assert!(!folders.is_empty(), "there is no release to check");
    folders
}

fn scenes() -> impl Iterator<Item = PathBuf> {
    releases().into_iter().flat_map(|release| find_scenes(release.join("scenes")).unwrap())
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> T {
    serde_json::from_str(&read(path)).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// A scene as plain data, in lower case.
fn read_toml(path: &Path) -> Value {
    toml::from_str(&read(path).to_lowercase()).unwrap()
}

#[track_caller]
fn assert_within(part: &BTreeSet<String>, whole: &BTreeSet<String>, complaint: &str) {
    let rest = Vec::from_iter(part.difference(whole));
    assert!(rest.is_empty(), "{complaint}: {rest:#?}");
}

/// A warning would mean that a part of the scene no longer has an effect.
#[test]
fn scenes_load_whole_and_pass() {
    for path in scenes() {
        let report = Scene::load(&path).and_then(|scene| scene.run());
        let report = report.unwrap_or_else(|error| panic!("{error}"));
        assert!(report.passed() && report.warnings.is_empty(), "{}\n{report}", path.display());
        let written = read_toml(&path)["expect"].as_array().unwrap().len();
        assert_eq!(report.expectations.len(), written, "{}", path.display());
    }
}

/// A game may keep commands in a log, or send them to a peer with a later version.
#[test]
fn serialised_commands_keep_every_argument() {
    for release in releases() {
        for old in read_json::<Vec<Value>>(&release.join("commands.json")) {
            let command = StretchCommand::deserialize(&old);
            let new = serde_json::to_value(command.unwrap_or_else(|why| panic!("{old}: {why}")));
            let (new, mut arguments) = (new.unwrap(), old.as_object().unwrap().iter());
            assert!(arguments.all(|(key, value)| new[key] == *value), "{old} became {new}");
        }
    }
}

/// MessagePack writes the arguments without their names, so their order counts too.
#[test]
fn compact_commands_mean_the_same() {
    for release in releases() {
        let named: Vec<StretchCommand> = read_json(&release.join("commands.json"));
        for compact in read_json::<Vec<StretchCommand>>(&release.join("compact-commands.json")) {
            assert!(named.contains(&compact), "{compact:?} is not in commands.json");
        }
    }
}

/// A game keeps handles beside its saves.
#[test]
fn serialised_handles_are_the_same() {
    for release in releases() {
        let old: Value = read_json(&release.join("handles.json"));
        let handles = Vec::<ObjectHandle>::deserialize(&old).unwrap();
        assert_eq!(serde_json::to_value(handles).unwrap(), old);
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CommandLine {
    /// `OUT` stands for a new file.
    arguments: String,
    #[serde(default)]
    status: i32,
    /// A part of the standard output.
    #[serde(default)]
    prints: String,
    /// A part of `OUT`.
    writes: Option<String>,
}

#[test]
fn command_lines_do_what_they_did() {
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("released-command-line.out");
    for release in releases() {
        for line in read_json::<Vec<CommandLine>>(&release.join("command-lines.json")) {
            let _ = std::fs::remove_file(&out);
            let CommandLine { arguments, status, prints, writes } = line;
            let words =
                arguments.split(' ').map(|it| if it == "OUT" { &out } else { Path::new(it) });
            let mut command = Command::new(env!("CARGO_BIN_EXE_stretch"));
            let output = command.current_dir(&release).args(words).output().unwrap();
            let did_so = output.status.code() == Some(status)
                && String::from_utf8_lossy(&output.stdout).contains(&prints)
                && writes.is_none_or(|text| read(&out).contains(&text));
            assert!(did_so, "stretch {arguments}: {output:?}");
        }
    }
}

/// The path and type of every field that is not null, such as `.events[].time: number`.
fn fields(value: &Value, path: &str) -> BTreeSet<String> {
    let leaf = |kind| BTreeSet::from([format!("{path}: {kind}")]);
    match value {
        Value::Object(parts) => {
            parts.iter().flat_map(|(key, part)| fields(part, &format!("{path}.{key}"))).collect()
        }
        Value::Array(parts) => {
            parts.iter().flat_map(|it| fields(it, &format!("{path}[]"))).collect()
        }
        Value::Bool(_) => leaf("boolean"),
        Value::Number(_) => leaf("number"),
        Value::String(_) => leaf("string"),
        Value::Null => BTreeSet::new(),
    }
}

#[test]
fn json_output_keeps_every_field() {
    for release in releases() {
        for verb in ["run", "test"] {
            let old = read_json(&release.join(format!("outcomes/{verb}.json")));
            let new = stretch(&release, &format!("{verb} outcomes/reported.toml --json")).stdout;
            let new = serde_json::from_str(&new).unwrap();
            assert_within(&fields(&old, ""), &fields(&new, ""), &format!("`{verb} --json` lacks"));
        }
    }
}
