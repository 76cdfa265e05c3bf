//! The motion of a wearer, as the forces that it makes in local space.

use super::common::rapier::*;
use super::common::space;
use super::common::world::Environment;
use super::joint_pose::{JointPose, scale_of};
use crate::base::Wearing;
use crate::numerics::particles::FrameForces;

/// A wearer whose velocity changes by more than this in one step, in m/s, has been teleported.
const JUMP: f32 = 15.0;
/// The same for its spin, in rad/s.
const ANGULAR_JUMP: f32 = 60.0;
/// Jumps in a row that are alike are a new velocity, unless that is over this, in m/s.
const FASTEST_START: f32 = 400.0;
/// The wind and the acceleration that are felt lean by this share. Exactly in its own plane, a flat cape would have no side to buckle
/// to, and could be left standing on its collar.
const SKEW: f32 = 0.005;

/// Local space at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// From local space to the world.
    pub pose: JointPose,
    pub inverse: Matrix,
    pub scale: f32,
    rotation: Rotation,
}

/// The velocity and the spin of a frame in one step, in world space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    pub linear: Vector,
    pub angular: AngVector,
}

/// How far the pace that is known can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tracking {
    /// The next pose may be anywhere.
    Lost,
    /// The next pose tells the pace, but not how that has changed.
    Found,
    Steady,
}

/// Local space at the start and at the end of the latest step.
#[derive(Clone, Debug)]
pub(crate) struct MovingFrame {
    pub frames: [Frame; 2],
    pub(super) paces: [Pace; 2],
    /// That of the latest step, also if it was a jump.
    pub(super) seen: Pace,
    pub(super) tracking: Tracking,
}

/// What acts on free particles in one step, in local space. A pair has the values at the start and at the end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ride {
    /// Gravity, less the acceleration that is felt.
    acceleration: [Vector; 2],
    /// The spin that is felt, as the matrix of its cross product.
    spin: [Matrix; 2],
    wind: [Vector; 2],
    swirl: Matrix,
}

impl Frame {
    #[inline]
    pub fn new(pose: JointPose) -> Self {
        let matrix = pose.matrix;
        Self {
            pose,
            inverse: matrix.inverse(),
            scale: scale_of(matrix),
            rotation: space::rotation_of(matrix),
        }
    }

    /// A world point in local space.
    #[inline]
    pub fn local(&self, point: Vector) -> Vector {
        self.inverse * (point - self.pose.translation)
    }

    /// The same for a point in the frame of a `joint`, without the rounding of world space.
    #[inline]
    pub fn local_point(&self, joint: &JointPose, point: Vector) -> Vector {
        self.inverse * (joint.translation - self.pose.translation + joint.matrix * point)
    }

    /// The same for a pose.
    #[inline]
    pub fn local_pose(&self, pose: &JointPose) -> JointPose {
        JointPose { matrix: self.inverse * pose.matrix, translation: self.local(pose.translation) }
    }

    pub fn is_mirrored(&self) -> bool {
        self.pose.matrix.determinant() < 0.0
    }

    /// The cross product with a `spin` that is given in world space.
    #[inline]
    fn cross_matrix(&self, spin: AngVector) -> Matrix {
        let column = |i| space::swing(spin, self.pose.matrix.col(i)).to_array();
        self.inverse * Matrix::from_cols_array_2d(&std::array::from_fn(column))
    }
}

fn size_of_spin(spin: AngVector) -> f32 {
    space::angular_parts(spin).iter().map(|part| part * part).sum::<f32>().sqrt()
}

impl Pace {
    fn limited(self, linear: f32, angular: f32) -> Self {
        let spin = size_of_spin(self.angular);
        Self {
            linear: self.linear.clamp_length_max(linear),
            angular: if spin > angular { self.angular * (angular / spin) } else { self.angular },
        }
    }
}

impl MovingFrame {
    pub fn new(frame: Frame) -> Self {
        Self {
            frames: [frame; 2],
            paces: Default::default(),
            seen: Pace::default(),
            tracking: Tracking::Lost,
        }
    }

