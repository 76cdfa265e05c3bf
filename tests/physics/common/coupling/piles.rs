//! A pile sleeps with whatever lies on it or hangs from it.

use super::lab::*;
use super::{Faller, UNGROUPED, all_asleep};

/// A block of 20 kg crates of 0.5 m: 800 in 3D, and 200 in 2D. Returns the middle of its top, and the crate there.
fn stack(lab: &mut Lab) -> (Vector, RigidBodyHandle) {
    lab.floor();
    let (wide, deep, high) = if DIM == 3 { (10, 10, 8) } else { (25, 1, 8) };
    let mut top = None;
    for [i, j, k] in (0..wide * deep * high).map(|n| [n % wide, n / wide % deep, n / (wide * deep)])
    {
        let across = at((i - wide / 2) as f32, 0.0) + out_of_plane() * (j - deep / 2) as f32;
        let body =
            RigidBodyBuilder::dynamic().translation(across * 0.5 + at(0.0, 0.25 + 0.5 * k as f32));
        let (body, _) = lab.world().insert(body, cuboid(0.25, 0.25).mass(20.0));
        top = if across == Vector::ZERO { Some(body) } else { top };
    }
    (at(0.0, 0.5 * high as f32), top.unwrap())
}

#[track_caller]
fn assert_falls_asleep(mut lab: Lab, what: impl std::fmt::Debug) {
    let asleep = (0..15).any(|_| {
        lab.run(1.0);
        all_asleep(&lab)
    });
    assert!(asleep, "{what:?}");
    let before = lab.bits();
    lab.run(0.5);
    assert!(all_asleep(&lab) && lab.bits() == before, "{what:?}");
}

#[test]
fn crates_sleep_under_a_small_object() {
    for faller in Faller::OBJECTS {
        let mut lab = Lab::new();
        let (top, _) = stack(&mut lab);
        faller.add(&mut lab, top + at(0.2, 0.2), UNGROUPED);
        assert_falls_asleep(lab, faller);
    }
}

#[test]
fn crates_sleep_under_a_tarp_and_a_long_rope() {
    let mut lab = Lab::new();
    let (top, _) = stack(&mut lab);
    lab.add_cloth(level_sheet(21, 3.0, top.y + 0.1).preset(ClothPreset::Canvas));
    assert_falls_asleep(lab, "tarp");

    let mut lab = Lab::new();
    stack(&mut lab);
    lab.add_rope(RopeBuilder::new(top + at(-2.0, 0.1), top + at(2.0, 0.1)));
    assert_falls_asleep(lab, "rope");
}

#[test]
fn crates_sleep_on_a_slack_tether() {
    let mut lab = Lab::new();
    let (top, body) = stack(&mut lab);
    let tether = RopeBuilder::between(top + at(1.0, 1.5), Anchor::on(body, at(0.0, 0.25)));
    lab.add_rope(tether.length(1.9).drag(2.0));
    assert_falls_asleep(lab, "tether");
}

#[test]
fn a_ragdoll_sleeps_on_a_rope() {
    let mut lab = Lab::new();
    let limbs = [0.5, 2.0, 3.0, 30.0, 15.0, 8.0, 4.0].into_iter().zip(0..);
    let limb = |(mass, i)| {
        let body = RigidBodyBuilder::dynamic().translation(at(0.2, -0.3 * i as f32));
        lab.world().insert(body, ColliderBuilder::capsule_y(0.09, 0.05).mass(mass)).0
    };
    let limbs: Vec<_> = limbs.map(limb).collect();
    for pair in limbs.windows(2) {
        let joint = GenericJointBuilder::new(JointAxesMask::LIN_AXES)
            .local_anchor1(at(0.0, -0.15))
            .local_anchor2(at(0.0, 0.15));
        lab.world().insert_impulse_joint(pair[0], pair[1], joint);
    }
    for &limb in &limbs {
        lab.body_mut(limb).set_linear_damping(2.0);
        lab.body_mut(limb).set_angular_damping(2.0);
    }
    lab.add_rope(RopeBuilder::between(at(0.0, 2.0), limbs[0]).drag(2.0));
    assert_falls_asleep(lab, "ragdoll");
}

#[test]
fn a_tower_of_links_sleeps() {
    let mut lab = Lab::new();
    let sides = [at(-0.5, 0.0), at(0.5, 0.0), out_of_plane() * 0.8];
    let mut below: Vec<Anchor> = sides[..DIM].iter().map(|&side| side.into()).collect();
    for storey in 1..=6 {
        let nodes = sides[..DIM].iter().map(|&side| lab.ball(side + at(0.0, storey as f32), 10.0));
        let nodes: Vec<Anchor> = nodes.map(Anchor::from).collect();
        for (place, &node) in nodes.iter().enumerate() {
            for &other in below.iter().chain(&nodes[..place]) {
                lab.add_link(LinkBuilder::new(other, node).stiffness(2e5).damping(2e3));
            }
        }
        below = nodes;
    }
    assert_falls_asleep(lab, "tower");
}
