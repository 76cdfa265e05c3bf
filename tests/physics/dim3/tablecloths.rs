//! No edge or corner shows through a cloth at rest.

use super::common::lab::*;

#[track_caller]
fn assert_covers(mut lab: Lab, cloth: ClothBuilder) {
    let cloth = lab.add_cloth(cloth.damping(1.0));
    lab.run(4.0);
    let shown = lab.read().penetration(cloth, &lab.host.world().colliders).unwrap();
    assert!(shown == 0.0 && lab.cloth(cloth).bounds().maxs.y > 0.6, "{shown}");
}

#[test]
fn a_tablecloth_covers_its_table() {
    let (corners, triangles) = Cuboid::new(Vector::new(0.5, 0.03, 0.4)).to_trimesh();
    let tables = [
        ColliderBuilder::cuboid(0.5, 0.4, 0.4).translation(at(0.0, 0.35)),
        ColliderBuilder::cuboid(0.5, 0.01, 0.4).translation(at(0.0, 0.74)).rotation(yaw(0.5)),
        ColliderBuilder::trimesh(corners, triangles).unwrap().translation(at(0.0, 0.72)),
        ColliderBuilder::cylinder(0.02, 0.5).translation(at(0.0, 0.73)),
    ];
    for table in tables {
        let mut lab = Lab::new();
        lab.world().insert_collider(table, None);
        assert_covers(lab, level_sheet(28, 1.7, 0.8));
    }
}

#[test]
fn a_tarp_covers_thirty_crates() {
    let mut lab = Lab::new();
    lab.floor();
    for [i, j, k] in (0..30).map(|n| [n % 5, n / 15, n / 5 % 3].map(|it| it as f32)) {
        let place = Vector::new(0.31 * (i - 2.0), 0.15 + 0.3 * j, 0.31 * (k - 1.0));
        lab.world()
            .insert(RigidBodyBuilder::dynamic().translation(place), cuboid(0.15, 0.15).mass(10.0));
    }
    assert_covers(lab, level_sheet(27, 2.6, 0.8));
}
