//! A garment on its skin: paint, blending and the level of detail.

use std::f32::consts::TAU;

use super::lab::*;
use super::{dance, figure, flap, furthest, rest, skinned, strip, turned};

fn wearing(
    garment: impl FnOnce(SkeletonHandle) -> GarmentBuilder,
) -> (Lab, SkeletonHandle, GarmentHandle) {
    let mut lab = Lab::new();
    let hero = lab.add_skeleton(figure());
    let garment = lab.add_garment(garment(hero));
    (lab, hero, garment)
}

/// How far the garment is from its skin after each of these steps of the dance.
fn strays(
    lab: &mut Lab,
    (hero, garment): (SkeletonHandle, GarmentHandle),
    steps: std::ops::Range<usize>,
) -> Vec<f32> {
    let stray = |step| {
        let pose = dance(step as f32 * DT);
        lab.step_to(hero, &pose);
        furthest(lab.garment(garment).positions(), &skinned(&pose))
    };
    steps.map(stray).collect()
}

#[test]
fn with_no_distance_it_is_its_skin_however_the_joints_are_scaled_or_mirrored() {
    for scale in
        [Vector::ONE, Vector::splat(2.5), Vector::ONE + at(-2.0, 0.0), Vector::ONE + at(0.4, -0.3)]
    {
        let (mut lab, hero, garment) =
            wearing(|hero| flap(hero).paint(Paint::MaxDistance, [0.0; 18]));
        for step in 0..60 {
            let body = JointPose::new(at(100.0, 0.0), Rotation::IDENTITY, scale);
            let pose: Vec<_> =
                dance(step as f32 * DT).into_iter().map(|joint| body * joint).collect();
            lab.step_to(hero, &pose);
            assert!(
                furthest(lab.garment(garment).positions(), &skinned(&pose)) < 1e-4,
                "at a scale of {scale}"
            );
        }
    }
}

#[test]
fn inverse_bind_poses_may_start_from_centimetres() {
    let (vertices, triangles) = strip(0.0);
    let from_mesh = JointPose::new(at(0.0, 1.0), Rotation::IDENTITY, Vector::splat(0.01));
    let vertices = vertices.into_iter().map(|it| from_mesh.inverse().transform_point(it));
    let (mut lab, hero, own) = wearing(|hero| {
        let garment = GarmentBuilder::new(hero, vertices, triangles)
            .weights([[0_u8, 1]; 18], super::weights());
        garment.inverse_bind_poses(rest().iter().map(|it| it.inverse() * from_mesh)).pins(0..3)
    });
    assert_near(lab.garment(own).get_mass(), 0.2 * 0.2 * 0.5, 1e-3);
    assert!(largest(&strays(&mut lab, (hero, own), 0..40)) > 0.05);
    let skin = Vec::from_iter(lab.garment(own).skinned_positions());
    assert!(furthest(&skin, &skinned(&dance(39.0 * DT))) < 1e-4);
}

#[test]
fn a_mirrored_wearer_has_the_mirror_image_of_the_garment() {
    let ends = [1.0, -1.0].map(|side| {
        let (mut lab, hero, garment) = wearing(|hero| flap(hero).pins(0..3));
        let mirror =
            JointPose::new(Vector::ZERO, Rotation::IDENTITY, Vector::ONE + at(side - 1.0, 0.0));
        (0..50).for_each(|step| {
            lab.step_to(
                hero,
                &Vec::from_iter(dance(step as f32 * DT).into_iter().map(|it| mirror * it)),
            )
        });
        Vec::from_iter(
            lab.garment(garment).positions().iter().map(|&it| mirror.transform_point(it)),
        )
    });
    assert!(furthest(&ends[0], &ends[1]) < 5e-3);
}

#[test]
fn no_vertex_passes_its_maximum_distance() {
    let (mut lab, hero, garment) =
        wearing(|hero| flap(hero).colliders([]).paint(Paint::MaxDistance, [0.03; 18]));
    assert_near(largest(&strays(&mut lab, (hero, garment), 0..120)), 0.03, 0.01);
}

