//! Tiers, effort, the profile and the governor.

use std::time::Duration;

use super::lab::*;

fn substeps(lab: &mut Lab) -> [usize; 2] {
    lab.step();
    [lab.read().profile().cloths.substeps, lab.read().profile().ropes.substeps]
}

#[test]
fn effort_scales_the_substeps() {
    let mut lab = Lab::new();
    let cloth = lab.add_cloth(curtain().substeps(12));
    lab.add_rope(RopeBuilder::new(Vector::ZERO, Vector::X));
    assert_eq!(substeps(&mut lab), [12, 4]);
    lab.stretch().set_quality(Quality::Low);
    assert_eq!((substeps(&mut lab), lab.read().particles().budget), ([6, 2], 1500));
    lab.stretch().cloth_mut(cloth).unwrap().set_effort(4.0).unwrap();
    assert_eq!(substeps(&mut lab), [24, 2]);

    for bad in [0.0, 17.0, f32::NAN] {
        assert!(lab.stretch().set_effort(bad).unwrap_err().to_string().contains("effort"));
        assert!(lab.stretch().add_cloth(curtain().effort(bad)).is_err());
    }
    assert_eq!(lab.read().effort(), 0.5);
}

#[test]
fn less_effort_tears_nothing_and_stretches_no_rope() {
    let mut lab = Lab::new();
    lab.stretch().set_effort(0.1).unwrap();
    let cloth = lab.add_cloth(curtain().pinned(Pins::Corners).tear_strain(0.3));
    let load = lab.ball(at(-3.0, -2.0), 80.0);
    let rope = lab.add_rope(cable(RopeBuilder::between(at(-3.0, 0.0), load), 0.5, 1e5));
    lab.run(6.0);
    assert_eq!(lab.cloth(cloth).torn(), 0);
    assert_near(lab.rope(rope).strain(), 80.25 * G / 1e5, 0.02);
}

#[test]
fn the_profile_counts_always_and_times_when_asked() {
    let mut lab = Lab::new();
    busy_scene(&mut lab.stretch());
    lab.step();
    let profile = *lab.read().profile();
    let particles = lab.read().cloths().map(|(_, cloth)| cloth.positions().len()).sum();
    assert_eq!((profile.cloths.awake, profile.cloths.particles), (2, particles));
    assert_eq!((profile.links.awake, profile.ropes.awake, profile.soft_shells.awake), (2, 1, 1));
    assert_eq!(profile.time(), Duration::ZERO);
    lab.stretch().set_timed(true);
    lab.step();
    assert!(lab.read().profile().time() > Duration::ZERO);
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
