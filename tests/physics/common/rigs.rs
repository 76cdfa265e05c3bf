//! Ropes on bodies that have joints and contacts of their own.

use super::lab::*;

/// A light hand on a rope, with a heavy torso, as impulse joints or as a multibody.
fn climber(lab: &mut Lab, place: Vector, along: Vector, multibody: bool) -> [RigidBodyHandle; 2] {
    let bodies = [lab.ball(place, 1.0), lab.ball(place + along * 0.6, 79.0)];
    let shoulder = GenericJointBuilder::new(JointAxesMask::LIN_AXES).local_anchor2(along * -0.6);
    if multibody {
        let joint = lab.world().insert_multibody_joint(bodies[0], bodies[1], shoulder).unwrap();
        lab.world().multibody_joints.get_mut(joint).unwrap().0.damping_mut().fill(0.0);
    } else {
        lab.world().insert_impulse_joint(bodies[0], bodies[1], shoulder);
    }
    bodies
}

/// The whole weight goes through the hand, and stretches the rope by m·g·L/EA, also while it climbs.
#[test]
fn a_jointed_climber_hangs_and_climbs() {
    for multibody in [false, true] {
        for rigidity in [1e5, 1e8] {
            let mut lab = Lab::new();
            let [hand, torso] = climber(&mut lab, at(0.0, -3.0), at(0.0, -1.0), multibody);
            let rope = cable(RopeBuilder::new(Vector::ZERO, at(0.0, -3.3)), 0.3, rigidity);
            let rope = lab.add_rope(rope.fix_from());
            let grip = lab.add_grip(rope, GripBuilder::new(hand));
            lab.run(4.0);
            assert!(
                (-3.0 - lab.y(hand) - 80.2 * G * 3.0 / rigidity).abs() < 3e-4,
                "{}",
                lab.y(hand)
            );
            assert_near(lab.rope(rope).force(), 80.3 * G, 0.01);
            lab.stretch()
                .cut_rope(rope, 3.05)
                .map(|tail| lab.stretch().remove(tail))
                .unwrap()
                .unwrap();
            lab.reel(rope, Winch::new(-0.5));
            lab.run(2.0);
            for force in lab.record(1.0, |lab| lab.rope(rope).force()) {
                assert_near(force, 80.15 * G, 0.02);
            }
            assert_near(lab.grip(grip).distance(), 1.5, 0.01);
            assert_near(lab.body(torso).linvel().y, 0.5, 0.02);
        }
    }
}

#[test]
fn a_jointed_climber_keeps_a_swing() {
    for multibody in [false, true] {
        let mut lab = Lab::new();
        let along = at(0.6, -0.8);
        let [hand, torso] = climber(&mut lab, along * 3.0, along, multibody);
        lab.add_rope(cable(RopeBuilder::between(Vector::ZERO, hand), 0.3, 1e6).drag(0.0));
        lab.run(10.0);
        let height = largest(&lab.record(4.0, |lab| lab.y(torso) + 3.6)) / 0.72;
        assert!((0.85..1.01).contains(&height), "{height}");
    }
}

/// A boom that is hinged to a wall, and held level by a rope at 45°, loads that with m·g/√2.
#[test]
fn a_rope_holds_up_a_hinged_boom() {
    for multibody in [false, true] {
        let mut lab = Lab::new();
        let wall = lab.world().insert_body(RigidBodyBuilder::fixed());
        let boom = RigidBodyBuilder::dynamic().translation(at(1.0, 0.0));
        let (boom, _) = lab.world().insert(boom, cuboid(1.0, 0.05).mass(60.0));
        let mut hinge =
            GenericJointBuilder::new(JointAxesMask::LIN_AXES).local_anchor2(at(-1.0, 0.0)).build();
        if DIM == 3 {
            hinge.locked_axes = JointAxesMask::from_bits_truncate(0b011111);
        }
        if multibody {
            lab.world().insert_multibody_joint(wall, boom, hinge).unwrap();
        } else {
            lab.world().insert_impulse_joint(wall, boom, hinge);
        }
        let stay = RopeBuilder::between(at(0.0, 2.0), Anchor::on(boom, at(1.0, 0.0)));
        let stay = lab.add_rope(cable(stay, 0.05, 1e6));
        lab.run(4.0);
        assert_near(lab.rope(stay).force(), 60.0 * G / 2.0_f32.sqrt(), 0.01);
        assert!(lab.body(boom).is_sleeping());
    }
}

/// A load on a rope through a sheave drags a crate with a = g·(m − μ·M)/(m + M), or not at all.
#[test]
fn a_load_drags_a_crate_through_a_sheave() {
    for load in [15.0, 40.0] {
        let mut lab = Lab::new();
        let body = lab.crate_on_floor(50.0);
        lab.run(0.5);
        let (sheave, weight) = (at(21.0, 0.25), lab.ball(at(21.0, -1.0), load));
        let rope = cable(RopeBuilder::between(body, weight), 0.02, 1e7).via([sheave]).damping(3e3);
        let rope = lab.add_rope(rope);
        lab.add_grip(rope, GripBuilder::guide(sheave));
        lab.lower_gently(weight);
        let before = lab.body(body).linvel().x;
        lab.run(2.0);
        let expected = (G * (load - 25.0) / (load + 50.0)).max(0.0);
        let gained = lab.body(body).linvel().x - before;
        assert!((gained - 2.0 * expected).abs() < 1e-3 + 0.04 * expected, "{gained} {expected}");
        assert!(expected > 0.0 || lab.body(body).translation().x.abs() < 1e-3);
    }
}

