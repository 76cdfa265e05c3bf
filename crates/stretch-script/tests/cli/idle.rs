//! What has no effect is refused or warned about, and never passed over.

use super::*;

const CLOTH: &str = "[[cloth]]; nu = 2; nv = 2; spacing = 1";
const ROPE: &str = "[[rope]]; name = 'r'; from = [0, 0, 0]; to = [1, 0, 0]";

/// Runs `WORLD` between two runs of lines, which semicolons part.
fn run_between(test: &str, above: &str, below: &str) -> Output {
    let scene = format!("{above}; {WORLD}{below}\n{HOLDS}").replace("; ", "\n");
    stretch(&folder(test, &[("a.toml", &scene)]), "test a.toml")
}

#[test]
fn what_the_rest_of_a_scene_makes_idle_is_warned_about() {
    let command = "[[command]]; at = 0; do = 'rope.reel'; rope = 'r'; ratchet = true; speed = 0";
    let reel = format!("{ROPE}; fix_from = true; {command}");
    let two_cloths = format!("{CLOTH}; collide_objects = true; {CLOTH}");
    for (above, below, warning) in [
        ("wind = [1, 0, 0]", "", ":1: `wind` has no effect without a rope or a cloth"),
        (
            "gravity = [0, -1, 0]; gravity_field.uniform = [0, -9, 0]",
            "",
            ":1: `gravity` has no effect beside",
        ),
        ("", &reel, ":23: `ratchet` has no effect without `max_force`"),
        ("particle_budget = 9", "", ":1: `particle_budget` has no effect"),
        ("particle_budget = 3", CLOTH, ": 4 cloth particles were not stepped"),
        ("quality = 'low'; effort = 1; particle_budget = 9", CLOTH, ":1: `quality` has no effect"),
        ("", "hardening = 0.1", ":14: `hardening` has no effect without `yield_strain`"),
        ("", "[[body]]; kind = 'fixed'; mass = 2", ":16: `mass` has no effect on a body that"),
        ("", "[[body]]; shape.ball = 1; sensor = true; friction = 1", ":17: `friction` has no"),
        ("", &two_cloths, ":18: `collide_objects` has no effect unless a second"),
        ("", "[[command]]; at = 0; do = 'gravity.set'", ":14: `gravity.set` has no effect"),
        ("", "[[command]]; at = 1; do = 'body.remove'; body = 'bob'", ":15: `at` is the scene's"),
    ] {
        let Output { status, stdout, .. } = run_between("warned", above, below);
        let once = stdout.matches("warning: ").count() == 1;
        assert!(status == 0 && once && stdout.contains(&format!("a.toml{warning}")), "{stdout}");
    }
    assert!(!run_between("warned", "", CLOTH).stdout.contains("warning"));
}

#[test]
fn what_an_object_cannot_be_stepped_with_is_warned_about() {
    let cube = "[[solid]]; name = 'it'; half_extents = [0.1, 0.1, 0.1]; cell_size = 0.2";
    let ball = "[[soft_body]]; name = 'it'; radius = 0.3; mass = 2; subdivisions = 1";
    for (below, warning) in [
        (format!("{ROPE}; fix_from = true; clamp_from = true"), "`clamp_from` has no effect"),
        (format!("{cube}; viscosity = 1e9"), "% of its `viscosity`"),
        (format!("{ball}; gas_pressure = 1e12"), "% of its `gas_pressure`"),
    ] {
        let Output { status, stdout, stderr } = run_between("unmet", "", &below);
        let once = stdout.matches("warning: ").count() == 1;
        assert!(status == 0 && once && stdout.contains(warning), "{stdout}{stderr}");
    }
}

#[test]
fn what_lacks_the_key_that_it_builds_on_is_refused() {
    let push = "[[command]]; at = 0; do = 'body.set_force'; body = 'wall'; force = [1, 0, 0]";
    for (below, error) in [
        (
            format!("{ROPE}; [[grip]]; rope = 'r'; on = 'bob'; stands_for = 'bob'"),
            ":21: `stands_for`",
        ),
        (format!("[[body]]; name = 'wall'; kind = 'fixed'; {push}"), ":20: `body` is \"wall\""),
        (
            format!(
                "{ROPE}; at = 0.5; a = 'bob'; [[command]]; at = 0; do = 'body.remove'; body = 'bob'"
            ),
            ":19: `a` is \"bob\", but must be a body that has not been removed",
        ),
        ("[[expect]]; event = 'stretch:tear'; name = 'wire'; count = 0".into(), ":15: `event` is"),
        ("[[body]]; collision_groups.filter = [1]".into(), ":15: `collision_groups` has no"),
        ("[[command]]; at = 0; do = 'wind.set_gusts'; strength = 1; period = 1".into(), "a wind"),
    ] {
        let Output { status, stderr, .. } = run_between("refused", "", &below);
        assert!(status == 2 && stderr.contains(error), "{stderr}");
    }
}
