use super::lab::*;

/// 80 kg on a rope of 0.1 kg/m from the origin, swung out by `degrees`.
fn rappel(lab: &mut Lab, length: f32, degrees: f32) -> (RigidBodyHandle, RopeHandle) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let hero = lab.ball(at(sin, -cos) * length, 80.0);
    let rope = cable(RopeBuilder::between(Vector::ZERO, hero), 0.1 * length, 1e5).damping(1e3);
    (hero, lab.add_rope(rope))
}

/// The length follows the winch's speed up to its limit, and nodes come and go without a jolt.
#[test]
fn a_rappel_pays_out_and_reels_in_smoothly() {
    let mut lab = Lab::new();
    let (hero, rope) = rappel(&mut lab, 1.0, 10.0);
    let heard = crate::spy::listen(|| {
        for (winch, from) in
            [(Winch::new(1.0).max_length(20.0), 1.0), (Winch::new(-1.0).min_length(1.0), 20.0)]
        {
            lab.reel(rope, winch);
            lab.run(2.0);
            let force = lab.record(16.0, |lab| lab.rope(rope).force());
            assert!(largest_jump(&force) < 0.02 * 80.0 * G, "{}", largest_jump(&force));
            assert_near(lab.rope(rope).rest_length(), if from < 2.0 { 19.0 } else { 2.0 }, 1e-3);
            lab.run(3.0);
            assert_near(lab.rope(rope).rest_length(), 21.0 - from, 1e-4);
            assert_near(lab.rope(rope).mass(), 0.1 * (21.0 - from), 1e-4);
            assert_near(lab.body(hero).translation().length(), (21.0 - from) * 1.008, 0.005);
            assert!(lab.rope(rope).positions().len() < 260);
        }
    });
    assert_eq!(heard.warnings, 0);
}

/// The winch may be on the climber, fast, and on a rope of any stiffness.
#[test]
fn either_end_reels_at_any_speed() {
    for (speed, rigidity, dt) in
        [(8.0, 1e5, DT), (0.5, 1e9, DT), (3.0, 1e7, 1.0 / 30.0), (20.0, 1e6, 1.0 / 144.0)]
    {
        let mut lab = Lab::new();
        lab.world().integration_parameters.dt = dt;
        let hero = lab.ball(at(0.0, -50.0), 80.0);
        let rope = lab.add_rope(cable(RopeBuilder::between(Vector::ZERO, hero), 2.0, rigidity));
        for step in 1..=(2.0 / dt).round() as usize {
            let winch = Winch::new(-0.5 * speed * step as f32 * dt);
            lab.stretch().rope_mut(rope).unwrap().set_winch(RopeEnd::To, winch).unwrap();
            lab.step();
        }
        assert_near(50.0 - lab.rope(rope).rest_length(), speed, 0.02);
        assert!((lab.y(hero) + lab.rope(rope).length()).abs() < 1e-3);
        assert!(lab.rope(rope).strain() < 2.2 * 82.0 * (G + 0.5 * speed) / rigidity + 1e-6);
    }
}

#[test]
fn a_winch_stalls_against_a_wall() {
    for (rigidity, speed, limit) in [(1e5, 1.0, 2e3), (1e7, 3.0, 2e3), (1e6, 1.0, 2e4)] {
        let mut lab = Lab::weightless();
        lab.world().insert_collider(cuboid(2.1, 2.0), None);
        let body = RigidBodyBuilder::dynamic().translation(at(4.0, 0.0));
        let (body, _) = lab.world().insert(body, cuboid(0.25, 0.25).mass(80.0));
        let rope = cable(RopeBuilder::between(Vector::ZERO, body), 0.5, rigidity);
        let rope = lab.add_rope(rope.collision_groups(InteractionGroups::none()));
        lab.reel(rope, Winch::new(-speed).max_force(limit));
        let x = lab.record(4.0, |lab| lab.body(body).translation().x);
        assert!(least(&x) > 2.25 && x[239] > 2.33, "{} {}", least(&x), x[239]);
        for force in lab.record(1.0, |lab| lab.rope(rope).force()) {
            assert_near(force, limit, 0.01);
        }
    }
}

/// A load that is too heavy sinks with a = g − F/m, unless there is a ratchet.
#[test]
fn an_overloaded_winch_slips_or_ratchets() {
    for ratchet in [false, true] {
        let mut lab = Lab::new();
        let (hero, rope) = rappel(&mut lab, 2.0, 0.0);
        lab.run(1.0);
        lab.reel(rope, Winch::new(-1.0).max_force(600.0).ratchet(ratchet).max_length(6.0));
        lab.run(1.0);
        if ratchet {
            assert_near(lab.rope(rope).rest_length(), 2.0, 1e-4);
        } else {
            assert_near(-lab.body(hero).linvel().y, G - 600.0 / 80.2, 0.05);
            lab.run(2.0);
            assert!((5.0..6.001).contains(&lab.rope(rope).rest_length()));
        }
    }
}

