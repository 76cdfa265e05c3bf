use std::f32::consts::PI;

use super::lab::*;

/// Two loads on a 4 m, 0.1 kg rope over a peg of radius 0.2 m. The first hangs 1 m lower.
struct Atwood {
    lab: Lab,
    rope: RopeHandle,
    loads: [RigidBodyHandle; 2],
}

impl Atwood {
    fn new(masses: [f32; 2], friction: f32, segments: usize, unit: f32) -> Self {
        let mut lab = Lab::in_units(unit);
        let place = |x: f32, y: f32| at(x * unit.abs(), y * unit);
        lab.world().insert_collider(peg(0.2 * unit.abs()).friction(friction), None);
        let hang = 2.0 - 0.105 * PI;
        let loads = [
            lab.ball(place(-0.21, -hang - 0.5), masses[0]),
            lab.ball(place(0.21, 0.5 - hang), masses[1]),
        ];
        let arc =
            (0..=16).map(|i| (i as f32 * PI / 16.0).sin_cos()).map(|(s, c)| place(-c, s) * 0.21);
        let rope =
            cable(RopeBuilder::between(loads[0], loads[1]), 0.1, 1e5 * masses[0] * unit.abs())
                .via(arc);
        let rope =
            lab.add_rope(rope.segments(segments).damping(100.0 * masses[0]).friction(friction));
        Self { lab, rope, loads }
    }
}

/// With no friction, a = g·(m₂ − m₁)/(m₁ + m₂) and T = 2·g·m₁·m₂/(m₁ + m₂).
#[test]
fn two_loads_over_a_peg_are_an_atwood_machine() {
    for (masses, segments, unit) in [
        ([10.0, 12.0], 32, 1.0),
        ([10.0, 12.0], 8, 1.0),
        ([10.0, 12.0], 128, 1.0),
        ([300.0, 370.0], 32, 1.0),
        ([10.0, 12.0], 32, -16.0),
        ([10.0, 12.0], 32, -100.0),
    ] {
        let Atwood { mut lab, rope, loads } = Atwood::new(masses, 0.0, segments, unit);
        let [a, b] = masses;
        let heard = crate::spy::listen(|| {
            lab.run(0.5);
            let before = lab.body(loads[0]).linvel().y;
            let force = lab.record(1.0, |lab| lab.rope(rope).force() / unit.abs());
            assert_near(
                (lab.body(loads[0]).linvel().y - before) / unit,
                G * (b - a) / (a + b),
                0.02,
            );
            assert_near(mean(&force), 2.0 * G * a * b / (a + b), 0.01);
            assert!(largest_jump(&force) < 0.05 * mean(&force), "{}", largest_jump(&force));
        });
        assert_eq!(heard.warnings, 0);
    }
}

#[test]
fn an_atwood_machine_moves_the_same_in_pixels() {
    let [metres, pixels @ ..] = [1.0, -16.0, -100.0].map(|unit| {
        let Atwood { mut lab, loads, .. } = Atwood::new([10.0, 12.0], 0.0, 32, unit);
        let start = lab.y(loads[0]);
        lab.run(1.5);
        (lab.y(loads[0]) - start) / unit
    });
    pixels.into_iter().for_each(|rise| assert_near(rise, metres, 0.002));
}

/// Half a turn holds up to e^(μπ) times the load on the other side. Past that, T₂ = T₁·e^(μπ).
#[test]
fn friction_on_a_peg_obeys_the_capstan_equation() {
    for (friction, segments) in [(0.3, 32), (0.3, 100), (0.6, 16)] {
        let ratio = f32::exp(friction * PI);
        let Atwood { mut lab, loads, .. } =
            Atwood::new([10.0, 8.6 * ratio], friction, segments, 1.0);
        lab.run(1.0);
        let before = lab.y(loads[1]);
        lab.run(4.0);
        assert!((lab.y(loads[1]) - before).abs() < 1e-3, "{}", lab.y(loads[1]) - before);

        let Atwood { mut lab, loads, .. } =
            Atwood::new([10.0, 11.7 * ratio], friction, segments, 1.0);
        lab.run(0.5);
        let before = lab.body(loads[0]).linvel().y;
        lab.run(1.0);
        assert_near(lab.body(loads[0]).linvel().y - before, G * 1.7 / 21.7, 0.1);
    }
}

