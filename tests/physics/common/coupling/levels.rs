//! The life of a level: its origin is shifted, it is saved, cleared and replaced.

use super::super::saves::{Saved, new_game};
use super::lab::*;

/// Things that hold points of the world, none of them chaotic, around x = 256.
fn far_yard() -> Lab {
    let (mut lab, far) = (new_game(), |x: f32, y| at(256.0 + x, y));
    let field = GravityField::uniform(at(0.0, -G)).attractor(far(0.0, -9.0), 1.0, 5.0);
    lab.host.capability_mut::<Gravity>().unwrap().0.set_field(field).unwrap();
    lab.host.enable("gravity").unwrap();
    lab.stretch().set_wind(Wind::steady(at(1.5, 0.0)).gusts(0.5, 1.0, 3)).unwrap();
    lab.world().insert_collider(cuboid(2.0, 0.5).translation(far(12.0, -0.5)), None);

    let [bob, load, weight] =
        [(0.5, 2.0), (3.5, 20.0), (7.0, 5.0)].map(|(x, m)| lab.ball(far(x, 0.0), m));
    lab.add_link(LinkBuilder::new(far(0.0, 1.0), bob).stiffness(300.0).damping(3.0));
    lab.add_rope(RopeBuilder::between(far(3.0, 2.0), load));
    let tackle = lab.add_rope(RopeBuilder::between(far(5.0, 2.0), weight).via([far(7.0, 2.0)]));
    lab.add_grip(tackle, GripBuilder::guide(far(7.0, 2.0)));
    lab.add_rope(RopeBuilder::new(far(11.0, 0.1), far(12.0, 0.1)));
    lab.add_cloth(ClothBuilder::grid(6, 6, 0.1).origin(far(9.0, 2.0)).pinned(Pins::Top));
    lab.add_shell(SoftShellBuilder::cuboid(far(13.0, 0.3), Vector::splat(0.2)));
    lab
}

fn points(lab: &Lab) -> Vec<Vector> {
    let stretch = lab.read();
    let bodies = lab.host.world().bodies.iter().filter(|(_, it)| it.is_dynamic());
    let mut points: Vec<_> = bodies.map(|(_, it)| it.translation()).collect();
    points.extend(stretch.ropes().map(|(_, it)| it.bounds().center()));
    stretch.cloths().for_each(|(_, it)| points.extend(it.positions()));
    stretch.soft_shells().for_each(|(_, it)| points.extend(it.positions()));
    points
}

#[test]
fn a_shift_of_the_origin_changes_no_motion() {
    let (mut labs, shift) = ([far_yard(), far_yard()], at(256.0, 0.0));
    labs.iter_mut().for_each(|lab| lab.run(0.5));
    labs[1].host.shift_origin(shift).unwrap();
    for _ in 0..120 {
        labs.iter_mut().for_each(Lab::step);
        for (index, (far, near)) in points(&labs[0]).into_iter().zip(points(&labs[1])).enumerate() {
            assert!((far - shift).distance(near) < 2e-3, "point {index}: {far} and {near}");
        }
    }
}

#[test]
fn a_bad_origin_is_refused() {
    let mut lab = far_yard();
    let before = lab.bits();
    let error = lab.host.shift_origin(at(f32::NAN, 0.0)).unwrap_err().to_string();
    assert!(error.contains("new_origin") && error.contains("NaN"), "{error}");
    assert!(lab.stretch().shift_origin(at(0.0, f32::INFINITY)).is_err() && lab.bits() == before);
}

