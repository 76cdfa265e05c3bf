//! Cloth lets an unstoppable body through, and comes free of it.

use std::f32::consts::TAU;

use rapier3d::parry::query::RayCast;

use super::common::lab::*;

#[test]
fn a_walker_tears_no_curtain() {
    for speed in [0.7, 3.0, 8.0] {
        let mut lab = Lab::new();
        let walker =
            RigidBodyBuilder::kinematic_velocity_based().translation(Vector::new(0.5, -0.7, -0.5));
        lab.world().insert(walker.linvel(Vector::Z * speed), ColliderBuilder::capsule_y(0.6, 0.3));
        let cloth = lab.add_cloth(curtain().tear_strain(0.3).damping(2.0));
        lab.run(6.0);
        let cloth = lab.cloth(cloth);
        assert!(cloth.torn() == 0 && cloth.bounds().maxs.z < 0.1, "at {speed}: {}", cloth.torn());
    }
}

/// A skirt of 0.77 m that hangs from a waist at y = 1.
fn skirt() -> ClothBuilder {
    const AROUND: u32 = 32;
    let vertex = |index: u32| {
        let (angle, row) = (TAU * (index % AROUND) as f32 / AROUND as f32, (index / AROUND) as f32);
        Vector::new(angle.cos(), 0.0, angle.sin()) * (0.19 + 0.006 * row)
            + at(0.0, 1.0 - 0.045 * row)
    };
    let triangles = (0..17 * AROUND).flat_map(|a| {
        let b = a - a % AROUND + (a + 1) % AROUND;
        [[a, a + AROUND, b + AROUND], [a, b + AROUND, b]]
    });
    ClothBuilder::mesh((0..18 * AROUND).map(vertex), triangles)
        .pinned((0..AROUND as usize).collect::<Pins>())
}

/// Legs run, kick and cross for 3 s. A second later, no face of the skirt is across the axis of either.
#[test]
fn a_skirt_frees_itself_from_running_legs() {
    let mut noise = noise(5);
    for run in 0..setting("SWEEP", 6) {
        let mut lab = Lab::new();
        let cloth = lab.add_cloth(skirt());
        let hips = [-0.09, 0.09].map(|x| at(x, 0.95));
        lab.world().insert_collider(ColliderBuilder::ball(0.17).translation(at(0.0, 1.0)), None);
        let legs = hips.map(|hip| {
            let leg = ColliderBuilder::capsule_y(0.4, 0.07).translation(at(0.0, -0.45));
            lab.world().insert(RigidBodyBuilder::kinematic_position_based().translation(hip), leg).0
        });
        let (stride, pace, cross) = (0.6 + 0.9 * noise(), 7.0 + 7.0 * noise(), 0.4 * noise());
        for time in (0..=180).map(|step| step as f32 * DT) {
            let swing =
                Vector::new(stride * (pace * time).sin(), 0.0, cross * (0.7 * pace * time).cos());
            let swing = swing * (3.0 * time.min(3.0 - time)).min(1.0);
            for (leg, swing) in legs.into_iter().zip([swing, -swing]) {
                lab.body_mut(leg).set_next_kinematic_rotation(Rotation::from_scaled_axis(swing));
            }
            lab.step();
        }
        lab.run(1.0);
        let cloth = lab.cloth(cloth);
        for (hip, corners) in
            hips.into_iter().flat_map(|hip| cloth.triangles().iter().map(move |it| (hip, it)))
        {
            let [a, b, c] = corners.map(|it| cloth.positions()[it as usize]);
            assert!(
                !Triangle::new(a, b, c).intersects_local_ray(&Ray::new(hip, -Vector::Y), 0.9),
                "run {run}"
            );
        }
    }
}