/// A load that hangs over a table's edge pulls a block along it with a = g·m/(m + M), however coarse the
/// rope is beside the edge.
#[test]
fn a_loaded_rope_runs_over_a_sharp_edge() {
    for segments in [4, 32] {
        let mut lab = Lab::new();
        lab.world()
            .insert_collider(cuboid(3.0, 0.5).translation(at(-3.0, -0.5)).friction(0.0), None);
        let block = RigidBodyBuilder::dynamic().translation(at(-4.0, 0.1));
        let (block, _) = lab.world().insert(block, cuboid(0.3, 0.1).mass(40.0).friction(0.0));
        let load = lab.world().insert_body(
            RigidBodyBuilder::dynamic().translation(at(0.01, -1.0)).additional_mass(10.0),
        );
        let rope = cable(RopeBuilder::between(Anchor::on(block, at(0.3, -0.09)), load), 0.1, 1e6);
        lab.add_rope(
            rope.via([at(0.0, 0.01), at(0.007, 0.007), at(0.01, 0.0)])
                .friction(0.0)
                .segments(segments),
        );
        lab.run(0.5);
        let before = lab.body(block).linvel().x;
        lab.run(1.0);
        assert_near(lab.body(block).linvel().x - before, G / 5.0, 0.03);
    }
}

/// The least distance from any point of a rope to a collider: negative if it is inside.
fn clearance(lab: &Lab, rope: RopeHandle, collider: ColliderHandle) -> f32 {
    let collider = &lab.host.world().colliders[collider];
    let points = lab.rope(rope).positions().windows(2);
    let points = points.flat_map(|ends| (0..=20).map(|i| ends[0].lerp(ends[1], i as f32 / 20.0)));
    let distance = |point| collider.shape().distance_to_point(collider.position(), point, false);
    points.map(distance).fold(f32::MAX, f32::min)
}

/// A rope that is `from` to `to`, and moves with `velocity`.
fn throw(lab: &mut Lab, [from, to]: [Vector; 2], velocity: Vector, segments: usize) -> RopeHandle {
    let hand = lab.mover(from, velocity);
    let rope = lab.add_rope(RopeBuilder::new(from, to).a(hand).segments(segments));
    lab.stretch().rope_mut(rope).unwrap().detach(RopeEnd::From).unwrap();
    rope
}

#[test]
fn a_fast_rope_stays_on_its_side() {
    let outline: Vec<_> = (-10..=10).map(|i| at(i as f32, 0.0)).collect();
    for (floor, speed) in
        [(cuboid(10.0, 0.01), 20.0), (sheet(&outline), 20.0), (sheet(&outline), 60.0)]
    {
        for tilt in [0.0, 0.7] {
            let mut lab = Lab::new();
            lab.world().insert_collider(floor.clone(), None);
            let rope = throw(&mut lab, [at(-1.0, 1.0), at(1.0, 1.0 + tilt)], at(1.0, -speed), 32);
            let lowest = lab.record(1.0, |lab| lab.rope(rope).bounds().mins.y);
            assert!(least(&lowest) > 0.009, "{}", least(&lowest));
        }
    }
}

/// Bars that are far thinner than a segment is long catch it all the same.
#[test]
fn a_thin_bar_catches_a_coarse_rope() {
    for (bar, speed) in [(peg(0.01), 1.0), (peg(0.01), 20.0), (cuboid(0.02, 0.02), 10.0)] {
        let mut lab = Lab::new();
        let bar = lab.world().insert_collider(bar.translation(at(0.03, 0.0)), None);
        let rope = throw(&mut lab, [at(-1.0, 0.5), at(1.0, 0.5)], at(0.0, -speed), 7);
        let gaps = lab.record(0.3 + 0.3 / speed, |lab| clearance(lab, rope, bar));
        assert!(least(&gaps) > 0.0, "{}", least(&gaps));
        assert!(lab.rope(rope).bounds().maxs.y > 0.0);
    }
}