#[test]
fn nothing_old_acts_in_a_new_level() {
    for replace in [false, true] {
        let mut lab = far_yard();
        lab.host.disable("gravity").unwrap();
        let events = lab.stretch().subscribe();
        lab.run(0.5);
        if replace {
            assert_eq!(lab.host.replace_world(PhysicsWorld::new()).impulse_joints.len(), 0);
            (0..4).for_each(|i| _ = lab.ball(at(i as f32, 0.0), 1.0));
        } else {
            lab.host.clear();
        }
        let speeds = |lab: &Lab| -> Vec<_> {
            lab.host.world().bodies.iter().map(|(_, it)| it.linvel()).collect()
        };
        let before = speeds(&lab);
        lab.run(0.5);
        for (before, after) in before.into_iter().zip(speeds(&lab)) {
            assert!(after.distance(before - at(0.0, 0.5 * G)) < 1e-3, "{before} {after}");
        }

        let load = lab.ball(at(0.0, 20.0), 50.0);
        lab.add_link(LinkBuilder::new(at(0.0, 21.0), load).break_force(10.0));
        lab.run(0.5);
        assert_eq!(events.try_iter().map(|it| it.kind).collect::<Vec<_>>(), [EventKind::Break]);
    }
}

/// A curtain whose rail has moved on in a pause is drawn back no faster than it could have fallen.
#[test]
fn switching_back_on_yanks_no_cloth() {
    let mut lab = Lab::new();
    let rail = lab.mover(Vector::ZERO, Vector::ZERO);
    let cloth = lab.add_cloth(curtain().attach(rail));
    lab.run(0.5);
    lab.host.disable("stretch").unwrap();
    lab.body_mut(rail).set_linvel(at(2.0, 0.0), true);
    lab.run(1.0);
    lab.body_mut(rail).set_linvel(Vector::ZERO, true);
    lab.host.enable("stretch").unwrap();
    assert!(largest(&lab.record(3.0, |lab| lab.cloth(cloth).speed())) < 5.0);
    assert!(lab.cloth(cloth).positions()[0].distance(lab.body(rail).translation()) < 1e-3);
}

/// Links come, break and are removed, between bodies that then sleep apart.
#[test]
fn a_save_is_exact_on_the_step_on_which_a_joint_comes_or_goes() {
    let play = |lab: &mut Lab, step: usize| {
        let bodies: Vec<_> = lab.host.world().bodies.iter().map(|(it, _)| it).collect();
        match step {
            3 => _ = lab.add_link(LinkBuilder::new(bodies[0], bodies[1]).break_strain(0.05)),
            5 => {
                _ = lab.add_link(LinkBuilder::new(bodies[1], bodies[2]).stiffness(1.0).name("tie"))
            }
            9 => {
                let tie = lab.read().link_named("tie").unwrap();
                lab.stretch().remove(tie).unwrap();
            }
            _ => lab.step(),
        }
    };
    let mut straight = new_game();
    straight.floor();
    for (x, speed) in [(0.0, -3.0), (1.0, 0.0), (2.0, 0.0)] {
        let body = RigidBodyBuilder::dynamic().translation(at(x, 0.2)).linvel(at(speed, 0.0));
        straight.world().insert(body, cuboid(0.2, 0.2).mass(50.0).friction(0.0));
    }
    let mut saves = Vec::new();
    for step in 0..120 {
        saves.extend((step < 14).then(|| Saved::of(&straight)));
        play(&mut straight, step);
    }
    assert_eq!(straight.count(EventKind::Break), 1);
    for (first, saved) in saves.iter().enumerate() {
        let mut lab = saved.load().unwrap();
        (first..120).for_each(|step| play(&mut lab, step));
        assert_eq!(lab.host.state_hash(), straight.host.state_hash(), "saved before step {first}");
    }
}

#[test]
fn a_rope_stays_on_its_pulley_through_a_pause() {
    let mut lab = Lab::new();
    lab.floor();
    lab.world().insert_collider(peg(0.45).translation(at(0.5, 4.0)), None);
    let (heavy, light) = (lab.ball(at(0.0, 0.05), 50.0), lab.ball(at(1.0, 2.5), 20.0));
    let over = [at(0.0, 4.2), at(0.3, 4.5), at(0.7, 4.5), at(1.0, 4.2)];
    let rope = lab.add_rope(RopeBuilder::between(heavy, light).via(over));
    lab.run(3.0);

    lab.host.disable("stretch").unwrap();
    lab.run(0.5);
    lab.host.enable("stretch").unwrap();
    lab.run(5.0);
    assert!(lab.rope(rope).bounds().maxs.y > 4.45 && lab.y(light) > 1.0, "{}", lab.y(light));
}
