//! Links that yield and break.

use super::lab::*;

/// Drawn to 1.3 m, a 1 m link of 1,000 N/m that yields at 10 % levels off at 100 N, and keeps all but
/// its elastic 0.1 m. With hardening H it ends at 100 + H·200 N.
#[test]
fn a_link_yields_at_a_level_force_and_keeps_the_set() {
    for hardening in [0.0, 0.25] {
        let mut lab = Lab::weightless();
        let bob = lab.ball(at(1.0, 0.0), 1.0);
        let hand = lab.mover(at(1.0, 0.0), at(0.05, 0.0));
        let grip = lab.world().insert_impulse_joint(hand, bob, FixedJointBuilder::new());
        let link = LinkBuilder::new(Vector::ZERO, bob).stiffness(1000.0).damping(10.0);
        let link = lab.add_link(link.yield_strain(0.1).hardening(hardening));
        let force = lab.record(6.0, |lab| lab.link(link).force());
        let peak = 100.0 + hardening * 200.0;
        assert_near(largest(&force), peak, 0.01);
        assert_near(force[239], 100.0 + hardening * 100.0, 0.01);

        lab.world().impulse_joints.remove(grip, true);
        lab.run(5.0);
        let rest = 1.3 - peak / 1000.0;
        assert_near(lab.link(link).rest_length(), rest, 0.01);
        assert_near(lab.link(link).plastic_set(), rest - 1.0, 0.02);
        assert_near(lab.link(link).length(), rest, 0.01);
        assert_eq!((lab.count(EventKind::Yield), lab.events.len()), (1, 1));
    }
}

/// A weight of twice the yield force falls with half of g: the link really pulls with that force.
#[test]
fn a_yielding_link_pulls_with_its_yield_force() {
    let mut lab = Lab::new();
    let bob = lab.ball(at(0.0, -1.0), 200.0 / G);
    lab.add_link(LinkBuilder::new(Vector::ZERO, bob).stiffness(1e4).yield_strain(0.01));
    let speed = lab.record(1.0, |lab| -lab.body(bob).linvel().y);
    assert_near((speed[59] - speed[29]) / 0.5, 0.5 * G, 0.01);
}

/// 1 m at 10 kN/m that breaks at 10 % holds 1 kN: 90 kg but not 110 kg.
#[test]
fn a_link_breaks_just_past_its_strength() {
    let limits: [fn(LinkBuilder) -> LinkBuilder; 2] =
        [|l| l.break_strain(0.1), |l| l.break_force(1e3)];
    for (iterations, limit) in [1, 4, 8].into_iter().flat_map(|n| limits.map(|limit| (n, limit))) {
        for mass in [90.0, 110.0] {
            let mut lab = Lab::new();
            lab.world().integration_parameters.num_solver_iterations = iterations;
            let load = lab.ball(at(0.0, -1.0), mass);
            let link = LinkBuilder::new(Vector::ZERO, load).stiffness(1e4).damping(500.0);
            let link = lab.add_link(limit(link).name("wire").user_data(7));
            lab.lower_gently(load);
            lab.run(3.0);
            if mass * G < 1e3 {
                assert_near(lab.link(link).force(), mass * G, 0.01);
                assert!(lab.events.is_empty());
                continue;
            }
            let [event] = &lab.events[..] else { panic!("{:?}", lab.events) };
            assert_eq!((event.kind, event.object), (EventKind::Break, Some(link.into())));
            assert_eq!((event.name.as_deref(), event.user_data), (Some("wire"), 7));
            assert_near(event.force.unwrap(), 1e3, 0.04);
            assert!(lab.y(load) < -10.0 && lab.read().link_named("wire").is_err());
            assert_eq!((lab.world().impulse_joints.len(), lab.world().bodies.len()), (0, 1));
        }
    }
}