#[test]
fn no_segment_sinks_into_a_turning_box() {
    for (segments, load) in [(32, None), (8, None), (16, Some(20.0))] {
        let mut lab = Lab::new();
        let body = RigidBodyBuilder::kinematic_velocity_based().angvel(spin(0.7));
        let (_, collider) = lab.world().insert(body, cuboid(0.3, 0.3));
        let path = [at(-0.31, -2.0), at(-0.31, 0.31), at(0.31, 0.31), at(0.31, -2.0)];
        let mut rope =
            RopeBuilder::new(path[0], path[3]).via([path[1], path[2]]).segments(segments);
        if let Some(mass) = load {
            rope = rope.a(lab.ball(path[0], mass)).b(lab.ball(path[3], mass));
        }
        let rope = lab.add_rope(rope);
        let gaps = lab.record(5.0, |lab| clearance(lab, rope, collider));
        assert!(
            least(&gaps) > 0.0 && largest(&gaps) < 0.012,
            "{} {}",
            least(&gaps),
            largest(&gaps)
        );
        assert!(lab.rope(rope).positions().len() < 3 * segments + 16);
    }
}

/// Each has its top at y = 0.
#[test]
fn a_rope_rests_on_every_shape() {
    let down = |shape: ColliderBuilder, by: f32| shape.translation(at(0.0, -by));
    let outline = [at(-0.5, -0.5), at(-0.2, 0.0), at(0.2, 0.0), at(0.5, -0.5)];
    let corners = cuboid(0.3, 0.3).shape.compute_local_aabb().vertices();
    let cubes: Vec<_> = corners.iter().map(|&corner| corner / 3.0).collect();
    let pair = [-0.2, 0.2].map(|x| (Pose::from_translation(at(x, 0.0)), cuboid(0.2, 0.2).shape));
    for shape in [
        down(peg(0.3), 0.3),
        down(cuboid(0.3, 0.3), 0.3),
        down(ColliderBuilder::capsule_x(0.3, 0.2), 0.2),
        down(ColliderBuilder::convex_hull(&corners).unwrap(), 0.3),
        down(ColliderBuilder::round_convex_hull(&corners, 0.1).unwrap(), 0.4),
        down(ColliderBuilder::compound(pair.into()), 0.2),
        down(ColliderBuilder::voxels_from_points(Vector::splat(0.25), &cubes), 0.25),
        ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
        sheet(&outline),
        level_field(),
    ] {
        let kind = shape.shape.shape_type();
        let mut lab = Lab::new();
        lab.world().insert_collider(shape, None);
        let rope =
            lab.add_rope(RopeBuilder::new(at(-1.0, 0.2), at(1.0, 0.2)).segments(15).drag(3.0));
        lab.run(6.0);
        let (rope, top) =
            (lab.rope(rope), lab.rope(rope).nearest(at(0.0, 1.0)).unwrap().position.y);
        assert!(
            (0.005..0.012).contains(&top) && rope.speed() < 0.01,
            "{kind:?} {top} {}",
            rope.speed()
        );
        let weight: f32 = rope.contacts().map(|contact| -contact.force.y).sum();
        assert_near(weight, rope.mass() * G, 0.03);
    }
}

#[test]
fn a_dragged_rope_comes_to_rest() {
    let mut lab = Lab::new();
    lab.floor();
    let rope = lab.add_rope(RopeBuilder::new(at(0.0, 0.01), at(-2.0, 0.01)));
    for step in 1..=120 {
        let t = step as f32 * DT;
        let hand = at(t, 0.01 + 0.3 * t.sin()) + Vector::AXES[DIM - 1] * (0.1 * t * t);
        lab.stretch().rope_mut(rope).unwrap().move_end(RopeEnd::From, hand).unwrap();
        lab.step();
        assert!(lab.rope(rope).positions()[0].distance(hand) < 1e-6);
    }
    lab.stretch().rope_mut(rope).unwrap().detach(RopeEnd::From).unwrap();
    lab.run(3.0);
    assert!(lab.rope(rope).speed() < 1e-3, "{}", lab.rope(rope).speed());
    let before = lab.rope(rope).center();
    lab.run(60.0);
    assert!(lab.rope(rope).center().distance(before) < 1e-3);
}

