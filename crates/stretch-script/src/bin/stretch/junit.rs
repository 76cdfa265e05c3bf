//! Results as JUnit XML, with a test case for each scene.

use crate::Status;
use crate::test::Outcome;

pub fn document(scenes: &[Outcome]) -> String {
    let count = |status| scenes.iter().filter(|scene| scene.status == status).count();
    let (tests, failures, errors) = (scenes.len(), count(Status::Failed), count(Status::BadInput));
    let time: f64 = scenes.iter().map(|scene| scene.seconds).sum();
    let cases: String = scenes.iter().map(case).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="stretch" tests="{tests}" failures="{failures}" errors="{errors}" time="{time:.3}">
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn case(scene: &Outcome) -> String {
    let (path, time) = (escape(&scene.path), scene.seconds);
    let trouble = match scene.status {
        Status::Passed => String::new(),
        Status::Failed => element("failure", scene.failures().map(ToString::to_string).collect()),
        Status::BadInput => element("error", scene.error.iter().cloned().collect()),
    };
    let warnings = Vec::from_iter(scene.warnings.iter().map(ToString::to_string));
    let output = match warnings.is_empty() {
        true => String::new(),
        false => format!("<system-out>{}</system-out>", escape(&warnings.join("\n"))),
    };
    let attributes = format!(r#"classname="stretch" name="{path}" file="{path}" time="{time:.3}""#);
    format!("    <testcase {attributes}>{trouble}{output}</testcase>\n")
}

/// An element that holds `lines`, with the first as its message.
fn element(tag: &str, lines: Vec<String>) -> String {
    let message = escape(lines.first().map_or("", String::as_str));
    format!(r#"<{tag} message="{message}">{}</{tag}>"#, escape(&lines.join("\n")))
}

/// Text for an element or an attribute. Characters that XML cannot hold are replaced.
fn escape(text: &str) -> String {
    let escape = |character| match character {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\t' | '\n' | '\r' => format!("&#{};", u32::from(character)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
