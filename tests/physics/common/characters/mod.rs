//! Skeletons, garments and bone chains, on rigs that lie in the plane of both dimensions.

mod bone_chains;
mod garments;
mod input;

use super::lab::{self, *};
use super::saves::{Saved, assert_same, new_game};

/// A hip at (0, 1), a knee below it, and a tail of two joints.
const PARENTS: [Option<usize>; 4] = [None, Some(0), Some(0), Some(2)];

fn rest() -> Vec<JointPose> {
    [at(0.0, 1.0), at(0.0, 0.5), at(-0.2, 1.0), at(-0.4, 1.0)]
        .map(JointPose::from_translation)
        .into()
}

fn turned(place: Vector, angle: f32) -> JointPose {
    Pose::new(place, spin(angle)).into()
}

fn figure() -> SkeletonBuilder {
    SkeletonBuilder::new(PARENTS, rest()).collider(BoneCollider::tapered(0, 1, 0.08, 0.05))
}

/// It sways, and swings its knee.
fn dance(time: f32) -> Vec<JointPose> {
    let body = turned(at(0.5 * (2.0 * time).sin(), 0.0), 0.2 * (3.0 * time).sin());
    let mut pose: Vec<_> = rest().into_iter().map(|joint| body * joint).collect();
    pose[1] = pose[0]
        * turned(Vector::ZERO, 0.6 * (5.0 * time).sin())
        * JointPose::from_translation(at(0.0, -0.5));
    pose
}

/// A strip of 3 × 6 vertices beside the leg, 0.2 m wide and 0.5 m long, `depth` out of the plane.
fn strip(depth: f32) -> (Vec<Vector>, Vec<[u32; 3]>) {
    let vertex = |i: u32| {
        at(0.15 + 0.1 * (i % 3) as f32, 1.0 - 0.1 * (i / 3) as f32) + out_of_plane() * depth
    };
    let cells = (0..15).filter(|i| i % 3 < 2);
    (
        (0..18).map(vertex).collect(),
        cells.flat_map(|i| [[i, i + 3, i + 1], [i + 1, i + 3, i + 4]]).collect(),
    )
}

/// Those of the hip and of the knee. They do not sum to 1.
fn weights() -> impl Iterator<Item = [f32; 2]> + Clone {
    (0..18).map(|vertex| [5.0, (vertex / 3) as f32])
}

/// Nothing holds it yet.
fn flap(skeleton: SkeletonHandle) -> GarmentBuilder {
    let (vertices, triangles) = strip(0.0);
    GarmentBuilder::new(skeleton, vertices, triangles).weights([[0, 1]; 18], weights())
}

/// Where the skin of a [`flap`] is in a `pose`.
fn skinned(pose: &[JointPose]) -> Vec<Vector> {
    let by = |joint: usize, vertex| (pose[joint] * rest()[joint].inverse()).transform_point(vertex);
    strip(0.0)
        .0
        .into_iter()
        .zip(weights())
        .map(|(it, [a, b])| (by(0, it) * a + by(1, it) * b) / (a + b))
        .collect()
}

pub fn furthest(a: &[Vector], b: &[Vector]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).max_by(f32::total_cmp).unwrap()
}

/// A figure in two layers, with a tail.
pub fn dress(lab: &mut Lab) -> SkeletonHandle {
    let hero = lab.add_skeleton(figure().name("dancer"));
    lab.add_garment(
        flap(hero)
            .pins(0..3)
            .paint(Paint::Backstop, [0.05; 18])
            .wind(at(1.0, 0.0) + out_of_plane())
            .name("flap"),
    );
    let (vertices, triangles) = strip(0.02);
    lab.add_garment(GarmentBuilder::new(hero, vertices, triangles).on_joint(0).pins(0..3).layer(1));
    lab.add_chain(BoneChainBuilder::new(hero, 2).name("tail"));
    hero
}

fn danced(lab: &mut Lab, steps: std::ops::Range<usize>) -> Vec<u32> {
    for step in steps {
        let skeletons: Vec<_> = lab.read().skeletons().map(|it| it.0).collect();
        skeletons.into_iter().for_each(|it| {
            lab.stretch().skeleton_mut(it).unwrap().set_pose(dance(step as f32 * DT)).unwrap()
        });
        lab.step();
    }
    lab.bits()
}

#[test]
fn every_lane_width_and_number_of_threads_gives_the_same_bits() {
    let run = |width, threads| {
        let mut lab = Lab::new();
        lab.stretch().set_lane_width(width);
        let hero = dress(&mut lab);
        let (vertices, triangles) = strip(0.0);
        lab.add_garment(
            GarmentBuilder::new(hero, vertices, triangles)
                .on_joint(1)
                .paint(Paint::Pull, [2.0; 18]),
        );
        let other = lab.add_skeleton(figure());
        lab.add_garment(flap(other).pins(0..3));
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| danced(&mut lab, 0..90))
    };
    let reference = run(LaneWidth::One, 1);
    assert!(LaneWidth::ALL.iter().all(|&width| run(width, 3) == reference));
}

