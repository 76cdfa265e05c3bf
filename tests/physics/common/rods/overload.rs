//! A rod yields and breaks at the moments that it was given.

use super::lab::*;
use super::{cantilever, tip, weight};

const LIMIT: f32 = 10.0;

/// A weightless rod of 1 m, with a load on its tip that has been raised until it has this `share` of the limit.
fn loaded(rod: RopeBuilder, share: f32) -> (Lab, RopeHandle, RigidBodyHandle) {
    let mut lab = Lab::new();
    let load = weight(&mut lab, at(1.0, 0.0), share * LIMIT);
    let rod = lab.add_rope(rod.b(load).gravity_scale(0.0));
    lab.lower_gently(load);
    lab.run(1.5);
    (lab, rod, load)
}

fn unload(lab: &mut Lab, load: RigidBodyHandle) {
    lab.body_mut(load).set_gravity_scale(0.0, false);
    lab.body_mut(load).wake_up(true);
    lab.run(1.5);
}

#[test]
fn under_its_limits_it_springs_back() {
    let (mut lab, rod, load) =
        loaded(cantilever(200.0).yield_moment(LIMIT).break_moment(LIMIT), 0.9);
    assert_near(-lab.y(load), 0.9 * LIMIT / 600.0, 0.01);
    unload(&mut lab, load);
    assert!(lab.events.is_empty() && lab.rope(rod).plastic_bend() == 0.0);
    assert!(tip(&lab, rod).y.abs() < 1e-4);
}

/// With no hardening it turns at the clamp until the load's arm is short enough, which is 1/1.1 of its length.
#[test]
fn over_its_yield_moment_it_stays_bent() {
    let (mut lab, rod, load) = loaded(cantilever(200.0).yield_moment(LIMIT), 1.1);
    lab.run(12.0);
    assert_near(tip(&lab, rod).x, 1.0 / 1.1, 0.01);
    unload(&mut lab, load);
    assert!(tip(&lab, rod).y < -0.3 && lab.rope(rod).plastic_bend() > 0.3);
    let [event] = &lab.events[..] else { panic!("{:?}", lab.events) };
    assert_eq!((event.kind, event.position), (EventKind::Yield, Vector::ZERO));
    assert_near(event.moment.unwrap(), LIMIT, 0.02);
}

/// Where the moment M is over the limit, the curvature that stays is (M − limit)·(1 − h)/(h·B). At twice the limit that
/// is the half of the rod by the clamp, and it sums to an angle of limit·L·(1 − h)/(4·h·B).
#[test]
fn hardening_spreads_the_bend() {
    // The damping keeps the load from overshooting.
    let rod = cantilever(500.0).yield_moment(LIMIT).hardening(0.2).drag(1e3);
    let (lab, rod, _) = loaded(rod, 2.0);
    assert_near(lab.rope(rod).plastic_bend(), LIMIT * 0.8 / (4.0 * 0.2 * 500.0), 0.03);
}

#[test]
fn over_its_break_moment_it_breaks_once_at_the_clamp() {
    let (lab, rod, load) = loaded(cantilever(200.0).break_moment(LIMIT), 1.1);
    let [event] = &lab.events[..] else { panic!("{:?}", lab.events) };
    assert_eq!((event.kind, event.position), (EventKind::Break, Vector::ZERO));
    assert_near(event.moment.unwrap(), LIMIT, 0.02);
    assert!(lab.rope(rod).rest_length() < 0.04 && lab.rope(rod).is_clamped(RopeEnd::From));
    assert!(lab.rope(event.piece.unwrap()).rest_length() > 0.96 && lab.y(load) < -1.0);
}

/// A cone's strength goes with the cube of its radius. Under a load at its tip, it is weakest where its radius is 1.5
/// times that of the tip.
#[test]
fn a_tapered_rod_breaks_where_it_is_weakest() {
    let (lab, ..) = loaded(cantilever(2e3).taper(1.0 / 3.0).break_moment(LIMIT), 0.55);
    let [event] = &lab.events[..] else { panic!("{:?}", lab.events) };
    assert_near(event.position.x, 0.75, 0.05);
    assert_near(event.moment.unwrap(), LIMIT / 8.0, 0.05);
}
