//! The `strength` capability.

use super::lab::*;

const FIXED: JointAxesMask = JointAxesMask::LOCKED_FIXED_AXES;
const HINGE: JointAxesMask = JointAxesMask::LOCKED_REVOLUTE_AXES;
const BALL: JointAxesMask = JointAxesMask::LIN_AXES;

fn workshop() -> Lab {
    let mut lab = Lab::new();
    lab.host.register(JointStrength::default()).unwrap();
    lab.host.enable("strength").unwrap();
    lab
}

fn watch(lab: &mut Lab, breakable: Breakable) -> Result<(), StretchError> {
    let (strength, world) = lab.host.capability_mut::<JointStrength>().unwrap();
    strength.add(breakable, world)
}

fn load(lab: &Lab, joint: ImpulseJointHandle) -> JointLoad {
    lab.host.capability::<JointStrength>().unwrap().load(joint).unwrap()
}

/// A tilted box, so that no axis of its inertia lines up with a joint's.
fn block(lab: &mut Lab, position: Vector, mass: f32) -> RigidBodyHandle {
    let body = RigidBodyBuilder::dynamic().translation(position).rotation(spin(0.4));
    lab.world().insert(body, cuboid(0.05, 0.2).mass(mass)).0
}

/// Joins two bodies at a point. A hinge turns in the shared plane, and `None` is the world.
fn join(
    lab: &mut Lab,
    (a, b): (Option<RigidBodyHandle>, RigidBodyHandle),
    point: Vector,
    joint: impl Into<GenericJoint>,
) -> ImpulseJointHandle {
    let a = a.unwrap_or_else(|| lab.world().insert_body(RigidBodyBuilder::fixed()));
    let mut joint = joint.into();
    let out_of_plane = Vector::AXES.get(2).map(|&axis| GenericJoint::complete_ang_frame(axis));
    let frame = Pose::from_parts(point, out_of_plane.unwrap_or(Rotation::IDENTITY));
    [joint.local_frame1, joint.local_frame2] =
        [a, b].map(|body| lab.body(body).position().inv_mul(&frame));
    let joint = lab.world().insert_impulse_joint(a, b, joint);
    watch(lab, Breakable::new(joint)).unwrap();
    joint
}

/// A joint that takes 1 kN holds 90 kg but not 110 kg, however many substeps its island has.
#[test]
fn a_joint_breaks_just_past_its_strength() {
    for (iterations, extra) in [(1, 0), (4, 0), (8, 0), (4, 7)] {
        for (axes, mass) in [(FIXED, 90.0), (FIXED, 110.0), (HINGE, 90.0), (HINGE, 110.0)] {
            let mut lab = workshop();
            lab.world().integration_parameters.num_solver_iterations = iterations;
            let body = block(&mut lab, at(0.0, -1.0), mass);
            lab.body_mut(body).set_additional_solver_iterations(extra);
            let joint = GenericJointBuilder::new(axes).user_data(7);
            let joint = join(&mut lab, (None, body), at(0.0, -0.5), joint);
            watch(&mut lab, Breakable::new(joint).break_force(1e3).name("bolt")).unwrap();
            let events = lab.host.capability_mut::<JointStrength>().unwrap().0.subscribe();
            lab.lower_gently(body);
            lab.run(2.0);
            let events: Vec<_> = events.try_iter().collect();
            if mass * G < 1e3 {
                assert_near(load(&lab, joint).force, mass * G, 0.005);
                assert!(events.is_empty() && lab.body(body).is_sleeping());
                continue;
            }
            let [event] = &events[..] else { panic!("{events:?}") };
            assert_eq!((event.joint, event.bodies[1]), (joint, body));
            assert_eq!((event.name.as_deref(), event.user_data), (Some("bolt"), 7));
            assert_eq!(event.step, (120.0 * 1e3 / (mass * G)).ceil() as u64);
            assert!(event.position.distance(at(0.0, -0.5)) < 1e-3);
            assert_near(event.load.force, 1e3, 0.01);
            assert!(lab.y(body) < -10.0 && lab.world().impulse_joints.is_empty());
        }
    }
}

