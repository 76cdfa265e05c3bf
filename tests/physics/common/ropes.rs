use super::lab::*;

/// A load on a 2 m, 0.5 kg rope from the origin.
fn hang(
    lab: &mut Lab,
    place: Vector,
    mass: f32,
    rigidity: f32,
    rope: impl Fn(RopeBuilder) -> RopeBuilder,
) -> (RigidBodyHandle, RopeHandle) {
    let load = lab.ball(place, mass);
    let line = cable(RopeBuilder::between(Vector::ZERO, load), 0.5, rigidity).length(2.0);
    (load, lab.add_rope(rope(line)))
}

/// A rope stretches by (load + half its own weight)·L / (E·A), whatever its number of segments.
#[test]
fn a_loaded_rope_stretches_as_its_modulus_says() {
    for (mass, rigidity, damping, segments) in [
        (5.0, 1e3, 30.0, 8),
        (80.0, 1e5, 1e3, 4),
        (80.0, 1e5, 1e3, 32),
        (80.0, 1e5, 1e3, 256),
        (1e3, 1e6, 2e4, 32),
        (1e3, 1e6, 2e4, 256),
        (0.05, 100.0, 3.0, 1),
        (2e4, 1e8, 1e6, 64),
    ] {
        for dt in [DT, 1.0 / 30.0, 1.0 / 144.0] {
            let mut lab = Lab::new();
            lab.world().integration_parameters.dt = dt;
            let (load, rope) = hang(&mut lab, at(0.0, -2.0), mass, rigidity, |r| {
                r.segments(segments).damping(damping)
            });
            lab.run(5.0);
            assert_near(-2.0 - lab.y(load), (mass + 0.25) * G * 2.0 / rigidity, 0.02);
            assert_near(lab.rope(rope).force(), (mass + 0.5) * G, 0.01);
            assert!(lab.body(load).is_sleeping());
        }
    }
}

/// Swung from level, the tension peaks at 3·m·g. Dropped through 1 m of slack, the rope takes up
/// m·g·(1 + x) = ½·k·x². Neither ever gains energy.
#[test]
fn swings_and_drops_peak_as_energy_says() {
    for (mass, rigidity) in [(80.0, 1e5), (1e3, 1e6), (5.0, 1e4)] {
        let sag = mass * G * 2.0 / rigidity;
        let dropped = (sag + f32::sqrt(sag * sag + 2.0 * sag)) / 2.0;
        for (place, peak) in [(at(2.0, 0.0), 3.0 * mass * G / rigidity), (at(0.0, -1.0), dropped)] {
            let mut lab = Lab::new();
            let (load, rope) = hang(&mut lab, place, mass, rigidity, |r| r.damping(20.0));
            let start = rope_energy(&lab, load, rope, rigidity);
            let probe =
                |lab: &mut Lab| (lab.rope(rope).strain(), rope_energy(lab, load, rope, rigidity));
            let mut samples = Vec::new();
            let heard = crate::spy::listen(|| samples = lab.record(6.0, probe));
            let (strain, energy): (Vec<_>, Vec<_>) = samples.into_iter().unzip();
            // Later passes are not simple: a rope that has gone slack at the top snatches.
            assert_near(largest(&strain[..100]), peak, 0.15);
            assert!(largest(&energy) - start < 0.01 * mass * G * 2.0);
            assert_eq!(heard.warnings, 0);
        }
    }
}

#[test]
fn an_undamped_swing_keeps_its_height() {
    // The air's drag on the rope would tell on the lightest load.
    for (mass, rigidity, air) in [(80.0, 1e5, 1.2), (1e3, 1e8, 1.2), (2.0, 1e5, 0.0)] {
        let mut lab = Lab::new();
        lab.stretch().set_air_density(air).unwrap();
        let (load, _) =
            hang(&mut lab, at(3.0_f32.sqrt(), -1.0), mass, rigidity, |r| r.damping(0.0).drag(0.0));
        lab.run(10.0);
        let height = largest(&lab.record(3.0, |lab| lab.y(load) + 2.0));
        assert!((0.9..1.01).contains(&height), "{height}");
    }
}

