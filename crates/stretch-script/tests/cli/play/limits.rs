//! What the playground admits.

use std::path::Path;

use stretch_script::SceneError;
use stretch_script::play::{Bundle, MAX_TEXT, Trial};

use super::*;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
const CLOTH: &str = "[[cloth]]\nname = 'it'\nnu = 4\nnv = 4\nspacing = 0.1\n";

fn meshes() -> Bundle {
    let mut bundle = Bundle::default();
    for name in ["ring.obj", "bear.obj", "mannequin.glb"] {
        let bytes = std::fs::read(format!("{EXAMPLES}/meshes/{name}")).unwrap();
        bundle.insert(&format!("../meshes/{name}"), &bytes);
    }
    bundle
}

fn admit(text: &str) -> Result<(), SceneError> {
    let mut trial = Trial::new(text, &meshes())?;
    while trial.step()? {}
    Ok(())
}

#[track_caller]
fn assert_refused(tables: &str, line: Option<usize>, cause: &str) {
    let error = admit(&format!("duration = 100\n{tables}")).unwrap_err();
    assert!(error.line == line && error.message.contains(cause), "{error}");
}

#[test]
fn every_sample_is_admitted_with_its_meshes_in_memory() {
    for entry in Path::new(EXAMPLES).join("scenes").read_dir().unwrap() {
        let path = entry.unwrap().path();
        assert_eq!(admit(&std::fs::read_to_string(&path).unwrap()), Ok(()), "{path:?}");
    }
}

#[test]
fn a_file_that_is_not_in_the_bundle_is_not_looked_for_on_the_disk() {
    let on_disk = format!("[[soft_body]]\nmesh = '{EXAMPLES}/meshes/ring.obj'");
    assert_refused(&on_disk, Some(2), "does not have this file");
    assert_refused("[[skeleton]]\nmodel = 'hero.glb'", Some(3), "../meshes/mannequin.glb");
}

#[test]
fn a_scene_that_is_too_large_is_refused_at_the_table_that_makes_it_so() {
    assert_refused(&"#".repeat(MAX_TEXT), None, "bytes long");
    assert_refused(&"[[body]]\n".repeat(501), Some(502), "501 bodies");
    let chain = "[[chain]]\nfrom = [0, 0, 0]\nto = [9, 0, 0]\nsegments = 600";
    assert_refused(chain, Some(2), "600 bodies");
    let late = "[[cloth]]\nat = 50\nnu = 2000\nnv = 2000\nspacing = 0.1";
    assert_refused(&format!("{CLOTH}{late}"), Some(7), "4000016 particles");
    assert_refused("[[soft_body]]\nradius = 1\nsubdivisions = 5", Some(2), "10242 particles");
    let rope = "[[rope]]\nfrom = [0, 0, 0]\nto = [9, 0, 0]\nsegments = 16000";
    assert_refused(rope, Some(2), "16001 particles");
}

#[test]
fn a_setting_that_multiplies_the_work_is_refused_wherever_and_however_it_is_set() {
    for key in ["effort", "solver_iterations", "max_rapier_substeps", "WORK_LIMIT"] {
        assert_refused(&format!("{key} = 40000000"), Some(2), "in the playground");
    }
    assert_refused(&format!("{CLOTH}substeps = 1000"), Some(7), "at most 128");
    for (keys, line, cause) in [
        ("do = 'stretch.set_work_limit'", 7, "cannot lift the work limit"),
        ("DO = 'Stretch.Set_Work_Limit'", 7, "cannot lift the work limit"),
        ("do = 'stretch.set_work_limit'\noperations = 40000000", 10, "at most 32000000"),
        ("do = 'cloth.set_effort'\ncloth = 'it'\neffort = 9.5", 11, "at most 4"),
        ("do = 'cloth.set'\ncloth = 'it'\nsetting = 'substeps'\nvalue = 999", 7, "at most 128"),
    ] {
        assert_refused(&format!("{CLOTH}[[command]]\nat = 50\n{keys}"), Some(line), cause);
    }
}

#[test]
fn a_trial_finds_a_costly_object_that_comes_late() {
    let rope =
        "[[rope]]\nat = 90\nfrom = [0, 0, 0]\nto = [8000, 0, 0]\nsegments = 9000\neffort = 4";
    let tables = format!("effort = 4\n{rope}\nfix_from = true");
    assert_refused(&tables, None, "at 90.00 s, a step is");
}

#[test]
fn left_alone_a_sandbox_ends_on_the_hash_of_a_run() {
    let scene = Scene::parse(&format!("duration = 0.5\nwind = [3, 0, 1]\n{CLOTH}")).unwrap();
    let mut sandbox = Sandbox::new(scene.clone()).unwrap();
    run(&mut sandbox, 0.4);
    assert_eq!(sandbox.final_hash(), None);
    run(&mut sandbox, 0.4);
    assert_eq!(sandbox.final_hash(), Some(scene.run().unwrap().hash));
}
