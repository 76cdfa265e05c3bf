//! Bad and extreme input to the verbs on ropes.

use super::lab::*;

fn scene() -> (Lab, RopeHandle, GripHandle, GripHandle) {
    let mut lab = Lab::new();
    let rope = lab.add_rope(RopeBuilder::new(Vector::ZERO, at(0.0, -2.0)).fix_from());
    let ring = lab.add_grip(rope, GripBuilder::guide(at(0.0, -0.5)).name("ring"));
    let hero = lab.add_grip(rope, GripBuilder::mass(80.0, at(0.1, -1.5)));
    lab.run(0.1);
    (lab, rope, ring, hero)
}

#[test]
fn bad_values_are_named_and_change_nothing() {
    let (mut lab, rope, ring, hero) = scene();
    let (nan, mut view) = (f32::NAN, lab.stretch());
    let hand = || GripBuilder::new(at(1.0, -1.0));
    let mut grip = |grip| view.add_grip(rope, grip).map(drop);
    let mut results = vec![
        ("`distance` is 2.5, but must be on the rope, from 0 to", grip(hand().distance(2.5))),
        ("`distance` is -0.1", grip(hand().distance(-0.1))),
        ("`reach` is 0.5, but the rope is 0.9", grip(hand().reach(0.5))),
        ("`anchor` is [NaN", grip(GripBuilder::new(Vector::NAN))),
        ("`mass` is 0.0", grip(GripBuilder::mass(0.0, Vector::ZERO))),
        ("`speed` is NaN", grip(hand().mode(GripMode::Climb { speed: nan }))),
        ("\"ring\" is taken by a grip", grip(hand().name("ring"))),
    ];
    let line = view.rope_mut(rope).unwrap();
    results.extend([
        (
            "`end` is To, but must be an end that is tied",
            line.set_winch(RopeEnd::To, Winch::new(1.0)),
        ),
        ("`speed` is inf", line.set_winch(RopeEnd::From, Winch::new(f32::INFINITY))),
        ("`max_force` is -1.0", line.set_winch(RopeEnd::From, Winch::new(1.0).max_force(-1.0))),
        (
            "`max_length` is 1.0",
            line.set_winch(RopeEnd::From, Winch::new(1.0).min_length(2.0).max_length(1.0)),
        ),
        ("`point` is [NaN", line.move_end(RopeEnd::To, Vector::NAN)),
        ("`point` is [NaN", line.nearest(Vector::NAN).map(drop)),
        ("`distance` is 3.0", line.point_at(3.0).map(drop)),
    ]);
    results.extend([
        (
            "`brake` is -1.0",
            view.grip_mut(ring).unwrap().set_mode(GripMode::Slide { friction: 0.0, brake: -1.0 }),
        ),
        ("must be a mass with no body", view.grip_mut(ring).unwrap().set_force(Vector::X)),
        ("`position` is [NaN", view.grip_mut(hero).unwrap().stop_at(Vector::NAN)),
        ("`anchor` is [NaN", view.attach_rope(rope, RopeEnd::From, Vector::NAN)),
        (
            "`bending_stiffness` is NaN",
            view.add_rope(RopeBuilder::new(Vector::ZERO, Vector::X).bending_stiffness(nan))
                .map(drop),
        ),
    ]);
    for (expected, result) in results {
        let message = result.expect_err(expected).to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
    let (mut control, ..) = scene();
    lab.run(0.5);
    control.run(0.5);
    assert!(lab.bits() == control.bits());
}

/// Random verbs, with values of any size, never panic and never spoil a body. `SWEEP` sets the number of
/// seeds.
#[test]
fn no_sequence_of_verbs_spoils_the_world() {
    for seed in 0..setting("SWEEP", 30) {
        let (mut lab, ..) = scene();
        lab.world().insert_collider(peg(0.2).translation(at(0.3, -1.0)), None);
        lab.world().insert_collider(cuboid(9.0, 0.5).translation(at(0.0, -3.0)), None);
        let mut random = noise(seed.wrapping_mul(2_654_435_761));
        for _ in 0..60 {
            random_verb(&mut lab, &mut random);
            lab.step();
            let finite =
                |body: &RigidBody| body.position().is_finite() && body.linvel().is_finite();
            assert!(lab.world().bodies.iter().all(|(_, body)| finite(body)), "seed {seed}");
            assert!(
                lab.read().ropes().all(|(_, rope)| rope.positions().iter().all(|x| x.is_finite())),
                "seed {seed}"
            );
        }
    }
}

fn random_verb(lab: &mut Lab, random: &mut impl FnMut() -> f32) {
    fn pick<T: Copy>(all: &[T], share: f32) -> Option<T> {
        all.get((share * all.len() as f32) as usize).copied()
    }
    let size = if random() < 0.2 { 10.0_f32.powf(24.0 * random() - 12.0) } else { 3.0 * random() };
    let (signed, point) = (size.copysign(random() - 0.5), at(random() - 0.5, -random()) * size);
    let end = if random() < 0.5 { RopeEnd::From } else { RopeEnd::To };
    let body = pick(&lab.world().bodies.iter().map(|(body, _)| body).collect::<Vec<_>>(), random());
    let anchor =
        body.filter(|_| random() < 0.7).map_or(point.into(), |body| Anchor::on(body, point * 0.1));
    let rope = pick(&lab.read().ropes().map(|(rope, _)| rope).collect::<Vec<_>>(), random());
    let grip = pick(&lab.read().grips().map(|(grip, _)| grip).collect::<Vec<_>>(), random());
    let modes = [
        GripMode::Hold,
        GripMode::Climb { speed: signed },
        GripMode::Slide { friction: size, brake: size },
    ];
    let mode = pick(&modes, random()).unwrap();

    let verb = (random() * 17.0) as u32;
    match (verb, body) {
        (0, _) => drop(lab.ball(at(random(), -random()), size)),
        (1, Some(body)) => drop(lab.world().remove_body(body)),
        (2, Some(body)) => lab.body_mut(body).set_translation(point.clamp_length_max(1e4), true),
        (3, Some(body)) => lab.body_mut(body).set_enabled(random() < 0.5),
        _ => {}
    }
    let mut view = lab.stretch();
    // A refusal is as good an answer as any.
    let _ = match (verb, rope, grip) {
        (4 | 5, ..) => {
            let rope = RopeBuilder::between(anchor, at(random(), random()))
                .segments(1 + (random() * 20.0) as usize);
            let rope = rope.mass(size).rod(verb == 4).bending_stiffness(signed.max(0.0));
            view.add_rope(rope.break_strain(2.0 * random())).map(drop)
        }
        (6, Some(rope), _) => view.add_grip(rope, GripBuilder::new(anchor).mode(mode)).map(drop),
        (7, Some(rope), _) => {
            view.add_grip(rope, GripBuilder::mass(size, point).mode(mode)).map(drop)
        }
        (8, Some(rope), _) => view.cut_rope(rope, size).map(drop),
        (9, Some(rope), _) => view.attach_rope(rope, end, anchor),
        (10, Some(rope), _) => view.rope_mut(rope).and_then(|rope| rope.detach(end)),
        (11, Some(rope), _) => view.rope_mut(rope).and_then(|rope| rope.move_end(end, point)),
        (12, Some(rope), _) => {
            let winch = Winch::new(signed).max_force(Some(size * 1e3).filter(|_| random() < 0.5));
            view.rope_mut(rope).and_then(|rope| rope.set_winch(end, winch))
        }
        (13, _, Some(grip)) => view.grip_mut(grip).and_then(|mut grip| grip.set_mode(mode)),
        (14, _, Some(grip)) => view.grip_mut(grip).and_then(|mut grip| grip.stop_at(point)),
        (15, _, Some(grip)) => view.remove(grip),
        (16, Some(rope), _) if size < 1.0 => view.remove(rope),
        _ => Ok(()),
    };
}
