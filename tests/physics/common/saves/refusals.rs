//! A save that cannot be loaded is a clear error, and changes nothing.

use super::lab::*;
use super::{Saved, small_game};

/// Loads into a game in progress, which must be left as it was.
#[track_caller]
fn refusal(lab: &mut Lab, world: PhysicsWorld, state: &[u8]) -> StretchError {
    let before = Saved::of(lab);
    let error = lab.host.load(world, state).unwrap_err();
    let after = Saved::of(lab);
    assert!(after.world == before.world && after.state == before.state, "{error}");
    error
}

#[test]
fn a_save_that_is_cut_off_or_has_a_wrong_bit_is_refused() {
    let (saved, mut lab) = (Saved::of(&small_game(0.1)), small_game(0.0));
    let length = saved.state.len();
    for place in (0..32).chain((32..length).step_by(length / 16)) {
        let error = refusal(&mut lab, saved.world(), &saved.state[..place]);
        assert!(error.to_string().contains("cut off"), "{error}");
        let mut state = saved.state.clone();
        state[place] ^= 1 << (place % 8);
        let error = refusal(&mut lab, saved.world(), &state);
        assert!(matches!(error, StretchError::DamagedSave { .. } | StretchError::NewerSave { .. }));
    }
    let error = refusal(&mut lab, saved.world(), b"duration = 3");
    assert_eq!(error.to_string(), "the save is damaged: it does not begin as a save does");
}

#[test]
fn a_newer_save_is_refused() {
    let mut lab = small_game(0.0);
    let mut saved = Saved::of(&lab);
    saved.state[8] += 1;
    let error = refusal(&mut lab, saved.world(), &saved.state);
    assert_eq!(error.to_string(), "the save has format 3, but this release reads formats up to 2");
}

#[test]
fn a_save_of_over_a_gibibyte_is_refused_unread() {
    let error = refusal(&mut Lab::new(), PhysicsWorld::new(), &vec![0; (1 << 30) + 1]);
    assert!(error.to_string().starts_with("`the number of bytes in a save` is"), "{error}");
}

#[test]
fn a_save_of_another_world_is_refused() {
    let mut lab = small_game(0.1);
    let saved = Saved::of(&lab);
    type Change = fn(&mut PhysicsWorld);
    let changes: [(Change, &str); 4] = [
        (|world| *world = PhysicsWorld::new(), "bodies, but is being loaded with one of 0"),
        (PhysicsWorld::step, "the body [0, 0] at"),
        (|world| _ = world.insert_collider(cuboid(1.0, 1.0), None), "colliders"),
        (
            |world| {
                let joint = world.impulse_joints.iter().next().unwrap().0;
                world.remove_impulse_joint(joint);
            },
            "impulse joints",
        ),
    ];
    for (change, words) in changes {
        let mut world = saved.world();
        change(&mut world);
        let error = refusal(&mut lab, world, &saved.state);
        assert!(matches!(error, StretchError::MismatchedSave { .. }), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_save_of_the_other_dimension_is_refused() {
    let other = super::fixtures::read(1, 5 - DIM);
    let error = refusal(&mut Lab::new(), PhysicsWorld::new(), &other.state);
    assert!(error.to_string().ends_with(&format!("loaded with a {DIM}D one")), "{error}");
}

#[test]
fn a_wind_function_must_be_set_again_and_then_stays() {
    let blow = |lab: &mut Lab| {
        lab.stretch().set_wind(Wind::from_fn(|_, time| at(time as f32, 0.0))).unwrap();
    };
    let (mut first, mut lab) = (Lab::new(), Lab::new());
    blow(&mut first);
    first.run(0.5);
    let saved = Saved::of(&first);
    let error = refusal(&mut lab, saved.world(), &saved.state);
    assert!(error.to_string().contains("a wind function"), "{error}");

    blow(&mut lab);
    lab.host.load(saved.world(), &saved.state).unwrap();
    assert_near(lab.read().wind_at(Vector::ZERO).x, 0.5, 1e-5);
}