/// Drawn out slowly, each preset first gives way at the strain that it is documented to.
#[test]
fn presets_give_way_at_their_strains() {
    for (preset, kind, strain) in [
        (LinkPreset::Bungee, EventKind::Yield, 1.0),
        (LinkPreset::CopperWire, EventKind::Yield, 0.002),
        (LinkPreset::RubberBand, EventKind::Break, 4.0),
    ] {
        let mut lab = Lab::weightless();
        let hand = lab.mover(at(2.0, 0.0), at(0.4 * strain, 0.0));
        lab.add_link(LinkBuilder::new(Vector::ZERO, hand).preset(preset));
        lab.run(6.0);
        assert_eq!(lab.events[0].kind, kind);
        assert!((strain..1.01 * strain).contains(&lab.events[0].strain.unwrap()));
    }
}

/// A preset is the same cord in a world of pixels: 10 kg stretch 2,000 N of bungee by 4.9 %.
#[test]
fn presets_follow_the_length_unit() {
    let mut lab = Lab::new();
    (lab.world().gravity, lab.world().integration_parameters.length_unit) =
        (at(0.0, 50.0 * G), 50.0);
    let bob = lab.ball(at(0.0, 100.0), 10.0);
    let link = lab.add_link(LinkBuilder::new(Vector::ZERO, bob).preset(LinkPreset::Bungee));
    lab.run(10.0);
    assert_near(lab.link(link).strain(), 10.0 * G / 2000.0, 0.01);
}

/// 1 kg at 10 m/s brings 50 J, which stretches 1 MN/m by 10 mm within a tenth of a step. A cord that
/// breaks at 5 mm takes 12.5 J, and leaves √(100 − 25) = 8.66 m/s.
#[test]
fn a_jolt_between_two_steps_snaps_a_cord() {
    for (start, break_strain) in
        [(0.5, 0.02), (0.5, 0.005), (0.57, 0.005), (0.63, 0.005), (1.0, 0.005)]
    {
        let mut lab = Lab::weightless();
        let bob = lab.ball(at(start, 0.0), 1.0);
        lab.body_mut(bob).set_linvel(at(10.0, 0.0), true);
        let cord =
            LinkBuilder::new(Vector::ZERO, bob).length(1.0).stiffness(1e6).tension_only(true);
        lab.add_link(cord.break_strain(break_strain));
        lab.run(0.15);
        if break_strain < 0.01 {
            assert_eq!(lab.count(EventKind::Break), 1);
            assert_near(lab.body(bob).linvel().x, 75_f32.sqrt(), 0.01);
        } else {
            assert!(lab.events.is_empty() && lab.body(bob).translation().x < 1.01);
        }
    }
}

/// A link that is too stiff to move visibly still feels a growing load, and is not left asleep under it.
#[test]
fn a_very_stiff_link_reads_its_load_and_breaks_by_force() {
    for (mass, tension_only) in [(90.0, false), (90.0, true), (110.0, false), (110.0, true)] {
        let mut lab = Lab::new();
        let load = lab.ball(at(0.0, -1.0), mass);
        let link = LinkBuilder::new(Vector::ZERO, load).stiffness(1e8).tension_only(tension_only);
        let link = lab.add_link(link.break_force(1e3));
        lab.lower_gently(load);
        lab.run(1.0);
        match lab.read().link(link) {
            Ok(link) => assert_near(link.force(), 90.0 * G, 0.02),
            Err(_) => assert!(mass * G > 1e3),
        }
    }
}

/// A link that yields at 100 N and breaks 0.2 m later takes 20.5 J, wherever in a step that falls.
#[test]
fn a_yielding_link_takes_its_plastic_work_and_no_more() {
    for start in [0.5, 0.55, 0.6, 0.65] {
        let mut lab = Lab::weightless();
        let bob = lab.ball(at(start, 0.0), 1.0);
        lab.body_mut(bob).set_linvel(at(10.0, 0.0), true);
        let cord =
            LinkBuilder::new(Vector::ZERO, bob).length(1.0).stiffness(1e4).tension_only(true);
        lab.add_link(cord.yield_strain(0.01).break_strain(0.21));
        lab.run(0.3);
        assert_eq!(lab.count(EventKind::Break), 1);
        assert_near(lab.body(bob).linvel().x, f32::sqrt(100.0 - 2.0 * 20.5), 0.05);
    }
}

