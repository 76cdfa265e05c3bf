//! Chains of rigid segments.

use super::lab::*;

const LIMIT: f32 = 30.0_f32.to_radians();

fn angles(lab: &Lab, chain: &HingeChain) -> Vec<f32> {
    let world = lab.host.world();
    let angle = |hinge| chain.angle(hinge, &world.bodies, &world.impulse_joints).unwrap();
    (0..chain.hinges().len()).map(angle).collect()
}

/// Released level, a chain falls against its limits, and hangs on them.
#[test]
fn limits_hold_within_two_degrees() {
    for (segments, length, mass, dt) in [
        (12, 3.0, 6.0, DT),
        (12, 1.2, 100.0, DT),
        (4, 2.0, 1.0, DT),
        (24, 6.0, 6.0, DT),
        (12, 3.0, 6.0, 2.0 * DT),
    ] {
        let mut lab = Lab::new();
        lab.world().integration_parameters.dt = dt;
        let chain = HingeChainBuilder::new(Vector::ZERO, at(length, 0.0), segments);
        let chain =
            chain.fix_from().mass(mass).limits([-LIMIT, LIMIT]).insert(lab.world()).unwrap();
        let all = lab.record(6.0, |lab| angles(lab, &chain));
        let worst = all.iter().flatten().fold(0.0, |worst, angle| angle.abs().max(worst));
        assert!((LIMIT..LIMIT + 2.0_f32.to_radians()).contains(&worst), "{}", worst.to_degrees());
        assert_near(all[all.len() - 1][0], -LIMIT, 0.07);
    }
}

/// With torque to spare a motor turns its hinge at its speed, until the limit stops it.
#[test]
fn a_motor_reaches_its_speed() {
    for (speed, gravity) in [(0.2, G), (-0.4, G), (0.3, 0.0), (0.03, G)] {
        let mut lab = Lab::new();
        lab.world().gravity = at(0.0, -gravity);
        let chain = HingeChainBuilder::new(Vector::ZERO, at(0.0, -3.0), 12).fix_from();
        let chain =
            chain.limits([-LIMIT, LIMIT]).motor(0, speed, 500.0).insert(lab.world()).unwrap();
        let turned = lab.record(4.0, |lab| angles(lab, &chain)[0]);
        assert_near((turned[59] - turned[14]) / 0.75, speed, 0.03);
        assert!((turned[239] - (4.0 * speed).clamp(-LIMIT, LIMIT)).abs() < 2.0_f32.to_radians());
    }
}

/// The rest of the chain hangs from the first segment, so a motor stalls where its torque is
/// (M − m/2)·g·l·sin θ.
#[test]
fn a_motor_stalls_at_its_torque() {
    for angle in [10.0_f32, 20.0].map(f32::to_radians) {
        let mut lab = Lab::new();
        let torque = (6.0 - 0.25) * G * 0.25 * angle.sin();
        let chain = HingeChainBuilder::new(Vector::ZERO, at(0.0, -3.0), 12).fix_from().mass(6.0);
        let chain = chain.limits([-LIMIT, LIMIT]).damping(3.0).insert(lab.world()).unwrap();
        lab.run(1.0);
        chain.set_motor(0, 1.0, torque, lab.world()).unwrap();
        lab.run(8.0);
        assert_near(angles(&lab, &chain)[0], angle, 0.03);
        chain.set_motor(0, 1.0, 0.0, lab.world()).unwrap();
        lab.run(8.0);
        assert!(angles(&lab, &chain)[0].abs() < 0.01);
    }
}

/// A motor folds two segments until they meet at a right angle, or else through each other.
#[test]
fn neighbours_collide_only_when_asked() {
    let fold = |collide| {
        let mut lab = Lab::weightless();
        let chain = HingeChainBuilder::new(Vector::ZERO, at(2.0, 0.0), 2).radius(0.3);
        let chain =
            chain.collide_neighbours(collide).motor(0, 1.0, 1.0).insert(lab.world()).unwrap();
        lab.run(2.5);
        angles(&lab, &chain)[0]
    };
    assert_near(fold(true), 90.0_f32.to_radians(), 0.02);
    assert_near(fold(false), 2.5, 0.03);
}

/// A chain in a world of pixels, with y down, has the same mass and makes the same motion.
#[test]
fn a_chain_follows_the_length_unit() {
    let swing = |unit: f32, down: f32| {
        let mut lab = Lab::new();
        lab.world().gravity = at(0.0, down * G * unit);
        lab.world().integration_parameters.length_unit = unit;
        let points = [at(0.0, 0.0), at(0.5, 0.5 * down), at(1.5, 0.5 * down)].map(|p| p * unit);
        let chain = HingeChainBuilder::through(points).fix_from().insert(lab.world()).unwrap();
        lab.run(0.7);
        let tip = lab.body(chain.segments()[1]);
        assert_near(tip.mass(), 1.0, 1e-4);
        at(tip.translation().x, tip.translation().y * down) / unit
    };
    assert!(swing(1.0, -1.0).distance(swing(100.0, 1.0)) < 0.01);
}

#[test]
fn a_chain_carries_a_load_until_it_is_removed() {
    let mut lab = Lab::new();
    let lamp = lab.ball(at(0.0, -2.0), 20.0);
    let chain = HingeChainBuilder::new(Vector::ZERO, at(0.0, -2.0), 8).fix_from().b(lamp);
    let chain = chain.insert(lab.world()).unwrap();
    assert_eq!((chain.segments().len(), chain.hinges().len()), (8, 9));
    lab.run(3.0);
    assert_near(lab.y(lamp), -2.0, 0.002);
    chain.remove(lab.world());
    lab.run(1.0);
    assert_near(lab.body(lamp).linvel().y, -G, 0.01);
    let world = lab.world();
    assert_eq!((world.bodies.len(), world.colliders.len(), world.impulse_joints.len()), (1, 1, 0));
}

#[test]
fn a_bad_chain_is_refused_and_adds_nothing() {
    let mut lab = Lab::new();
    let chain = || HingeChainBuilder::new(Vector::ZERO, at(1.0, 0.0), 4).fix_from();
    for (bad, field) in [
        (HingeChainBuilder::new(Vector::ZERO, at(1.0, 0.0), 0), "`segments`"),
        (HingeChainBuilder::new(Vector::ZERO, Vector::ZERO, 2), "length"),
        (HingeChainBuilder::new(Vector::ZERO, at(f32::NAN, 0.0), 2), "`to`"),
        (HingeChainBuilder::through([Vector::ZERO]), "points"),
        (chain().mass(0.0), "`mass`"),
        (chain().radius(0.1), "`radius`"),
        (chain().limits([0.5, -0.5]), "`limits`"),
        (chain().motor(4, 1.0, 1.0), "`hinge`"),
        (chain().motor(3, f32::NAN, 1.0), "`speed`"),
        (chain().motor(3, 1.0, -1.0), "`max_torque`"),
        (chain().substeps(0), "`substeps`"),
        (chain().b(RigidBodyHandle::invalid()), "`b`"),
    ] {
        let error = bad.insert(lab.world()).unwrap_err().to_string();
        assert!(error.contains(field), "{error}");
    }
    assert!(lab.world().bodies.is_empty());
}
