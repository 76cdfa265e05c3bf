use super::lab::*;

fn jelly(height: f32) -> SoftShellBuilder {
    SoftShellBuilder::ball(at(0.0, height), 0.3).mass(2.0).stiffness(0.3)
}

/// The width and height of `shell` once it has settled on a floor.
fn settled(shell: SoftShellBuilder) -> Vector {
    let mut lab = Lab::new();
    lab.floor();
    let shell = lab.add_shell(shell);
    lab.run(5.0);
    lab.shell(shell).bounds().extents()
}

#[test]
fn a_dropped_jelly_squashes_bulges_and_keeps_its_volume() {
    let mut lab = Lab::new();
    lab.floor();
    let shell = lab.add_shell(jelly(0.6));
    let volume = lab.record(6.0, |lab| lab.shell(shell).volume_ratio());
    assert!(least(&volume) > 0.95 && largest(&volume) < 1.05, "{}", least(&volume));

    let shell = lab.shell(shell);
    let size = shell.bounds().extents() / 0.6;
    assert_near(shell.volume_ratio(), 1.0, 0.02);
    assert!((0.6..0.95).contains(&size.y) && size.x > 1.02, "{size}");
    assert!(shell.speed() < 0.01 && shell.bounds().mins.y > 0.0, "{}", shell.speed());
}

/// The skin encloses nearly the ball's volume, and `pressure` multiplies it.
#[test]
fn pressure_sets_the_volume() {
    let ball = if DIM == 3 { 4.0 / 3.0 * 0.3 } else { 1.0 } * std::f32::consts::PI * 0.3 * 0.3;
    for stiffness in [0.0, 0.3, 1.0] {
        let mut lab = Lab::new();
        lab.floor();
        let shell = lab.add_shell(jelly(0.4).stiffness(stiffness).pressure(1.5));
        let start = lab.shell(shell).volume();
        assert_near(start, ball, 0.04);
        lab.run(3.0);
        assert_near(lab.shell(shell).volume(), 1.5 * start, 0.05);
        lab.stretch().soft_shell_mut(shell).unwrap().set_pressure(0.8).unwrap();
        lab.run(3.0);
        assert_near(lab.shell(shell).volume_ratio(), 0.8, 0.05);
    }
}

#[test]
fn stiffness_alone_decides_the_sag() {
    let heights = [0.0, 0.3, 0.6, 1.0].map(|stiffness| settled(jelly(0.31).stiffness(stiffness)).y);
    assert!(heights.is_sorted() && heights[3] > 0.85 * 0.6, "{heights:?}");
    for alike in [
        jelly(0.31).substeps(4),
        jelly(0.31).substeps(64),
        jelly(0.31).mass(200.0),
        jelly(0.31).subdivisions(3),
    ] {
        assert_near(settled(alike).y, heights[1], 0.04);
    }
    assert_near(
        settled(SoftShellBuilder::ball(at(0.0, 3.1), 3.0).stiffness(0.3)).y,
        10.0 * heights[1],
        0.04,
    );
}

#[test]
fn a_jelly_in_flight_keeps_its_momentum() {
    let mut shell =
        jelly(0.0).velocity(at(3.0, 1.0)).pressure(1.3).standalone(Vector::ZERO).unwrap();
    (0..600).for_each(|_| shell.step(DT).unwrap());
    assert!(shell.center().distance(at(30.0, 10.0)) < 0.03, "{}", shell.center());
}

#[test]
fn a_standalone_jelly_moves_as_one_in_a_world() {
    let mut alone = jelly(0.6).standalone(at(0.0, -G)).unwrap();
    alone
        .add_obstacle(cuboid(20.0, 0.5).shape, Pose::from_translation(at(0.0, -0.5)), 0.5)
        .unwrap();
    let mut lab = Lab::new();
    lab.floor();
    let shell = lab.add_shell(jelly(0.6));
    lab.record(1.0, |_| alone.step(DT).unwrap());
    assert_eq!(alone.positions(), lab.shell(shell).positions());
}

fn cube(height: f32) -> SoftShellBuilder {
    SoftShellBuilder::cuboid(at(0.0, height), Vector::splat(0.3)).mass(2.0)
}

