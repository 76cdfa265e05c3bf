//! Hinge chains and breakable joints.

use super::prelude::*;

#[test]
fn a_chain_swings_as_in_the_library_and_goes_with_its_entity() {
    let (mut game, mut host) = (Game::new(), host(DT));
    let (load, twin) = (game.ball(v(1.6, 0.0), 1.0), plain_ball(&mut host, v(1.6, 0.0), 1.0));
    let chain = HingeChain::new(v(0.0, 0.0), v(1.5, 0.0), 3).fix_from().attach_to(load);
    let chain = game.spawn((chain, StretchMeshSync::default()));
    plain::HingeChainBuilder::new(v(0.0, 0.0), v(1.5, 0.0), 3)
        .fix_from()
        .b(twin)
        .insert(host.world_mut())
        .unwrap();
    game.run(20);
    step(&mut host, 20);
    assert!(game.position(load).y < -0.4);
    assert_near(game.position(load), host.world().bodies[twin].translation(), 1e-3);
    assert!(game.vertices(chain).iter().any(|it| it.distance(game.position(load)) < 0.15));

    game.world().despawn(chain);
    game.run(1);
    let context = game.default_context();
    assert_eq!(game.get::<RapierRigidBodySet>(context).bodies.len(), 1);
    assert_eq!(game.get::<RapierContextJoints>(context).impulse_joints.len(), 0);
}

#[test]
fn a_motor_changes_while_the_chain_runs() {
    let mut game = Game::new();
    let arm =
        game.spawn((HingeChain::new(v(0.0, 0.0), v(1.0, 0.0), 1).fix_from(), GravityScale(0.0)));
    game.run(1);
    let parts = game.get::<HingeChainState>(arm).clone();
    game.edit::<HingeChain>(arm).motors.push(HingeMotor {
        hinge: 0,
        speed: 1.0,
        max_torque: 500.0,
    });
    game.run(30);
    assert_eq!(*game.get::<HingeChainState>(arm), parts);
    assert_near(game.position(parts.segments[0]), 0.5 * v(0.5f32.cos(), 0.5f32.sin()), 0.01);

    game.world().entity_mut(arm).remove::<HingeChain>();
    game.run(1);
    assert!(!game.has::<RigidBody>(parts.segments[0]));
}

#[test]
fn a_joint_reads_its_load_and_breaks_under_a_lower_limit() {
    let mut game = Game::new();
    let (wall, shelf) =
        (game.spawn((RigidBody::Fixed, Transform::default())), game.ball(v(0.5, 0.0), 20.0));
    let weld = ImpulseJoint::new(wall, FixedJointBuilder::new().local_anchor2(v(-0.5, 0.0)));
    game.insert(shelf, (weld, BreakableJoint::default().break_torque(200.0)));
    game.run(10);
    assert_share(game.get::<BreakableJointState>(shelf).torque, 0.5 * 20.0 * G, 0.02);

    game.edit::<BreakableJoint>(shelf).break_torque = Some(90.0);
    game.run(13);
    let [event] = game.heard::<JointBreakEvent>() else { panic!("there is one break") };
    assert_eq!(event.entity, shelf);
    assert!(!game.has::<ImpulseJoint>(shelf));
    assert_share(game.get::<Velocity>(shelf).linear.y, -0.2 * G, 0.02);
}