/// A load held out at the arm `a` puts m·g and m·g·a on a weld, on a hinge's limit or on its motor.
/// Among many joints Rapier solves them another way, which must not change the reading.
#[test]
fn a_cantilever_carries_its_weight_and_its_moment() {
    let hinge = GenericJointBuilder::new(HINGE);
    let brake = hinge.motor_velocity(JointAxis::AngX, 0.0, 1e9);
    for count in [1, 200] {
        for joint in
            [GenericJointBuilder::new(FIXED), hinge.limits(JointAxis::AngX, [0.0, 1.0]), brake]
        {
            let mut lab = workshop();
            lab.world().integration_parameters.num_internal_pgs_iterations = 20;
            let arms = (0..count).map(|i| {
                let (wall, arm) =
                    (at((i % 15) as f32, (i / 15) as f32), 0.2 + 0.1 * (i % 3) as f32);
                let body = block(&mut lab, wall + at(arm, -0.1), 20.0);
                (join(&mut lab, (None, body), wall, joint), arm)
            });
            let arms: Vec<_> = arms.collect();
            lab.run(0.3);
            for (joint, arm) in arms {
                assert_near(load(&lab, joint).force, 20.0 * G, 0.01);
                assert_near(load(&lab, joint).torque, 20.0 * G * arm, 0.01);
            }
        }
    }
}

/// 20 kg at 0.5 m is a moment of 98 N·m.
#[test]
fn a_weld_breaks_by_torque() {
    for (limit, holds) in [(103.0, true), (93.0, false)] {
        let mut lab = workshop();
        let body = block(&mut lab, at(0.5, 0.0), 20.0);
        let joint = join(&mut lab, (None, body), Vector::ZERO, GenericJoint::new(FIXED));
        watch(&mut lab, Breakable::new(joint).break_force(1e3).break_torque(limit)).unwrap();
        lab.run(1.0);
        assert_eq!(lab.world().impulse_joints.contains(joint), holds);
    }
}

/// A pendulum's pivot gives it m·(a − g), and no torque.
#[test]
fn a_pivot_carries_what_swings_the_pendulum() {
    let rope = GenericJointBuilder::new(JointAxesMask::empty()).coupled_axes(BALL);
    let rope = rope.limits(JointAxis::LinX, [0.0, 1.0]);
    for joint in [GenericJointBuilder::new(HINGE), GenericJointBuilder::new(BALL), rope] {
        let mut lab = workshop();
        let body = block(&mut lab, at(0.8, -0.6), 10.0);
        let handle = join(&mut lab, (None, body), Vector::ZERO, joint);
        if joint.0.locked_axes.is_empty() {
            let joint = lab.world().impulse_joints.get_mut(handle, true).unwrap();
            joint.data.set_local_anchor2(Vector::ZERO);
        }
        let states = lab.record(3.0, |lab| (lab.body(body).linvel(), load(lab, handle)));
        for three in states.windows(3) {
            let acceleration = (three[2].0 - three[0].0) / (2.0 * DT);
            assert_near(three[1].1.force, 10.0 * acceleration.distance(at(0.0, -G)), 0.03);
            assert!(three[1].1.torque < 0.01);
        }
    }
}

/// Two bodies that spin about their common centre pull on their joint with m·ω²·r.
#[test]
fn a_joint_between_free_bodies_carries_their_pull() {
    let mut lab = workshop();
    lab.world().gravity = Vector::ZERO;
    let [a, b] = [(-0.75, 1.0), (0.25, 3.0)].map(|(x, mass)| {
        let body = RigidBodyBuilder::dynamic().translation(at(x, 0.0));
        let body = body.linvel(at(0.0, 4.0 * x)).angvel(spin(4.0));
        lab.world().insert(body, cuboid(0.05, 0.2).mass(mass)).0
    });
    // The joint is 0.3 m beside the line of the pull.
    let joint = join(&mut lab, (Some(a), b), at(0.0, 0.3), GenericJoint::new(FIXED));
    lab.run(0.2);
    let pull = 0.75 * (lab.body(b).linvel() - lab.body(a).linvel()).length_squared();
    assert_near(load(&lab, joint).force, pull, 0.02);
    assert_near(load(&lab, joint).torque, 0.3 * pull, 0.02);
}

/// A stiff link raises its island's substeps, and a multibody anywhere spreads that to every island.
#[test]
fn the_reading_holds_when_others_raise_the_substeps() {
    for multibody in [false, true] {
        let mut lab = workshop();
        let hand = lab.climber(at(0.0, -1.0), 1.0, 79.0);
        let shoulder = lab.world().impulse_joints.iter().next().unwrap().0;
        watch(&mut lab, Breakable::new(shoulder)).unwrap();
        lab.add_link(LinkBuilder::new(Vector::ZERO, hand).stiffness(1e5).damping(1e3));
        let (base, arm) = (lab.mover(at(5.0, 0.0), Vector::ZERO), lab.ball(at(5.0, 0.0), 1.0));
        lab.body_mut(base).set_body_type(RigidBodyType::Fixed, false);
        if multibody {
            let rail = GenericJoint::new(FIXED - JointAxesMask::LIN_X);
            lab.world().insert_multibody_joint(base, arm, rail);
        }
        let lamp = block(&mut lab, at(5.4, -1.0), 5.0);
        let weld = GenericJoint::new(FIXED);
        let bracket = join(&mut lab, (multibody.then_some(arm), lamp), at(5.0, -1.0), weld);
        lab.body_mut(lamp).activation_mut().time_until_sleep = f32::MAX;
        lab.body_mut(hand).activation_mut().time_until_sleep = f32::MAX;
        lab.run(3.0);
        assert_near(load(&lab, shoulder).force, 79.0 * G, 0.01);
        assert_near(load(&lab, bracket).force, 5.0 * G, 0.01);
        // In 2D, a joint of Rapier's from a multibody link puts no torque on an ordinary body.
        if DIM == 3 || !multibody {
            assert_near(load(&lab, bracket).torque, 5.0 * G * 0.4, 0.01);
        }
    }
}