/// 11 m across a 10 m gap is the catenary with 2a·sinh(5/a) = 11, so a = 6.55 m. It sags by
/// a·(cosh(5/a) − 1) = 2.00 m, and its level tension is a times its weight per metre.
#[test]
fn a_heavy_rope_hangs_as_a_catenary() {
    for (damping, drag) in [(100.0, 1.0), (100.0, 10.0), (3e3, 1.0), (3e3, 10.0)] {
        let mut lab = Lab::new();
        let rope = cable(RopeBuilder::between(Vector::ZERO, at(10.0, 0.0)), 11.0, 1e7).length(11.0);
        let rope = lab.add_rope(rope.damping(damping).drag(drag));
        lab.run(20.0);
        let rope = lab.rope(rope);
        assert_near(-rope.bounds().mins.y, 2.0, 0.02);
        assert_near(rope.end_forces()[0].x, 64.3, 0.02);
        assert_near(least(&rope.tensions().collect::<Vec<_>>()), 64.3, 0.02);
        assert_near(-rope.end_forces()[1].y, 5.5 * G, 0.02);
    }
}

#[test]
fn a_rod_pushes_and_a_rope_does_not() {
    for rod in [false, true] {
        let mut lab = Lab::weightless();
        let hand = lab.mover(at(2.0, 0.0), at(-0.002, 0.0));
        let rope = lab.add_rope(cable(RopeBuilder::between(Vector::ZERO, hand), 0.5, 1e5).rod(rod));
        lab.run(1.0);
        lab.body_mut(hand).set_linvel(Vector::ZERO, true);
        lab.run(2.0);
        let force = lab.rope(rope).force();
        if rod {
            assert_near(force, -0.001 * 1e5, 0.01);
        } else {
            assert!((0.0..1e-3).contains(&force), "{force}");
        }
    }
}

/// The whole body's weight goes through a light hand, and extends the rope by m·g/k.
#[test]
fn a_light_hand_carries_a_heavy_torso() {
    for (hand, torso, stiffness, damping) in
        [(1.0, 79.0, 1e5, 1e3), (1.0, 79.0, 1e5, 200.0), (0.4, 120.0, 3e5, 2e3)]
    {
        let mut lab = Lab::new();
        let body = lab.climber(at(0.0, -2.0), hand, torso);
        let rope = lab.add_rope(
            cable(RopeBuilder::between(Vector::ZERO, body), 0.5, 2.0 * stiffness).damping(damping),
        );
        lab.run(6.0);
        let weight = (hand + torso + 0.25) * G;
        for (y, force) in lab.record(2.0, |lab| (lab.y(body), lab.rope(rope).force())) {
            assert_near(-2.0 - y, weight / stiffness, 0.05);
            assert_near(force, weight, 0.02);
        }
    }
}

/// Static friction holds a crate that is pulled at 60 % of μ·m·g.
#[test]
fn a_crate_does_not_creep_under_a_steady_pull() {
    for stiffness in [1e3, 1e5] {
        let mut lab = Lab::new();
        let body = lab.crate_on_floor(50.0);
        lab.run(1.0);
        let pull = 0.6 * 0.5 * 50.0 * G;
        let length = 2.0 - pull / stiffness;
        let rope = cable(RopeBuilder::between(body, at(2.0, 0.25)), 0.02, stiffness * length);
        let rope = lab.add_rope(rope.length(length));
        lab.run(10.0);
        assert_near(lab.rope(rope).force(), pull, 0.1);
        assert!(lab.body(body).translation().x.abs() < 1e-3);
    }
}

/// A crate that is dragged at a steady speed pulls back with μ·m·g.
#[test]
fn a_dragged_crate_pulls_with_its_friction() {
    let mut lab = Lab::new();
    let body = lab.crate_on_floor(50.0);
    let winch = lab.mover(at(3.0, 0.25), at(0.5, 0.0));
    let rope = lab.add_rope(
        cable(RopeBuilder::between(winch, body), 0.3, 1e5).length(3.2).damping(1e3).drag(2.0),
    );
    lab.run(5.0);
    for force in lab.record(1.0, |lab| lab.rope(rope).force()) {
        assert_near(force, 0.5 * 50.0 * G, 0.05);
    }
}

/// A seat on two ropes puts half its weight on each.
#[test]
fn two_ropes_share_a_load() {
    let mut lab = Lab::new();
    let seat = RigidBodyBuilder::dynamic().translation(at(0.0, -2.0));
    let (seat, _) = lab.world().insert(seat, cuboid(0.3, 0.05).mass(60.0));
    let ropes = [-0.3, 0.3].map(|x| {
        lab.add_rope(cable(RopeBuilder::new(at(x, 0.0), at(x, -2.0)), 0.5, 1e5).fix_from().b(seat))
    });
    lab.run(5.0);
    assert_near(-2.0 - lab.y(seat), 30.25 * G * 2.0 / 1e5, 0.02);
    for rope in ropes {
        assert_near(lab.rope(rope).force(), 30.5 * G, 0.01);
    }
}

