//! What works on a rope works on a rod: winches, grips, guides, contact, ties, teleports, sleep and saves.

use std::f32::consts::FRAC_PI_2;

use super::lab::*;
use super::saves::{Saved, assert_same, new_game};
use super::{about_z, cantilever, edit, tip, weight};

/// A cantilever droops by w·L⁴/(8·B) under its own weight.
fn droop(length: f32, bending: f32) -> f32 {
    0.1 * G * length.powi(4) / (8.0 * bending)
}

#[test]
fn a_clamped_winch_runs_a_boom_out_and_in() {
    let mut lab = Lab::new();
    let rod = lab.add_rope(cantilever(20.0).drag(10.0));
    for (speed, length) in [(1.0, 2.0), (-1.0, 1.0)] {
        lab.reel(rod, Winch::new(speed).min_length(1.0).max_length(2.0));
        lab.run(3.0);
        assert_near(lab.rope(rod).rest_length(), length, 1e-3);
        assert_near(-tip(&lab, rod).y, droop(length, 20.0), 0.02);
    }
}

/// A load P at a from the clamp sinks by P·a³/(3·B).
#[test]
fn a_grip_climbs_out_along_a_rod() {
    let mut lab = Lab::new();
    let rod = lab.add_rope(cantilever(200.0).gravity_scale(0.0));
    let load = weight(&mut lab, at(0.4, 0.0), 20.0);
    let grip = lab.add_grip(rod, GripBuilder::new(load).mode(GripMode::Climb { speed: 0.4 }));
    lab.run(1.0);
    lab.set_mode(grip, GripMode::Hold);
    lab.run(1.5);
    assert_near(lab.grip(grip).distance(), 0.8, 0.01);
    assert_near(-lab.y(load), 20.0 * 0.8_f32.powi(3) / 600.0, 0.02);
    assert_near(-about_z(lab.rope(rod).end_moments()[0]), 20.0 * 0.8, 0.01);
}

/// A prop under the middle of a cantilever bears 17/16 of its weight, by beam theory.
#[test]
fn a_guide_or_a_peg_props_a_rod_up() {
    for is_guide in [true, false] {
        let mut lab = Lab::new();
        let rod = lab.add_rope(cantilever(0.5).drag(10.0));
        if is_guide {
            lab.add_grip(rod, GripBuilder::guide(at(0.5, 0.0)));
        } else {
            lab.world().insert_collider(peg(0.05).translation(at(0.5, -0.06)).friction(0.0), None);
        }
        lab.run(2.0);
        assert_near(0.1 * G + lab.rope(rod).end_forces()[0].y, 17.0 / 16.0 * 0.1 * G, 0.02);
    }
}

#[test]
fn a_line_that_is_tied_to_its_tip_bends_it() {
    let mut lab = Lab::new();
    let rod = lab.add_rope(cantilever(200.0).gravity_scale(0.0));
    let load = weight(&mut lab, at(1.0, -1.0), 20.0);
    lab.add_rope(RopeBuilder::between(Anchor::on_rope(rod, 1.0), load).segments(4).mass(1e-3));
    lab.run(2.0);
    assert_near(-tip(&lab, rod).y, 20.0 / 600.0, 0.01);
}

#[test]
fn a_clamp_can_be_made_turned_and_undone() {
    let mut lab = Lab::new();
    let hose = RopeBuilder::new(Vector::ZERO, at(1.0, 0.0)).mass(0.1).bending_stiffness(20.0);
    let rod = lab.add_rope(hose.drag(6.0).name("hose"));
    assert!(!lab.rope(rod).has_frames() && lab.rope(rod).frames().len() == 0);
    let (rope, end) = (|| "hose".to_string(), RopeEnd::From);
    lab.stretch().execute(&StretchCommand::RopeClamp { rope: rope(), end }).unwrap();
    lab.run(2.5);
    assert_near(-tip(&lab, rod).y, droop(1.0, 20.0), 0.01);
    assert!(lab.rope(rod).is_sleeping());

    edit(&mut lab, rod, |rod| rod.turn_clamp(end, spin(FRAC_PI_2)));
    lab.run(1.5);
    assert!(tip(&lab, rod).distance(at(0.0, 1.0)) < 1e-3);
    assert!((lab.rope(rod).frames().next().unwrap() * Vector::X).distance(Vector::Y) < 1e-5);

    edit(&mut lab, rod, |rod| rod.apply_impulse(1.0, at(0.1, 0.0)));
    lab.stretch().execute(&StretchCommand::RopeUnclamp { rope: rope(), end }).unwrap();
    lab.run(4.0);
    assert!(tip(&lab, rod).y < -0.99 && !lab.rope(rod).is_clamped(end));
}

