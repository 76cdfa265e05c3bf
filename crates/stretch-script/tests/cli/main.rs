//! The `stretch` command, run as a user would.

mod from_rust;
mod idle;
mod manual;
mod models;
mod mutations;
mod outputs;
mod play;
mod releases;
mod typing;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A 1 kg weight on a wire that holds 5 N.
const WORLD: &str = r#"duration = 1

[[body]]
name = "bob"
position = [0, -1, 0]
shape = { ball = 0.1 }

[[link]]
name = "wire"
anchor_a = [0, 0, 0]
b = "bob"
break_force = 5
"#;
const HOLDS: &str = "[[expect]]\nevent = \"stretch:break\"\ncount = 1\n";
const FAILS: &str = "[[expect]]\nvalue = \"bob.position.y\"\nduring = [0, 1]\nmin = -2\n";

struct Output {
    status: i32,
    stdout: String,
    stderr: String,
}

/// A fresh folder that holds `files`.
fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_dir_all(&folder);
    for (name, text) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn stretch(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stretch"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    Output {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[test]
fn run_prints_events_and_exits_by_its_expectations() {
    let (holds, fails) = (format!("{WORLD}{HOLDS}"), format!("{WORLD}{FAILS}"));
    let folder =
        folder("run", &[("holds.toml", &holds), ("fails.toml", &fails), ("plain.toml", WORLD)]);

    let output = stretch(&folder, "run holds.toml");
    assert_eq!(output.status, 0);
    assert!(
        output.stdout.contains("stretch:break  wire")
            && output.stdout.ends_with("1 passed, 0 failed\n")
    );

    let output = stretch(&folder, "run fails.toml");
    assert_eq!(output.status, 1);
    assert!(output.stdout.contains(
        "FAIL fails.toml:13: bob.position.y from 0 to 1 s: expected at least -2, measured -2.0"
    ));

    assert_eq!(stretch(&folder, "run plain.toml").status, 0);
    assert_eq!(stretch(&folder, "run missing.toml").status, 2);
    assert_eq!(stretch(&folder, "run plain.toml --no-such-flag").status, 2);
}

#[test]
fn json_is_one_object_with_a_hash_of_the_final_state() {
    let scene = format!("{WORLD}{HOLDS}[[command]]\nat = 0\ndo = \"stretch.info\"\n");
    let other = scene.replace("break_force = 5", "break_force = 8");
    let folder = folder("json", &[("a.toml", &scene), ("b.toml", &other)]);
    let run =
        |arguments| serde_json::from_str::<Value>(&stretch(&folder, arguments).stdout).unwrap();

    let report = run("run a.toml --json");
    assert_eq!(report["events"][0]["event"], "stretch:break");
    assert_eq!(report["expectations"][0]["passed"], true);
    assert_eq!(report["replies"][0]["info"]["links"][0]["name"], "wire");
    assert_eq!(report["info"]["links"], Value::Array(Vec::new()));
    assert_eq!(report, run("run a.toml --json --html a.html"));
    assert_ne!(report["hash"], run("run b.toml --json")["hash"]);
}

#[test]
fn the_replay_holds_the_motion_and_keeps_names_as_text() {
    let scene = WORLD.replace("wire", "</script><b>");
    let folder = folder("html", &[("a.toml", &scene)]);
    assert_eq!(stretch(&folder, "run a.toml --html a.html").status, 0);

    let page = std::fs::read_to_string(folder.join("a.html")).unwrap();
    assert!(!page.contains("<b>"));
    let data = page.split("id=\"data\">").nth(1).unwrap().split("</script>").next().unwrap();
    let data: Value = serde_json::from_str(data).unwrap();
    let styles = |frame: usize| {
        data["frames"][frame][1].as_array().unwrap().iter().map(|f| f["style"].clone())
    };
    assert!(styles(0).eq(["body", "link"]) && styles(30).eq(["body"]));
    assert!(data["log"].as_str().unwrap().contains("</script><b>"));
}

#[test]
fn test_searches_folders_and_counts_scenes() {
    let (holds, fails) = (format!("{WORLD}{HOLDS}"), format!("{WORLD}{FAILS}"));
    let files = [
        ("good/a.toml", &*holds),
        ("good/deep/b.toml", &holds),
        ("good/notes.txt", "not a scene"),
        ("fails.toml", &fails),
        ("plain.toml", WORLD),
        ("empty/notes.txt", ""),
    ];
    let folder = folder("test", &files);
    let outcome = |arguments| {
        let output = stretch(&folder, arguments);
        (output.status, output.stdout.lines().last().unwrap_or_default().to_owned())
    };
    assert_eq!(outcome("test good"), (0, "2 passed, 0 failed".into()));
    assert_eq!(outcome("test good fails.toml"), (1, "2 passed, 1 failed".into()));
    assert_eq!(outcome("test plain.toml good"), (2, "2 passed, 1 failed".into()));
    assert_eq!(outcome("test empty").0, 2);

    let summary: Value =
        serde_json::from_str(&stretch(&folder, "test good fails.toml --json").stdout).unwrap();
    assert_eq!(
        (&summary["passed"], &summary["scenes"][2]["status"]),
        (&2.into(), &"failed".into())
    );
}

#[test]
fn the_value_of_something_that_is_gone_fails() {
    let scene = format!("{WORLD}[[expect]]\nvalue = \"wire.force\"\nstat = \"max\"\nmax = 100\n");
    let output = stretch(&folder("gone", &[("a.toml", &scene)]), "run a.toml");
    assert!(output.status == 1 && output.stdout.contains("measured NaN"));
}

/// The stone is at −½·g·t², so lowest at the end. The wire breaks in the first step.
#[test]
fn a_failure_has_its_band_and_its_time() {
    let scene = format!(
        "{WORLD}[[body]]\nname = 'stone'
        [[expect]]\nvalue = 'stone.position.y'\nduring = [0, 0.5]\nstat = 'min'\nmin = -1
        [[expect]]\nevent = 'stretch:break'\ncount = 0"
    );
    let output = stretch(&folder("when", &[("a.toml", &scene)]), "run a.toml --json");
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let [lowest, breaks] = [0, 1].map(|index| &report["expectations"][index]);
    assert_eq!([&lowest["min"], &lowest["max"]], [&Value::from(-1.0), &Value::Null]);
    assert_eq!([&lowest["passed"], &lowest["time"]], [&Value::from(false), &0.5.into()]);
    assert_eq!(breaks["time"], report["events"][0]["time"]);
}

#[test]
fn bad_input_is_named_with_its_line() {
    let edited = |from, to| WORLD.replacen(from, to, 1);
    let added = |table: &str| format!("{WORLD}{}", table.replace("; ", "\n"));
    for (scene, expected) in [
        (edited("duration = 1", "duration = -1"), ":1: `duration` is -1.0"),
        (edited("duration = 1", "duration = 1e6"), "from 1 to 10000000 steps of 0.016666668 s"),
        (edited("duration = 1", "duration = 0.001"), ":1: `duration` is 0.001"),
        (edited("duration", "lane_width = 3\nduration"), "one of [1, 4, 8, 16]"),
        (edited("shape", "collision_groups.filter = [0]\nshape"), ":6: `filter` is 0"),
        (
            edited("b = \"bob\"", "b = \"wire\""),
            ":11: `b` is \"wire\", but must be the name of a body,",
        ),
        (edited("duration = 1", ""), "the top level needs `duration`"),
        (edited("duration", "format = 2\nnew_key = 1\nduration"), ":1: `format` is 2"),
        (edited("duration", "dim = 4\nduration"), ":1: `dim` is 4"),
        (
            edited("duration", "dim = 2\nduration"),
            "`position` is [0.0, -1.0, 0.0], but must be 2 finite",
        ),
        (edited("break_force", "brake_force"), ":12: `link` has no key `brake_force`"),
        (edited("break_force = 5", "stiffness = nan"), ":12: `stiffness` is NaN"),
        (edited("shape", "mass = 0\nshape"), ":6: `mass` is 0.0"),
        (edited("ball = 0.1", "ball = -0.1"), ":6: `ball` is -0.1"),
        (edited("b = \"bob\"", "b = \"bbo\""), ":11: nothing is named \"bbo\""),
        (edited("\"wire\"", "\"bob\""), ":9: `name` is \"bob\", but must be unique"),
        (added("[[cloth]]; nu = 2; nv = 2; spacing = 1; pinned = [4]"), ":17: `pinned` is 4"),
        (added("[[command]]; at = 0; do = \"cloth.iron\""), ":15: `do` is \"cloth.iron\""),
        (
            added("[[command]]; at = 0; do = \"stretch.info\"; verbose = true"),
            ":16: `stretch.info` has no key `verbose`",
        ),
        (added("[[command]]; at = 2; do = \"stretch.info\""), ":14: `at` is 2.0"),
        (
            added("[[command]]; at = 0; do = \"rope.cut\"; rope = \"x\"; distance = 1"),
            ":16: no rope is named \"x\"",
        ),
        (added("[[command]]; at = 0; do = \"host.restore\""), ":13: `host.restore` needs"),
        (
            added(
                "[[rope]]; name = 'r'; at = 0.5; from = [0, 0, 0]; to = [1, 0, 0]; [[grip]]; rope = 'r'; on = 'bob'",
            ),
            ":19: `rope` is \"r\", but must be in the world at that time",
        ),
        (
            added(
                "[[cloth]]; name = 'c'; nu = 2; nv = 2; spacing = 1; [[expect]]; value = 'c.particle.4.speed'; min = 0",
            ),
            ":19: `value` is \"c.particle.4.speed\", but must be of a particle that \"c\" has",
        ),
        (added("[[expect]]; value = 'bob.point_at(1).speed'; min = 0"), "of a rope's point"),
        (added("[[expect]]; value = \"bob.colour\"; min = 0"), "position, velocity, speed"),
        (added("[[expect]]; value = \"bob.position\"; min = 0"), "one component"),
        (
            added("[[expect]]; value = \"bob.speed\"; near = 0"),
            ":13: a `value` needs `near` with `tolerance`",
        ),
        (added("[[expect]]; event = \"stretch:snap\""), ":14: `event` is \"stretch:snap\""),
        (
            added("[[expect]]; event = \"stretch:break\"; name = \"wier\""),
            ":15: nothing is named \"wier\"",
        ),
    ] {
        let output = stretch(&folder("bad", &[("a.toml", &scene)]), "run a.toml");
        assert!(
            output.stderr.starts_with("error: a.toml") && output.stderr.contains(expected),
            "{} lacks {expected}",
            output.stderr
        );
        assert_eq!((output.status, &*output.stdout), (2, ""));
    }
}
