//! Capes, skirts and coats on a figure that runs, dashes, turns, kicks, crouches and rolls.

use stretch_mannequin::{Joint, Move, Routine, Sheet, rest_pose, skeleton};

use super::common::characters::furthest;
use super::common::lab::*;

const MOVES: [Move; 5] = [Move::Run, Move::Kick, Move::Dash, Move::Crouch, Move::Roll];

struct Wearer {
    lab: Lab,
    hero: SkeletonHandle,
}

impl Wearer {
    fn new() -> Self {
        let mut lab = Lab::new();
        lab.floor();
        let hero = lab.add_skeleton(skeleton());
        Self { lab, hero }
    }

    /// Long and wide, with backstops, and clear of the arms.
    fn put_on_skirt(&mut self) -> GarmentHandle {
        let sheet = Sheet::skirt(40, 15);
        let backstops = sheet.depths().map(|depth| 0.02 + 0.4 * depth);
        self.lab.add_garment(
            sheet.garment(self.hero).paint(Paint::Backstop, backstops).damping(2.0).colliders(0..5),
        )
    }

    /// Stands for 2 s, does a `motion` and stands for `rest` seconds. `watch` sees each step after the first 2 s.
    fn perform(&mut self, motion: Move, rest: f32, mut watch: impl FnMut(&Lab)) {
        let routine = Routine(vec![Move::Stand, Move::Stand, motion]);
        for step in 1..=((routine.duration() + rest) / DT).round() as usize {
            self.lab.step_to(self.hero, &routine.pose(step as f32 * DT));
            if step > 120 {
                watch(&self.lab);
            }
        }
    }

    /// Of a garment's fastest vertex in the next step.
    fn speed(&mut self, garment: GarmentHandle) -> f32 {
        let before = self.lab.garment(garment).positions().to_vec();
        self.lab.step();
        furthest(self.lab.garment(garment).positions(), &before) / DT
    }
}

fn faces(garment: &Garment) -> impl Iterator<Item = [Vector; 3]> {
    garment.triangles().iter().map(|corners| corners.map(|it| garment.positions()[it as usize]))
}

/// That of the most stretched side of any triangle.
fn strain(garment: &Garment, sheet: &Sheet) -> f32 {
    let sides = garment.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let length =
        |points: &[Vector], [a, b]: [u32; 2]| points[a as usize].distance(points[b as usize]);
    sides
        .map(|side| length(garment.positions(), side) / length(&sheet.mesh.vertices, side) - 1.0)
        .fold(0.0, f32::max)
}

#[test]
fn a_cape_bears_a_dash_and_a_snap_turn_at_any_inertia() {
    let sheet = Sheet::cape(16, 25);
    for (motion, inertia) in
        [Move::Dash, Move::Turn].into_iter().flat_map(|it| [(it, 1.0), (it, 0.3), (it, 0.0)])
    {
        let mut wearer = Wearer::new();
        let cape = wearer.lab.add_garment(
            sheet.garment(wearer.hero).linear_inertia(inertia).angular_inertia(inertia),
        );
        wearer.perform(motion, 0.5, |lab| {
            assert!(strain(lab.garment(cape), &sheet) < 0.15, "{motion:?} at {inertia}")
        });
    }
}

#[test]
fn with_no_inertia_and_no_air_a_cape_hangs_as_when_standing() {
    // The figure is carried along stiffly, so that no limb stirs the cape.
    let shapes = |motion: Move, inertia: f32| {
        let (Wearer { mut lab, hero }, routine) =
            (Wearer::new(), Routine(vec![Move::Stand, motion]));
        let cape = lab.add_garment(
            Sheet::cape(16, 25)
                .garment(hero)
                .linear_inertia(inertia)
                .angular_inertia(inertia)
                .air_scale(0.0),
        );
        for step in 0..70 {
            let pelvis = routine.pose(step as f32 * DT)[0];
            let body = JointPose { translation: pelvis.translation.with_y(0.0), ..pelvis };
            lab.step_to(hero, &Vec::from_iter(rest_pose().into_iter().map(|joint| body * joint)));
        }
        let back = lab.read().skeleton(hero).unwrap().pose()[Joint::Chest as usize].inverse();
        Vec::from_iter(lab.garment(cape).positions().iter().map(|&it| back.transform_point(it)))
    };
    let standing = shapes(Move::Stand, 1.0);
    for motion in [Move::Dash, Move::Turn] {
        let [none, some, all] =
            [0.0, 0.3, 1.0].map(|inertia| furthest(&shapes(motion, inertia), &standing));
        assert!(none < 0.01 && some > 0.1 && all > some, "{motion:?}: {none}, {some} and {all}");
    }
}

