//! Rods that twist, which only 3D has room for. B is the stiffness in bending, and C that in twisting.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use super::common::lab::*;
use super::common::rods::{cantilever, edit, tip};

/// A rod of 1 m along x with B = 1 and C = 0.5, clamped at both ends.
fn shaft() -> RopeBuilder {
    cantilever(1.0).twist_stiffness(0.5).clamp_to()
}

fn torque(lab: &Lab, rod: RopeHandle) -> f32 {
    lab.rope(rod).end_moments()[0].x
}

#[test]
fn a_twisted_rod_has_a_torque_of_c_theta_over_l() {
    for (built, turned) in [(3.0, 0.0), (0.0, 10.0), (2.0, -2.5)] {
        let mut lab = Lab::weightless();
        let rod = lab.add_rope(shaft().twist(built));
        edit(&mut lab, rod, |rod| rod.turn_clamp(RopeEnd::To, Vector::X * turned));
        lab.run(0.5);
        let angle = built + turned;
        assert_near(torque(&lab, rod), 0.5 * angle, 0.02);
        assert_near(lab.rope(rod).end_moments()[1].x, -0.5 * angle, 0.02);
        assert_near(lab.rope(rod).twist(), angle, 1e-3);
        assert_near(lab.rope(rod).elastic_energy(), 0.25 * angle * angle, 1e-3);
    }
}

#[test]
fn frames_meshes_and_bones_show_the_twist() {
    let mut lab = Lab::weightless();
    let rod = lab.add_rope(shaft().twist(5.0));
    lab.run(0.1);
    let side = |x: f32| Vector::new(0.0, (5.0 * x).cos(), (5.0 * x).sin());
    for (frame, node) in lab.rope(rod).frames().zip(lab.rope(rod).positions()) {
        assert!((frame * Vector::Y).distance(side(node.x)) < 1e-3);
    }
    let (mut curve, mut mesh, mut bones) =
        (RopeCurve::default(), RopeMesh::default(), [Pose::IDENTITY; 7]);
    curve.update(lab.rope(rod), 0.5).unwrap();
    curve.bones(&mut bones);
    assert!(
        bones.iter().all(|it| (it.rotation * Vector::Y).distance(side(it.translation.x)) < 2e-3)
    );
    mesh.set_caps(RopeCaps::Open);
    mesh.update(&curve);
    for (normal, [_, along]) in mesh.normals().iter().zip(mesh.uvs()).step_by(9) {
        assert!(normal.distance(side(*along)) < 2e-3);
    }
}

/// A disc of moment of inertia I = m·r²/2 swings with the period 2π·√(I·L/C).
#[test]
fn a_disc_on_a_wire_is_a_torsion_pendulum() {
    for (twisting, rate) in [(0.5, 3.0), (2.0, 30.0)] {
        let mut lab = Lab::new();
        let disc = RigidBodyBuilder::dynamic().translation(at(0.0, -1.5));
        let disc = lab.world().insert(disc, ColliderBuilder::cylinder(0.01, 0.2).mass(2.0)).0;
        let wire = RopeBuilder::between(Vector::ZERO, disc).clamp_from().clamp_to();
        lab.add_rope(wire.bending_stiffness(1.3 * twisting).twist_stiffness(twisting));
        lab.body_mut(disc).set_angvel(Vector::Y * rate, true);
        let spins = lab.record(5.0, |lab| lab.body(disc).angvel().y);
        assert_near(period_of(&spins), TAU * (0.04 * 1.5 / twisting).sqrt(), 0.02);
    }
}

/// Michell (1889): a ring leaves its plane once its twist is over 2π·√3·B/C.
#[test]
fn a_twisted_ring_buckles() {
    for twisting in [0.8, 2.0] {
        let [under, over] = [0.95, 1.05].map(|share| {
            let circle =
                (1..48).map(|i| TAU * i as f32 / 48.0).map(|it| at(it.sin(), 1.0 - it.cos()));
            let ring = RopeBuilder::new(Vector::ZERO, Vector::ZERO)
                .via(circle)
                .segments(48)
                .clamp_from()
                .clamp_to();
            let ring = ring
                .rod(true)
                .mass(0.01)
                .drag_coefficient(0.0)
                .bending_stiffness(1.0)
                .twist_stiffness(twisting);
            let mut lab = Lab::weightless();
            let ring = lab.add_rope(ring.twist(share * TAU * 3.0_f32.sqrt() / twisting));
            edit(&mut lab, ring, |ring| ring.apply_impulse(2.0, Vector::Z * 1e-5));
            largest(&lab.record(2.5, |lab| lab.rope(ring).bounds().extents().z))
        });
        assert!(under < 0.1 && over > 0.5, "{under} and {over}");
    }
}

/// The 45° bend of Bathe and Bolourchi (1979), with the tip's move that later solutions agree on.
#[test]
fn an_arc_bends_and_twists_under_a_load_across_its_plane() {
    let mut lab = Lab::weightless();
    let arc = |i: usize| FRAC_PI_4 * i as f32 / 32.0;
    let points: Vec<_> = (0..=32).map(|i| at(arc(i).sin(), 1.0 - arc(i).cos()) * 100.0).collect();
    let load = lab.ball(points[32], 2.5);
    lab.body_mut(load).set_linear_damping(4.0);
    lab.body_mut(load).add_force(Vector::Z * 600.0, true);
    let rod = RopeBuilder::new(points[0], points[32])
        .via(points.clone())
        .keep_shape()
        .clamp_from()
        .b(load);
    let rod = cable(rod, 1.0, 1e7).rod(true).drag_coefficient(0.0);
    let rod = lab.add_rope(rod.bending_stiffness(8.333e5).twist_stiffness(8.333e5));
    lab.run(6.0);
    let moved = tip(&lab, rod) - points[32];
    for (measured, expected) in [(moved.z, 53.6), (moved.x, -23.6), (moved.y, -13.7)] {
        assert_near(measured, expected, 0.02);
    }
}

