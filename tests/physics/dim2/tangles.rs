//! In the plane, outlines that have crossed come apart, and nets that have folded open again.

use super::common::lab::*;

fn blob(center: Vector) -> SoftShellBuilder {
    SoftShellBuilder::ball(center, 0.25).stiffness(0.05).collide_objects(true)
}

/// 31 blobs in a hopper are rammed through a gap of little more than their width.
#[test]
fn blobs_that_are_pressed_through_a_gap_come_free() {
    for (gap, speed) in [(0.6, 1.0), (0.7, 1.5)] {
        let mut lab = Lab::new();
        lab.floor();
        for side in [-1.0, 1.0] {
            let wall = cuboid(0.25, 3.0).translation(at(1.75 * side, 6.0));
            let shelf = cuboid(1.0, 0.1).translation(at((1.0 + 0.5 * gap) * side, 2.9));
            [wall, shelf].into_iter().for_each(|it| _ = lab.world().insert_collider(it, None));
        }
        let place = |i: i32| {
            at(
                -1.15 + 0.53 * (i % 5) as f32 + 0.15 * (i / 5 % 2) as f32,
                3.3 + 0.53 * (i / 5) as f32,
            )
        };
        let blobs: Vec<_> = (0..31).map(|i| lab.add_shell(blob(place(i)))).collect();
        let ram = lab.mover(at(0.0, 7.2), at(0.0, -speed));
        lab.world().insert_collider(cuboid(1.5, 0.3), Some(ram));
        lab.run(3.4 / speed);
        lab.world().remove_body(ram);
        lab.run(5.0);
        for blob in blobs {
            assert_eq!(lab.read().crossings(blob), Ok(0), "through {gap} m");
            assert_near(lab.shell(blob).volume_ratio(), 1.0, 0.02);
            assert!(lab.read().penetration(blob, &lab.host.world().colliders).unwrap() < 0.01);
        }
    }
}

/// Six particles of the skin are kicked so that they make a loop.
#[test]
fn a_loop_in_a_skin_is_pulled_straight() {
    let mut lab = Lab::weightless();
    let blob = lab.add_shell(blob(Vector::ZERO).self_collision(false));
    let kicks = [
        (0, at(-6.0, 30.0)),
        (1, at(-12.0, 25.0)),
        (2, at(-18.0, 10.0)),
        (3, at(-12.0, -10.0)),
        (4, at(0.0, -25.0)),
        (5, at(8.0, -30.0)),
    ];
    for (index, kick) in kicks {
        lab.stretch()
            .soft_shell_mut(blob)
            .unwrap()
            .apply_impulse(index, kick * 0.4 / 32.0)
            .unwrap();
    }
    lab.run(2.0 * DT);
    assert!(lab.read().crossings(blob).unwrap() > 0, "it is not looped");
    lab.stretch().soft_shell_mut(blob).unwrap().set_self_collision(true).unwrap();
    lab.run(3.0);
    assert_eq!(lab.read().crossings(blob), Ok(0));
}

/// A corner is dragged into the middle of the net, and let go. The net hangs square again.
#[test]
fn a_crumpled_net_opens_again() {
    for net in [curtain(), curtain().self_collision(true), mesh_curtain(0.2)] {
        let mut lab = Lab::new();
        let net = lab.add_cloth(net.damping(1.0));
        let start = lab.cloth(net).positions().to_vec();
        for step in 1..=30 {
            let hand = start[380].lerp(at(0.6, -0.3), step as f32 / 30.0);
            lab.stretch().cloth_mut(net).unwrap().move_pin(380, hand).unwrap();
            lab.step();
        }
        lab.stretch().cloth_mut(net).unwrap().release(380).unwrap();
        lab.run(8.0);
        let off = lab.cloth(net).positions().iter().zip(start).map(|(a, b)| a.distance(b));
        let off = off.fold(0.0, f32::max);
        assert!(off < 0.05, "{off} m");
    }
}

#[test]
fn nets_that_start_overlapping_come_apart() {
    let mut lab = Lab::new();
    lab.floor();
    let net = |origin| ClothBuilder::grid(9, 3, 0.1).origin(origin).collide_objects(true);
    let [first, _] = [at(0.0, 0.25), at(0.33, 0.38)].map(|origin| lab.add_cloth(net(origin)));
    assert!(lab.read().crossings(first).unwrap() > 0, "they are not crossed");
    lab.run(3.0);
    assert_eq!(lab.read().crossings(first), Ok(0));
}