/// A pendulum whose rope meets a nail swings on about that, and rises as high as it started.
#[test]
fn a_pendulum_wraps_a_nail_and_unwraps() {
    let mut lab = Lab::new();
    let nail = lab.world().insert_collider(peg(0.03).translation(at(-0.04, -1.0)), None);
    let bob = lab.ball(at(1.2, -1.6), 30.0);
    let rope = lab.add_rope(cable(RopeBuilder::between(Vector::ZERO, bob), 0.1, 1e6).drag(0.0));
    let path = lab.record(5.0, |lab| (lab.body(bob).translation(), clearance(lab, rope, nail)));
    let height = |side: f32| {
        path[60..]
            .iter()
            .filter(|(p, _)| p.x * side > 0.0)
            .map(|(p, _)| p.y + 2.0)
            .fold(0.0, f32::max)
    };
    assert_near(height(-1.0), 0.4, 0.03);
    assert_near(height(1.0), 0.4, 0.05);
    assert!(path.iter().all(|(p, gap)| p.x > -0.86 && *gap > 0.004));
}

/// A log in the bight of a rope is carried by it: each side takes half its weight.
#[test]
fn a_rope_carries_a_body_that_rests_on_it() {
    for mass in [2.0, 200.0] {
        let mut lab = Lab::new();
        let log = RigidBodyBuilder::dynamic()
            .translation(at(0.0, -0.4))
            .linear_damping(1.0)
            .lock_rotations();
        let (log, collider) = lab.world().insert(log, peg(0.2).mass(mass));
        let sling = RopeBuilder::between(at(-1.0, 0.0), at(1.0, 0.0)).via([at(0.0, -1.0)]);
        let rope = lab.add_rope(cable(sling, 0.2, 1e6).drag(1.0));
        let gaps = lab.record(15.0, |lab| clearance(lab, rope, collider));
        assert!(least(&gaps) > 0.0 && lab.y(log) > -1.0, "{} {}", least(&gaps), lab.y(log));
        let [a, b] = lab.rope(rope).end_forces();
        assert_near(-a.y - b.y, (mass + 0.2) * G, 0.02);
        assert!(lab.body(log).is_sleeping());

        lab.stretch().remove(rope).unwrap();
        lab.run(0.5);
        assert!(lab.body(log).linvel().y < -3.0);
    }
}

/// A tripwire reports who walks into it, and takes the momentum that the walker loses.
#[test]
fn contacts_can_be_read() {
    let mut lab = Lab::weightless();
    let wire = lab.add_rope(cable(RopeBuilder::between(at(0.0, -2.0), at(0.0, 2.0)), 0.05, 1e4));
    let walker = RigidBodyBuilder::dynamic().translation(at(-1.0, 0.0)).linvel(at(2.0, 0.0));
    let (walker, collider) = lab.world().insert(walker, peg(0.2).mass(20.0));
    let contacts = lab.record(2.0, |lab| lab.rope(wire).contacts().collect::<Vec<_>>());
    assert!(contacts[..20].iter().all(Vec::is_empty));
    assert!(contacts.concat().iter().all(|c| c.collider == collider && c.normal.x > 0.9));
    let impulse: f32 = contacts.concat().iter().map(|contact| contact.force.x * DT).sum();
    assert_near(impulse, 20.0 * (lab.body(walker).linvel().x - 2.0), 0.02);
    assert!(lab.body(walker).linvel().x < -1.0);
}

#[test]
fn a_filter_makes_a_one_way_platform() {
    let mut lab = Lab::new();
    lab.world().insert_collider(cuboid(5.0, 0.05).translation(at(0.0, -0.05)), None);
    lab.stretch()
        .set_rope_contact_filter(|_, contact| contact.normal.y > 0.5 && contact.gap > -0.005);
    let rope = throw(&mut lab, [at(-1.0, -1.0), at(1.0, -1.0)], at(0.0, 6.0), 16);
    lab.run(3.0);
    assert_near(lab.rope(rope).center().y, 0.01, 0.02);
}

