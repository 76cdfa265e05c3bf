//! The same scenes, from a user's own `#[test]`.

use stretch_script::{Scene, assert_passes};

use super::*;

fn panic_of(test: impl FnOnce() + std::panic::UnwindSafe) -> String {
    *std::panic::catch_unwind(test).unwrap_err().downcast().unwrap()
}

#[test]
fn one_call_plays_a_folder_and_lists_all_that_is_wrong() {
    let (holds, fails) = (format!("{WORLD}{HOLDS}"), format!("{WORLD}{FAILS}"));
    let files =
        [("good/a.toml", &*holds), ("b.toml", &fails), ("c.toml", WORLD), ("d.toml", "dt = 'x'")];
    let folder = folder("from-rust", &files);
    assert_passes(folder.join("good"));
    assert_passes(folder.join("good/a.toml"));

    let message = panic_of(|| assert_passes(&folder));
    for part in [
        "b.toml:13: bob.position.y from 0 to 1 s: expected at least -2, measured -2.0",
        " at 0.467 s\n",
        "c.toml: a test needs at least one [[expect]]",
        "d.toml:1: `dt` is \"x\"",
    ] {
        assert!(message.contains(part) && !message.contains("a.toml"), "{message} lacks {part}");
    }
    assert!(panic_of(|| assert_passes(folder.join("missing"))).contains("missing: "));
}

#[test]
fn a_scene_in_a_string_fails_with_its_line() {
    let scene = Scene::parse(&format!("{WORLD}{FAILS}")).unwrap();
    assert!(panic_of(|| scene.assert_passes()).contains("FAIL line 13: "));
}

#[test]
fn a_run_tells_a_slip_from_what_is_gone() {
    let scene = Scene::parse(WORLD).unwrap();
    let mut run = scene.start().unwrap();
    assert_eq!(run.value("wire.length"), Ok(1.0));
    run.finish().unwrap();
    assert!(run.value("wire.length").unwrap().is_nan());
    assert!(run.value("wire.lenght").unwrap_err().message.contains("did you mean \"length\"?"));
}
