//! Ropes whose holders or loads jump.

use super::lab::*;

/// A rope is carried along by a body that is teleported, or that moves while the capability is off.
#[test]
fn a_holder_that_jumps_flings_no_load() {
    for takes_the_load in [false, true] {
        let mut lab = Lab::new();
        let hook = lab.world().insert_body(RigidBodyBuilder::kinematic_position_based());
        let load = lab.ball(at(0.0, -2.0), 10.0);
        lab.add_rope(RopeBuilder::between(hook, load).break_force(5e3));
        lab.run(0.5);
        lab.body_mut(hook).set_next_kinematic_translation(at(10.0, 0.0));
        if takes_the_load {
            lab.body_mut(load).set_translation(at(10.0, -2.0), true);
        }
        let speeds = lab.record(1.0, |lab| lab.body(load).linvel().length());
        // The load that is left behind falls as it is drawn in.
        let most = if takes_the_load { 0.5 } else { G + 3.0 };
        assert!(largest(&speeds) < most && lab.events.is_empty(), "{}", largest(&speeds));
    }
}

/// Drawn in whatever it took, the rope would end at three times its length.
#[test]
fn a_rope_stops_drawing_in_a_load_that_is_stuck() {
    let mut lab = Lab::weightless();
    let load = lab.ball(at(1.0, 0.0), 1.0);
    let rope = RopeBuilder::new(Vector::ZERO, at(1.0, 0.0)).fix_from().b(load);
    let rope = lab.add_rope(cable(rope, 0.1, 1e4));
    lab.step();
    lab.body_mut(load).set_translation(at(3.0, 0.0), true);
    lab.body_mut(load).lock_translations(true, true);
    let tensions = lab.record(3.0, |lab| lab.rope(rope).force());
    assert!(largest(&tensions) < 0.1 * 1e4, "{}", largest(&tensions));

    lab.body_mut(load).lock_translations(false, true);
    lab.body_mut(load).set_linear_damping(5.0);
    lab.run(4.0);
    assert!(lab.body(load).translation().length() < 1.01);
}

#[test]
fn a_teleport_carries_a_rope_along() {
    let mut lab = Lab::new();
    let hook = lab.world().insert_body(RigidBodyBuilder::fixed());
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -2.0)).a(hook));
    lab.run(1.0);
    lab.host.disable("stretch").unwrap();
    lab.body_mut(hook).set_translation(at(100.0, 0.0), true);
    lab.run(0.1);
    lab.host.enable("stretch").unwrap();
    lab.step();
    assert!(
        lab.rope(rope).center().distance(at(100.0, -1.0)) < 1e-3 && lab.rope(rope).speed() < 1e-3
    );
}

/// A kinematic body that leaps faster than Rapier lets anything move has been teleported too.
#[test]
fn a_leap_carries_a_rope_along() {
    let mut lab = Lab::new();
    let hook = lab.world().insert_body(RigidBodyBuilder::kinematic_position_based());
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -2.0)).a(hook));
    lab.run(1.0);
    lab.body_mut(hook).set_next_kinematic_translation(at(100.0, 0.0));
    assert!(largest(&lab.record(0.1, |lab| lab.rope(rope).speed())) < 1e-3);
    assert!(lab.rope(rope).center().distance(at(100.0, -1.0)) < 1e-3);
}