/// A winch with no limit takes in all but a stub, and can pay it out again.
#[test]
fn a_rope_can_be_reeled_right_in() {
    let mut lab = Lab::new();
    let (hero, rope) = rappel(&mut lab, 1.0, 0.0);
    lab.reel(rope, Winch::new(-0.5));
    lab.run(4.0);
    assert!(lab.rope(rope).rest_length() < 0.01 && lab.body(hero).translation().length() < 0.01);
    lab.reel(rope, Winch::new(0.5));
    lab.run(4.0);
    assert_near(-lab.y(hero), 2.0, 0.02);
    assert!(lab.events.is_empty() && lab.rope(rope).positions().len() > 30);
}

#[test]
fn a_sleeping_load_follows_its_rope() {
    for way in 0..3 {
        let mut lab = Lab::new();
        let (hook, load) = (lab.mover(Vector::ZERO, Vector::ZERO), lab.ball(at(0.0, -2.0), 80.0));
        let rope = lab.add_rope(cable(RopeBuilder::between(hook, load), 0.5, 1e5).damping(1e3));
        lab.run(4.0);
        assert!(lab.body(load).is_sleeping());
        let before = lab.y(load);
        match way {
            0 => lab.body_mut(hook).set_linvel(at(0.0, 0.01), true),
            1 => lab.reel(rope, Winch::new(-0.01)),
            _ => lab.reel(rope, Winch::new(0.01)),
        }
        lab.run(5.0);
        assert_near(lab.y(load) - before, if way == 2 { -0.05 } else { 0.05 }, 0.02);
        assert!(!lab.body(load).is_sleeping());
    }
}

/// The rope goes from a winch on the jib, through a sheave at its tip, down through the hook block and
/// back up. The block rises at half the winch's speed, on half its weight.
#[test]
fn a_two_part_tackle_halves_the_load() {
    let mut lab = Lab::new();
    let jib = lab.world().insert_body(RigidBodyBuilder::kinematic_velocity_based());
    let block = lab.ball(at(5.1, -8.0), 1e3);
    let path = [at(1.0, 0.0), at(5.0, 0.0), at(5.1, -8.0), at(5.2, 0.0)];
    let rope = RopeBuilder::new(path[0], path[3]).via([path[1], path[2]]).a(jib).b(jib);
    let rope = lab.add_rope(cable(rope, 5.0, 1e7).damping(2e4));
    let guides = [Anchor::on(jib, path[1]), block.into()]
        .map(|at| lab.add_grip(rope, GripBuilder::guide(at)));
    lab.run(2.0);
    let before = lab.y(block);
    lab.reel(rope, Winch::new(-1.0));
    // In 3D it slews, and in 2D it travels.
    let slew = yaw(0.1);
    lab.body_mut(jib).set_angvel(slew, true);
    lab.body_mut(jib).set_linvel(at(if DIM == 2 { 0.5 } else { 0.0 }, 0.0), true);
    lab.run(2.0);
    for force in lab.record(4.0, |lab| lab.rope(rope).force()) {
        assert_near(force, 500.0 * G, 0.03);
    }
    assert_near(lab.y(block) - before, 3.0, 0.02);
    let sheaves =
        [lab.body(jib).position().transform_point(path[1]), lab.body(block).translation()];
    for (guide, sheave) in guides.into_iter().zip(sheaves) {
        assert!(lab.rope(rope).nearest(sheave).unwrap().position.distance(sheave) < 1e-4);
        assert!(lab.grip(guide).position().distance(sheave) < 1e-4);
    }
}

/// An end can be moved from one anchor to another, and keeps its winch.
#[test]
fn ends_attach_and_detach() {
    let mut lab = Lab::new();
    let rope =
        lab.add_rope(cable(RopeBuilder::new(Vector::ZERO, at(0.0, -2.0)), 0.5, 1e6).fix_from());
    let load = lab.ball(at(0.2, -2.1), 40.0);
    lab.body_mut(load).set_linear_damping(2.0);
    lab.stretch().attach_rope(rope, RopeEnd::To, load).unwrap();
    lab.reel(rope, Winch::new(-0.1));
    lab.stretch().attach_rope(rope, RopeEnd::From, at(0.0, 0.5)).unwrap();
    lab.run(5.0);
    assert_near(lab.y(load), -1.0, 0.01);
    assert_near(lab.rope(rope).force(), 40.375 * G + 2.0 * 40.0 * 0.1, 0.01);
    lab.stretch().rope_mut(rope).unwrap().detach(RopeEnd::To).unwrap();
    lab.run(0.5);
    assert!(lab.y(load) < -1.5 && lab.events.is_empty());
    assert_eq!(lab.rope(rope).anchors(), [Some(at(0.0, 0.5).into()), None]);
}
