//! Substeps, forces and masses.

use super::*;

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
fn a_multibody_anywhere_spreads_additional_substeps_to_every_body() {
    let mut world = PhysicsWorld::new();
    multibody_link(&mut world);
    let [_, other] = [(1.0, 12), (2.0, 0)].map(|(x, more)| {
        let body = RigidBodyBuilder::dynamic().translation(at(x, 0.0));
        ball(&mut world, body.additional_solver_iterations(more))
    });
    world.step();
    assert_near(-world.bodies[other].translation().y, fall_in_one_step(16.0), 1e-4);
}

#[test]
fn additional_substeps_reach_a_body_through_a_contact() {
    let mut world = PhysicsWorld::new();
    let [_, touching] = [(0.0, 12), (0.2, 0)].map(|(x, more)| {
        let body = RigidBodyBuilder::dynamic().translation(at(x, 0.0));
        ball(&mut world, body.additional_solver_iterations(more))
    });
    world.step();
    assert_near(-world.bodies[touching].translation().y, fall_in_one_step(16.0), 1e-3);
}

#[test]
fn recomputing_the_mass_makes_it_current_without_a_step() {
    let (mut world, body) = alone(RigidBodyBuilder::dynamic().additional_mass(3.0));
    let inverse = |world: &PhysicsWorld| world.bodies[body].mass_properties().effective_inv_mass;
    assert_eq!(inverse(&world).y, 1.0);
    world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
    assert_near(inverse(&world).y, 0.25, 1e-6);
}

#[test]
fn a_fixed_body_ignores_a_force() {
    let (mut world, body) = alone(RigidBodyBuilder::fixed());
    world.bodies[body].add_force(Vector::X, true);
    assert_eq!(world.bodies[body].user_force(), Vector::ZERO);
}
