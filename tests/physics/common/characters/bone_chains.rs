//! Hair, tails and ears.

use std::f32::consts::TAU;

use super::lab::*;
use super::{furthest, turned};

/// A head with a ball of 0.1 m, and joints at these places with these parents. The chain starts at the first of them.
struct Rig {
    parents: Vec<Option<usize>>,
    rest: Vec<JointPose>,
}

impl Rig {
    fn new(joints: impl IntoIterator<Item = (usize, Vector)>) -> Self {
        let joints = joints
            .into_iter()
            .map(|(parent, place)| (Some(parent), JointPose::from_translation(place)));
        let (parents, rest) = [(None, JointPose::IDENTITY)].into_iter().chain(joints).unzip();
        Self { parents, rest }
    }

    fn ponytail() -> Self {
        Self::new((0..7).map(|i| (i, at(-0.13 - 0.01 * i as f32, 0.05 - 0.06 * i as f32))))
    }

    fn tail() -> Self {
        Self::new((0..5).map(|i| (i, at(-0.15 - 0.12 * i as f32, 0.0))))
    }

    fn ear() -> Self {
        Self::new([
            (0, at(0.0, 0.13)),
            (1, at(0.0, 0.22)),
            (2, at(-0.05, 0.3)),
            (2, at(0.06, 0.31)),
            (4, at(0.08, 0.38)),
        ])
    }

    fn wear(
        &self,
        rate: f32,
        settings: impl Fn(BoneChainBuilder) -> BoneChainBuilder,
    ) -> (Lab, SkeletonHandle, BoneChainHandle) {
        let mut lab = Lab::new();
        lab.world().integration_parameters.dt = 1.0 / rate;
        let head = lab.add_skeleton(
            SkeletonBuilder::new(self.parents.clone(), &self.rest)
                .collider(BoneCollider::sphere(0, 0.1)),
        );
        let chain = lab.add_chain(settings(BoneChainBuilder::new(head, 1)));
        (lab, head, chain)
    }

    fn on(&self, head: JointPose) -> Vec<JointPose> {
        self.rest.iter().map(|&joint| head * joint).collect()
    }
}

fn nod(time: f32, vigour: f32) -> JointPose {
    turned(
        at(0.2 * (1.0 - (4.0 * time).cos()), 0.03 * (1.0 - (8.0 * time).cos())) * vigour,
        0.3 * vigour * (1.0 - (3.0 * time).cos()),
    )
}

#[test]
fn one_bone_swings_as_a_pendulum_and_as_a_spring() {
    let rig = Rig::new([(0, at(0.0, -1.0)), (1, at(0.0, -1.5))]);
    for (stiffness, gravity, period) in [(0.0, 1.0, TAU * (0.5 / G).sqrt()), (2.0, 0.0, 0.5)] {
        let free = |it: BoneChainBuilder| {
            it.tip(0.0)
                .stiffness(stiffness)
                .gravity_scale(gravity)
                .damping(0.0)
                .terminal_speed(None)
                .blend_time(0.0)
        };
        let (mut lab, head, chain) = rig.wear(60.0, free);
        lab.run(0.1);
        (1..=6)
            .for_each(|step| lab.step_to(head, &rig.on(turned(at(0.005 * step as f32, 0.0), 0.0))));
        assert_near(
            period_of(&lab.record(4.0, |lab| lab.chain(chain).poses()[1].translation.x - 0.03)),
            period,
            0.02,
        );
    }
}

#[test]
fn bones_keep_their_lengths_and_limits_stay_out_of_the_head_and_never_flip() {
    for rig in [Rig::ponytail(), Rig::tail(), Rig::ear()] {
        let (mut lab, head, chain) = rig.wear(60.0, |it| it.max_angle(0.8).stiffness(0.5));
        let mut last = vec![Vector::X; rig.rest.len() - 1];
        for step in 0..400 {
            let mut pose = rig.on(nod(step as f32 * DT, 3.0));
            lab.step_to(head, &pose);
            let chain = lab.chain(chain);
            for (index, (joint, rotation)) in
                chain.joints().zip(chain.local_rotations()).enumerate()
            {
                // The local rotation, on the animation's own translation, gives the pose.
                let parent = rig.parents[joint].unwrap();
                pose[joint] = pose[parent]
                    * JointPose::new(
                        rig.rest[joint].translation - rig.rest[parent].translation,
                        rotation,
                        Vector::ONE,
                    );
                assert!(pose[joint].translation.distance(chain.poses()[index].translation) < 1e-4);
                assert!((rotation * Vector::X).x > 0.801_f32.cos(), "joint {joint} in step {step}");
                assert!(
                    pose[joint].translation.distance(pose[0].translation) > 0.1,
                    "joint {joint} in step {step}"
                );
                let axis = pose[joint].matrix * Vector::X;
                assert!(
                    std::mem::replace(&mut last[index], axis).dot(axis) > 0.5,
                    "joint {joint} in step {step}"
                );
            }
        }
    }
}

#[test]
fn it_moves_alike_at_30_and_120_hz() {
    for rig in [Rig::ponytail(), Rig::tail(), Rig::ear()] {
        let swings = [30, 120].map(|rate| {
            let (mut lab, head, chain) = rig.wear(rate as f32, |it| it);
            let swing = |step: usize| {
                let pose = rig.on(nod(step as f32 / rate as f32, 1.0));
                lab.step_to(head, &pose);
                lab.chain(chain).poses().last().unwrap().translation
                    - pose.last().unwrap().translation
            };
            Vec::from_iter((1..=4 * rate).map(swing).skip(rate - 1).step_by(rate / 30))
        });
        let reach = largest(&Vec::from_iter(swings[1].iter().map(|it| it.length())));
        assert!(
            reach > 0.02 && furthest(&swings[0], &swings[1]) < 0.1 * reach,
            "{} of {reach}",
            furthest(&swings[0], &swings[1])
        );
    }
}

#[test]
fn a_stiffer_tail_droops_less_and_one_that_is_blended_out_not_at_all() {
    let droops = [(0.0, 1.0), (1.0, 1.0), (5.0, 1.0), (0.0, 0.0)].map(|(stiffness, blend)| {
        let (mut lab, _, chain) = Rig::tail().wear(60.0, |it| it.stiffness(stiffness).blend(blend));
        lab.run(5.0);
        -lab.chain(chain).tails().last().unwrap().y
    });
    assert_near(droops[0], 5.0 * 0.12, 0.02);
    assert_near(droops[2], G / (5.0 * TAU).powi(2), 0.15);
    assert!(droops[1] < 0.25 && droops[1] > 0.1 && droops[3].abs() < 1e-6, "{droops:?}");
}

#[test]
fn a_teleport_leaves_it_as_it_hung() {
    let rig = Rig::ponytail();
    let (mut lab, head, chain) = rig.wear(60.0, |it| it);
    lab.run(4.0);
    let hung: Vec<_> = lab.chain(chain).tails().map(|it| it + at(40.0, 7.0)).collect();
    for _ in 0..20 {
        lab.step_to(head, &rig.on(turned(at(40.0, 7.0), 0.0)));
        assert!(furthest(&Vec::from_iter(lab.chain(chain).tails()), &hung) < 1e-3);
    }
}