    /// Moves on to the `next` frame, `dt` later. A jump is not felt, and nor is the change of pace after it.
    pub fn follow(&mut self, next: Frame, dt: f32, length_unit: f32) {
        let (last, known) = (self.frames[1], self.paces[1]);
        let pace = Pace {
            linear: (next.pose.translation - last.pose.translation) / dt,
            angular: space::turn_of(next.rotation * last.rotation.inverse()) / dt,
        };
        let is_like = |other: Pace| {
            pace.linear.distance(other.linear) <= JUMP * length_unit
                && size_of_spin(pace.angular - other.angular) <= ANGULAR_JUMP
        };
        let is_confirmed = is_like(self.seen) && pace.linear.length() < FASTEST_START * length_unit;
        let has_jumped =
            next.is_mirrored() != last.is_mirrored() || !(is_like(known) || is_confirmed);
        self.seen = pace;
        (self.frames, self.paces, self.tracking) = match self.tracking {
            Tracking::Steady if !has_jumped => ([last, next], [known, pace], Tracking::Steady),
            Tracking::Found if !has_jumped => ([last, next], [pace; 2], Tracking::Steady),
            _ => ([next; 2], [known; 2], Tracking::Found),
        };
    }

    /// For the latest step, of which `dt` is simulated in substeps of `h`. `wind` is the object's own.
    pub fn ride(
        &self,
        wearing: &Wearing,
        wind: Vector,
        environment: &Environment,
        (dt, h): (f32, f32),
    ) -> Ride {
        let paces = self
            .paces
            .map(|it| it.limited(wearing.max_linear_speed, wearing.max_angular_speed.min(0.5 / h)));
        let origin = self.frames[1].pose.translation;
        let felt = (paces[1].linear - paces[0].linear) * (wearing.linear_inertia / dt);
        let acceleration = environment.gravity_at(origin) * wearing.gravity_scale - felt;
        let wind =
            wind + environment.atmosphere.wind_at(origin) - paces[1].linear * wearing.air_scale;
        let spin = [0, 1].map(|end| self.frames[end].cross_matrix(paces[end].angular));
        let skew = |vector: Vector| Vector::splat(SKEW * vector.length() / self.frames[1].scale);
        Ride {
            acceleration: self.frames.each_ref().map(|it| it.inverse * acceleration + skew(felt)),
            spin: spin.map(|it| it * wearing.angular_inertia),
            wind: self.frames.each_ref().map(|it| it.inverse * wind + skew(wind)),
            swirl: spin[1] * wearing.air_scale,
        }
    }

    pub fn translate(&mut self, shift: Vector) {
        self.frames.iter_mut().for_each(|frame| frame.pose.translation += shift);
    }
}

impl Ride {
    /// For the substep of `h` that goes `from` one share of the step `to` another.
    ///
    /// A free particle goes in a straight line while the frame turns under it, by `I + E` in this substep and by `I + E₀`
    /// in the one before. That holds the centrifugal, Coriolis and Euler forces, and gains no energy.
    ///
    /// ```text
    /// v ← (E − E₀ − E·E₀)·x / h + (I + E)·(I + E₀)·v
    /// ```
    #[inline]
    pub fn forces(&self, [from, to]: [f32; 2], h: f32, damping: f32) -> FrameForces<DIM> {
        let turn = |share: f32| {
            let a = self.spin[0] * (h * (share - 1.0)) - self.spin[1] * (h * share);
            let half_square = a * a * 0.5;
            a + half_square + half_square * a * (1.0 / 3.0)
        };
        let (before, now, kept) = (turn(from), turn(to), 1.0 / (1.0 + damping * h));
        let both = now * before;
        FrameForces {
            of_position: ((now - before - both) * (1.0 / h)).to_cols_array_2d(),
            of_velocity: ((Matrix::IDENTITY + now + before + both) * kept).to_cols_array_2d(),
            kick: (self.acceleration[0].lerp(self.acceleration[1], to) * h).into(),
            wind: self.wind[0].lerp(self.wind[1], to).into(),
            swirl: self.swirl.to_cols_array_2d(),
        }
    }
}
