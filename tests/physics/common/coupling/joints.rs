//! Objects on bodies whose joints and contacts have laws of their own.

use super::lab::*;
use super::{Faller, UNGROUPED};

/// A joint that is free only along y.
fn slider() -> GenericJointBuilder {
    GenericJointBuilder::new(JointAxesMask::all() - JointAxesMask::LIN_Y)
}

#[test]
fn a_capped_motor_pulls_a_rope_with_its_cap() {
    for extra in [0, 4, 12] {
        let mut lab = Lab::weightless();
        let (frame, ram) =
            (lab.world().insert_body(RigidBodyBuilder::fixed()), lab.ball(Vector::ZERO, 5.0));
        lab.body_mut(ram).set_additional_solver_iterations(extra);
        let motor = slider()
            .motor_velocity(JointAxis::LinY, -0.5, 1e4)
            .motor_max_force(JointAxis::LinY, 100.0);
        lab.world().insert_impulse_joint(frame, ram, motor);
        let rope = lab.add_rope(RopeBuilder::between(at(0.0, 2.0), ram));
        lab.run(3.0);
        for force in lab.record(1.0, |lab| lab.rope(rope).force()) {
            assert_near(force, 100.0, 0.05);
        }
    }
}

/// A soft joint sags under a load on a rope as it does under the same force from the game.
#[test]
fn a_soft_joint_sags_under_a_rope() {
    let [by_force, by_rope] = [false, true].map(|roped| {
        let mut lab = Lab::new();
        let (frame, hook) =
            (lab.world().insert_body(RigidBodyBuilder::fixed()), lab.ball(Vector::ZERO, 5.0));
        let joint = GenericJointBuilder::new(JointAxesMask::all())
            .softness(SpringCoefficients::new(5.0, 1.0));
        lab.world().insert_impulse_joint(frame, hook, joint);
        if roped {
            let load = lab.ball(at(0.0, -2.0), 20.0);
            lab.body_mut(load).set_linear_damping(3.0);
            lab.add_rope(RopeBuilder::between(hook, load).mass(0.01));
        } else {
            lab.body_mut(hook).add_force(at(0.0, -20.0 * G), true);
        }
        lab.run(6.0);
        lab.y(hook)
    });
    assert!(by_force < -0.02);
    assert_near(by_rope, by_force, 0.03);
}

/// Makes every contact a belt that runs at 1 m/s along x.
struct Conveyor;

impl PhysicsHooks for Conveyor {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let manifold = context.rigid_mut().unwrap();
        let along = Vector::X * manifold.normal.y.signum();
        manifold.solver_contacts.iter_mut().for_each(|contact| contact.tangent_velocity = along);
    }
}

/// The belt drags the crate with μ·m·g.
#[test]
fn a_crate_on_a_conveyor_pulls_its_rope_steadily() {
    let mut lab = Lab::new();
    let body = lab.crate_on_floor(10.0);
    let collider = lab.body(body).colliders()[0];
    lab.world().colliders[collider].set_active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
    let rope = RopeBuilder::between(at(-2.5, 0.25), Anchor::on(body, at(-0.5, 0.0)));
    let rope = lab.add_rope(rope.mass(0.02));
    for step in 0..360 {
        lab.host.step_with_events(&Conveyor, &());
        if step > 240 {
            assert_near(lab.rope(rope).force(), 0.5 * 10.0 * G, 0.02);
        }
    }
}

/// A tray on a spring of 200 N/m sinks by the weight of what lies on it.
#[test]
fn a_multibody_link_bears_what_lies_on_it() {
    for faller in Faller::OBJECTS {
        let mut lab = Lab::new();
        let frame = lab.world().insert_body(RigidBodyBuilder::fixed());
        let tray = RigidBodyBuilder::dynamic().gravity_scale(0.0);
        let (tray, _) = lab.world().insert(tray, cuboid(1.0, 0.05).mass(2.0));
        let joint = lab.world().insert_multibody_joint(frame, tray, slider()).unwrap();
        lab.world().multibody_joints.get_mut(joint).unwrap().0.damping_mut().fill(20.0);
        lab.add_link(LinkBuilder::new(at(0.0, -1.0), tray).stiffness(200.0).damping(20.0));
        faller.add(&mut lab, at(0.0, 0.2), UNGROUPED);
        lab.run(4.0);
        assert!(faller.position(&lab).y > lab.y(tray), "{faller:?}");
        assert_near(lab.y(tray), -G / 200.0, 0.03);
    }
}

#[test]
fn a_jelly_rests_on_a_body_of_a_hundredth_of_its_mass() {
    let mut lab = Lab::new();
    let body = lab.crate_on_floor(0.2);
    let jelly = SoftShellBuilder::cuboid(at(0.0, 0.82), Vector::splat(0.3)).mass(20.0);
    let jelly = lab.add_shell(jelly);
    lab.run(5.0);
    let speeds =
        lab.record(1.0, |lab| lab.shell(jelly).speed().max(lab.body(body).linvel().length()));
    assert!(largest(&speeds) < 0.02, "{}", largest(&speeds));
    assert!(lab.shell(jelly).bounds().mins.y > 0.48 && lab.y(body) > 0.24);
}

/// A jib whose luff runs on guides along a stay.
#[test]
fn a_jib_on_guides_rests_and_comes_down() {
    let mut lab = Lab::new();
    let (head, tack) = (at(0.0, 4.0), at(-1.5, 0.3));
    let stay = lab.add_rope(cable(RopeBuilder::between(head, tack), 0.5, 1e6).length(3.985));
    let (down, first) = ((tack - head).normalize(), head.lerp(tack, 0.1));
    let sail = ClothBuilder::grid(8, 15, 0.2)
        .origin(first)
        .u(if DIM == 3 { out_of_plane() } else { at(-down.y, down.x) })
        .v(down);
    let sail = lab.add_cloth(sail.mass(1.0).pinned([0]).damping(2.0));
    let hanks = [0, 1, 2, 3, 4, 5, 6, 7]
        .map(|i| lab.add_grip(stay, GripBuilder::guide(Anchor::on_cloth(sail, 16 * i))));
    let speeds = lab.record(8.0, |lab| lab.cloth(sail).speed());
    assert!(
        largest(&speeds) < 8.0 && largest(&speeds[420..]) < 0.1,
        "{:?}",
        [&speeds[..], &speeds[420..]].map(largest)
    );

    lab.stretch().cloth_mut(sail).unwrap().release(0).unwrap();
    // Nothing falls from higher than 4 m.
    assert!(largest(&lab.record(6.0, |lab| lab.cloth(sail).speed())) < 12.0);
    // In the plane a sail cannot fold.
    let [top, bottom] = [0, 7].map(|i| lab.grip(hanks[i]).distance());
    assert!(bottom > 3.8 && top > if DIM == 3 { 2.8 } else { 1.0 }, "{top} {bottom}");
}
