//! When bodies sleep.

use super::*;

#[test]
fn a_slow_body_sleeps_after_half_a_second_whatever_force_is_on_it() {
    let (mut world, body) = alone(RigidBodyBuilder::dynamic().linvel(at(0.02, 0.0)));
    world.bodies[body].add_force(at(0.01, 0.0), true);
    run(&mut world, 28);
    assert!(!world.bodies[body].is_sleeping());
    run(&mut world, 5);
    assert!(world.bodies[body].is_sleeping());
}

#[test]
fn a_joint_with_no_axes_makes_two_bodies_sleep_together() {
    let (mut world, still) = alone(RigidBodyBuilder::dynamic());
    let moving =
        ball(&mut world, RigidBodyBuilder::dynamic().translation(Vector::X).linvel(Vector::X));
    world.insert_impulse_joint(still, moving, GenericJoint::default());
    run(&mut world, 60);
    assert!(!world.bodies[still].is_sleeping() && world.bodies[still].linvel() == Vector::ZERO);
}

#[test]
fn impulses_pile_up_on_a_sleeping_body() {
    let (mut world, body) = alone(RigidBodyBuilder::dynamic());
    run(&mut world, 40);
    for _ in 0..3 {
        world.bodies[body].apply_impulse(Vector::X, false);
        world.step();
    }
    assert_eq!(world.bodies[body].translation(), Vector::ZERO);
    assert_near(world.bodies[body].linvel().x, 3.0, 1e-5);
}

#[test]
fn a_body_counts_as_still_below_a_tenth_of_the_length_unit_a_second() {
    for (unit, speed, sleeps) in [(1.0, 0.09, true), (1.0, 0.11, false), (10.0, 0.9, true)] {
        let (mut world, body) = alone(RigidBodyBuilder::dynamic().linvel(at(speed, 0.0)));
        world.integration_parameters.length_unit = unit;
        run(&mut world, 40);
        assert_eq!(world.bodies[body].is_sleeping(), sleeps, "at {speed} in units of {unit}");
    }
}

#[test]
fn waking_a_body_restarts_its_wait() {
    let (mut world, body) = alone(RigidBodyBuilder::dynamic());
    for _ in 0..4 {
        run(&mut world, 25);
        assert!(!world.bodies[body].is_sleeping());
        world.islands.wake_up(&mut world.bodies, body, true);
    }
}

#[test]
fn a_load_sleeps_on_in_mid_air_when_its_joint_goes_without_waking_it() {
    let (mut world, bob, joint) = hung(spring());
    run(&mut world, 120);
    world.impulse_joints.remove(joint, false);
    run(&mut world, 10);
    assert!(world.bodies[bob].is_sleeping());
}
