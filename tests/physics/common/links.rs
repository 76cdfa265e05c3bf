use std::f32::consts::TAU;

use super::lab::*;
use super::{angular_momentum, any_spin};

/// A spring swings with the period 2π√(m/k), and with no damping keeps its amplitude.
#[test]
fn an_undamped_spring_keeps_its_period_and_amplitude() {
    for (mass, stiffness, iterations, extra) in
        [(2.0, 200.0, 4, 0), (0.3, 90.0, 4, 0), (50.0, 4e3, 1, 0), (2.0, 200.0, 4, 5)]
    {
        let mut lab = Lab::weightless();
        lab.world().integration_parameters.num_solver_iterations = iterations;
        let bob = lab.ball(at(1.1, 0.0), mass);
        lab.body_mut(bob).set_additional_solver_iterations(extra);
        let link =
            lab.add_link(LinkBuilder::new(Vector::ZERO, bob).length(1.0).stiffness(stiffness));
        let strain = lab.record(60.0, |lab| lab.link(link).strain());

        let period = TAU * f32::sqrt(mass / stiffness);
        let rises: Vec<_> =
            (1..strain.len()).filter(|&i| strain[i - 1] < 0.0 && strain[i] >= 0.0).collect();
        assert_near((rises[40] - rises[0]) as f32 * DT / 40.0, period, 0.01);
        assert!(largest(&strain[rises[10]..]) >= 0.095);
        assert!(largest(&strain) <= 0.102);
    }
}

/// Hooke's law: a hanging mass extends a spring by m·g/k, and may sleep only there.
#[test]
fn a_hanging_mass_rests_at_its_weight_over_the_stiffness() {
    for (mass, stiffness) in [(0.1, 200.0), (1.0, 200.0), (10.0, 200.0), (3.0, 3e5)] {
        for damping_ratio in [0.2, 3.0] {
            let mut lab = Lab::new();
            let bob = lab.ball(at(0.0, -1.0), mass);
            let damping = 2.0 * damping_ratio * f32::sqrt(stiffness * mass);
            let link = lab.add_link(
                LinkBuilder::new(Vector::ZERO, bob).stiffness(stiffness).damping(damping),
            );
            lab.run(15.0);
            assert_near(-1.0 - lab.y(bob), mass * G / stiffness, 0.01);
            assert_near(lab.link(link).force(), mass * G, 0.01);
            assert!(lab.body(bob).is_sleeping());
        }
    }
}

/// A slack cord does nothing at all.
#[test]
fn a_slack_cord_lets_a_body_fly_freely() {
    let fly = |stiffness: Option<f32>| {
        let mut lab = Lab::new();
        let bob = lab.ball(at(1.0, 0.0), 1.0);
        lab.body_mut(bob).set_linvel(at(-2.0, 4.0), true);
        if let Some(stiffness) = stiffness {
            let cord = LinkBuilder::new(Vector::ZERO, bob).length(2.0).tension_only(true);
            lab.add_link(cord.stiffness(stiffness).damping(10.0));
        }
        lab.record(1.0, |lab| lab.body(bob).translation())
    };
    assert_eq!(fly(Some(200.0)), fly(None));
    assert_eq!(fly(Some(1e7)), fly(None));
}

/// Dropped through the slack s, a mass stretches a cord by x where m·g·(s + x) = ½·k·x², and comes
/// back to the height that it fell from.
#[test]
fn a_cord_catches_a_fall_and_gives_it_back() {
    for (mass, stiffness, slack) in [(80.0, 2e3, 1.0), (1.0, 500.0, 0.37), (80.0, 5e4, 0.8)] {
        let mut lab = Lab::new();
        let bob = lab.ball(at(0.0, slack - 2.0), mass);
        let cord = LinkBuilder::new(Vector::ZERO, bob).length(2.0).tension_only(true);
        lab.add_link(cord.stiffness(stiffness));
        let height = lab.record(2.0, |lab| lab.y(bob) + 2.0);
        let sag = mass * G / stiffness;
        assert_near(-least(&height), sag + f32::sqrt(sag * sag + 2.0 * sag * slack), 0.04);
        assert_near(largest(&height[30..]), slack, 0.06);
    }
}

/// The whole body's weight goes through a light hand, and extends the link by m·g/k.
#[test]
fn a_light_hand_carries_a_heavy_torso() {
    for (hand, torso, stiffness, cord) in
        [(1.0, 79.0, 1e5, false), (1.0, 79.0, 1e5, true), (0.4, 120.0, 3e5, false)]
    {
        let mut lab = Lab::new();
        let body = lab.climber(at(0.0, -1.0), hand, torso);
        let link = LinkBuilder::new(Vector::ZERO, body).stiffness(stiffness).damping(1000.0);
        let link = lab.add_link(link.tension_only(cord));
        lab.run(4.0);
        let weight = (hand + torso) * G;
        for (y, force) in lab.record(2.0, |lab| (lab.y(body), lab.link(link).force())) {
            assert_near(-1.0 - y, weight / stiffness, 0.05);
            assert_near(force, weight, 0.01);
        }
        assert_eq!(lab.body(body).additional_solver_iterations(), 0);
    }
}

