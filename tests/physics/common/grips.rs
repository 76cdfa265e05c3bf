use std::f32::consts::{PI, TAU};

use super::lab::*;
use super::stretch::rapier::control::KinematicCharacterController;

/// 5 m and 1 kg of rope that hangs from the origin, swung out by `degrees`. Also the point 3 m down it.
fn vine(lab: &mut Lab, degrees: f32, unit: f32) -> (RopeHandle, Vector) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let along = at(sin * unit.abs(), -cos * unit);
    let rope = cable(RopeBuilder::new(Vector::ZERO, along * 5.0), 1.0, 1e6 * unit.abs());
    (lab.add_rope(rope.fix_from()), along * 3.0)
}

/// The period is 2π·√(l/g). Above the grip the rope is straight, and carries the weight.
#[test]
fn a_body_grips_swings_climbs_and_lets_go() {
    for unit in [1.0, -16.0, -100.0] {
        let mut lab = Lab::in_units(unit);
        let (rope, place) = vine(&mut lab, 5.0, unit);
        let hero = lab.ball(place, 80.0);
        let grip = lab.add_grip(rope, GripBuilder::new(hero));
        let x = lab.record(14.0, |lab| lab.body(hero).translation().x);
        assert_near(period_of(&x), TAU * f32::sqrt(3.0 / G), 0.005);
        assert_near(largest(&x[630..]), place.x, 0.03);
        let point =
            |lab: &Lab, distance: f32| lab.rope(rope).point_at(distance * unit.abs()).unwrap();
        assert!(
            point(&lab, 1.5).position.distance(0.5 * lab.body(hero).translation())
                < 0.002 * unit.abs()
        );
        assert_near(point(&lab, 1.5).tension, 80.7 * G * unit.abs(), 0.02);
        assert_near(point(&lab, 4.0).tension, 0.2 * G * unit.abs(), 0.15);

        lab.set_mode(grip, GripMode::Climb { speed: -0.5 * unit.abs() });
        lab.run(1.0);
        let force = lab.record(2.0, |lab| lab.rope(rope).force() / unit.abs());
        assert!(largest_jump(&force) < 0.01 * 80.0 * G, "{}", largest_jump(&force));
        assert_near(lab.grip(grip).distance(), 1.5 * unit.abs(), 1e-3);
        assert_near(lab.body(hero).translation().length(), 1.5 * unit.abs(), 2e-3);

        let before = lab.body(hero).linvel();
        lab.stretch().remove(grip).unwrap();
        // Later it may brush the rope on its way down.
        lab.run(0.1);
        let expected = before + at(0.0, -0.1 * G * unit);
        assert!(lab.body(hero).linvel().distance(expected) < 1e-3 * unit.abs());
        assert!(lab.read().grip(grip).is_err() && lab.events.is_empty());
    }
}

/// It rises by v²/2g, less the little that it shares with the rope.
#[test]
fn a_body_catches_a_rope_in_mid_air() {
    for short_by in [0.0, 0.2] {
        let mut lab = Lab::new();
        let (rope, place) = vine(&mut lab, 0.0, 1.0);
        let hero = lab.ball(place - at(short_by, 0.0), 80.0);
        lab.body_mut(hero).set_linvel(at(5.0, 0.0), true);
        lab.add_grip(rope, GripBuilder::new(hero).reach(0.3));
        assert_near(largest(&lab.record(2.0, |lab| lab.y(hero) + 3.0)), 25.0 / (2.0 * G), 0.07);
    }
}

fn zipline(lab: &mut Lab, drop: f32, mode: GripMode) -> (RigidBodyHandle, GripHandle) {
    let end = at(20.0, -drop);
    let rope = cable(RopeBuilder::between(Vector::ZERO, end), 1.0, 1e6).length(end.length() * 1.01);
    let (rope, rider) = (lab.add_rope(rope), lab.ball(end * 0.05, 80.0));
    (rider, lab.add_grip(rope, GripBuilder::new(rider).mode(mode)))
}

