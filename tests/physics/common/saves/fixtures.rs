//! A save of each released format still opens, whole. The files in `tests/saves` are never written again.

use std::path::PathBuf;

use super::lab::*;
use super::{Saved, assert_same, small_game};

const NEWEST: u32 = 2;
/// When the fixtures were saved, in s.
const AGE: f32 = 0.5;

fn path(format: u32, dim: usize, extension: &str) -> PathBuf {
    format!("{}/tests/saves/{format}-{dim}d.{extension}", env!("CARGO_MANIFEST_DIR")).into()
}

pub fn read(format: u32, dim: usize) -> Saved {
    let file = |extension| std::fs::read(path(format, dim, extension)).unwrap();
    Saved { world: file("world"), state: file("save") }
}

#[test]
#[ignore = "run once for a new format"]
fn write_the_newest_fixture() {
    let saved = Saved::of(&small_game(AGE));
    assert!(!path(NEWEST, DIM, "save").exists(), "format {NEWEST} has its fixture");
    std::fs::write(path(NEWEST, DIM, "world"), saved.world).unwrap();
    std::fs::write(path(NEWEST, DIM, "save"), saved.state).unwrap();
}

#[test]
fn the_format_that_is_written_has_a_fixture() {
    assert_eq!(Lab::new().host.save().unwrap()[..12], read(NEWEST, DIM).state[..12]);
}

/// The expected values follow from [`small_game`].
#[test]
fn every_fixture_opens_and_plays_on() {
    for format in 1..=NEWEST {
        let saved = read(format, DIM);
        let mut lab = saved.load().unwrap();
        if format == NEWEST {
            assert_same(&lab.host.save().unwrap(), &saved.state);
        }
        let stretch = lab.read();
        let sheet = stretch.cloth(stretch.cloth_named("sheet").unwrap()).unwrap();
        assert!(sheet.torn() > 0 && sheet.user_data() == u128::MAX);
        assert_near(sheet.mass(), 1.0, 1e-4);
        let (hoist, hero) =
            (stretch.rope_named("hoist").unwrap(), stretch.grip_named("hero").unwrap());
        let (brace, brick) =
            (stretch.link_named("brace").unwrap(), stretch.soft_shell_named("brick").unwrap());
        assert_near(lab.rope(hoist).rest_length(), 4.0 - 0.25 * AGE, 1e-3);
        assert!(lab.link(brace).plastic_set() > 0.0);
        let climbed = lab.grip(hero).distance();

        lab.run(2.0);
        assert_near(lab.rope(hoist).rest_length(), 4.0 - 0.25 * (AGE + 2.0), 1e-3);
        assert_near(climbed - lab.grip(hero).distance(), 0.3 * 2.0, 0.02);
        assert_near(lab.link(brace).force(), 20.0 * G, 0.02);
        assert_near(lab.shell(brick).volume_ratio(), 1.5, 0.05);
        assert_eq!(lab.count(EventKind::Yield) + lab.count(EventKind::Fault), 0);
        let joint = lab.host.world().impulse_joints().find(|it| !lab.read().owns_joint(&it.1.data));
        let load = lab.host.capability::<JointStrength>().unwrap().load(joint.unwrap().0);
        assert_near(load.unwrap().force, 3.0 * G, 0.02);
    }
}

/// Format 1 had no settings, so they are worked back from the values in effect.
#[test]
fn a_save_of_format_1_has_the_settings_that_its_objects_were_built_with() {
    let (old, new) = (read(1, DIM).load().unwrap(), small_game(AGE));
    macro_rules! compare {
        ($all:ident, $setting:ident) => {
            assert!(old.read().$all().len() > 0);
            for ((_, old), (_, new)) in old.read().$all().zip(new.read().$all()) {
                for &setting in $setting::ALL {
                    match (old.setting(setting), new.setting(setting)) {
                        (SettingValue::Number(a), SettingValue::Number(b)) => {
                            assert!((a - b).abs() <= 1e-3 * b.abs(), "{setting:?}: {a} and {b}")
                        }
                        (a, b) => assert_eq!(a, b, "{setting:?}"),
                    }
                }
            }
        };
    }
    compare!(links, LinkSetting);
    compare!(ropes, RopeSetting);
    compare!(cloths, ClothSetting);
    compare!(soft_shells, SoftShellSetting);
}

#[test]
fn a_save_of_format_1_is_saved_again_in_the_newest_and_goes_on_alike() {
    let mut old = read(1, DIM).load().unwrap();
    let saved = Saved::of(&old);
    assert_eq!(saved.state[8..12], NEWEST.to_le_bytes());
    let mut new = saved.load().unwrap();
    old.run(1.0);
    new.run(1.0);
    assert!(old.bits() == new.bits());
}