/// A close coil of n turns of diameter D has the rate 4·C/(π·n·D³).
#[test]
fn a_coil_is_a_spring() {
    let point = |i: usize| {
        let turns = i as f32 / 16.0;
        Vector::new(0.01 * turns, 0.025 * (TAU * turns).cos(), 0.025 * (TAU * turns).sin())
    };
    let mut lab = Lab::weightless();
    let coil = RopeBuilder::new(point(0), point(96))
        .via((1..96).map(point))
        .keep_shape()
        .clamp_from()
        .clamp_to();
    let coil =
        lab.add_rope(coil.radius(0.002).bending_stiffness(0.013).twist_stiffness(0.01).drag(20.0));
    edit(&mut lab, coil, |coil| coil.move_end(RopeEnd::To, point(96) + Vector::X * 0.01));
    lab.run(0.8);
    assert_near(
        lab.rope(coil).end_forces()[0].x / 0.01,
        4.0 * 0.01 / (PI * 6.0 * 0.05_f32.powi(3)),
        0.1,
    );
}

/// A loop takes up about one turn of twist, and lasts because the cord cannot pass through itself.
#[test]
fn a_twisted_cord_loops_on_itself_when_it_is_let_slack() {
    let mut lab = Lab::new();
    let cord = cantilever(0.01).twist_stiffness(0.01).clamp_to().twist(3.0 * TAU).segments(48);
    let cord = lab.add_rope(cord.length(0.999).radius(0.006).self_collision(true).drag(3.0));
    for step in 1..=90 {
        edit(&mut lab, cord, |cord| cord.move_end(RopeEnd::To, at(1.0 - step as f32 / 150.0, 0.0)));
        lab.step();
    }
    lab.run(1.5);
    let line: Vec<_> =
        (0..=300).map(|i| lab.rope(cord).point_at(i as f32 * 0.00333).unwrap().position).collect();
    let gaps = (0..270).flat_map(|i| line[i + 30..].iter().map(move |&it| (i, it)));
    let gaps: Vec<_> = gaps.map(|(i, other)| line[i].distance(other)).collect();
    assert_near(least(&gaps), 0.012, 0.15);
    let turns = lab.rope(cord).twist() / TAU;
    assert!((0.3..2.1).contains(&turns), "{turns}");
}

/// The twist that is locked in stays, so the torque goes with one over the length.
#[test]
fn a_twisted_rod_is_reeled_gripped_and_cut() {
    let mut lab = Lab::weightless();
    let hand = lab.ball(at(1.0, 0.0), 1.0);
    lab.body_mut(hand).lock_rotations(true, true);
    lab.body_mut(hand).add_force(Vector::X * 20.0, true);
    let rod = lab.add_rope(shaft().twist(3.0).b(hand));
    for (speed, length) in [(1.0, 1.5), (-1.0, 0.75)] {
        lab.reel(rod, Winch::new(speed).min_length(0.75).max_length(1.5));
        lab.run(1.2);
        assert_near(lab.rope(rod).rest_length(), length, 1e-3);
        assert_near(torque(&lab, rod), 0.5 * 3.0 / length, 0.01);
    }

    let rider = GripBuilder::mass(1.0, at(0.2, 0.0)).mode(GripMode::Climb { speed: 0.4 });
    let rider = lab.add_grip(rod, rider);
    lab.run(0.5);
    lab.set_mode(rider, GripMode::Hold);
    assert_near(lab.grip(rider).distance(), 0.4, 0.01);
    assert_near(torque(&lab, rod), 2.0, 0.01);

    let piece = lab.stretch().cut_rope(rod, 0.6).unwrap();
    lab.run(0.3);
    assert!([rod, piece].iter().all(|&it| lab.rope(it).twist().abs() < 1e-3));
    assert!(lab.rope(piece).is_clamped(RopeEnd::To) && lab.grip(rider).rope() == rod);
}

#[test]
fn a_twisted_rod_breaks_by_its_torque_or_by_its_tension() {
    for by_torque in [true, false] {
        let mut lab = Lab::weightless();
        let rod = lab.add_rope(shaft().twist(1.0).break_moment(2.0).break_force(500.0));
        for step in 1..=60 {
            edit(&mut lab, rod, |rod| match by_torque {
                _ if !rod.is_clamped(RopeEnd::To) => Ok(()),
                true => rod.turn_clamp(RopeEnd::To, Vector::X * 0.06),
                false => rod.move_end(RopeEnd::To, at(1.0 + 4e-5 * step as f32, 0.0)),
            });
            lab.step();
        }
        lab.run(0.2);
        let [event] = &lab.events[..] else { panic!("{:?}", lab.events) };
        let load =
            if by_torque { event.moment.unwrap() / 2.0 } else { event.force.unwrap() / 500.0 };
        assert_near(load, 1.0, 0.02);
        assert!(lab.read().ropes().all(|(_, piece)| piece.twist().abs() < 1e-3));
    }
}
