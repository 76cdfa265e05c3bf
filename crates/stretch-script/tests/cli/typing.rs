//! Scene files as people type and save them.

use super::*;

const SCENE: &str = r#"duration = 1.0
quality = "high"

[[body]]
name = "bob"
kind = "dynamic"
position = [0.0, -1.0, 0.0]
shape = { ball = 0.1 }

[[rope]]
name = "line"
from = [0.0, 0.0, 0.0]
to = [0.0, -1.0, 0.0]
fix_from = true
b = "bob"

[[command]]
at = 0.5
do = "rope.detach"
rope = "line"
end = "to"

[[expect]]
value = "bob.position.y"
max = -2.0
"#;

#[test]
fn other_spellings_give_the_same_result() {
    let outcome = |file: &str, scene: &str| {
        let output = stretch(&folder("spelling", &[(file, scene)]), &format!("run {file} --json"));
        assert_eq!((output.status, &*output.stderr), (0, ""), "{scene}");
        let report: Value = serde_json::from_str(&output.stdout).unwrap();
        let verdict = &report["expectations"][0];
        [&report["hash"], &verdict["line"], &verdict["measured"]].map(Value::clone)
    };
    let plain = outcome("a.toml", SCENE);
    for scene in [
        format!("\u{feff}{}", SCENE.replace('\n', "\r\n")),
        SCENE.replace(".0", ""),
        SCENE.to_uppercase().replace("TRUE", "true"),
        SCENE.replace("bob", "重り é").replace("line", "שורה"),
    ] {
        assert_eq!(outcome("scènes/振り子.toml", &scene), plain, "{scene}");
    }
}

#[test]
fn a_slip_gets_its_line_and_a_suggestion() {
    for (right, wrong, line, advice) in [
        ("duration", "duraton", 1, "did you mean `duration`?"),
        ("duration ", "duration\u{a0}", 1, "the line is \"duration\\u{a0}= 1.0\""),
        ("fix_from = true", "hardening = 0.1", 14, "without `yield_strain`"),
        ("high", "hihg", 2, "did you mean \"high\"?"),
        ("[[body]]", "[body]", 4, "did you mean `[[body]]`?"),
        ("kind", "colour", 6, "its keys are name, kind,"),
        ("kind", "Name", 6, "`name` is given twice"),
        ("kind", "dt", 6, "goes above the first table"),
        ("[0.0, -1.0, 0.0]", "[0, -1]", 7, "did you mean `dim = 2`?"),
        ("ball", "bal", 8, "did you mean `ball`?"),
        ("0.1", "'0.1'", 8, "`ball` is \"0.1\", but must be a number"),
        ("[[rope]]", "[[ropes]]", 10, "did you mean `rope`?"),
        ("b = \"bob\"", "b = \"Bob\"", 15, "did you mean \"bob\"?"),
        ("rope.detach", "rope.detatch", 19, "did you mean \"rope.detach\"?"),
        ("rope = \"line\"", "rope = \"lnie\"", 20, "did you mean \"line\"?"),
        ("bob.position", "bop.position", 24, "did you mean \"bob\"?"),
        ("bob.position", "bob.postion", 24, "did you mean \"position\"?"),
        ("shape = { ball = 0.1 }", "friction = 1", 8, "no meaning without a `shape`"),
        ("quality = \"high\"", "gusts = { strength = 1, period = 1 }", 2, "without `wind`"),
    ] {
        let scene = format!("\u{feff}{}", SCENE.replacen(right, wrong, 1).replace('\n', "\r\n"));
        let Output { status, stderr, .. } =
            stretch(&folder("slip", &[("a.toml", &scene)]), "run a.toml");
        let placed = stderr.starts_with(&format!("error: a.toml:{line}: "));
        assert!(status == 2 && placed && stderr.contains(advice), "{wrong}: {stderr}");
    }
}

#[test]
fn a_file_that_is_too_large_or_not_utf8_is_refused() {
    let folder = folder("unreadable", &[("large.toml", &"#".repeat((16 << 20) + 1))]);
    std::fs::write(folder.join("wide.toml"), b"\xff\xfed\0").unwrap();
    assert!(stretch(&folder, "run large.toml").stderr.contains("over the limit of 16 MiB"));
    assert!(stretch(&folder, "run wide.toml").stderr.contains("save it as UTF-8"));
}
