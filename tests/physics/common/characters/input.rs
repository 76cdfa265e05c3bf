//! Bad input names its vertex or its joint, and changes nothing.

use super::lab::*;
use super::{PARENTS, dance, figure, flap, furthest, rest, skinned, strip};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, StretchError>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

fn with<T, const N: usize>(mut all: [T; N], index: usize, one: T) -> [T; N] {
    all[index] = one;
    all
}

#[test]
fn a_bad_garment_is_refused() {
    let mut lab = Lab::new();
    let hero = lab.add_skeleton(figure());
    let (pinned, joints, weights) = (|| flap(hero).pins([0]), [[0, 1]; 18], [[1.0, 1.0]; 18]);
    let flat = JointPose { matrix: Matrix::ZERO, translation: Vector::ZERO };
    let cases: [(_, &[&str]); 12] = [
        (
            pinned().weights(with(joints, 7, [0, 4]), weights),
            &["`joints`", "4 at vertex 7", "below 4"],
        ),
        (pinned().weights(with(joints, 7, [-1, 0]), weights), &["`joints`", "-1 at vertex 7"]),
        (pinned().weights(joints, with(weights, 5, [0.0; 2])), &["`weights`", "at vertex 5"]),
        (
            pinned().weights(joints, with(weights, 5, [f32::NAN, 1.0])),
            &["`weights`", "at vertex 5"],
        ),
        (pinned().weights(joints, [[1.0; 2]; 17]), &["`weights`", "17 long", "18 vertices"]),
        (pinned().paint(Paint::Backstop, [0.0; 3]), &["`backstop`", "3 long", "18 vertices"]),
        (pinned().paint(Paint::Mass, with([1.0; 18], 9, 0.0)), &["`mass`", "at vertex 9"]),
        (
            pinned().inverse_bind_poses(with([JointPose::IDENTITY; 4], 2, flat)),
            &["`inverse_bind_poses`", "joint 2"],
        ),
        (pinned().pins([18]), &["`pins`", "18"]),
        (pinned().colliders([1]), &["`colliders`", "below 1"]),
        (flap(hero), &["`max_distance`", "nothing holds"]),
        (
            GarmentBuilder::new(hero, strip(0.0).0, strip(0.0).1).pins([0]),
            &["`weights`", "left out"],
        ),
    ];
    cases
        .into_iter()
        .for_each(|(garment, parts)| assert_refused(lab.stretch().add_garment(garment), parts));
    assert_eq!(lab.read().garments().len(), 0);
    // A place that is not used may name any joint.
    lab.add_garment(pinned().weights([[0, 255]; 18], [[1.0, 0.0]; 18]));
}

#[test]
fn a_bad_skeleton_or_chain_is_refused() {
    let mut lab = Lab::new();
    let cases: [(_, &[&str]); 5] = [
        (
            SkeletonBuilder::new(with(PARENTS, 2, Some(3)), rest()),
            &["`parents`", "cycle through joint 2"],
        ),
        (
            SkeletonBuilder::new(with(PARENTS, 1, Some(1)), rest()),
            &["`parents`", "cycle through joint 1"],
        ),
        (SkeletonBuilder::new(with(PARENTS, 1, Some(9)), rest()), &["`parents`", "9 for joint 1"]),
        (SkeletonBuilder::new(PARENTS, &rest()[1..]), &["`rest_pose`", "3 long", "4 joints"]),
        (figure().collider(BoneCollider::sphere(4, 0.1)), &["joint 4 in collider 1"]),
    ];
    cases
        .into_iter()
        .for_each(|(skeleton, parts)| assert_refused(lab.stretch().add_skeleton(skeleton), parts));
    let hero = lab.add_skeleton(figure());
    assert_refused(
        lab.stretch().add_bone_chain(BoneChainBuilder::new(hero, 4)),
        &["`root`", "joint 4"],
    );
    assert_refused(
        lab.stretch().add_bone_chain(BoneChainBuilder::new(hero, 3).tip(0.0)),
        &["`root`", "joint 3"],
    );
}

#[test]
fn after_a_bad_pose_the_last_good_one_stays() {
    let mut lab = Lab::new();
    let hero = lab.add_skeleton(figure());
    let garment = lab.add_garment(flap(hero).paint(Paint::MaxDistance, [0.0; 18]));
    lab.step_to(hero, &dance(0.3));
    let squashed = JointPose::new(Vector::ZERO, Rotation::IDENTITY, Vector::ONE - Vector::Y);
    for bad in [
        squashed,
        JointPose::from_translation(Vector::NAN),
        JointPose { matrix: Matrix::NAN, ..squashed },
    ] {
        let mut pose = dance(0.6);
        pose[1] = bad;
        assert_refused(
            lab.stretch().skeleton_mut(hero).unwrap().set_pose(pose),
            &["`pose`", "joint 1"],
        );
        lab.step();
        assert!(furthest(lab.garment(garment).positions(), &skinned(&dance(0.3))) < 1e-4);
    }
}
