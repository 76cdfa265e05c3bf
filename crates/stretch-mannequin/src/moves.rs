//! The moves. Each starts and ends standing, so that they can follow each other.

use std::f32::consts::{PI, TAU};

use rapier_stretch::dim3::prelude::*;
use rapier_stretch::dim3::rapier::prelude::{Rotation, Vector};

use crate::Joint::{self, *};
use crate::rig::compose;

/// One move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Stands for 1 s.
    Stand,
    /// Runs at 4 m/s.
    Run,
    /// Reaches 10 m/s in 0.1 s, and stops as suddenly.
    Dash,
    /// Turns round in 0.1 s.
    Turn,
    /// Kicks to hip height in 0.2 s.
    Kick,
    /// Goes down until its thighs are level.
    Crouch,
    /// Rolls forwards, tucked up.
    Roll,
}

/// Moves, one after another. After the last it stands.
#[derive(Clone, Debug)]
pub struct Routine(pub Vec<Move>);

/// From 0 at `from` to 1 at `to`, with no slope at either.
fn ease(time: f32, from: f32, to: f32) -> f32 {
    let share = ((time - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The way that is covered by `time` at a speed that rises to 1 in `ramp` seconds, and starts to fall likewise at `stop`.
fn covered(time: f32, ramp: f32, stop: f32) -> f32 {
    let rising = |time: f32| {
        0.5 * time.clamp(0.0, ramp) * time.clamp(0.0, ramp) / ramp + (time - ramp).max(0.0)
    };
    rising(time) - rising(time - stop)
}

/// A pose, as each joint's translation and rotation in its parent's frame.
struct Figure(Vec<(Vector, Rotation)>);

impl Figure {
    /// A positive angle bends the top of a joint forwards, and swings what hangs from it back.
    fn pitch(&mut self, joint: Joint, angle: f32) {
        self.0[joint as usize].1 *= Rotation::from_rotation_x(angle);
    }

    /// Swings the limbs by the share `swing` of a running stride, after so many `cycles`.
    fn stride(&mut self, cycles: f32, swing: f32) {
        let sides = [
            [LeftHip, LeftKnee, LeftShoulder, LeftElbow],
            [RightHip, RightKnee, RightShoulder, RightElbow],
        ];
        for ([hip, knee, shoulder, elbow], phase) in
            sides.into_iter().zip([TAU * cycles, TAU * cycles + PI])
        {
            self.pitch(hip, -swing * (0.15 + 0.65 * phase.sin()));
            self.pitch(knee, swing * (0.75 + 0.6 * (phase + 0.5).cos()));
            self.pitch(shoulder, swing * 0.6 * phase.sin());
            self.pitch(elbow, -swing * 1.2);
        }
        self.pitch(Chest, 0.2 * swing);
        self.0[0].0.y -= swing * 0.04 * (1.0 + (2.0 * TAU * cycles).cos());
    }

    /// Raises the thighs by `angle`, and lowers the body so that the feet stay on the ground.
    fn squat(&mut self, angle: f32) {
        for (hip, knee) in [(LeftHip, LeftKnee), (RightHip, RightKnee)] {
            self.pitch(hip, -angle);
            self.pitch(knee, 1.4 * angle);
        }
        self.pitch(Chest, 0.4 * angle);
        self.0[0].0.y -= 0.43 * (2.0 - angle.cos() - (0.4 * angle).cos());
    }
}

impl Move {
    /// Every move.
    pub const ALL: [Self; 7] =
        [Self::Stand, Self::Run, Self::Dash, Self::Turn, Self::Kick, Self::Crouch, Self::Roll];

    /// In s.
    pub fn duration(self) -> f32 {
        match self {
            Self::Run => 3.0,
            Self::Crouch | Self::Roll => 1.5,
            _ => 1.0,
        }
    }

    /// Each joint's translation and rotation in its parent's frame, `time` seconds in.
    pub(crate) fn local_pose(self, time: f32) -> Vec<(Vector, Rotation)> {
        let time = time.clamp(0.0, self.duration());
        let swell = |[a, b, c, d]: [f32; 4]| ease(time, a, b) - ease(time, c, d);
        let mut figure =
            Figure(Joint::ALL.iter().map(|joint| (joint.info().2, Rotation::IDENTITY)).collect());
        match self {
            Self::Stand => {}
            Self::Run => {
                figure.stride(1.5 * time, swell([0.0, 0.4, 2.6, 3.0]));
                figure.0[0].0.z = 4.0 * covered(time, 0.4, 2.6);
            }
            Self::Dash => {
                figure.stride(2.5 * time, swell([0.0, 0.15, 0.45, 0.7]));
                figure.0[0].0.z = 10.0 * covered(time, 0.1, 0.5);
            }
            Self::Turn => figure.0[0].1 = Rotation::from_rotation_y(PI * (time / 0.1).min(1.0)),
            Self::Kick => {
                figure.pitch(RightHip, -1.6 * swell([0.1, 0.3, 0.4, 0.8]));
                figure.pitch(RightKnee, 1.2 * swell([0.05, 0.2, 0.2, 0.32]));
                figure.pitch(Chest, -0.25 * swell([0.1, 0.3, 0.4, 0.8]));
            }
            Self::Crouch => figure.squat(1.5 * swell([0.0, 0.4, 1.0, 1.5])),
            Self::Roll => {
                figure.squat(1.7 * swell([0.0, 0.3, 1.1, 1.5]));
                let (angle, middle) = (TAU * ease(time, 0.2, 1.2), Vector::new(0.0, 0.1, 0.2));
                figure.pitch(Pelvis, angle);
                let lift = 0.2 * swell([0.2, 0.5, 0.9, 1.2]);
                figure.0[0].0 += middle - Rotation::from_rotation_x(angle) * middle
                    + Vector::new(0.0, lift, 0.4 * angle);
            }
        }
        figure.0
    }
}

impl Routine {
    /// In s.
    pub fn duration(&self) -> f32 {
        self.0.iter().map(|it| it.duration()).sum()
    }

    /// The pose of each joint in world space, `time` seconds in.
    pub fn pose(&self, time: f32) -> Vec<JointPose> {
        compose(&self.local_pose(time))
    }

    pub(crate) fn local_pose(&self, mut time: f32) -> Vec<(Vector, Rotation)> {
        // Where the move begins on the ground, and which way it faces.
        let (mut origin, mut heading, mut current) =
            (Vector::ZERO, Rotation::IDENTITY, Move::Stand);
        for &next in &self.0 {
            if time < next.duration() {
                current = next;
                break;
            }
            let (end, turn) = next.local_pose(next.duration())[0];
            (origin, heading, time) =
                (origin + heading * end.with_y(0.0), heading * turn, time - next.duration());
        }
        let mut pose = current.local_pose(time);
        pose[0] = (origin + heading * pose[0].0, heading * pose[0].1);
        pose
    }
}
