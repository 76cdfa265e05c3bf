//! Tiers, effort and the profile.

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

#[test]
fn the_costs_of_the_objects_add_up_and_follow_their_size() {
    let mut lab = Lab::new();
    let [small, large] =
        [16, 32].map(|nu| lab.add_cloth(ClothBuilder::grid(nu, 16, 0.05).substeps(10)));
    lab.add_rope(RopeBuilder::new(Vector::ZERO, Vector::X));
    lab.step();
    let costs = Vec::from_iter(lab.read().costs());
    assert_eq!(costs.len(), 3);
    assert_eq!(costs.iter().map(|it| it.1.work()).sum::<u64>(), lab.read().profile().cost.work());
    let work =
        |cloth: ClothHandle| costs.iter().find(|it| it.0 == cloth.into()).unwrap().1.work() as f32;
    assert_near(work(large), 2.0 * work(small), 0.1);
}

#[test]
fn a_frozen_cloth_stands_still_and_costs_nothing() {
    let mut lab = Lab::new();
    let cloth = lab.add_cloth(ClothBuilder::grid(5, 5, 0.1));
    let start = lab.cloth(cloth).positions().to_vec();
    lab.stretch().set_frozen(cloth, true).unwrap();
    lab.run(0.5);
    assert_eq!((lab.cloth(cloth).positions(), lab.read().profile().cost.work()), (&start[..], 0));
    lab.stretch().set_frozen(cloth, false).unwrap();
    lab.run(0.5);
    assert!(lab.cloth(cloth).positions()[0].y < start[0].y - 0.5);
}

/// It is as cheap as a plain curtain, and still tears when a pin is dragged away.
#[test]
fn a_cloth_that_can_tear_costs_no_more_while_nothing_pulls_it() {
    let mut lab = Lab::new();
    let plain = lab.add_cloth(curtain().can_sleep(false));
    let fragile = lab.add_cloth(curtain().can_sleep(false).tear_strain(0.3));
    lab.run(2.0);
    assert_eq!(lab.cost(fragile).substeps, lab.cost(plain).substeps);
    for step in 1..=30 {
        lab.stretch()
            .cloth_mut(fragile)
            .unwrap()
            .move_pin(0, at(-0.02 * step as f32, 0.0))
            .unwrap();
        lab.step();
    }
    assert!(lab.cloth(fragile).torn() > 0);
}
