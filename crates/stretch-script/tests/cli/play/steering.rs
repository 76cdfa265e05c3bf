//! The climber and the winch.

use stretch_script::play::{Input, Kind, Sandbox, Vec3};

use super::*;

/// 4 m of rope whose top is its `to` end.
const VINE: &str = "[[rope]]\nname = 'vine'\nfrom = [0, -4 Z]\nto = [0, 0 Z]\nfix_to = true\n";

/// Holds a key for a while, lets go of it, and takes a few steps more.
fn hold(sandbox: &mut Sandbox, key: fn(f32) -> Input, speed: f32, seconds: f64) {
    sandbox.input(key(speed));
    run(sandbox, seconds);
    sandbox.input(key(0.0));
    run(sandbox, 0.5);
}

#[test]
fn a_climber_on_a_knot_unties_itself_and_climbs_up_and_down() {
    for mut sandbox in both(PENDULUM) {
        assert_eq!(sandbox.status().climber.unwrap(), "bob");
        hold(&mut sandbox, Input::Climb, 1.0, 1.5);
        assert_near(&sandbox, "bob.position.y", -1.5, 0.05);
        hold(&mut sandbox, Input::Climb, -1.0, 0.5);
        assert_near(&sandbox, "bob.position.y", -2.0, 0.05);
    }
}

#[test]
fn a_grip_with_no_body_climbs_and_swings() {
    let grip = "[[grip]]\nname = 'hero'\nrope = 'vine'\nmass = 80\nanchor = [0, -3 Z]";
    for mut sandbox in both(&format!("{VINE}{grip}")) {
        hold(&mut sandbox, Input::Climb, 1.0, 1.0);
        assert_near(&sandbox, "hero.position.y", -2.0, 0.05);
        sandbox.input(Input::Swing(Vec3::X));
        run(&mut sandbox, 0.2);
        assert_near(&sandbox, "hero.velocity.x", 0.2, 0.02);
    }
}

/// A steady push `a` moves the rest point aside by `L·a/g`, and half a period reaches twice that.
#[test]
fn a_push_swings_a_body_as_far_as_a_pendulum_goes() {
    for mut sandbox in both(PENDULUM) {
        sandbox.input(Input::Swing(Vec3::X));
        run(&mut sandbox, std::f64::consts::PI * (3.0_f64 / 9.81).sqrt());
        assert_near(&sandbox, "bob.position.x", 2.0 * 3.0 / 9.81, 0.03);
    }
}

#[test]
fn a_climber_catches_a_rope_within_reach_and_lets_go() {
    let bodies = "[[body]]\nname = 'far'\nposition = [2, -2 Z]\n\
                  [[body]]\nname = 'near'\nposition = [0.2, -2 Z]\nshape = { ball = 0.1 }\nmass = 80";
    for mut sandbox in both(&format!("{VINE}{bodies}")) {
        for name in ["far", "near"] {
            sandbox.input(Input::Steer(name.into()));
            sandbox.input(Input::ToggleGrip);
        }
        run(&mut sandbox, 1.0);
        assert!(log(&sandbox).ends_with("far has no rope within 1.5 m"), "{}", log(&sandbox));
        assert_near(&sandbox, "near.position.y", -2.0, 0.1);
        sandbox.input(Input::ToggleGrip);
        run(&mut sandbox, 1.0);
        assert_near(&sandbox, "near.velocity.y", -9.81, 0.5);
        assert!(names(&sandbox, Kind::Grip).is_empty());
    }
}

#[test]
fn the_winch_reels_from_the_top_and_stops() {
    for mut sandbox in both(PENDULUM) {
        hold(&mut sandbox, Input::Reel, -1.0, 1.0);
        assert_near(&sandbox, "bob.position.y", -2.0, 0.05);
        hold(&mut sandbox, Input::Reel, 1.0, 2.0);
        assert_near(&sandbox, "line.rest_length", 4.0, 0.05);
    }
}

/// Its strength is five times the weight of the rope, which is all that there is to lift.
#[test]
fn the_winch_stalls_on_a_rope_between_two_posts() {
    let rope = "[[rope]]\nname = 'line'\nfrom = [0, 0 Z]\nto = [4, 0 Z]\nmass = 2\n\
                fix_from = true\nfix_to = true\nlength = 4.2";
    for mut sandbox in both(rope) {
        sandbox.input(Input::Reel(-1.0));
        run(&mut sandbox, 3.0);
        assert!(read(&sandbox, "line.strain") < 2e-3);
        assert_near(&sandbox, "line.rest_length", 4.0, 0.02);
    }
}