/// At rest the rope is a V whose sides are 10.1·(1 + T/EA) long, with 2·T·depth/side = m·g.
#[test]
fn a_rider_settles_in_the_middle_of_a_zipline() {
    let mut lab = Lab::new();
    let (rider, _) = zipline(&mut lab, 0.0, GripMode::FREE);
    lab.body_mut(rider).set_linear_damping(0.5);
    let heard = crate::spy::listen(|| lab.run(60.0));
    assert!((lab.body(rider).translation().x - 10.0).abs() < 0.1);
    assert_near(-lab.y(rider), 1.59, 0.01);
    assert_eq!(heard.warnings, 0);
}

/// With no friction the rider gains the speed of its fall, and stops at the far end.
#[test]
fn a_zipline_runs_freely_to_its_end() {
    let mut lab = Lab::new();
    let (rider, grip) = zipline(&mut lab, 8.0, GripMode::FREE);
    let height = lab.y(rider);
    let ride = lab.record(2.5, |lab| (lab.body(rider).linvel().length(), height - lab.y(rider)));
    assert!(ride.iter().all(|(speed, drop)| *speed < 1.001 * f32::sqrt(2.0 * G * drop) + 0.01));
    // The rest is in the rope's stretch, or has gone into its damping.
    assert!(ride[149].0 > 0.95 * f32::sqrt(2.0 * G * ride[149].1));
    let distances = lab.record(3.0, |lab| lab.grip(grip).distance());
    assert!((21.5..21.76).contains(&largest(&distances)), "{}", largest(&distances));
}

/// On a hanging rope, a brake of F leaves a = g − F/m. One that is stronger than the weight holds.
#[test]
fn a_brake_slows_a_slide() {
    for brake in [500.0, 900.0] {
        let mut lab = Lab::new();
        let (rope, place) = vine(&mut lab, 0.0, 1.0);
        let hero = lab.ball(place / 3.0, 80.0);
        lab.add_grip(rope, GripBuilder::new(hero).mode(GripMode::Slide { friction: 0.0, brake }));
        lab.run(1.0);
        let expected = (G - brake / 80.0).max(0.0);
        assert!((lab.body(hero).linvel().y + expected).abs() < 0.05, "{}", lab.body(hero).linvel());
    }
}

/// Over a ring, through half a turn, the tensions differ by e^(μπ).
#[test]
fn a_guide_has_capstan_friction() {
    let mut lab = Lab::new();
    let loads = [lab.ball(at(-0.06, -5.0), 10.0), lab.ball(at(0.06, -2.0), 30.0)];
    let rope = lab
        .add_rope(cable(RopeBuilder::between(loads[0], loads[1]), 0.05, 1e6).via([Vector::ZERO]));
    lab.add_grip(
        rope,
        GripBuilder::new(Vector::ZERO).mode(GripMode::Slide { friction: 0.2, brake: 0.0 }),
    );
    lab.run(1.0);
    let [light, heavy] = lab.rope(rope).end_forces().map(Vector::length);
    assert_near(heavy / light, f32::exp(0.2 * PI), 0.02);
}

/// The rope above each climber carries all that hang below. A climber stops at the next, and at the top.
#[test]
fn several_bodies_share_a_rope() {
    let mut lab = Lab::new();
    let (rope, _) = vine(&mut lab, 0.0, 1.0);
    let grips = [(1.0, 50.0), (2.5, 80.0), (4.0, 20.0)].map(|(depth, mass)| {
        let body = RigidBodyBuilder::dynamic().translation(at(0.0, -depth)).additional_mass(mass);
        let body = lab.world().insert_body(body);
        lab.add_grip(rope, GripBuilder::new(body))
    });
    lab.run(3.0);
    for (distance, mass) in [(0.5, 150.9), (2.0, 100.6), (3.0, 20.4)] {
        assert_near(lab.rope(rope).point_at(distance).unwrap().tension, mass * G, 0.01);
    }
    assert_near(lab.grip(grips[1]).force().y, 80.0 * G, 0.01);
    lab.set_mode(grips[0], GripMode::Climb { speed: -0.5 });
    lab.set_mode(grips[2], GripMode::Climb { speed: -0.5 });
    lab.run(5.0);
    assert!(lab.grip(grips[0]).distance() < 0.02);
    assert_near(lab.grip(grips[2]).distance(), 2.5, 0.01);
    assert_near(lab.rope(rope).rest_length(), 5.0, 1e-4);
}