/// While disabled it leaves the joint as the game made it. Enabled again, it finds the sleeping load.
#[test]
fn a_disabled_capability_breaks_nothing() {
    let mut lab = workshop();
    let body = block(&mut lab, at(0.0, -1.0), 110.0);
    let joint = join(&mut lab, (None, body), Vector::ZERO, GenericJoint::new(FIXED));
    let built = lab.world().impulse_joints.get(joint).unwrap().data;
    lab.step();
    lab.host.disable("strength").unwrap();
    watch(&mut lab, Breakable::new(joint).break_force(1e3)).unwrap();
    lab.run(2.0);
    assert!(lab.world().impulse_joints.get(joint).unwrap().data == built);
    assert!(lab.body(body).is_sleeping());
    lab.host.enable("strength").unwrap();
    lab.step();
    assert_eq!(lab.host.capability::<JointStrength>().unwrap().events().len(), 1);
    lab.run(1.0);
    assert_near(lab.body(body).linvel().y, -G, 0.01);
}

#[test]
fn bad_limits_and_missing_joints_are_errors() {
    let mut lab = workshop();
    let body = block(&mut lab, at(0.0, -1.0), 1.0);
    let joint = join(&mut lab, (None, body), Vector::ZERO, GenericJoint::new(FIXED));
    let refusal = |lab: &mut Lab, breakable| watch(lab, breakable).unwrap_err().to_string();
    assert!(refusal(&mut lab, Breakable::new(joint).break_force(-1.0)).contains("`break_force`"));
    assert!(refusal(&mut lab, Breakable::new(joint).break_torque(f32::NAN)).contains("NaN"));
    lab.step();
    assert_near(load(&lab, joint).force, G, 0.01);
    lab.world().remove_body(body);
    lab.step();
    assert!(refusal(&mut lab, Breakable::new(joint)).contains("`joint`"));
    let (strength, world) = lab.host.capability_mut::<JointStrength>().unwrap();
    assert!(strength.events().is_empty() && strength.load(joint).is_err());
    assert!(strength.remove(joint, world).is_err());
}

/// A blast of 50 N·s, 0.5 m from a weld, counts as 3 kN and 1.5 kN·m over its step.
#[test]
fn an_impulse_from_the_game_counts_over_its_step() {
    let mut lab = workshop();
    lab.world().gravity = Vector::ZERO;
    let body = block(&mut lab, at(0.3, -0.1), 5.0);
    let joint = join(&mut lab, (None, body), Vector::ZERO, GenericJoint::new(FIXED));
    lab.run(1.0);
    lab.body_mut(body).apply_impulse_at_point(at(0.0, -50.0), at(0.5, 0.0), true);
    lab.step();
    assert_near(load(&lab, joint).force, 50.0 / DT, 0.01);
    assert_near(load(&lab, joint).torque, 25.0 / DT, 0.01);
}

/// A snapshot takes back both the limits and the field.
#[test]
fn a_snapshot_restores_limits_and_gravity() {
    let mut lab = workshop();
    lab.host.register(Gravity::new(GravityField::uniform(at(0.0, -2.0))).unwrap()).unwrap();
    lab.host.enable("gravity").unwrap();
    let body = block(&mut lab, at(0.0, -1.0), 10.0);
    let joint = join(&mut lab, (None, body), Vector::ZERO, GenericJoint::new(FIXED));
    let limits = lab.host.capability::<JointStrength>().unwrap().snapshot();
    let field = lab.host.capability::<Gravity>().unwrap().snapshot();

    watch(&mut lab, Breakable::new(joint).break_force(1.0)).unwrap();
    let gravity = lab.host.capability_mut::<Gravity>().unwrap().0;
    gravity.set_field(GravityField::default()).unwrap();
    assert!(gravity.restore(&limits).is_err());
    gravity.restore(&field).unwrap();
    lab.host.capability_mut::<JointStrength>().unwrap().0.restore(&limits).unwrap();
    lab.step();
    assert_near(load(&lab, joint).force, 20.0, 0.01);
}
