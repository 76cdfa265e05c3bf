//! Cloth against itself, and cloths and soft bodies against each other.

use super::lab::*;

fn jelly(center: Vector) -> SoftShellBuilder {
    SoftShellBuilder::ball(center, 0.3).mass(2.0).collide_objects(true)
}

/// How many of the particles of `other` are inside `shell`: a ray from there leaves it by a face's back.
fn inside(shell: &SoftShell, other: &SoftShell) -> usize {
    let leaves = |&&point: &&Vector| {
        let towards = shell.center() - point;
        shell.cast_ray(&Ray::new(point, towards), 1.0).is_none()
    };
    other.positions().iter().filter(leaves).count()
}

#[test]
fn three_jellies_rest_on_each_other_in_a_bin() {
    let mut lab = Lab::new();
    lab.floor();
    for axis in [Vector::X, -Vector::X, out_of_plane(), -out_of_plane()] {
        if axis != Vector::ZERO {
            let wall = ColliderBuilder::new(SharedShape::halfspace(-axis));
            lab.world().insert_collider(wall.translation(axis * 0.36), None);
        }
    }
    let places = [at(0.0, 0.35), at(0.04, 1.1), at(-0.03, 1.9)];
    let shells = places.map(|place| lab.add_shell(jelly(place)));
    lab.run(4.0);
    let shells = shells.map(|shell| lab.shell(shell));
    for pair in shells.windows(2) {
        assert!(pair[1].center().y > pair[0].center().y + 0.3, "{}", pair[1].center());
        assert!(pair[1].bounds().mins.y < pair[0].bounds().maxs.y + 0.02);
        assert_eq!((inside(pair[0], pair[1]), inside(pair[1], pair[0])), (0, 0));
    }
    for shell in shells {
        assert!(shell.speed() < 0.05, "{}", shell.speed());
        assert_near(shell.volume_ratio(), 1.0, 0.02);
    }
}

/// Equal masses that meet head on share their momentum. Those that have not asked to pass through.
#[test]
fn jellies_collide_only_if_both_ask() {
    let apart = InteractionGroups::all().with_filter(Group::NONE);
    let still = jelly(at(1.0, 0.0));
    for (still, collides) in [
        (still.clone(), true),
        (still.clone().collide_objects(false), false),
        (still.collision_groups(apart), false),
    ] {
        let mut lab = Lab::weightless();
        let shells =
            [jelly(Vector::ZERO).velocity(at(4.0, 0.0)), still].map(|it| lab.add_shell(it));
        lab.run(0.6);
        let velocity = |shell: &SoftShell| {
            shell.velocities().sum::<Vector>().x / shell.positions().len() as f32
        };
        let [first, second] = shells.map(|shell| velocity(lab.shell(shell)));
        assert_near(first + second, 4.0, 0.01);
        assert_eq!(second >= 2.0, collides, "{first} {second}");
    }
}

#[test]
fn a_tarp_catches_a_jelly() {
    let mut lab = Lab::new();
    let tarp = lab.add_cloth(tarp(15).collide_objects(true).damping(2.0));
    let shell = lab.add_shell(jelly(at(0.0, 0.6)));
    lab.run(3.0);
    assert!(lab.shell(shell).center().y > 0.0, "{}", lab.shell(shell).center());
    let pull = |lab: &mut Lab| lab.cloth(tarp).pin_forces().iter().map(|pin| -pin.1.y).sum::<f32>();
    assert_near(mean(&lab.record(2.0, pull)), 3.0 * G, 0.05);
}

/// Hinges, gathered edges, the air on a mesh, a cut and contacts with two sides all take part.
#[test]
fn every_lane_width_gives_the_same_bits_for_meshes_and_crowds() {
    let run = |width| {
        let mut lab = Lab::new();
        lab.stretch().set_lane_width(width);
        lab.stretch()
            .set_wind(Wind::steady(at(3.0, 0.0) + out_of_plane()).gusts(0.5, 0.3, 1))
            .unwrap();
        lab.add_cloth(mesh_curtain(0.3).origin(at(3.0, 0.0)).stretch_limit(1.05));
        let tarp = lab.add_cloth(tarp(11).collide_objects(true));
        lab.add_shell(jelly(at(0.0, 0.4)));
        lab.ball(at(0.7, 0.2), 0.5);
        let blade = [at(-0.5, -1.0), at(-0.5, 1.0), at(-0.5, 0.0) + out_of_plane()];
        let blade: [Vector; DIM] = std::array::from_fn(|corner| blade[corner]);
        assert!(lab.stretch().cloth_mut(tarp).unwrap().cut(blade).unwrap() > 0);
        lab.run(0.4);
        lab.bits()
    };
    let reference = run(LaneWidth::One);
    assert!(LaneWidth::ALL.iter().all(|&width| run(width) == reference));
}