/// The jelly bears the crate's weight, and the crate falls asleep on it.
#[test]
fn a_jelly_cube_holds_up_a_crate() {
    let mut lab = Lab::new();
    lab.floor();
    let shell = lab.add_shell(cube(0.31));
    let body = RigidBodyBuilder::dynamic()
        .translation(at(0.0, 0.75))
        .linear_damping(2.0)
        .angular_damping(2.0);
    let (load, _) = lab.world().insert(body, cuboid(0.25, 0.1).mass(10.0));
    lab.run(6.0);
    assert!(
        lab.y(load) > 0.45 && lab.body(load).is_sleeping(),
        "{} {}",
        lab.y(load),
        lab.body(load).linvel()
    );
    assert_near(lab.shell(shell).volume_ratio(), 1.0, 0.02);
}

#[test]
fn a_squashed_jelly_gets_its_shape_back() {
    for shell in
        [jelly(0.303), cube(0.303), cube(0.303).stiffness(0.1), cube(0.303).subdivisions(0)]
    {
        let mut shell = shell.friction(0.0).standalone(Vector::ZERO).unwrap();
        let start = shell.positions().to_vec();
        let (built, plate) = (shell.bounds().extents(), cuboid(5.0, 0.5).shape);
        let pose = |height: f32| Pose::from_translation(at(0.0, height + 0.5));
        shell.add_obstacle(plate.clone(), pose(-1.0), 0.0).unwrap();
        let press = shell.add_obstacle(plate, pose(0.606), 0.0).unwrap();
        for step in 1..=60 {
            shell.move_obstacle(press, pose(0.606 - 0.008 * step as f32)).unwrap();
            shell.step(DT).unwrap();
        }
        assert_near(shell.bounds().extents().y, 0.2 * built.y, 0.05);
        shell.clear_obstacles();
        for _ in 0..240 {
            shell.step(DT).unwrap();
            assert!(shell.volume() > 0.0);
        }
        // It may have turned as it sprang back, so every distance is compared.
        let (now, pairs) =
            (shell.positions(), (0..start.len()).flat_map(|a| (0..a).map(move |b| (a, b))));
        let errors =
            pairs.map(|(a, b)| (now[a].distance(now[b]) - start[a].distance(start[b])).abs());
        let worst = errors.fold(0.0, f32::max);
        assert!(worst < 0.05 * built.y, "{worst} of {} particles", start.len());
    }
}

#[test]
fn a_tumbling_jelly_keeps_its_momentum_and_gains_no_spin() {
    // The momentum, and the angular momentum about the axis out of the shared plane.
    let momenta = |shell: &SoftShell| {
        let all = shell.positions().iter().zip(shell.velocities()).zip(shell.masses());
        all.fold((Vector::ZERO, 0.0), |(linear, angular), ((&x, v), mass)| {
            let arm = x - shell.center();
            (linear + v * mass, angular + (arm.x * v.y - arm.y * v.x) * mass)
        })
    };
    for rate in [0.0, 3.0] {
        let brick = SoftShellBuilder::cuboid(Vector::ZERO, Vector::splat(0.2) + at(0.2, 0.1));
        let brick = brick.velocity(at(1.0, 0.0)).angular_velocity(spin(rate)).pressure(1.2);
        let mut shell = brick.damping_ratio(0.0).standalone(Vector::ZERO).unwrap();
        let before = momenta(&shell);
        (0..600).for_each(|_| shell.step(DT).unwrap());
        let after = momenta(&shell);
        assert!(after.0.distance(before.0) < 1e-3, "{before:?} {after:?}");
        assert!((after.1 - before.1).abs() < 1e-4 + 0.01 * before.1, "{before:?} {after:?}");
    }
}

/// The plate has a floor under it, so it ends up where it was, though it is up to 20 times lighter.
#[test]
fn a_heavy_jelly_rests_on_a_light_plate() {
    for mass in [1.0, 10.0] {
        let mut lab = Lab::new();
        lab.floor();
        let body = RigidBodyBuilder::dynamic().translation(at(0.0, 0.05));
        let (plate, _) = lab.world().insert(body, cuboid(0.5, 0.05).mass(mass));
        let shell = lab.add_shell(cube(0.6).mass(20.0));
        lab.run(4.0);
        assert_near(lab.y(plate), 0.05, 0.1);
        assert!(lab.shell(shell).speed() < 0.05, "{mass}: {}", lab.shell(shell).speed());
    }
}