#[test]
fn no_leg_goes_through_a_long_skirt_and_it_comes_to_rest() {
    let sheet = Sheet::skirt(40, 15);
    for motion in MOVES {
        let mut wearer = Wearer::new();
        let (skirt, hero) = (wearer.put_on_skirt(), wearer.hero);
        wearer.perform(motion, 3.0, |lab| {
            assert!(strain(lab.garment(skirt), &sheet) < 0.15, "{motion:?}");
            let cloth =
                TriMesh::new(lab.garment(skirt).positions().to_vec(), sheet.mesh.triangles.clone())
                    .unwrap();
            for [(from, _), (to, radius)] in lab.read().skeleton(hero).unwrap().colliders().take(4)
            {
                let leg = Capsule::new(from, to, radius);
                let meeting = rapier3d::parry::query::intersection_test(
                    &Pose::IDENTITY,
                    &leg,
                    &Pose::IDENTITY,
                    &cloth,
                )
                .unwrap();
                assert!(!meeting.intersecting, "{motion:?}");
            }
        });
        let speed = wearer.speed(skirt);
        assert!(speed < 0.05, "{speed} m/s after {motion:?}");
    }
}

#[test]
fn a_coat_stays_over_a_skirt() {
    for motion in MOVES {
        let mut wearer = Wearer::new();
        let skirt = wearer.put_on_skirt();
        let coat = wearer.lab.add_garment(
            Sheet::coat(40, 14).garment(wearer.hero).damping(2.0).colliders(0..6).layer(1),
        );
        // For each triangle of the skirt, the steps for which a side of it has been through the coat.
        let mut shown_for = vec![0; wearer.lab.garment(skirt).triangles().len()];
        wearer.perform(motion, 2.0, |lab| {
            let coat = TriMesh::new(
                lab.garment(coat).positions().to_vec(),
                lab.garment(coat).triangles().to_vec(),
            )
            .unwrap();
            for (steps, [_, b, c]) in shown_for.iter_mut().zip(faces(lab.garment(skirt))) {
                *steps = if coat.intersects_local_ray(&Ray::new(b, c - b), 1.0) {
                    *steps + 1
                } else {
                    0
                };
                assert!(*steps <= 6, "{motion:?}");
            }
        });
        assert!(shown_for.iter().all(|&steps| steps == 0), "at rest after {motion:?}");
    }
}

#[test]
fn a_cut_in_the_animation_is_no_whip() {
    let (sheet, kick) = (Sheet::skirt(40, 15), Routine(vec![Move::Kick]).pose(0.35));
    let elsewhere = JointPose::new([30.0, 0.0, -8.0], Rotation::from_rotation_y(2.5), Vector::ONE);
    for (pose, resets) in [(rest_pose(), false), (kick.clone(), false), (kick, true)] {
        let mut wearer = Wearer::new();
        let (skirt, hero) = (wearer.put_on_skirt(), wearer.hero);
        wearer.perform(Move::Stand, 1.0, |_| ());
        let pose: Vec<_> = pose.into_iter().map(|joint| elsewhere * joint).collect();
        wearer.lab.stretch().skeleton_mut(hero).unwrap().set_pose(&pose).unwrap();
        if resets {
            wearer.lab.stretch().reset_to_pose(hero).unwrap();
        }
        wearer.lab.step();
        assert!(
            !resets
                || furthest(wearer.lab.garment(skirt).positions(), &sheet.mesh.skinned(&pose))
                    < 2e-3
        );

        // The kick itself moves the foot at 10 m/s.
        let (fastest, is_kicking) = (
            largest(&Vec::from_iter((0..90).map(|_| wearer.speed(skirt)))),
            pose[0].matrix != pose[6].matrix,
        );
        assert!(fastest < if is_kicking { 10.0 } else { 0.3 }, "{fastest} m/s");
        let cloth = TriMesh::new(
            wearer.lab.garment(skirt).positions().to_vec(),
            sheet.mesh.triangles.clone(),
        )
        .unwrap();
        for [(from, _), (to, _)] in wearer.lab.read().skeleton(hero).unwrap().colliders().take(4) {
            assert!(!cloth.intersects_local_ray(&Ray::new(from, to - from), 1.0));
        }
    }
}

#[test]
fn a_backstop_keeps_a_cape_off_the_back_whichever_way_it_is_wound() {
    for is_turned in [false, true] {
        let (Wearer { mut lab, hero }, mut sheet) = (Wearer::new(), Sheet::cape(10, 15));
        sheet
            .mesh
            .triangles
            .iter_mut()
            .step_by(if is_turned { 1 } else { 3 })
            .for_each(|it| it.swap(0, 1));
        let cape = sheet
            .garment(hero)
            .colliders([])
            .paint(Paint::Backstop, [0.02; 150])
            .backstop_radius(10.0);
        let cape = lab.add_garment(cape.wind([0.0, 0.0, 2.0]));
        lab.run(2.0);
        let forward = lab
            .garment(cape)
            .positions()
            .iter()
            .zip(&sheet.mesh.vertices)
            .map(|(now, rest)| now.z - rest.z);
        assert_near(largest(&Vec::from_iter(forward)), 0.02, 0.25);
    }
}