/// Static friction holds a crate that is pulled at 60 % of μ·m·g.
#[test]
fn a_crate_does_not_creep_under_a_steady_pull() {
    let mut lab = Lab::new();
    let body = lab.crate_on_floor(50.0);
    lab.run(1.0);
    let pull = 0.6 * 0.5 * 50.0 * G;
    let link = LinkBuilder::new(body, at(2.0, 0.25)).stiffness(1e3).length(2.0 - pull / 1e3);
    let link = lab.add_link(link);
    lab.run(10.0);
    assert_near(lab.link(link).force(), pull, 0.01);
    assert!(lab.body(body).translation().x.abs() < 1e-3);
}

/// Each link of a chain extends by the weight below it over its stiffness.
#[test]
fn a_chain_of_light_beads_carries_a_heavy_load() {
    for (bead, load, stiffness, damping) in [
        (0.0625, 5.0, 4e3, 0.0),
        (0.0625, 5.0, 4e3, 5.0),
        (0.0625, 5.0, 4e3, 50.0),
        (0.0625, 5.0, 4e3, 400.0),
        (0.02, 12.0, 1e4, 30.0),
        (1.0, 20.0, 1e4, 100.0),
    ] {
        let mut lab = Lab::new();
        let (mut above, mut expected) = (Anchor::from(Vector::ZERO), 0.0);
        for i in 1..=8 {
            let body = lab.ball(at(0.0, -0.25 * i as f32), if i == 8 { load } else { bead });
            lab.body_mut(body).set_linear_damping(2.0);
            lab.add_link(LinkBuilder::new(above, body).stiffness(stiffness).damping(damping));
            above = body.into();
            expected += (load + (8 - i) as f32 * bead) * G / stiffness;
        }
        lab.run(10.0);
        assert_near(-2.0 - lab.y(above.body().unwrap()), expected, 0.03);
    }
}

