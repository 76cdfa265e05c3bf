//! The limit on the work in a step.

use rapier_stretch::Cost;

use super::lab::*;

/// Crates of 2 kg fly at 20 m/s into ropes that hang in a row, with no gravity to speed them up.
fn barrage(limit: Option<u64>, rope: impl Fn(RopeBuilder) -> RopeBuilder) -> Lab {
    let mut lab = Lab::weightless();
    lab.stretch().set_work_limit(limit);
    for place in 0..4 {
        let x = 0.3 * place as f32;
        lab.add_rope(rope(RopeBuilder::new(at(x, 2.0), at(x, 0.0)).fix_from().segments(20)));
        let body = RigidBodyBuilder::dynamic().translation(at(-1.0, 0.3 + x)).linvel(at(20.0, 0.0));
        lab.world().insert(body, cuboid(0.1, 0.1).mass(2.0));
    }
    lab
}

fn costs(lab: &mut Lab, seconds: f32) -> Vec<Cost> {
    lab.record(seconds, |lab| lab.read().profile().cost)
}

#[test]
fn it_bounds_the_added_work_and_says_so() {
    let [free, held] = [None, Some(100_000)].map(|limit| costs(&mut barrage(limit, |it| it), 0.5));
    let worst = |costs: &[Cost]| costs.iter().map(|it| it.added).max().unwrap();
    assert!(free.iter().all(|it| !it.limited) && held.iter().any(|it| it.limited));
    assert!(2 * worst(&held) < worst(&free), "{} of {}", worst(&held), worst(&free));
}

#[test]
fn it_takes_no_substeps_that_are_an_objects_own() {
    let [free, held] = [None, Some(0)].map(|limit| {
        let mut lab = Lab::new();
        lab.stretch().set_work_limit(limit);
        lab.add_cloth(curtain());
        lab.add_cloth(curtain().substeps(100));
        lab.add_rope(RopeBuilder::new(Vector::ZERO, Vector::NEG_Y).fix_from().effort(4.0));
        lab.run(0.2);
        Vec::from_iter(lab.read().costs().map(|it| it.1.substeps))
    });
    assert_eq!(free, held);
}

#[test]
fn past_it_no_energy_is_gained() {
    for limit in [0, 30_000, 300_000] {
        let mut lab = barrage(Some(limit), |it| it);
        let energies = lab.record(1.0, |lab| lab.host.energy().unwrap().total() as f32);
        assert!(
            largest(&energies) < 1.05 * 4.0 * 0.5 * 2.0 * 20.0 * 20.0,
            "{limit}: {}",
            largest(&energies)
        );
    }
}

#[test]
fn past_it_no_rope_breaks_that_would_have_held() {
    let mut free = barrage(None, |it| it);
    let strains = free
        .record(0.5, |lab| largest(&Vec::from_iter(lab.read().ropes().map(|it| it.1.strain()))));
    let strength = 3.0 * largest(&strains) + 0.05;
    let breaks = [None, Some(0), Some(100_000)].map(|limit| {
        let mut lab = barrage(limit, |it| it.break_strain(strength));
        lab.run(0.5);
        lab.count(EventKind::Break)
    });
    assert_eq!(breaks, [0; 3]);
}

/// The crate's weight is a small part of what the tarp can bear.
#[test]
fn past_it_no_cloth_tears_that_would_have_held() {
    let mut lab = Lab::new();
    lab.stretch().set_work_limit(Some(0));
    let tarp = lab.add_cloth(tarp(15).stretch_stiffness(2e4).tear_force(8e3));
    let load = lab
        .world()
        .insert(RigidBodyBuilder::dynamic().translation(at(0.0, 0.25)), cuboid(0.2, 0.2).mass(20.0))
        .0;
    assert!(costs(&mut lab, 2.0).iter().any(|it| it.limited));
    assert!(lab.cloth(tarp).torn() == 0 && lab.y(load) > -1.0, "{}", lab.y(load));
}

#[test]
fn a_limited_run_rolls_back_exactly_on_any_number_of_threads() {
    let mut lab = barrage(Some(100_000), |it| it);
    lab.run(0.07);
    let snapshot = lab.host.snapshot();
    let [alone, shared] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        lab.host.restore(&snapshot).unwrap();
        (pool.install(|| costs(&mut lab, 0.3)), lab.bits())
    });
    assert!(alone.0.iter().any(|it| it.limited) && alone == shared);
}
