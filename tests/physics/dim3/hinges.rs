//! What only a hinge in space has: an axis, and a moment across it.

use super::common::lab::*;

/// A door's weight, 0.4 m out from its upright hinge, bends that by m·g·0.4 however far it is open.
#[test]
fn a_swinging_door_bends_its_hinge() {
    let mut lab = Lab::new();
    lab.host.register(JointStrength::default()).unwrap();
    lab.host.enable("strength").unwrap();
    let post = lab.world().insert_body(RigidBodyBuilder::fixed());
    let door = RigidBodyBuilder::dynamic().translation(at(0.4, 0.0)).can_sleep(false);
    let door = door.angvel(Vector::Y).linvel(Vector::Z * -0.4);
    let (door, _) = lab.world().insert(door, ColliderBuilder::cuboid(0.4, 1.0, 0.02).mass(30.0));
    let hinge = RevoluteJointBuilder::new(Vector::Y).local_anchor2(at(-0.4, 0.0));
    let hinge = lab.world().insert_impulse_joint(post, door, hinge);
    let (strength, world) = lab.host.capability_mut::<JointStrength>().unwrap();
    strength.add(Breakable::new(hinge), world).unwrap();
    for load in lab.record(7.0, |lab| lab.host.capability::<JointStrength>().unwrap().load(hinge)) {
        let load = load.unwrap();
        assert_near(load.force, 30.0 * G.hypot(0.4), 0.01);
        assert_near(load.torque, 30.0 * G * 0.4, 0.01);
    }
}

/// A level chain falls about its default axis whichever way it points, and stays level on upright ones.
#[test]
fn a_chain_bends_about_its_axis() {
    for to in [Vector::X, Vector::Z, Vector::new(-0.6, 0.0, 0.8)] {
        let fall = |chain: HingeChainBuilder| {
            let mut lab = Lab::new();
            let chain = chain.fix_from().damping(5.0).insert(lab.world()).unwrap();
            lab.run(5.0);
            lab.y(chain.segments()[1])
        };
        let chain = HingeChainBuilder::new(Vector::ZERO, to, 2);
        assert_near(fall(chain.clone()), -0.75, 0.01);
        assert!(fall(chain.axis(Vector::Y)).abs() < 0.01);
    }
}