/// A box that swings from its corner, or a bead on a heavy rope, never gains energy.
#[test]
fn tumbling_and_light_loads_gain_no_energy() {
    for (mass, half, rigidity) in [(80.0, 0.3, 1e5), (200.0, 0.05, 1e7), (0.01, 0.02, 1e5)] {
        let mut lab = Lab::new();
        let body = RigidBodyBuilder::dynamic().translation(at(2.0 + half, -half));
        let (load, _) = lab.world().insert(body, cuboid(half, half).mass(mass));
        let rope = lab.add_rope(
            cable(RopeBuilder::new(Vector::ZERO, at(2.0, 0.0)), 0.5, rigidity).fix_from().b(load),
        );
        let start = rope_energy(&lab, load, rope, rigidity);
        let energy = lab.record(10.0, |lab| rope_energy(lab, load, rope, rigidity));
        assert!(
            largest(&energy) - start < 0.01 * (mass + 0.5) * G * 2.0,
            "{start} {}",
            largest(&energy)
        );
    }
}

#[test]
fn a_cut_gives_two_live_pieces_and_drops_the_load() {
    for distance in [1.0, 0.77, 0.001, 1.999] {
        let mut lab = Lab::new();
        let (load, rope) =
            hang(&mut lab, at(0.0, -2.0), 80.0, 1e5, |r| r.damping(1e3).name("line"));
        lab.run(4.0);
        assert!(lab.body(load).is_sleeping());
        let piece = lab.stretch().cut_rope(rope, distance).unwrap();
        lab.run(0.5);
        assert_near(lab.body(load).linvel().y, -0.5 * G, 0.02);
        assert_near(lab.rope(rope).rest_length(), distance, 1e-4);
        assert_near(lab.rope(rope).mass() + lab.rope(piece).mass(), 0.5, 1e-5);
        assert_eq!(lab.rope(piece).positions().last(), Some(&lab.body(load).translation()));
        assert_eq!((lab.read().rope_named("line"), lab.events.len()), (Ok(rope), 0));
    }
}

#[test]
fn nothing_remains_of_a_removed_rope() {
    let mut lab = Lab::new();
    let (load, rope) = hang(&mut lab, at(0.0, -2.0), 80.0, 1e5, |r| r.damping(1e3));
    lab.run(4.0);
    lab.stretch().remove(rope).unwrap();
    lab.run(0.5);
    assert_near(lab.body(load).linvel().y, -0.5 * G, 1e-3);
    assert_eq!((lab.world().impulse_joints.len(), lab.world().bodies.len()), (0, 1));
}

#[test]
fn a_removed_body_leaves_a_free_end() {
    let mut lab = Lab::new();
    let (load, rope) = hang(&mut lab, at(0.0, -2.0), 5.0, 1e5, |r| r);
    lab.run(1.0);
    lab.world().remove_body(load);
    lab.run(3.0);
    assert_eq!((lab.count(EventKind::Detach), lab.events.len()), (1, 1));
    assert_eq!(lab.rope(rope).anchors(), [Some(Vector::ZERO.into()), None]);
    assert_near(lab.rope(rope).force(), 0.5 * G, 0.01);
}

/// E·A = 10 kN that breaks at 10 % holds 1 kN, and parts at the top, where it carries its own weight too.
#[test]
fn an_overloaded_rope_parts_where_it_is_most_strained() {
    for mass in [90.0, 110.0] {
        let mut lab = Lab::new();
        let (load, rope) =
            hang(&mut lab, at(0.0, -2.0), mass, 1e4, |r| r.damping(600.0).break_strain(0.1));
        lab.lower_gently(load);
        lab.run(2.0);
        assert_eq!(lab.events.len(), usize::from(mass * G > 1e3));
        for event in &lab.events {
            assert!(event.kind == EventKind::Break && event.position.y > -0.1);
            assert_near(lab.rope(rope).mass() + lab.rope(event.piece.unwrap()).mass(), 0.5, 1e-5);
            assert!(lab.y(load) < -10.0);
        }
    }
}