#[test]
fn a_pull_lets_it_sag_by_its_weight_over_the_spring() {
    let (mut lab, _, garment) =
        wearing(|hero| flap(hero).paint(Paint::Pull, [2.0; 18]).damping(5.0));
    lab.run(8.0);
    assert_near(1.0 - lab.garment(garment).positions()[0].y, G / (2.0 * TAU).powi(2), 0.03);
}

#[test]
fn a_seam_keeps_the_tighter_limit() {
    let (vertices, triangles) = strip(0.0);
    let corners = triangles.as_flattened();
    let distances = (0..corners.len()).map(|i| if i == 0 { 0.0 } else { f32::INFINITY });
    let (mut lab, _, garment) = wearing(|hero| {
        let apart = (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
        GarmentBuilder::new(hero, corners.iter().map(|&it| vertices[it as usize]), apart)
            .on_joint(0)
            .paint(Paint::MaxDistance, distances)
    });
    lab.run(2.0);
    let garment = lab.garment(garment);
    assert_eq!((garment.particles(), garment.positions().len()), (18, 60));
    assert!(garment.positions()[0].distance(vertices[0]) < 1e-6 && garment.positions()[2].y < 0.99);
}

#[test]
fn it_takes_its_weights_from_the_body_that_it_lies_on() {
    let (vertices, triangles) = strip(0.0);
    let (lab, _, garment) = wearing(|hero| {
        let garment = GarmentBuilder::new(hero, strip(0.001).0, triangles.clone());
        garment.weights_from(vertices, triangles, [[0, 1]; 18], super::weights()).pins(0..3)
    });
    for (vertex, [hip, knee]) in super::weights().enumerate() {
        assert_near(
            lab.garment(garment).weights(vertex).next().unwrap().1,
            hip / (hip + knee),
            0.01,
        );
    }
}

#[test]
fn it_blends_in_and_out_with_no_pop() {
    type Switch = fn(&mut StretchMut<'_>, GarmentHandle, bool);
    let switches: [Switch; 4] = [
        |stretch, it, off| stretch.garment_mut(it).unwrap().set_blend(f32::from(!off)).unwrap(),
        |stretch, it, off| stretch.garment_mut(it).unwrap().set_culled(off).unwrap(),
        |stretch, _, off| stretch.set_viewpoint(at(if off { 50.0 } else { 5.0 }, 0.0)).unwrap(),
        |stretch, _, off| stretch.set_particle_budget(if off { 17 } else { 18 }),
    ];
    for switch in switches {
        let (mut lab, hero, garment) = wearing(|hero| flap(hero).pins(0..3));
        let mut all = strays(&mut lab, (hero, garment), 0..120);
        let usual = largest_jump(&all[40..]);
        switch(&mut lab.stretch(), garment, true);
        all.extend(strays(&mut lab, (hero, garment), 120..200));
        assert!(largest(&all[151..]) < 1e-4 && lab.cost(garment).work() == 0);
        switch(&mut lab.stretch(), garment, false);
        all.extend(strays(&mut lab, (hero, garment), 200..280));
        assert!(largest(&all[240..]) > 0.05 && lab.garment(garment).blend_weight() == 1.0);
        // A blend over 30 steps adds a thirtieth of the distance to each.
        assert!(
            largest_jump(&all) < 1.3 * usual + largest(&all) / 30.0,
            "{} after {usual}",
            largest_jump(&all)
        );
    }
}

#[test]
fn the_budget_goes_by_priority_and_then_to_the_nearest() {
    let mut lab = Lab::new();
    let garments = [(9.0, 0), (3.0, 0), (20.0, 1)].map(|(x, priority)| {
        let hero = lab.add_skeleton(figure());
        lab.stretch()
            .skeleton_mut(hero)
            .unwrap()
            .set_pose(rest().into_iter().map(|it| turned(at(x, 0.0), 0.0) * it))
            .unwrap();
        lab.add_garment(flap(hero).pins(0..3).priority(priority))
    });
    lab.stretch().set_particle_budget(40);
    lab.stretch().set_viewpoint(Vector::ZERO).unwrap();
    lab.step();
    assert_eq!(garments.map(|it| lab.garment(it).is_simulated()), [false, true, true]);
    assert_eq!((lab.read().particles().asked, lab.read().particles().stepped), (54, 36));
}

#[test]
fn its_own_wind_blows_it_alone() {
    let (mut lab, hero, calm) = wearing(|hero| flap(hero).pins([1]).colliders([]));
    let blown = lab.add_garment(flap(hero).pins([1]).colliders([]).wind(at(10.0, 0.0)));
    lab.run(3.0);
    let [calm, blown] = [calm, blown].map(|it| lab.garment(it).positions()[16].x - 0.25);
    assert!(calm.abs() < 0.02 && blown > 0.2, "{calm} and {blown}");
}

#[test]
fn it_lies_on_the_ground_and_ignores_its_wearers_capsule() {
    let (mut lab, hero, garment) = wearing(|hero| flap(hero).pins(0..3));
    lab.floor();
    lab.world().insert(
        RigidBodyBuilder::kinematic_position_based().translation(at(0.2, 0.5)),
        ColliderBuilder::ball(0.3),
    );
    lab.run(1.0);
    assert!(furthest(lab.garment(garment).positions(), &strip(0.0).0) < 0.02);
    for step in 0..120 {
        let down = turned(at(0.0, -0.7 * (step as f32 / 40.0).min(1.0)), 0.0);
        lab.step_to(hero, &Vec::from_iter(rest().into_iter().map(|it| down * it)));
        assert!(lab.garment(garment).positions().iter().all(|it| it.y > 0.0), "in step {step}");
    }
}

fn moved(shift: Vector) -> Vec<JointPose> {
    rest().into_iter().map(|joint| JointPose::from_translation(shift) * joint).collect()
}

#[test]
fn it_hangs_again_after_a_sudden_stop_and_after_a_straight_fall() {
    // It lands at twice this, in m/s. In the plane, cloth cannot buckle aside, and a harder landing curls it up.
    const FALL: f32 = if DIM == 3 { 18.0 } else { 4.0 };
    let paths: [fn(f32) -> Vector; 3] = [
        |time| at(5.0 * time, 0.0),
        |time| at(-8.0 * time, 0.0),
        |time| at(0.0, -FALL * time * time),
    ];
    for path in paths {
        let (mut lab, hero, garment) =
            wearing(|hero| flap(hero).on_joint(0).pins(0..3).colliders([]));
        lab.run(0.5);
        (1..=60).for_each(|step| lab.step_to(hero, &moved(path(step as f32 * DT))));
        lab.run(10.0);
        let stray = furthest(lab.garment(garment).positions(), &skinned(&moved(path(1.0))));
        assert!(stray < 0.03, "{stray} m after going to {}", path(1.0));
    }
}

#[test]
fn teleports_in_a_row_are_not_felt() {
    let (mut lab, hero, garment) = wearing(|hero| flap(hero).pins(0..3));
    lab.run(2.0);
    for x in [100.0, 0.0, 0.0, 50.0, 100.0, 100.0, 100.0, 100.0] {
        lab.step_to(hero, &moved(at(x, 0.0)));
        assert!(
            furthest(lab.garment(garment).positions(), &skinned(&moved(at(x, 0.0)))) < 2e-3,
            "at {x}"
        );
    }
}

#[test]
fn the_time_that_a_long_frame_drops_is_not_felt() {
    for hitch in [0.2, 0.5, 3.0] {
        let (mut lab, hero, garment) =
            wearing(|hero| flap(hero).pins(0..3).air_scale(0.0).damping(5.0));
        let mut time = 0.0;
        for frame in 0..330 {
            let elapsed = if frame == 300 { hitch } else { DT };
            time += elapsed;
            lab.stretch()
                .skeleton_mut(hero)
                .unwrap()
                .advance_pose(moved(at(2.0 * time, 0.0)), elapsed)
                .unwrap();
            lab.host.advance(elapsed).unwrap();
            let garment = lab.garment(garment);
            let stray = furthest(garment.positions(), &Vec::from_iter(garment.skinned_positions()));
            assert!(
                frame < 290 || stray < 0.01,
                "{stray} m in frame {frame}, with a hitch of {hitch} s"
            );
        }
    }
}