/// A link that holds the share `s` of a body's energy snaps and leaves it the speed v·√(1 − s), or
/// holds if `s` is over 1, however stiff it is and wherever in a step the peak falls.
#[test]
fn a_link_that_snaps_takes_only_the_energy_that_it_could_hold() {
    let rigs = [0.1, 1.0, 80.0].map(|mass| [1e2, 1e3, 3e3, 1e4, 1e5, 1e6, 1e8].map(|k| (mass, k)));
    // A spring that starts at its length, and cords that have so many steps of slack.
    let slacks = [0.0, 1.0, 1.13, 1.37, 1.61, 1.9];
    for &(mass, stiffness) in rigs.as_flattened() {
        for (dt, slack) in
            [DT / 4.0, DT, 2.0 * DT].into_iter().flat_map(|dt| slacks.map(|s| (dt, s)))
        {
            for share in [0.25, 0.8, 1.25] {
                let mut lab = Lab::weightless();
                lab.world().integration_parameters.dt = dt;
                let bob = lab.ball(at(2.0 - slack * 10.0 * dt, 0.0), mass);
                lab.body_mut(bob).set_linvel(at(10.0, 0.0), true);
                let breaking = 10.0 * f32::sqrt(share * mass / stiffness);
                let link = LinkBuilder::new(Vector::ZERO, bob).length(2.0).stiffness(stiffness);
                let link = link.tension_only(slack > 0.0);
                lab.add_link(match mass {
                    1.0 => link.break_force(stiffness * breaking),
                    _ => link.break_strain(breaking / 2.0),
                });
                lab.run(4.0 * dt + 2.0 * f32::sqrt(mass / stiffness));
                let case = (mass, stiffness, dt, slack, share);
                assert_eq!(lab.count(EventKind::Break), usize::from(share < 1.0), "{case:?}");
                let error = lab.body(bob).linvel().x / (10.0 * f32::sqrt(1.0 - share)) - 1.0;
                assert!(share > 1.0 || error.abs() < 0.1, "{case:?}: {error}");
            }
        }
    }
}

/// Critical damping stops 1 kg at 10 m/s within v/(e·ω) = 3.7 mm, where 1 MN/m alone needs 10 mm.
#[test]
fn damping_saves_a_cord_from_a_jolt() {
    for (break_strain, breaks) in [(0.003, 1), (0.005, 0)] {
        let mut lab = Lab::weightless();
        let bob = lab.ball(at(0.55, 0.0), 1.0);
        lab.body_mut(bob).set_linvel(at(10.0, 0.0), true);
        let cord = LinkBuilder::new(Vector::ZERO, bob).length(1.0).stiffness(1e6).damping(2e3);
        lab.add_link(cord.tension_only(true).break_strain(break_strain));
        lab.run(0.2);
        assert_eq!(lab.count(EventKind::Break), breaks);
    }
}

/// Dropped through the slack s, a mass pulls a cord with at most m·g + √((m·g)² + 2·k·m·g·s). It breaks
/// at once if it is weaker than that, and otherwise not in any later bounce.
#[test]
fn a_dropped_load_breaks_a_cord_only_past_its_peak() {
    for (mass, slack) in [(80.0, 0.5), (80.0, 0.83), (2.0, 0.21), (2.0, 1.4)] {
        for stiffness in [1e3, 1e4, 1e5, 1e6, 1e8] {
            for share in [0.8, 1.2] {
                let mut lab = Lab::new();
                let bob = lab.ball(at(0.0, slack - 2.0), mass);
                let weight = mass * G;
                let peak = weight + f32::sqrt(weight * weight + 2.0 * stiffness * weight * slack);
                let cord = LinkBuilder::new(Vector::ZERO, bob).length(2.0).tension_only(true);
                lab.add_link(cord.stiffness(stiffness).break_force(share * peak));
                lab.run(5.0);
                let case = (mass, slack, stiffness, share);
                assert_eq!(lab.count(EventKind::Break), usize::from(share < 1.0), "{case:?}");
            }
        }
    }
}