/// Drawn to 30 %, a rope that yields at 10 % levels off at 0.1·E·A and keeps 20 %.
#[test]
fn a_rope_yields_like_a_link() {
    for segments in [2, 32] {
        let mut lab = Lab::weightless();
        let hand = lab.mover(at(1.0, 0.0), at(0.05, 0.0));
        let rope = cable(RopeBuilder::between(Vector::ZERO, hand), 0.1, 1e3).segments(segments);
        let rope = lab.add_rope(rope.yield_strain(0.1));
        assert_near(largest(&lab.record(6.0, |lab| lab.rope(rope).force())), 100.0, 0.01);
        assert_near(lab.rope(rope).rest_length(), 1.2, 0.01);
        assert_eq!((lab.count(EventKind::Yield), lab.events.len()), (1, 1));
    }
}

/// Dropped from h, a rope comes back up to e²·h, and ends at rest on its radius.
#[test]
fn a_dropped_rope_bounces_by_its_restitution_and_comes_to_rest() {
    for restitution in [0.0, 0.8] {
        let mut lab = Lab::new();
        let floor = cuboid(5.0, 0.5).translation(at(0.0, -0.5)).restitution(restitution);
        lab.world().insert_collider(floor, None);
        let rope =
            RopeBuilder::new(at(-1.0, 1.01), at(1.0, 1.01)).restitution(restitution).drag(0.0);
        let rope = lab.add_rope(rope);
        let height = lab.record(8.0, |lab| lab.rope(rope).center().y - 0.01);
        assert!(least(&height) > -1e-4);
        assert!((largest(&height[30..]) - restitution * restitution).abs() < 0.05);
        assert!(height[479] < 1e-4 && lab.rope(rope).speed() < 1e-3);
    }
}

/// With friction μ a rope stays on a slope up to tan θ = μ, and slides with g·(sin θ − μ·cos θ) past it.
#[test]
fn a_rope_on_a_slope_obeys_coulomb() {
    for degrees in [20.0_f32, 35.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut lab = Lab::new();
        lab.floor();
        lab.world().gravity = at(sin, -cos) * G;
        let rope = lab.add_rope(RopeBuilder::new(at(-1.0, 0.01), at(1.0, 0.01)).drag(0.0));
        lab.run(2.0);
        let expected = (G * (sin - 0.5 * cos)).max(0.0) * 2.0;
        assert!(
            (lab.rope(rope).center().x - expected).abs() < 1e-3 + 0.05 * expected,
            "{}",
            lab.rope(rope).center()
        );
    }
}

/// A rope that lands on its end coils up on the floor, and keeps most of its length.
#[test]
fn a_rope_dropped_on_its_end_coils() {
    for lean in [0.0, 0.3] {
        let mut lab = Lab::new();
        lab.floor();
        let rope = lab.add_rope(RopeBuilder::new(at(0.0, 0.5), at(lean, 2.5)));
        lab.run(4.0);
        let rope = lab.rope(rope);
        assert!(rope.strain() > -0.2 && rope.bounds().maxs.y < 0.1, "{:?}", rope.bounds());
    }
}

/// Eight 5 kg planks on short ties hang from two posts, each of which carries half the weight. Even on
/// steel, which no substep resolves, the bridge only ever loses energy.
#[test]
fn a_bridge_of_stiff_ropes_settles() {
    for rigidity in [1e5, 1e7, 1e9] {
        let mut lab = Lab::new();
        let plank = |i| {
            RigidBodyBuilder::dynamic()
                .translation(at(i as f32, 0.0))
                .linear_damping(1.0)
                .angular_damping(1.0)
        };
        let planks: Vec<_> =
            (1..=8).map(|i| lab.world().insert(plank(i), cuboid(0.3, 0.05).mass(5.0)).0).collect();
        let mut anchors = vec![Anchor::from(at(0.3, 0.0))];
        anchors.extend(
            planks.iter().flat_map(|&plank| [-0.3, 0.3].map(|x| Anchor::on(plank, at(x, 0.0)))),
        );
        anchors.push(at(8.7, 0.0).into());
        let tie = |ends: &[Anchor]| {
            cable(RopeBuilder::between(ends[0], ends[1]), 0.1, rigidity).segments(4).length(0.45)
        };
        let ropes: Vec<_> = anchors.chunks(2).map(|ends| lab.add_rope(tie(ends))).collect();

        let energy = |lab: &Lab, plank| lab.body(plank).kinetic_energy() + 5.0 * G * lab.y(plank);
        let total =
            lab.record(10.0, |lab| planks.iter().map(|&plank| energy(lab, plank)).sum::<f32>());
        assert!(largest(&total) < 0.0 && total[599] < 0.95 * least(&total));
        let lift = lab.record(2.0, |lab| -lab.rope(ropes[0]).end_forces()[0].y);
        if rigidity < 1e6 {
            assert_near(lift.iter().sum::<f32>() / 120.0, 0.5 * 40.9 * G, 0.01);
        }
    }
}

