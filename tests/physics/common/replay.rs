//! The same inputs give the same bits. `.ci/determinism` takes the same scene to other builds.

use super::chaos;
use super::lab::*;

fn hash_with(threads: usize, lanes: LaneWidth) -> u64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut host = chaos::scene().unwrap();
    host.stretch().unwrap().set_lane_width(lanes);
    pool.install(|| chaos::play(&mut host))
}

#[test]
fn every_run_thread_count_and_lane_width_gives_the_same_hash() {
    let reference = hash_with(1, LaneWidth::One);
    for (threads, lanes) in [(1, LaneWidth::Four), (2, LaneWidth::Eight), (3, LaneWidth::Sixteen)] {
        assert_eq!(hash_with(threads, lanes), reference, "{threads} threads, {lanes:?} lanes");
    }
}

/// Equal hashes say nothing of code that the scene does not reach.
#[test]
fn the_scene_yields_breaks_tears_reels_and_touches() {
    let mut host = chaos::scene().unwrap();
    let events = host.stretch().unwrap().subscribe();
    let broken_joints = host.capability_mut::<JointStrength>().unwrap().0.subscribe();
    let line = host.stretch().unwrap().rope_named("line").unwrap();
    let length = host.stretch().unwrap().rope(line).unwrap().rest_length();
    chaos::play(&mut host);

    let kinds: Vec<_> = events.try_iter().map(|event| event.kind).collect();
    let happened = EventKind::ALL.iter().filter(|kind| kinds.contains(kind));
    assert_eq!(Vec::from_iter(happened), [&EventKind::Yield, &EventKind::Break, &EventKind::Tear]);
    assert_eq!(broken_joints.len(), 1);
    let line = host.stretch_ref().unwrap().rope(line).unwrap();
    assert_near(length - line.rest_length(), 0.3 * 3.0, 0.01);
    assert!(line.contacts().len() > 0);
}

#[test]
fn the_last_bit_of_gravity_moves_the_scene_by_centimetres() {
    let ends = [9.81_f32, 9.81_f32.next_up()].map(|g| {
        let mut host = chaos::scene().unwrap();
        let field = GravityField::uniform(at(0.0, -g));
        host.capability_mut::<Gravity>().unwrap().0.set_field(field).unwrap();
        chaos::play(&mut host);
        let cloths = host.stretch_ref().unwrap().cloths();
        cloths.flat_map(|(_, cloth)| cloth.positions()[..25].to_vec()).collect::<Vec<_>>()
    });
    let apart: Vec<_> = ends[0].iter().zip(&ends[1]).map(|(a, b)| a.distance(*b)).collect();
    assert!(largest(&apart) > 0.01, "{apart:?}");
}
