//! The governor.

use std::time::Duration;

use super::lab::*;

/// Steps, and carries out the advice for a made-up time of a nanosecond for each operation.
fn govern(lab: &mut Lab, governor: &mut Governor) -> Option<StretchCommand> {
    lab.step();
    let command =
        governor.advise(Duration::from_nanos(lab.read().profile().cost.work()), lab.read())?;
    lab.stretch().execute(&command).unwrap();
    Some(command)
}

#[test]
fn it_answers_a_spike_at_once_and_where_the_cost_is() {
    let mut lab = Lab::new();
    let banner = lab
        .add_cloth(ClothBuilder::grid(5, 5, 0.1).pinned(Pins::Top).can_sleep(false).priority(-1));
    lab.step();
    let budget = 100 * lab.read().profile().cost.work();
    let mut governor = Governor::new(Duration::from_nanos(budget));
    assert!((0..30).all(|_| govern(&mut lab, &mut governor).is_none()));

    lab.add_cloth(ClothBuilder::grid(50, 50, 0.05).pinned(Pins::Top).substeps(20).can_sleep(false));
    let substeps = lab.cost(banner).substeps;
    assert!(govern(&mut lab, &mut governor).is_some() && lab.read().profile().cost.work() > budget);
    lab.step();
    assert!(lab.read().profile().cost.work() <= budget);
    assert_eq!(lab.cost(banner).substeps, substeps);
}

#[test]
fn it_never_freezes_a_cloth_that_bears_a_load() {
    let mut lab = Lab::new();
    let hammock = lab.add_cloth(tarp(15).priority(-2));
    let load = lab
        .world()
        .insert(RigidBodyBuilder::dynamic().translation(at(0.0, 0.25)), cuboid(0.2, 0.2).mass(5.0))
        .0;
    let banner = lab.add_cloth(curtain().origin(at(5.0, 0.0)).priority(-1));
    let weight = lab.ball(at(5.0, -1.5), 1.0);
    lab.add_link(
        LinkBuilder::new(Anchor::on_cloth(banner, 380), weight).length(0.55).stiffness(1e3),
    );
    lab.run(0.5);
    let mut governor = Governor::new(Duration::ZERO);
    assert!((0..120).filter_map(|_| govern(&mut lab, &mut governor)).count() > 0);
    assert!(lab.cloth(hammock).is_stepped() && lab.cloth(banner).is_stepped());
    // Both still hold, though with the least effort they stretch far. A fall would be over 20 m.
    assert!(lab.y(load) > -0.5 && lab.y(weight) > -3.0, "{} {}", lab.y(load), lab.y(weight));
}

/// The time is made up: so many nanoseconds for each particle in each substep.
#[test]
fn the_governor_lowers_effort_first_stops_cloth_last_and_can_be_replayed() {
    let build = || {
        let mut lab = Lab::new();
        lab.stretch().set_wind(at(5.0, 0.0)).unwrap();
        let flags = [3, 1, 2]
            .map(|priority| lab.add_cloth(flag().substeps(10).can_sleep(false).priority(priority)));
        (lab, flags)
    };
    let ((mut lab, flags), mut record) = (build(), Vec::new());
    let (mut governor, mut step) = (Governor::new(Duration::from_micros(100)), 0);
    let mut run = |lab: &mut Lab, nanoseconds: usize| {
        let times = lab.record(4.0, |lab| {
            let cloths = lab.read().profile().cloths;
            let took =
                Duration::from_nanos((cloths.particles * cloths.substeps * nanoseconds) as u64);
            if let Some(command) = governor.advise(took, lab.read()) {
                lab.stretch().execute(&command).unwrap();
                record.push((step, command));
            }
            step += 1;
            took
        });
        assert!(times[120..].iter().all(|time| time.as_micros() <= 100));
        (lab.read().effort(), flags.map(|flag| lab.cloth(flag).is_stepped()))
    };
    assert_eq!(run(&mut lab, 10), (1.0, [true; 3]));
    assert_eq!(run(&mut lab, 14), (0.75, [true; 3]));
    assert_eq!(run(&mut lab, 40), (0.4, [true, false, true]));
    assert_eq!(run(&mut lab, 5), (1.0, [true; 3]));

    let (mut replay, _) = build();
    for now in 0..step {
        replay.step();
        for (_, command) in record.iter().filter(|(at, _)| *at == now) {
            replay.stretch().execute(command).unwrap();
        }
    }
    assert_eq!(replay.bits(), lab.bits());
}

#[test]
fn the_governor_stops_a_small_banner_before_a_large_cape() {
    let mut lab = Lab::new();
    let (cape, banner) =
        (lab.add_cloth(curtain().priority(1)), lab.add_cloth(ClothBuilder::grid(5, 5, 0.1)));
    let mut governor = Governor::new(Duration::ZERO);
    while lab.cloth(cape).is_stepped() && lab.cloth(banner).is_stepped() {
        if let Some(command) = governor.advise(Duration::from_millis(1), lab.read()) {
            lab.stretch().execute(&command).unwrap();
        }
    }
    assert!(lab.cloth(cape).is_stepped());
}