/// However violently it is overloaded, a rope parts once: the pieces are not loaded any more.
#[test]
fn a_snatched_rope_parts_once() {
    for (mass, yield_strain, damping) in
        [(500.0, None, 50.0), (500.0, Some(0.01), 50.0), (5e3, Some(0.01), 500.0)]
    {
        let mut lab = Lab::new();
        let rope =
            |rope: RopeBuilder| rope.yield_strain(yield_strain).break_strain(0.05).damping(damping);
        let (load, _) = hang(&mut lab, at(0.0, -1.0), mass, 1e5, rope);
        lab.run(3.0);
        assert_eq!((lab.count(EventKind::Break), lab.read().ropes().len()), (1, 2));
        assert!(lab.y(load) < -20.0);
    }
}

/// A rope that is shorter than the gap between its ends starts out stretched, by as much.
#[test]
fn a_rope_that_is_too_short_starts_stretched() {
    let mut lab = Lab::weightless();
    let line = cable(RopeBuilder::between(Vector::ZERO, at(2.0, 0.0)), 0.5, 1e5).length(1.6);
    let rope = lab.add_rope(line.clone());
    lab.run(1.0);
    assert_near(lab.rope(rope).force(), 0.25 * 1e5, 0.001);
    let weak = lab.add_rope(line.break_strain(0.2));
    lab.run(1.0);
    assert_eq!((lab.events.len(), lab.events[0].object), (1, Some(weak.into())));
}

/// A knot keeps the relief of one span from the other, which breaks in its turn.
#[test]
fn each_overloaded_span_breaks() {
    let mut lab = Lab::weightless();
    let rope = lab
        .add_rope(RopeBuilder::between(Vector::ZERO, at(2.0, 0.0)).length(1.8).break_strain(0.05));
    lab.add_grip(rope, GripBuilder::new(at(1.0, 0.0)));
    lab.run(1.0);
    assert_eq!((lab.count(EventKind::Break), lab.read().ropes().len()), (2, 3));
}

/// However it broke, no piece is left with a gap in it, and a cut in one is only a cut.
#[test]
fn the_pieces_of_a_broken_rope_are_whole() {
    for (speed, yield_strain) in
        [(3.0, None), (4.0, None), (5.0, None), (6.0, None), (0.0, Some(0.001))]
    {
        let mut lab = Lab::new();
        let line =
            |rope: RopeBuilder| rope.yield_strain(yield_strain).break_strain(0.05).segments(64);
        let (load, rope) = hang(&mut lab, at(0.0, -2.0), 500.0, 1e5, line);
        lab.body_mut(load).set_linvel(at(0.0, -9.0), true);
        lab.reel(rope, Winch::new(speed));
        lab.run(1.0);
        let longer = if lab.rope(rope).rest_length() > 1.0 {
            rope
        } else {
            lab.events.last().unwrap().piece.unwrap()
        };
        lab.stretch().cut_rope(longer, 0.5).unwrap();
        lab.run(1.0);
        assert_eq!(lab.count(EventKind::Break), 1);
        assert!(lab.read().ropes().all(|(_, rope)| rope.length() < 1.01 * rope.rest_length()));
    }
}

/// 5 kg stretches 2 m and 0.5 kg of rope with E·A = 1 kN by 103 mm, and gets there alike in any unit.
#[test]
fn a_loaded_rope_moves_the_same_in_pixels() {
    let [metres, pixels @ ..] = [1.0, -16.0, -100.0].map(|unit: f32| {
        let mut lab = Lab::in_units(unit);
        let load = lab.ball(at(0.0, -2.0 * unit), 5.0);
        let rope = cable(RopeBuilder::between(Vector::ZERO, load), 0.5, 1e3 * unit.abs());
        lab.add_rope(rope.segments(8).damping(30.0));
        lab.record(5.0, |lab| -2.0 - lab.y(load) / unit)
    });
    assert_near(metres[299], 5.25 * G * 2.0 / 1e3, 0.02);
    for stretches in pixels {
        stretches
            .iter()
            .zip(&metres)
            .for_each(|(&scaled, &plain)| assert_near(scaled, plain, 0.01));
    }
}
