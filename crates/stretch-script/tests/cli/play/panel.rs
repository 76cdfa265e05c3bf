//! Running, wind, materials and reloading.

use stretch_script::play::{Breeze, ClothPreset, Input, Watched};

use super::*;
use crate::{WORLD, folder};

const SPRING: &str = "[[body]]\nname = 'bob'\nposition = [0, -1 Z]\n\
                      [[link]]\nname = 'wire'\nanchor_a = [0, 0 Z]\nb = 'bob'\ndamping = 20\n";

#[test]
fn left_alone_every_sample_plays_as_it_does_in_a_run() {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/scenes");
    for entry in std::fs::read_dir(samples).unwrap() {
        let scene = Scene::load(entry.unwrap().path()).unwrap();
        let (mut plain, mut sandbox) =
            (scene.start().unwrap(), Sandbox::new(scene.clone()).unwrap());
        for _ in 0..20 {
            plain.step().unwrap();
            sandbox.step();
        }
        for path in plain.quantities().iter().filter(|path| path.ends_with(".speed")) {
            let name = path.strip_suffix(".speed").unwrap();
            assert!(
                sandbox.readings(name).contains(&("speed".into(), plain.value(path).unwrap())),
                "{path}"
            );
        }
    }
}

#[test]
fn a_scene_runs_past_its_end_and_past_a_command_that_fails() {
    let commands = "[[command]]\nat = 0.5\ndo = 'rope.cut'\nrope = 'line'\ndistance = 9\n\
                    [[command]]\nat = 0.95\ndo = 'rope.remove'\nrope = 'line'";
    for mut sandbox in both(&format!("{PENDULUM}{commands}")) {
        run(&mut sandbox, 3.0);
        assert!(log(&sandbox).starts_with("   0.500 s  line 20:"), "{}", log(&sandbox));
        assert_near(&sandbox, "bob.velocity.y", -2.05 * 9.81, 0.2);
    }
}

#[test]
fn a_soft_body_that_comes_late_shows_its_strain_and_is_let_go_at_a_rollback() {
    let tables = "[[soft_body]]\nname = 'it'\nat = 0.1\nradius = 0.3\npressure = 2\n\
                  [[command]]\nat = 0.2\ndo = 'host.snapshot'\n\
                  [[command]]\nat = 0.95\ndo = 'host.restore'";
    for mut sandbox in both(&format!("gravity = [0, 0 Z]\n{tables}")) {
        run(&mut sandbox, 0.9);
        let dim = if sandbox.status().flat { 2.0 } else { 3.0 };
        let swelling = read(&sandbox, "it.volume_ratio").powf(1.0 / dim) - 1.0;
        let strains = sandbox.strains(&sandbox.figures()[0]).unwrap();
        let mean = strains.iter().sum::<f32>() / strains.len() as f32;
        assert!((mean - swelling).abs() < 0.01, "{mean} against {swelling}");
        sandbox.input(Input::Grab("it".into(), at(0.0, 0.4)));
        assert!(sandbox.status().held.is_some());
        run(&mut sandbox, 0.2);
        assert_eq!((sandbox.status().held, log(&sandbox)), (None, String::new()));
    }
}

#[test]
fn switching_the_capability_off_drops_the_load() {
    for mut sandbox in both(PENDULUM) {
        sandbox.input(Input::Enable("stretch", false));
        run(&mut sandbox, 1.0);
        assert!(sandbox.status().capabilities.contains(&("stretch", false)));
        assert_near(&sandbox, "bob.velocity.y", -9.81, 0.01);
    }
}

#[test]
fn the_wind_blows_and_outlasts_a_restart() {
    let breeze = Breeze { velocity: at(15.0, 0.0), gusts: 0.1 };
    for mut sandbox in
        both("[[rope]]\nname = 'it'\nfrom = [0, 0 Z]\nto = [0, -1 Z]\nfix_from = true")
    {
        sandbox.input(Input::Wind(breeze));
        sandbox.restart();
        run(&mut sandbox, 0.5);
        assert_eq!(sandbox.status().breeze, breeze);
        assert!(read(&sandbox, "it.to.x") > 0.3);
    }
}

#[test]
fn a_link_is_retuned_at_once_and_stays_so_after_a_restart() {
    for mut sandbox in both(SPRING) {
        sandbox.set_material("wire", "stiffness", Some(100.0));
        sandbox.set_material("wire", "stiffness", Some(-1.0));
        assert!(log(&sandbox).contains("stiffness"));
        for _ in 0..2 {
            run(&mut sandbox, 2.0);
            assert_near(&sandbox, "wire.strain", 9.81 / 100.0, 1e-3);
            sandbox.restart();
        }
    }
}