#[test]
fn a_grip_stays_with_its_piece_and_goes_with_its_body() {
    let mut lab = Lab::new();
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -5.0)).fix_from().name("vine"));
    let [upper, lower] = [(1.0, "upper"), (4.0, "lower")].map(|(depth, name)| {
        let body = lab.ball(at(0.0, -depth), 10.0);
        (body, lab.add_grip(rope, GripBuilder::new(body).name(name)))
    });
    lab.run(1.0);
    let piece = lab.stretch().cut_rope(rope, 2.0).unwrap();
    assert_eq!(lab.read().rope_named("vine#2"), Ok(piece));
    assert_eq!((lab.grip(upper.1).rope(), lab.grip(lower.1).rope()), (rope, piece));
    assert_near(lab.grip(lower.1).distance(), 2.0, 1e-4);

    lab.world().remove_body(upper.0);
    lab.run(0.5);
    assert_near(lab.body(lower.0).linvel().y, -0.5 * G, 0.02);
    assert_eq!((lab.events.len(), lab.events[0].object), (1, Some(upper.1.into())));
    lab.stretch().remove(piece).unwrap();
    assert!(lab.read().grip_named("upper").is_err() && lab.read().grip_named("lower").is_err());
    assert_eq!(lab.read().grips().count(), 0);
}

/// A character of 80 kg that the game moves with Rapier's controller, on a grip with no body.
struct Hero {
    position: Vector,
    grip: GripHandle,
    grounded: bool,
}

impl Hero {
    fn catch(lab: &mut Lab, rope: RopeHandle, position: Vector, velocity: Vector) -> Self {
        let grip = lab.add_grip(rope, GripBuilder::mass(80.0, position).velocity(velocity));
        Self { position, grip, grounded: false }
    }

    /// Goes where the grip went, as far as the walls allow.
    fn follow(&mut self, lab: &mut Lab) -> Vector {
        let controller =
            KinematicCharacterController { snap_to_ground: None, ..Default::default() };
        let (wanted, pose) =
            (lab.grip(self.grip).position() - self.position, Pose::from_translation(self.position));
        let queries = lab.host.world().query_pipeline();
        let moved = controller.move_shape(DT, &queries, &Ball::new(0.3), &pose, wanted, |_| ());
        (self.position, self.grounded) = (self.position + moved.translation, moved.grounded);
        lab.stretch().grip_mut(self.grip).unwrap().stop_at(self.position).unwrap();
        self.position
    }
}

#[test]
fn a_character_swings_climbs_and_catches_as_a_body_does() {
    let mut lab = Lab::new();
    let (rope, place) = vine(&mut lab, 5.0, 1.0);
    let mut hero = Hero::catch(&mut lab, rope, place, Vector::ZERO);
    let x = lab.record(14.0, |lab| hero.follow(lab).x);
    assert_near(period_of(&x), TAU * f32::sqrt(3.0 / G), 0.005);
    assert_near(largest(&x[630..]), place.x, 0.03);
    lab.set_mode(hero.grip, GripMode::Climb { speed: -0.5 });
    let force = lab.record(3.0, |lab| (hero.follow(lab), lab.rope(rope).force()).1);
    assert!(largest_jump(&force[60..]) < 0.01 * 80.0 * G);
    assert_near(hero.position.length(), 1.5, 2e-3);

    let mut lab = Lab::new();
    let (rope, place) = vine(&mut lab, 0.0, 1.0);
    let mut hero = Hero::catch(&mut lab, rope, place, at(5.0, 0.0));
    let path = lab.record(1.5, |lab| hero.follow(lab));
    assert_near(path.iter().map(|p| p.y + 3.0).fold(0.0, f32::max), 25.0 / (2.0 * G), 0.05);
    let swing = (path[89] - path[88]) / DT;
    assert!(lab.grip(hero.grip).velocity().distance(swing) < 0.03 * swing.length());
}

