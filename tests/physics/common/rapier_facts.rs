//! What the library relies on in Rapier. After an upgrade, a failure here shows what has changed.

use super::lab::*;

fn weightless() -> PhysicsWorld {
    PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::new() }
}

/// A ball of 1 kg.
fn ball(world: &mut PhysicsWorld, body: RigidBodyBuilder) -> RigidBodyHandle {
    world.insert(body, ColliderBuilder::ball(0.1).mass(1.0)).0
}

fn alone(body: RigidBodyBuilder) -> (PhysicsWorld, RigidBodyHandle) {
    let mut world = weightless();
    let body = ball(&mut world, body);
    (world, body)
}

fn run(world: &mut PhysicsWorld, steps: usize) {
    (0..steps).for_each(|_| world.step());
}

/// 1 kg, hung 1 m below a fixed body.
fn hung(joint: impl Into<GenericJoint>) -> (PhysicsWorld, RigidBodyHandle, ImpulseJointHandle) {
    let mut world = PhysicsWorld::new();
    let ceiling = world.insert_body(RigidBodyBuilder::fixed());
    let bob = ball(&mut world, RigidBodyBuilder::dynamic().translation(at(0.0, -1.0)));
    let joint = world.insert_impulse_joint(ceiling, bob, joint);
    (world, bob, joint)
}

fn spring() -> GenericJoint {
    SpringJointBuilder::new(1.0, 100.0, 20.0).into()
}

/// From rest, N substeps move a body a·dt²·(N + 1)/(2N).
fn fall_in_one_step(substeps: f32) -> f32 {
    G * DT * DT * (substeps + 1.0) / (2.0 * substeps)
}

#[test]
fn a_force_is_spread_over_four_substeps_and_persists() {
    let (mut world, body) = alone(RigidBodyBuilder::dynamic());
    world.bodies[body].add_force(at(G, 0.0), true);
    world.step();
    assert_near(world.bodies[body].translation().x, fall_in_one_step(4.0), 1e-4);
    assert_eq!(world.bodies[body].user_force(), at(G, 0.0));
}

#[test]
fn additional_substeps_reach_jointed_bodies_and_no_others() {
    let mut world = PhysicsWorld::new();
    let [asker, jointed, other] = [(0.0, 12), (1.0, 0), (2.0, 0)].map(|(x, more)| {
        let body = RigidBodyBuilder::dynamic().translation(at(x, 0.0));
        ball(&mut world, body.additional_solver_iterations(more))
    });
    world.insert_impulse_joint(asker, jointed, GenericJoint::default());
    world.step();
    assert_near(-world.bodies[jointed].translation().y, fall_in_one_step(16.0), 1e-4);
    assert_near(-world.bodies[other].translation().y, fall_in_one_step(4.0), 1e-4);
}

#[test]
fn a_body_that_is_not_finite_is_disabled_and_listed() {
    let (mut world, body) = alone(RigidBodyBuilder::dynamic());
    world.bodies[body].add_force(Vector::NAN, true);
    world.step();
    assert_eq!(world.quarantine().bodies(), [body]);
    assert!(!world.bodies[body].is_enabled() && world.bodies[body].user_force() == Vector::ZERO);
}

#[test]
fn damping_acts_once_a_step() {
    let (mut world, body) =
        alone(RigidBodyBuilder::dynamic().linvel(Vector::X).linear_damping(30.0));
    world.step();
    assert_near(world.bodies[body].linvel().x, 1.0 / (1.0 + 30.0 * DT), 1e-5);
}

#[test]
fn the_length_unit_scales_the_top_speed_and_not_gravity() {
    let mut world = PhysicsWorld::new();
    world.integration_parameters.length_unit = 2.0;
    let fast = ball(&mut world, RigidBodyBuilder::dynamic().linvel(at(1e4, 0.0)));
    let slow = ball(&mut world, RigidBodyBuilder::dynamic().translation(at(-5.0, 0.0)));
    world.step();
    assert_near(world.bodies[fast].linvel().length(), 800.0, 1e-4);
    assert_near(world.bodies[slow].linvel().y, -G * DT, 1e-4);
}

#[test]
fn the_inverse_mass_honours_locks_and_is_stale_until_a_step() {
    let (mut world, body) =
        alone(RigidBodyBuilder::dynamic().locked_axes(LockedAxes::TRANSLATION_LOCKED_X));
    let inverse = |world: &PhysicsWorld| world.bodies[body].mass_properties().effective_inv_mass;
    world.step();
    world.bodies[body].set_additional_mass(3.0, true);
    assert_eq!([inverse(&world).x, inverse(&world).y], [0.0, 1.0]);
    world.step();
    assert_near(inverse(&world).y, 0.25, 1e-6);
}

#[test]
fn a_multibody_link_loses_impulses_and_feels_forces() {
    let (mut world, link) = alone(RigidBodyBuilder::dynamic());
    let base = world.insert_body(RigidBodyBuilder::fixed());
    world.insert_multibody_joint(base, link, PrismaticJointBuilder::new(Vector::X)).unwrap();
    world.step();
    world.bodies[link].apply_impulse(Vector::X, true);
    world.step();
    assert_eq!(world.bodies[link].translation().x, 0.0);
    world.bodies[link].add_force(Vector::X, true);
    world.step();
    assert!(world.bodies[link].translation().x > 0.0);
}

#[test]
fn a_kinematic_body_gets_its_velocity_inside_the_step() {
    let (mut world, body) = alone(RigidBodyBuilder::kinematic_position_based());
    world.bodies[body].set_next_kinematic_translation(at(DT, 0.0));
    assert_eq!(world.bodies[body].linvel(), Vector::ZERO);
    assert_eq!(world.bodies[body].next_position().translation, at(DT, 0.0));
    world.step();
    assert_near(world.bodies[body].linvel().x, 1.0, 1e-4);
}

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
fn queries_see_inserts_and_teleports_after_a_step_and_include_sensors() {
    let mut world = weightless();
    let sensor = world.insert_collider(ColliderBuilder::ball(0.1).sensor(true), None);
    let seen =
        |world: &PhysicsWorld, x| world.intersect_point(at(x, 0.0), QueryFilter::default()).count();
    assert_eq!(seen(&world, 0.0), 0);
    world.step();
    assert_eq!(seen(&world, 0.0), 1);
    world.colliders[sensor].set_translation(at(5.0, 0.0));
    assert_eq!(seen(&world, 5.0), 0);
    world.step();
    assert_eq!(seen(&world, 5.0), 1);
}

#[test]
fn a_ball_has_no_nearest_point_to_its_centre() {
    assert!(SharedShape::ball(1.0).project_local_point(Vector::ZERO, false).point.is_nan());
}

#[test]
fn a_heightfield_and_a_plain_mesh_have_no_inside() {
    for surface in [level_field(), sheet(&[at(-1.0, 0.0), at(1.0, 0.0)])] {
        for side in [-0.1, 0.1] {
            assert!(!surface.shape.project_local_point(at(0.1, side), false).is_inside);
        }
    }
}