#[test]
fn a_save_in_every_step_and_a_snapshot_go_on_bit_for_bit() {
    let mut straight = new_game();
    dress(&mut straight);
    let mut saved = Saved::of(&straight);
    for step in 0..45 {
        let mut lab = saved.load().unwrap();
        assert!(lab.bits() == straight.bits(), "on loading step {step}");
        assert!(
            danced(&mut lab, step..step + 1) == danced(&mut straight, step..step + 1),
            "in step {step}"
        );
        saved = Saved::of(&lab);
    }
    assert_same(&saved.state, &straight.host.save().unwrap());

    let snapshot = straight.host.snapshot();
    let first = danced(&mut straight, 45..60);
    straight.host.restore(&snapshot).unwrap();
    assert!(danced(&mut straight, 45..60) == first);
}

#[test]
fn a_step_and_the_update_of_a_mesh_allocate_nothing() {
    let mut lab = Lab::new();
    let hero = dress(&mut lab);
    let flap = lab.read().garment_named("flap").unwrap();
    let mut mesh = GarmentMesh::new(lab.garment(flap)).unwrap();
    danced(&mut lab, 0..60);
    let poses: Vec<_> = (60..90).map(|step| dance(step as f32 * DT)).collect();
    let counted = allocation_counter::measure(|| {
        for pose in &poses {
            lab.step_to(hero, pose);
            mesh.update(lab.garment(flap), 0.5).unwrap();
            mesh.update_on(lab.garment(flap), lab.read().skeleton(hero).unwrap()).unwrap();
        }
    });
    assert_eq!(counted.count_total, 0);
    assert!(furthest(mesh.positions(), lab.garment(flap).positions()) < 1e-5);
}

#[test]
fn a_game_that_animates_once_a_frame_moves_its_skeleton_evenly() {
    for rate in [24.0, 50.0, 144.0] {
        let mut lab = Lab::new();
        let hero = lab.add_skeleton(figure());
        let flap = lab.add_garment(flap(hero).paint(Paint::MaxDistance, [0.0; 18]));
        let (mut steps, mut mesh) = (0, GarmentMesh::new(lab.garment(flap)).unwrap());
        for frame in 1..=rate as usize {
            let pose: Vec<_> = rest()
                .into_iter()
                .map(|it| turned(at(3.0 * frame as f32 / rate, 0.0), 0.0) * it)
                .collect();
            lab.stretch().skeleton_mut(hero).unwrap().advance_pose(&pose, 1.0 / rate).unwrap();
            steps += lab.host.advance(1.0 / rate).unwrap().steps;
            assert!(
                (lab.garment(flap).positions()[0].x - 0.15 - 3.0 * steps as f32 * DT).abs() < 1e-3,
                "at {rate} Hz"
            );
            mesh.update_on(lab.garment(flap), lab.read().skeleton(hero).unwrap()).unwrap();
            assert!(furthest(mesh.positions(), &skinned(&pose)) < 1e-4);
        }
    }
}

#[test]
fn commands_reach_them_and_a_skeleton_takes_its_clothes_with_it() {
    use rapier_stretch::Command::*;
    let mut lab = Lab::new();
    dress(&mut lab);
    let commands = [
        GarmentSet { garment: "flap".into(), setting: GarmentSetting::Blend, value: 0.5.into() },
        GarmentSetWind { garment: "flap".into(), velocity: at(2.0, 0.0) },
        GarmentPaint { garment: "flap".into(), paint: Paint::Mass, values: vec![2.0; 18] },
        BoneChainSet {
            bone_chain: "tail".into(),
            setting: BoneChainSetting::Culled,
            value: true.into(),
        },
        ShiftOrigin { new_origin: at(10.0, 0.0) },
    ];
    commands.iter().for_each(|command| drop(lab.stretch().execute(command).unwrap()));
    lab.run(1.0);
    let (info, flap) = (lab.read().info(), lab.garment(lab.read().garment_named("flap").unwrap()));
    assert_eq!((info.garments[0].blend_weight, info.bone_chains[0].blend_weight), (0.5, 0.0));
    assert_eq!((flap.wind(), flap.paint(Paint::Mass)), (at(2.0, 0.0), Some(&[2.0; 18][..])));
    assert!(flap.positions()[0].distance(at(-9.85, 1.0)) < 1e-5);

    lab.stretch().execute(&SkeletonRemove { skeleton: "dancer".into() }).unwrap();
    assert_eq!(
        (lab.read().garments().len(), lab.read().bone_chains().len(), lab.read().particles().asked),
        (0, 0, 0)
    );
    dress(&mut lab);
}

#[test]
fn any_setting_at_the_ends_of_its_range_leaves_all_finite() {
    for value in [0.0, 1e-15, 1e-3, 3.0, 1e3, 1e15, -1e15, f32::NAN] {
        let garments = GarmentSetting::ALL.iter().map(|&setting| StretchCommand::GarmentSet {
            garment: "flap".into(),
            setting,
            value: value.into(),
        });
        let chains = BoneChainSetting::ALL.iter().map(|&setting| StretchCommand::BoneChainSet {
            bone_chain: "tail".into(),
            setting,
            value: value.into(),
        });
        for command in garments.chain(chains) {
            let mut lab = new_game();
            lab.floor();
            dress(&mut lab);
            let is_taken = lab.stretch().execute(&command).is_ok();
            assert!(!(is_taken && value.is_nan()), "{command:?}");
            assert!(
                danced(&mut lab, 0..6).into_iter().all(|bits| f32::from_bits(bits).is_finite()),
                "{command:?}"
            );
            assert!(Saved::of(&lab).load().is_ok(), "{command:?}");
        }
    }
}