/// The strain is `m·g / (E·A)`, for a rope of 1 cm radius.
#[test]
fn a_rope_takes_a_new_material_at_once_and_shows_its_strain() {
    for mut sandbox in both(PENDULUM) {
        sandbox.set_material("line#2", "youngs_modulus", Some(1e8));
        sandbox.set_material("line", "damping", Some(1500.0));

        run(&mut sandbox, 2.0);
        let (rope, expected) = (sandbox.figures().pop().unwrap(), 80.0 * 9.81 / 31416.0);
        let strains = sandbox.strains(&rope).unwrap();
        assert_eq!(strains.len(), rope.points.len());
        assert!(strains.iter().all(|strain| (strain - expected).abs() < 1e-3), "{strains:?}");
    }
}

/// Rubber weighs 1 kg/m², and its top threads carry all of that at 1,500 N/m.
#[test]
fn a_cloth_takes_a_new_fabric_and_a_bad_value_changes_nothing() {
    for mut sandbox in both(SHEET) {
        sandbox.set_fabric("sheet", ClothPreset::Rubber);
        run(&mut sandbox, 2.0);
        assert_near(&sandbox, "sheet.mass", 1.0, 1e-3);
        let top = sandbox.strains(&sandbox.figures()[0]).unwrap()[5];
        assert!((top - 9.81 / 1500.0).abs() < 2e-3, "{top}");

        sandbox.set_material("sheet", "mass", Some(-1.0));
        assert!(log(&sandbox).contains("mass"));
        sandbox.restart();
        assert_near(&sandbox, "sheet.mass", 1.0, 1e-3);
    }
}

#[test]
fn a_material_shows_the_defaults_that_act_and_a_cut_rope_shows_those_of_the_whole() {
    let cut = "[[command]]\nat = 0.1\ndo = 'rope.cut'\nrope = 'line'\ndistance = 1";
    for mut sandbox in both(&format!("{PENDULUM}{cut}")) {
        let find = |sandbox: &mut Sandbox, name, key| {
            let setting = sandbox.material(name).into_iter().find(|it| it.key == key).unwrap();
            (setting.value, setting.in_effect)
        };
        assert_eq!(find(&mut sandbox, "bob", "friction"), (None, Some(0.5)));
        assert_eq!(find(&mut sandbox, "line", "break_force"), (None, None));
        let mass = read(&sandbox, "line.mass");
        run(&mut sandbox, 0.2);
        let (value, in_effect) = find(&mut sandbox, "line#2", "mass");
        assert!(value.is_none() && (in_effect.unwrap() / mass - 1.0).abs() < 1e-3, "{in_effect:?}");
    }
}

#[test]
fn a_body_takes_a_new_mass_at_once() {
    for mut sandbox in both(SPRING) {
        run(&mut sandbox, 3.0);
        sandbox.set_material("bob", "mass", Some(2.0));
        run(&mut sandbox, 2.0);
        assert_near(&sandbox, "wire.force", 2.0 * 9.81, 0.05);
    }
}

#[test]
fn a_saved_file_is_reloaded_and_a_bad_one_keeps_the_old_scene() {
    let path = folder("watched", &[("a.toml", "duration =")]).join("a.toml");
    let mut watched = Watched::open(path.clone());
    assert!(watched.sandbox.is_none() && watched.error.is_some());

    std::fs::write(&path, WORLD).unwrap();
    assert!(watched.refresh() && watched.error.is_none());
    run(watched.sandbox.as_mut().unwrap(), 0.5);
    assert!(!watched.refresh());

    std::fs::write(&path, WORLD.replace("= 5", "= -5")).unwrap();
    assert!(!watched.refresh());
    assert_eq!(watched.error.as_ref().unwrap().line, Some(12));
    assert!(log(watched.sandbox.as_ref().unwrap()).contains("stretch:break"));

    std::fs::write(&path, WORLD.replace("= 5", "= 500")).unwrap();
    assert!(watched.refresh() && watched.error.is_none());
    assert_eq!(watched.sandbox.unwrap().time(), 0.0);
}

#[test]
fn a_solid_is_drawn_filled_and_its_warning_is_logged() {
    let steel = "[[solid]]\nname = 'steel'\nhalf_extents = [0.5, 0.5]\ncell_size = 0.5\nyoungs_modulus = 2e11";
    let mut sandbox =
        Sandbox::new(Scene::parse(&format!("dim = 2\nduration = 1\n{steel}")).unwrap()).unwrap();
    sandbox.step();
    assert!(sandbox.log().any(|line| line.contains("of its `youngs_modulus`")));
    let figure = &sandbox.figures()[0];
    let area = |&face: &[u32; 3]| {
        let [a, b, c] = figure.corners(face);
        0.5 * (b - a).cross(c - a).length()
    };
    assert!((figure.triangles.iter().map(area).sum::<f32>() - 1.0).abs() < 1e-3);
}