/// A crate that lands on a rope, or a foot that treads on it, leaves it where it lay.
#[test]
fn a_pinched_rope_is_not_shot_out() {
    for kinematic in [false, true] {
        let mut lab = Lab::new();
        lab.floor();
        let rope = cable(RopeBuilder::new(at(-2.0, 0.01), at(2.0, 0.01)), 0.2, 1e8);
        let rope = lab.add_rope(rope.fix_from());
        let kind =
            if kinematic { RigidBodyType::KinematicVelocityBased } else { RigidBodyType::Dynamic };
        let body = RigidBodyBuilder::new(kind).translation(at(0.3, 1.2)).linvel(at(0.0, -2.0));
        let (body, _) = lab.world().insert(body, cuboid(0.2, 0.2).mass(200.0));
        let mut speeds = lab.record(0.5, |lab| lab.rope(rope).speed());
        lab.body_mut(body).set_linvel(Vector::ZERO, true);
        speeds.extend(lab.record(2.0, |lab| lab.rope(rope).speed()));
        assert!(largest(&speeds) < 0.5 && speeds[149] < 0.01, "{speeds:?}");
        assert!(lab.rope(rope).center().distance(at(0.0, 0.01)) < 0.01);
        assert_near(lab.y(body), 0.2, 0.01);
        assert!(lab.rope(rope).force() < 10.0, "{}", lab.rope(rope).force());
    }
}

/// A knot in the middle of a beam does not fight the beam.
#[test]
fn a_rope_can_be_tied_inside_a_collider() {
    let mut lab = Lab::new();
    lab.world().insert_collider(cuboid(1.0, 0.2), None);
    let load = lab.ball(at(0.0, -2.0), 80.0);
    let rope = lab.add_rope(cable(RopeBuilder::between(Vector::ZERO, load), 0.5, 1e5));
    lab.run(4.0);
    assert_near(lab.rope(rope).force(), 80.5 * G, 0.01);
}

/// A beam on two supports sags by 5·w·L⁴/(384·EI) under its own weight. The overhang takes 0.7 % off that.
#[test]
fn a_stiff_rope_sags_as_a_beam() {
    for (segments, bending) in [(16, 50.0), (64, 50.0), (32, 500.0)] {
        let mut lab = Lab::new();
        let beam = cable(RopeBuilder::new(Vector::ZERO, at(2.0, 0.0)), 2.0, 1e6).fix_from();
        let beam = lab.add_rope(beam.segments(segments).bending_stiffness(bending).drag(20.0));
        lab.add_grip(beam, GripBuilder::guide(at(1.9, 0.0)));
        lab.run(3.0);
        assert_near(
            -lab.rope(beam).bounds().mins.y,
            5.0 * G * 1.9_f32.powi(4) / (384.0 * bending),
            0.03,
        );
    }
}

/// A rope that was tied to the level meets it again once it has let go.
#[test]
fn a_released_rope_lands_on_what_held_it() {
    let mut lab = Lab::new();
    let room = sheet(&[at(-3.0, 3.0), at(-3.0, 0.0), at(3.0, 0.0), at(3.0, 3.0)]);
    let (level, _) = lab.world().insert(RigidBodyBuilder::fixed(), room);
    let rope = lab.add_rope(RopeBuilder::new(at(-1.0, 2.0), at(1.0, 2.0)).a(level).b(level));
    lab.run(0.2);
    for end in [RopeEnd::From, RopeEnd::To] {
        lab.stretch().rope_mut(rope).unwrap().detach(end).unwrap();
    }
    lab.run(2.0);
    assert_near(lab.rope(rope).center().y, 0.01, 0.05);
}

/// A ball that is well past the rope by the end of a step is caught all the same.
#[test]
fn a_fast_ball_does_not_skip_a_rope() {
    for start in [-3.1, -3.4, -3.7] {
        let mut lab = Lab::weightless();
        lab.add_rope(cable(RopeBuilder::between(at(0.0, -2.0), at(0.0, 2.0)), 0.5, 1e5));
        let ball = RigidBodyBuilder::dynamic().translation(at(start, 0.06)).linvel(at(60.0, 0.0));
        let (ball, _) = lab.world().insert(ball, peg(0.1).mass(1.0));
        lab.run(0.5);
        assert!((-60.0..0.0).contains(&lab.body(ball).linvel().x), "{}", lab.body(ball).linvel());
    }
}
