//! A long game leaks nothing. `SOAK` sets the simulated seconds; an hour is 3600.

use super::lab::*;

/// Two seconds in which one of everything is made, torn, switched off and on, and removed.
fn round(lab: &mut Lab, random: &mut impl FnMut() -> f32) {
    let [load, weight] = [0.0, 2.0].map(|x| lab.ball(at(x + random(), 1.0), 5.0));
    let rope = lab.add_rope(RopeBuilder::between(at(0.0, 2.0), load).segments(6).name("rope"));
    lab.add_grip(rope, GripBuilder::mass(1.0, at(0.0, 1.8)).reach(1.0).name("grip"));
    lab.add_link(LinkBuilder::new(at(2.0, 2.0), weight).name("spring"));
    lab.add_link(LinkBuilder::new(at(2.0, 3.0), load).length(1.0).break_strain(0.1).name("wire"));
    let sheet = ClothBuilder::grid(6, 6, 0.1).origin(at(-2.0, 1.0)).pinned(Pins::Corners);
    let sheet = lab.add_cloth(sheet.tear_strain(0.2).name("sheet"));
    lab.add_link(LinkBuilder::new(at(-2.0, 2.0), Anchor::on_cloth(sheet, 14)));
    lab.add_shell(SoftShellBuilder::ball(at(4.0, 0.3 + random()), 0.2).subdivisions(0));
    lab.run(0.5);

    lab.stretch().cloth_mut(sheet).unwrap().move_pin(0, at(-3.0, 1.0 + random())).unwrap();
    lab.stretch().cut_rope(rope, 0.4 + 0.4 * random()).unwrap();
    lab.run(0.5);
    lab.host.disable("stretch").unwrap();
    lab.world().remove_body(load);
    lab.run(0.25);
    lab.host.enable("stretch").unwrap();
    lab.run(0.5);
    assert!(lab.count(EventKind::Tear) > 0 && lab.count(EventKind::Break) > 0);
    assert_eq!(lab.count(EventKind::Fault), 0);

    remove_every_object(lab);
    assert!(lab.world().impulse_joints.is_empty(), "a joint is left");
    lab.world().remove_body(weight);
    assert!(lab.world().bodies.is_empty(), "a body is left");
    lab.run(0.25);
    lab.events = Vec::new();
}

fn remove_every_object(lab: &mut Lab) {
    let stretch = lab.read();
    let mut all: Vec<ObjectHandle> = stretch.links().map(|(it, _)| it.into()).collect();
    all.extend(stretch.ropes().map(|(it, _)| ObjectHandle::from(it)));
    all.extend(stretch.cloths().map(|(it, _)| ObjectHandle::from(it)));
    all.extend(stretch.soft_shells().map(|(it, _)| ObjectHandle::from(it)));
    all.into_iter().for_each(|object| lab.stretch().remove(object).unwrap());
}

/// Scratch space grows now and then, to fit the busiest round so far. A leak would grow in both halves alike.
#[test]
fn memory_stays_flat_and_nothing_is_left_behind() {
    let seconds: usize = std::env::var("SOAK").map_or(40, |seconds| seconds.parse().unwrap());
    let (mut lab, mut random) = (Lab::new(), noise(5));
    lab.floor();
    let mut bytes_kept = || {
        let half = || (0..seconds / 4).for_each(|_| round(&mut lab, &mut random));
        allocation_counter::measure(half).bytes_current
    };
    // The counter sees only its own thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let (first, second) = pool.install(|| (bytes_kept(), bytes_kept()));
    println!("the first half kept {first} bytes, and the second {second} more");
    assert!(second < first / 4, "{first} bytes grew by {second}");
}