#[test]
fn a_removed_body_detaches_its_link_and_disturbs_no_other() {
    let run = |remove: bool| {
        let mut lab = Lab::new();
        let (doomed, other) = (lab.ball(at(0.0, -1.0), 1.0), lab.ball(at(5.5, -1.0), 1.0));
        let link = lab.add_link(LinkBuilder::new(Vector::ZERO, doomed));
        lab.add_link(LinkBuilder::new(at(5.0, 0.0), other));
        lab.run(0.5);
        if remove {
            lab.world().remove_body(doomed);
            let heir = lab.ball(at(0.0, -3.0), 1.0);
            assert_eq!(heir.into_raw_parts().0, doomed.into_raw_parts().0);
            lab.run(0.5);
            assert_near(lab.body(heir).linvel().y, -0.5 * G, 1e-3);
            let kinds: Vec<_> = lab.events.iter().map(|event| (event.kind, event.object)).collect();
            assert_eq!(kinds, [(EventKind::Detach, Some(link.into()))]);
            for _ in 0..2 {
                assert!(matches!(
                    lab.stretch().remove(link),
                    Err(StretchError::StaleHandle { .. })
                ));
            }
        } else {
            lab.run(0.5);
        }
        lab.record(1.0, |lab| lab.body(other).translation())
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn removing_our_joint_is_a_detach() {
    let mut lab = Lab::new();
    let bob = lab.ball(at(0.0, -1.0), 1.0);
    lab.add_link(LinkBuilder::new(Vector::ZERO, bob).user_data(42));
    lab.step();
    let (handle, joint) = lab.host.world().impulse_joints.iter().next().unwrap();
    assert!(lab.read().owns_joint(&joint.data) && joint.data.user_data as u64 == 42);
    assert!(lab.read().owns_body(lab.body(joint.body1())) && !lab.read().owns_body(lab.body(bob)));
    lab.world().impulse_joints.remove(handle, false);
    lab.run(0.1);
    assert_eq!((lab.count(EventKind::Detach), lab.read().links().len()), (1, 0));
}

/// A changed setting, or a moved anchor, wakes a sleeping load and takes it to its new rest.
#[test]
fn a_sleeping_load_follows_changes() {
    let mut lab = Lab::new();
    let (hook, bob) =
        (lab.world().insert_body(RigidBodyBuilder::fixed()), lab.ball(at(0.0, -1.0), 2.0));
    let link =
        lab.add_link(LinkBuilder::new(hook, bob).stiffness(200.0).damping(20.0).name("spring"));
    let settle_at = |lab: &mut Lab, y: f32| {
        lab.run(5.0);
        assert!(lab.body(bob).is_sleeping());
        assert_near(lab.y(bob), y, 1e-3);
    };
    settle_at(&mut lab, -1.0 - 2.0 * G / 200.0);
    lab.stretch().link_mut(link).unwrap().set_stiffness(400.0).unwrap();
    settle_at(&mut lab, -1.0 - 2.0 * G / 400.0);
    let (link, setting) = ("spring".into(), LinkSetting::Length);
    lab.stretch().execute(&StretchCommand::LinkSet { link, setting, value: 1.5 }).unwrap();
    settle_at(&mut lab, -1.5 - 2.0 * G / 400.0);
    lab.body_mut(hook).set_translation(at(0.0, 0.2), false);
    settle_at(&mut lab, -1.3 - 2.0 * G / 400.0);
}

/// A box hung by a corner turns until its centre is below that corner.
#[test]
fn an_off_centre_anchor_turns_its_body() {
    let mut lab = Lab::new();
    let body = RigidBodyBuilder::dynamic()
        .translation(at(-0.2, -1.2))
        .angular_damping(3.0)
        .linear_damping(3.0);
    let (body, _) = lab.world().insert(body, cuboid(0.2, 0.2).mass(5.0));
    lab.add_link(LinkBuilder::new(Vector::ZERO, body).anchor_b(at(0.2, 0.2)).stiffness(1e3));
    lab.run(10.0);
    let expected = at(0.0, -1.0 - 5.0 * G / 1e3 - f32::hypot(0.2, 0.2));
    assert!(lab.body(body).translation().distance(expected) < 2e-3);
}

/// A link does nothing while one of its bodies is disabled, and holds again afterwards.
#[test]
fn a_link_waits_for_a_disabled_body() {
    let mut lab = Lab::new();
    let bob = lab.ball(at(0.0, -1.0), 2.0);
    let link = lab.add_link(LinkBuilder::new(Vector::ZERO, bob).stiffness(200.0).damping(20.0));
    for enabled in [false, true, false, true] {
        lab.body_mut(bob).set_enabled(enabled);
        lab.run(2.0);
        assert!((lab.link(link).force() - f32::from(enabled) * 2.0 * G).abs() < 0.1);
    }
    assert!(lab.events.is_empty());
}

/// Two free boxes, joined off-centre and spinning at 3 rad/s, keep their momentum and their angular
/// momentum, and never gain energy.
#[test]
fn a_link_between_spinning_boxes_conserves_what_it_should() {
    let rigs = [30.0, 200.0, 1e3, 3e3, 1e4, 1e5].map(|stiffness| (1.0, stiffness, DT));
    let others = [
        (0.1, 50.0, DT),
        (80.0, 1e4, DT),
        (80.0, 1e6, DT),
        (1.0, 1e4, DT / 4.0),
        (1.0, 300.0, 2.0 * DT),
    ];
    let mut random = noise(11);
    for (mass, stiffness, dt) in rigs.into_iter().chain(others) {
        for cord in [false, true, false, true] {
            let mut lab = Lab::weightless();
            lab.world().integration_parameters.dt = dt;
            let mut any = || Vector::from_array(std::array::from_fn(|_| random() - 0.5));
            let boxes = [(-0.75, mass), (0.75, 2.0 * mass)].map(|(x, mass)| {
                let body = RigidBodyBuilder::dynamic().translation(at(x, 0.0)).can_sleep(false);
                let body = body.linvel(any()).angvel(any_spin(any(), 3.0));
                lab.world().insert(body, cuboid(0.25, 0.2).mass(mass).sensor(true)).0
            });
            let link = LinkBuilder::new(boxes[0], boxes[1]).stiffness(stiffness).tension_only(cord);
            let link = lab.add_link(link.anchor_a(at(0.25, 0.2)).anchor_b(at(-0.25, -0.1)));
            let totals = |lab: &mut Lab| {
                let extension = lab.link(link).length() - lab.link(link).rest_length();
                let extension = if cord { extension.max(0.0) } else { extension };
                let [a, b] = boxes.map(|body| lab.body(body));
                let stored = 0.5 * stiffness * extension * extension;
                let momenta = [a, b].map(|body| body.linvel() * body.mass());
                (
                    stored + a.kinetic_energy() + b.kinetic_energy(),
                    momenta,
                    [a, b].map(angular_momentum),
                )
            };
            let (energy, momenta, turning) = totals(&mut lab);
            let drift = |[a, b]: [Vector; 2], [c, d]: [Vector; 2]| {
                (a + b).distance(c + d) / (a.length() + b.length())
            };
            for now in lab.record(10.0, totals) {
                assert!(now.0 <= 1.01 * energy, "{} at {stiffness} N/m", now.0 / energy);
                assert!(drift(momenta, now.1) < 1e-3 && drift(turning, now.2) < 0.02);
            }
        }
    }
}

/// An arm of a multibody, hinged 1 m from its centre, is held level by a link 1.5 m out: m·g / 1.5.
#[test]
fn a_link_holds_an_arm_of_a_multibody() {
    for (stiffness, cord, slant, flipped) in [
        (2e3, false, 0.0, false),
        (2e3, true, 1.0, true),
        (1e6, false, 1.0, false),
        (1e6, true, 0.0, true),
    ] {
        let mut lab = Lab::new();
        let base = lab.world().insert_body(RigidBodyBuilder::fixed());
        let arm = RigidBodyBuilder::dynamic().translation(at(1.0, 0.0)).angular_damping(2.0);
        let (arm, _) = lab.world().insert(arm, cuboid(0.1, 0.1).mass(3.0));
        let across = Vector::AXES.get(2).map(|&axis| GenericJoint::complete_ang_frame(axis));
        let frame = |x| Pose::from_parts(at(x, 0.0), across.unwrap_or(Rotation::IDENTITY));
        let hinge = GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
        lab.world().insert_multibody_joint(
            base,
            arm,
            hinge.local_frame1(frame(0.0)).local_frame2(frame(-1.0)),
        );
        let (hook, tip) = (Anchor::from(at(1.5 - slant, 1.0)), Anchor::on(arm, at(0.5, 0.0)));
        let link = if flipped { LinkBuilder::new(tip, hook) } else { LinkBuilder::new(hook, tip) };
        let link = lab.add_link(link.stiffness(stiffness).damping(60.0).tension_only(cord));
        lab.run(5.0);
        let force = 3.0 * G / 1.5 * f32::hypot(1.0, slant);
        assert_near(lab.link(link).force(), force, 0.02);
        let extension = lab.link(link).length() - lab.link(link).rest_length();
        assert!(
            (extension - force / stiffness).abs() < 0.02 * force / stiffness + 2e-6,
            "{extension}"
        );
    }
}

/// On a vertical rail, a slanting link's upward part carries the weight. Across the rail it moves
/// nothing, and still reads k·x.
#[test]
fn a_link_pulls_along_itself_on_locked_axes() {
    let rail = LockedAxes::all() - LockedAxes::TRANSLATION_LOCKED_Y;
    for stiffness in [500.0, 1e6] {
        let mut lab = Lab::new();
        let [slider, stuck] = [(1.0, rail), (5.0, LockedAxes::all())].map(|(x, locks)| {
            let body = lab.ball(at(x, -1.0), 4.0);
            lab.body_mut(body).set_locked_axes(locks, true);
            body
        });
        let slanting = LinkBuilder::new(Vector::ZERO, slider).stiffness(stiffness).damping(80.0);
        let level = LinkBuilder::new(at(4.0, -1.0), stuck).stiffness(stiffness).length(0.9);
        let [slanting, level] = [slanting, level].map(|link| lab.add_link(link));
        lab.run(5.0);
        let place = lab.body(slider).translation();
        assert_eq!((place.x, lab.body(stuck).translation()), (1.0, at(5.0, -1.0)));
        assert_near(lab.link(slanting).force() * -place.y / place.length(), 4.0 * G, 0.01);
        assert_near(stiffness * (place.length() - 2_f32.sqrt()), lab.link(slanting).force(), 0.02);
        assert_near(lab.link(level).force(), 0.1 * stiffness, 0.01);
    }
}

/// Ends at the same point give a link no direction. It stays finite, and takes the one that comes.
#[test]
fn a_link_between_coincident_points_finds_its_length() {
    for (stiffness, cord) in [(200.0, false), (200.0, true), (1e6, false), (1e6, true)] {
        let mut lab = Lab::new();
        let bob = lab.ball(Vector::ZERO, 2.0);
        let link = LinkBuilder::new(Vector::ZERO, bob).length(0.5).stiffness(stiffness);
        let link = lab.add_link(link.damping(f32::sqrt(2.0 * stiffness)).tension_only(cord));
        assert!(
            lab.record(5.0, |lab| lab.link(link).force()).iter().all(|force| force.is_finite())
        );
        assert_near(-lab.y(bob), 0.5 + 2.0 * G / stiffness, 1e-3);
        assert_near(lab.link(link).force(), 2.0 * G, 0.01);
        assert!(lab.events.is_empty());
    }
}
