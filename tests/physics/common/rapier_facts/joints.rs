//! Motors, limits, and joints whose bodies come and go.

use super::*;

#[test]
fn a_spring_is_in_newtons_and_reports_its_last_substep_in_its_motor() {
    let (mut world, bob, joint) = hung(spring());
    *world.bodies[bob].activation_mut() = RigidBodyActivation::cannot_sleep();
    run(&mut world, 120);
    assert_near(-1.0 - world.bodies[bob].translation().y, G / 100.0, 1e-3);
    let joint = world.impulse_joints.get(joint).unwrap();
    assert_near(joint.data.motors[0].impulse.abs(), G * DT / 4.0, 1e-3);
    assert_eq!(joint.impulses[0], 0.0);
}

#[test]
fn a_spring_pushes_as_well_as_pulls() {
    let (mut world, bob, _) = hung(SpringJointBuilder::new(2.0, 100.0, 0.0));
    world.step();
    assert!(world.bodies[bob].linvel().y < -5.0 * G * DT);
}

#[test]
fn a_spring_flows_at_its_greatest_force() {
    let mut joint = spring();
    joint.motors[0].max_force = 0.5 * G;
    let (mut world, bob, _) = hung(joint);
    run(&mut world, 30);
    let before = world.bodies[bob].linvel().y;
    world.step();
    assert_near(before - world.bodies[bob].linvel().y, 0.5 * G * DT, 1e-3);
}

#[test]
fn a_spring_is_slack_only_once_its_motor_is_cleared() {
    let speed = |joint: GenericJoint| {
        let (mut world, bob, _) = hung(joint);
        world.step();
        -world.bodies[bob].linvel().y
    };
    assert!(speed(SpringJointBuilder::new(1.0, 0.0, 0.0).into()).abs() < 1e-4);
    assert_near(
        speed(GenericJoint { motor_axes: JointAxesMask::empty(), ..spring() }),
        G * DT,
        1e-4,
    );
}

#[test]
fn removing_a_body_removes_its_joints() {
    let (mut world, bob, joint) = hung(spring());
    world.remove_body(bob);
    assert!(world.impulse_joints.get(joint).is_none());
}

#[test]
fn a_coupled_limit_pulls_only_and_reports_its_last_substep() {
    let (mut world, bob, joint) = hung(RopeJointBuilder::new(1.1));
    world.step();
    assert_near(world.bodies[bob].linvel().y, -G * DT, 1e-4);
    run(&mut world, 25);
    let impulse = world.impulse_joints.get(joint).unwrap().data.limits[0].impulse;
    assert_near(impulse.abs(), G * DT / 4.0, 1e-2);
}

#[test]
fn a_coupled_limit_does_not_rebound() {
    let (mut world, bob, _) = hung(RopeJointBuilder::new(2.0));
    let speeds = [(); 60].map(|()| {
        world.step();
        world.bodies[bob].linvel().y
    });
    // It arrives at √(2·g·1 m).
    assert_near(-least(&speeds), (2.0 * G).sqrt(), 0.05);
    assert!(largest(&speeds) < 0.1 * (2.0 * G).sqrt());
}

#[test]
fn a_sleeping_joint_keeps_its_last_impulse() {
    let (mut world, bob, joint) = hung(spring());
    run(&mut world, 120);
    assert!(world.bodies[bob].is_sleeping());
    world.gravity = Vector::ZERO;
    run(&mut world, 10);
    let impulse = world.impulse_joints.get(joint).unwrap().data.motors[0].impulse;
    assert_near(impulse.abs(), G * DT / 4.0, 0.05);
}

/// The spring is at its rest length, so all that can pull is its x axis, which is 1 m short.
#[test]
fn on_a_multibody_link_a_spring_acts_along_its_x_axis() {
    let mut world = weightless();
    let link = multibody_link(&mut world);
    let ceiling = world.insert_body(RigidBodyBuilder::fixed().translation(Vector::Y));
    world.insert_impulse_joint(ceiling, link, spring());
    run(&mut world, 120);
    assert!(world.bodies[link].translation().distance(Vector::X) < 0.05);
}

#[test]
#[should_panic = "No element at index"]
fn a_joint_on_a_removed_body_panics() {
    let (mut world, body) = alone(RigidBodyBuilder::dynamic());
    let gone = ball(&mut world, RigidBodyBuilder::dynamic());
    world.remove_body(gone);
    world.insert_impulse_joint(body, gone, spring());
    world.step();
}

/// The bob of [`hung`], disabled after a step, and the fixed body that it hangs from.
fn disabled_bob() -> (PhysicsWorld, [RigidBodyHandle; 2], ImpulseJointHandle) {
    let (mut world, bob, joint) = hung(spring());
    world.step();
    world.bodies[bob].set_enabled(false);
    world.step();
    let ceiling = world.impulse_joints.get(joint).unwrap().body1();
    (world, [ceiling, bob], joint)
}

#[test]
fn disabling_a_body_disables_the_joints_that_it_has_then() {
    let (world, _, joint) = disabled_bob();
    assert!(!world.impulse_joints.get(joint).unwrap().data.is_enabled());
}

/// The joint starts enabled. While most bodies are awake the solver looks at every enabled joint, and of
/// this one it finds neither body.
#[test]
#[should_panic = "entered unreachable code"]
fn a_joint_that_is_made_between_a_fixed_body_and_a_disabled_one_panics() {
    let (mut world, [ceiling, bob], _) = disabled_bob();
    for x in [1.0, 2.0, 3.0] {
        ball(&mut world, RigidBodyBuilder::dynamic().translation(at(x, 0.0)));
    }
    world.insert_impulse_joint(ceiling, bob, GenericJoint::new(JointAxesMask::LIN_AXES));
    world.step();
}

/// Rapier goes through the bodies that are new or enabled again, and enables the joints of each.
#[test]
fn enabling_one_body_enables_its_joint_with_a_disabled_one() {
    let (mut world, [ceiling, _], joint) = disabled_bob();
    world.bodies[ceiling].set_enabled(false);
    world.step();
    world.bodies[ceiling].set_enabled(true);
    world.step();
    assert!(world.impulse_joints.get(joint).unwrap().data.is_enabled());
}