#[test]
fn a_rod_goes_along_with_a_teleport_and_a_shift_of_the_origin() {
    let mut lab = Lab::weightless();
    let hub = lab.ball(Vector::ZERO, 5.0);
    let rod = lab.add_rope(cantilever(50.0).a(hub).break_moment(1.0));
    lab.run(0.1);
    lab.body_mut(hub).set_position(Pose::new(at(30.0, 4.0), spin(3.0)), true);
    lab.run(0.1);
    lab.host.shift_origin(at(30.0, 4.0)).unwrap();
    lab.run(0.1);
    assert!(tip(&lab, rod).distance(at(3.0_f32.cos(), 3.0_f32.sin())) < 1e-3);
    assert!(lab.rope(rod).speed() < 1e-2 && lab.events.is_empty());
}

#[test]
fn a_rod_goes_on_bit_for_bit_after_a_save_or_a_snapshot() {
    let mut lab = new_game();
    lab.world().insert_collider(peg(0.1).translation(at(0.7, -0.3)), None);
    let hub = lab.mover(Vector::ZERO, at(0.1, 0.0));
    let rod = cantilever(0.3).segments(12).via([at(0.5, 0.2)]).keep_shape().a(hub);
    let rod = lab.add_rope(rod.taper(0.6).yield_moment(0.3).twist(1.0));
    lab.reel(rod, Winch::new(0.2));
    lab.run(0.4);
    edit(&mut lab, rod, |rod| rod.turn_clamp(RopeEnd::From, spin(-2.0)));
    lab.step();
    lab.stretch().cut_rope(rod, 0.8).unwrap();
    assert!(lab.rope(rod).plastic_bend() > 0.0);

    let (snapshot, mut loaded) = (lab.host.snapshot(), Saved::of(&lab).load().unwrap());
    [&mut lab, &mut loaded].into_iter().for_each(|lab| lab.run(0.4));
    assert_same(&Saved::of(&lab).state, &Saved::of(&loaded).state);
    lab.host.restore(&snapshot).unwrap();
    lab.run(0.4);
    assert!(lab.bits() == loaded.bits());
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let mut lab = Lab::new();
    let rope = lab.add_rope(RopeBuilder::between(Vector::ZERO, at(0.0, -1.0)));
    let on_rope = || RopeBuilder::between(Anchor::on_rope(rope, 0.5), at(1.0, 0.0));
    for (field, rod) in [
        ("twist", cantilever(1.0).twist(f32::NAN)),
        ("twist", cantilever(1.0).segments(4).twist(7.0)),
        ("rest_shape", cantilever(1.0).rest_shape([Vector::ZERO])),
        ("rest_shape", cantilever(1.0).rest_shape([Vector::ZERO; 2])),
        ("rest_shape", cantilever(1.0).rest_shape([Vector::ZERO, Vector::NAN])),
        ("taper", cantilever(1.0).taper(0.0)),
        ("from", on_rope().clamp_from()),
    ] {
        let error = lab.stretch().add_rope(rod).unwrap_err().to_string();
        assert!(error.contains(field), "{error}");
    }
    assert_eq!(lab.read().ropes().count(), 1);

    let (tied, rod) = (lab.add_rope(on_rope()), lab.add_rope(cantilever(1.0)));
    assert!(lab.stretch().clamp_rope(tied, RopeEnd::From).is_err() && !lab.rope(tied).has_frames());
    for (field, end, angle) in [("end", RopeEnd::To, 1.0), ("turn", RopeEnd::From, f32::NAN)] {
        let error = lab.stretch().rope_mut(rod).unwrap().turn_clamp(end, spin(angle)).unwrap_err();
        assert!(error.to_string().contains(field), "{error}");
    }
}
