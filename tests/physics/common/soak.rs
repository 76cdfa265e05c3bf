//! A long game leaks nothing, and does not slow down. `SOAK` sets the simulated seconds; an hour is 3600.

use std::time::{Duration, Instant};

use super::lab::*;

/// A lap plays the same rounds, of two seconds each, as every other.
const ROUNDS_PER_LAP: usize = 5;

/// Two seconds in which one of everything is made, torn, switched off and on, and removed. Returns
/// the work of its steps.
fn round(lab: &mut Lab, random: &mut impl FnMut() -> f32) -> usize {
    let [load, weight] = [0.0, 2.0].map(|x| lab.ball(at(x + random(), 1.0), 5.0));
    let rope = lab.add_rope(RopeBuilder::between(at(0.0, 2.0), load).segments(6).name("rope"));
    lab.add_grip(rope, GripBuilder::mass(1.0, at(0.0, 1.8)).reach(1.0).name("grip"));
    lab.add_link(LinkBuilder::new(at(2.0, 2.0), weight).name("spring"));
    lab.add_link(LinkBuilder::new(at(2.0, 3.0), load).length(1.0).break_strain(0.1).name("wire"));
    let sheet = ClothBuilder::grid(6, 6, 0.1).origin(at(-2.0, 1.0)).pinned(Pins::Corners);
    let sheet = lab.add_cloth(sheet.tear_strain(0.2).name("sheet"));
    lab.add_link(LinkBuilder::new(at(-2.0, 2.0), Anchor::on_cloth(sheet, 14)));
    lab.add_shell(SoftShellBuilder::ball(at(4.0, 0.3 + random()), 0.2).subdivisions(0));
    let mut work = run(lab, 0.5);

    lab.stretch().cloth_mut(sheet).unwrap().move_pin(0, at(-3.0, 1.0 + random())).unwrap();
    lab.stretch().cut_rope(rope, 0.4 + 0.4 * random()).unwrap();
    work += run(lab, 0.5);
    lab.host.disable("stretch").unwrap();
    lab.world().remove_body(load);
    lab.run(0.25);
    lab.host.enable("stretch").unwrap();
    work += run(lab, 0.5);
    assert!(lab.count(EventKind::Tear) > 0 && lab.count(EventKind::Break) > 0);
    assert_eq!(lab.count(EventKind::Fault), 0);

    remove_every_object(lab);
    assert!(lab.world().impulse_joints.is_empty(), "a joint is left");
    lab.world().remove_body(weight);
    assert!(lab.world().bodies.is_empty(), "a body is left");
    work += run(lab, 0.25);
    lab.events = Vec::new();
    work
}

/// Returns the particles that were stepped, each counted once for each of its substeps.
fn run(lab: &mut Lab, seconds: f32) -> usize {
    let work = lab.record(seconds, |lab| {
        let it = lab.read().profile();
        let phases = [it.links, it.cloths, it.soft_shells, it.colliding, it.ropes];
        phases.iter().map(|it| it.awake + it.asleep + it.particles * it.substeps).sum::<usize>()
    });
    work.iter().sum()
}

fn remove_every_object(lab: &mut Lab) {
    let stretch = lab.read();
    let mut all: Vec<ObjectHandle> = stretch.links().map(|(it, _)| it.into()).collect();
    all.extend(stretch.ropes().map(|(it, _)| ObjectHandle::from(it)));
    all.extend(stretch.cloths().map(|(it, _)| ObjectHandle::from(it)));
    all.extend(stretch.soft_shells().map(|(it, _)| ObjectHandle::from(it)));
    all.into_iter().for_each(|object| lab.stretch().remove(object).unwrap());
}

/// What a lap cost. The allocations are Rapier's too.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cost {
    bytes_kept: i64,
    allocations: u64,
    work: usize,
}

fn lap(lab: &mut Lab) -> (Cost, Duration) {
    let (mut random, mut work, start) = (noise(5), 0, Instant::now());
    let heap = allocation_counter::measure(|| {
        work = (0..ROUNDS_PER_LAP).map(|_| round(lab, &mut random)).sum();
    });
    (Cost { bytes_kept: heap.bytes_current, allocations: heap.count_total, work }, start.elapsed())
}

/// The first lap grows the scratch space to fit the busiest round. After it, not one byte may stay.
#[test]
fn memory_and_work_stay_flat_and_nothing_is_left_behind() {
    let seconds = setting("SOAK", 40) as usize;
    let mut lab = Lab::new();
    lab.floor();
    // The counter sees only its own thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let laps = (0..(seconds / (2 * ROUNDS_PER_LAP)).max(3)).map(|_| lap(&mut lab));
    let (costs, times): (Vec<_>, Vec<_>) = pool.install(|| laps.unzip());

    let quarters = times.chunks(times.len().div_ceil(4));
    let quickest: Vec<_> = quarters.filter_map(|times| times.iter().min()).collect();
    println!("first lap: {:?}\nquickest lap of each quarter: {quickest:.0?}", costs[0]);
    let steady = Cost { bytes_kept: 0, allocations: costs[1].allocations, work: costs[0].work };
    for (lap, &cost) in costs.iter().enumerate().skip(1) {
        assert_eq!(cost, steady, "in lap {lap}");
    }
}