/// A winch lifts a crate off the floor, with another on top, and sets them down again.
#[test]
fn a_winch_lifts_a_stack() {
    let mut lab = Lab::new();
    let pallet = lab.crate_on_floor(10.0);
    let cargo = RigidBodyBuilder::dynamic().translation(at(0.0, 0.7));
    let (cargo, _) = lab.world().insert(cargo, cuboid(0.2, 0.2).mass(100.0));
    let ropes = [-0.5, 0.5].map(|x| {
        let rope = RopeBuilder::between(at(x, 4.0), Anchor::on(pallet, at(x, 0.25)));
        lab.add_rope(cable(rope, 0.2, 1e6).length(3.7))
    });
    // In 3D, two ropes alone would let it tip over.
    lab.body_mut(pallet).lock_rotations(true, true);
    for (speed, weight) in [(-0.2, 55.2 * G), (0.2, 0.0)] {
        ropes.iter().for_each(|&rope| lab.reel(rope, Winch::new(speed)));
        lab.run(4.0);
        let force = mean(&ropes.map(|rope| lab.rope(rope).force()));
        assert!((force - weight).abs() < 5.0, "{force}");
        assert_near(lab.y(cargo) - lab.y(pallet), 0.45, 0.02);
    }
}

/// Two spinning boxes on a rope keep their momentum, and gain no energy.
#[test]
fn spinning_bodies_keep_their_momentum() {
    let mut lab = Lab::weightless();
    let bodies = [(-1.0, 3.0, 2.0), (1.0, 7.0, -3.0)].map(|(x, mass, rate)| {
        let body = RigidBodyBuilder::dynamic()
            .translation(at(x, 0.0))
            .linvel(at(0.2, x))
            .angvel(spin(rate));
        lab.world().insert(body, cuboid(0.2, 0.2).mass(mass)).0
    });
    let rope = RopeBuilder::between(
        Anchor::on(bodies[0], at(0.2, 0.1)),
        Anchor::on(bodies[1], at(-0.2, 0.2)),
    );
    let rope = lab.add_rope(cable(rope, 0.05, 1e5).drag(0.0).drag_coefficient(0.0));
    let totals = |lab: &mut Lab| {
        let nodes = lab.rope(rope).masses().zip(lab.rope(rope).velocities());
        let parts =
            nodes.chain(bodies.map(|body| (lab.body(body).mass(), lab.body(body).linvel())));
        (
            parts.map(|(m, v)| v * m).sum::<Vector>(),
            bodies.iter().map(|&b| lab.body(b).kinetic_energy()).sum::<f32>(),
        )
    };
    let (momentum, energy) = totals(&mut lab);
    for (now, left) in lab.record(10.0, totals) {
        assert!(
            now.distance(momentum) < 0.02 && left < 1.01 * energy,
            "{now} {momentum} {left} {energy}"
        );
    }
}

/// Rapier alone would leave this chain 3 cm too long. On a stiff rope it hangs still, within 2 mm of its true length.
#[test]
fn a_long_ragdoll_hangs_calmly() {
    let mut lab = Lab::new();
    let limbs: Vec<_> = (0..10)
        .map(|i| lab.ball(at(0.0, -0.3 * i as f32), if i == 0 { 0.5 } else { 8.0 }))
        .collect();
    for pair in limbs.windows(2) {
        let joint = GenericJointBuilder::new(JointAxesMask::LIN_AXES)
            .local_anchor1(at(0.0, -0.15))
            .local_anchor2(at(0.0, 0.15));
        lab.world().insert_impulse_joint(pair[0], pair[1], joint);
    }
    let rope = lab.add_rope(cable(RopeBuilder::between(at(0.0, 3.0), limbs[0]), 0.5, 1e6));
    lab.run(3.0);
    for (force, y) in lab.record(2.0, |lab| (lab.rope(rope).force(), lab.y(limbs[9]))) {
        assert_near(force, 73.0 * G, 0.005);
        assert!((-2.7 - y - 72.75 * G * 3.0 / 1e6).abs() < 2e-3, "{y}");
    }
}

/// A load that bounces on a rope below a spring turns at twice its static stretch, and goes on doing so.
#[test]
fn a_link_and_a_rope_in_series_keep_their_energy() {
    let mut lab = Lab::new();
    let (ring, load) = (lab.ball(at(0.0, -1.0), 0.5), lab.ball(at(0.0, -3.0), 50.0));
    lab.add_link(LinkBuilder::new(Vector::ZERO, ring).stiffness(2e3));
    lab.add_rope(cable(RopeBuilder::between(ring, load), 0.1, 1e6).damping(0.0).drag(0.0));
    lab.run(8.0);
    assert_near(largest(&lab.record(2.0, |lab| -3.0 - lab.y(load))), 2.0 * 50.6 * G / 2e3, 0.03);
}

/// A rope's pull counts towards a joint's strength.
#[test]
fn a_winch_tears_a_bracket_off_the_wall() {
    for (pull, breaks) in [(4.5e3, 0), (5.5e3, 1)] {
        let mut lab = Lab::weightless();
        lab.host.register(JointStrength::default()).unwrap();
        lab.host.enable("strength").unwrap();
        let (wall, bracket) =
            (lab.world().insert_body(RigidBodyBuilder::fixed()), lab.ball(Vector::ZERO, 1.0));
        let joint = lab.world().insert_impulse_joint(wall, bracket, FixedJointBuilder::new());
        let (strength, world) = lab.host.capability_mut::<JointStrength>().unwrap();
        strength.add(Breakable::new(joint).break_force(5e3), world).unwrap();
        let rope = lab.add_rope(cable(RopeBuilder::between(at(5.0, 0.0), bracket), 0.5, 1e5));
        lab.reel(rope, Winch::new(-0.2).max_force(pull));
        lab.run(3.0);
        assert_eq!(lab.world().impulse_joints.len(), 1 - breaks);
    }
}