#[test]
fn a_fine_mesh_follows_a_coarse_garment_rigidly_and_with_no_creases() {
    const COLUMNS: usize = 125;
    let (coarse, fine) = (Sheet::cape(20, 25), Sheet::cape(COLUMNS, 160).mesh);
    let Wearer { mut lab, hero } = Wearer::new();
    let cape = lab.add_garment(coarse.garment(hero).blend(0.0));
    let uvs = (0..fine.vertices.len()).map(|i| [(i % COLUMNS) as f32, (i / COLUMNS) as f32]);
    let mut mesh =
        GarmentMesh::bound(lab.garment(cape), fine.vertices.clone(), fine.triangles.clone())
            .unwrap()
            .with_uvs(uvs)
            .unwrap();
    let (normals, tangents) = (mesh.normals().to_vec(), mesh.tangents().to_vec());
    assert!(normals.iter().zip(&tangents).all(|(normal, tangent)| normal.z < -0.3
        && tangent.x > 0.9
        && normal.dot(*tangent).abs() < 1e-4));

    let body = JointPose::new(
        [5.0, 2.0, -3.0],
        Rotation::from_scaled_axis(Vector::new(0.4, 2.0, -0.7)),
        Vector::ONE,
    );
    lab.step_to(hero, &Vec::from_iter(rest_pose().into_iter().map(|joint| body * joint)));
    mesh.update(lab.garment(cape), 1.0).unwrap();
    assert!(
        furthest(
            mesh.positions(),
            &Vec::from_iter(fine.vertices.iter().map(|&it| body.transform_point(it)))
        ) < 1e-4
    );
    for (now, rest) in [(mesh.normals(), normals), (mesh.tangents(), tangents)] {
        assert!(furthest(now, &Vec::from_iter(rest.into_iter().map(|it| body.matrix * it))) < 1e-3);
    }

    // Draped, the garment bends at its edges. The fine mesh has six edges for each of those, and spreads the bend over them.
    lab.stretch().garment_mut(cape).unwrap().set_blend(1.0).unwrap();
    (0..180).for_each(|_| lab.step_to(hero, &rest_pose()));
    mesh.update(lab.garment(cape), 1.0).unwrap();
    let sharpest = |points: &[Vector], columns: usize| {
        let rows =
            points.chunks(columns).skip(points.len() / columns / 5).flat_map(<[_]>::array_windows);
        rows.map(|&[a, b, c]| (b - a).angle_between(c - b)).fold(0.0, f32::max)
    };
    let (coarse, fine) =
        (sharpest(lab.garment(cape).positions(), 20), sharpest(mesh.positions(), COLUMNS));
    let turns = mesh
        .normals()
        .chunks(COLUMNS)
        .flat_map(<[_]>::array_windows)
        .map(|&[a, b]| a.angle_between(b));
    let turn = turns.fold(0.0, f32::max);
    assert!(
        coarse > 0.2 && fine < 0.5 * coarse && turn < 0.3 * coarse,
        "{fine} and {turn} for {coarse}"
    );
}

#[test]
fn a_tight_skirt_that_stretches_with_its_skin_keeps_the_legs_in() {
    let (mut wearer, body) = (Wearer::new(), stretch_mannequin::body());
    let Sheet { mesh, columns } = Sheet::tube(32, 18, [(1.08, 0.16), (0.25, 0.2)]);
    // The first four limbs are the legs, and the fifth is the hips.
    let lower =
        body.triangles[..5 * body.triangles.len() / stretch_mannequin::LIMBS.len()].to_vec();
    let skirt = GarmentBuilder::new(wearer.hero, mesh.vertices, mesh.triangles).weights_from(
        body.vertices,
        lower,
        body.joints,
        body.weights,
    );
    let (skirt, hero) = (
        wearer.lab.add_garment(skirt.pins(0..columns).skin_stretch(1.0).colliders(0..5)),
        wearer.hero,
    );
    wearer.perform(Move::Run, 0.5, |lab| {
        let cloth = TriMesh::new(
            lab.garment(skirt).positions().to_vec(),
            lab.garment(skirt).triangles().to_vec(),
        )
        .unwrap();
        for [(from, _), (to, _)] in lab.read().skeleton(hero).unwrap().colliders().take(4) {
            assert!(!cloth.intersects_local_ray(&Ray::new(from, to - from), 1.0));
        }
    });
}