/// A steady push holds a pendulum at tan θ = F/(m·g).
#[test]
fn a_character_pumps() {
    let mut lab = Lab::new();
    let (rope, place) = vine(&mut lab, 0.0, 1.0);
    let mut hero = Hero::catch(&mut lab, rope, place, Vector::ZERO);
    lab.stretch().grip_mut(hero.grip).unwrap().set_force(at(40.0, 0.0)).unwrap();
    assert_near(mean(&lab.record(6.95, |lab| hero.follow(lab).x)), 3.0 * 40.0 / (80.7 * G), 0.02);
}

#[test]
fn a_character_stops_at_a_wall_and_lands() {
    let mut lab = Lab::new();
    // The wall leans out past the anchor, so the rope keeps the character against it.
    lab.world().insert_collider(cuboid(1.0, 4.0).translation(at(-0.5, -6.0)), None);
    lab.world().insert_collider(cuboid(9.0, 0.5).translation(at(0.0, -6.5)), None);
    let place = at(2.4, -1.8);
    let rope = cable(RopeBuilder::new(Vector::ZERO, place * 1.01), 0.3, 1e5).damping(1e3);
    let rope = lab.add_rope(rope.fix_from());
    lab.step();
    let mut hero = Hero::catch(&mut lab, rope, place, Vector::ZERO);
    let x = lab.record(3.0, |lab| hero.follow(lab).x);
    assert!(least(&x) > 0.8 && largest(&x[90..]) < 0.82, "{x:?}");
    for force in lab.record(1.0, |lab| (hero.follow(lab), lab.rope(rope).force()).1) {
        assert_near(force, 80.3 * G * hero.position.length() / -hero.position.y, 0.05);
    }

    lab.reel(rope, Winch::new(1.0));
    let y = lab.record(5.0, |lab| hero.follow(lab).y);
    assert!(hero.grounded && least(&y) > -5.7 && y[299] < -5.68);
    assert!(lab.rope(rope).force() < 20.0 && lab.grip(hero.grip).velocity().length() < 0.2);
}

#[test]
fn a_teleport_takes_a_character_along() {
    let mut lab = Lab::new();
    let hook = lab.world().insert_body(RigidBodyBuilder::fixed());
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -3.0)).a(hook));
    let hero = lab.add_grip(rope, GripBuilder::mass(80.0, at(0.0, -2.0)));
    lab.run(2.0);
    let before = lab.grip(hero).position();
    lab.body_mut(hook).set_translation(at(100.0, 0.0), true);
    lab.run(0.1);
    assert!(lab.grip(hero).position().distance(before + at(100.0, 0.0)) < 1e-3);
}

/// The winch lowers a character to its limit and brings it back, with no jolt.
#[test]
fn a_character_rappels() {
    let mut lab = Lab::new();
    let place = at(0.17365, -0.98481);
    let rope = cable(RopeBuilder::new(Vector::ZERO, place), 0.1, 1e5).damping(1e3);
    let rope = lab.add_rope(rope.fix_from());
    let mut hero = Hero::catch(&mut lab, rope, place, Vector::ZERO);
    for (winch, length) in
        [(Winch::new(1.0).max_length(20.0), 20.0), (Winch::new(-1.0).min_length(1.0), 1.0)]
    {
        lab.reel(rope, winch);
        let force = lab.record(21.0, |lab| (hero.follow(lab), lab.rope(rope).force()).1);
        assert!(largest_jump(&force[120..1080]) < 0.02 * 80.0 * G);
        assert_near(lab.rope(rope).rest_length(), length, 1e-4);
        assert_near(hero.position.length(), 1.008 * length, 0.01);
    }
}
