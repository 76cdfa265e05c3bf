//! What garments and bone chains have in common: a wearer, and a blend between animation and simulation.

use std::sync::Arc;

use super::common::rapier::*;
use super::common::world::Environment;
use super::mount::Mount;
use super::moving_frame::{Frame, MovingFrame, Ride, Tracking};
use super::skeleton::Skeleton;
use crate::base::{Cost, SkeletonHandle, Wearing};

/// Of a longer step, only this much is simulated, in s.
pub(crate) const LONGEST_STEP: f32 = 0.1;
/// What is not simulated counts as this many times as far away, so that it does not come and go on a threshold.
const HYSTERESIS: f32 = 1.1;

#[derive(Clone, Debug)]
pub(crate) struct Worn {
    pub skeleton: SkeletonHandle,
    pub mount: Arc<Mount>,
    pub motion: MovingFrame,
    /// In world space, on top of the world's.
    pub wind: Vector,
    /// How much of the simulation shows. At zero there is none.
    pub weight: f32,
    /// Whether it is in sight, near enough and within the budget.
    pub is_wanted: bool,
    pub cost: Cost,
}

impl Worn {
    pub fn new(
        (handle, skeleton): (SkeletonHandle, &Skeleton),
        mount: Mount,
        wind: Vector,
    ) -> Self {
        let motion = MovingFrame::new(mount.frame(skeleton.pose()));
        Self {
            skeleton: handle,
            mount: Arc::new(mount),
            motion,
            wind,
            weight: 0.0,
            is_wanted: true,
            cost: Cost::default(),
        }
    }

    /// Local space at the end of the latest step.
    pub fn frame(&self) -> &Frame {
        &self.motion.frames[1]
    }

    /// How far from the `viewpoint` it counts as being, or `None` if it need not be simulated.
    pub fn claim(
        &self,
        wearing: &Wearing,
        skeleton: &Skeleton,
        viewpoint: Option<Vector>,
    ) -> Option<f32> {
        let distance = viewpoint
            .map_or(0.0, |it| it.distance(skeleton.stepped()[self.mount.joint].translation));
        let distance = if self.is_wanted { distance } else { distance * HYSTERESIS };
        let is_near =
            wearing.lod_distance.is_none_or(|limit| distance <= limit * HYSTERESIS.sqrt());
        (is_near && !wearing.culled && wearing.blend > 0.0).then_some(distance)
    }

    /// Follows the wearer, and blends. Returns whether the simulation starts with this step.
    pub fn begin_step(&mut self, wearing: &Wearing, skeleton: &Skeleton, dt: f32) -> bool {
        if skeleton.skips[0] {
            self.motion.tracking = Tracking::Lost;
        }
        self.motion.follow(self.mount.frame(skeleton.stepped()), dt, wearing.length_unit);
        let (old, most) = (self.weight, dt / wearing.blend_time.abs());
        self.weight =
            if self.is_wanted { wearing.blend } else { 0.0 }.clamp(old - most, old + most);
        self.cost = Cost::default();
        old == 0.0 && self.weight > 0.0
    }

    /// For a step of so many `substeps`.
    pub fn ride(&self, wearing: &Wearing, environment: &Environment, substeps: usize) -> Ride {
        let dt = environment.dt.min(LONGEST_STEP);
        self.motion.ride(wearing, self.wind, environment, (dt, dt / substeps as f32))
    }

    /// Drops the simulation, and expects the next pose anywhere.
    pub fn reset(&mut self) {
        (self.weight, self.motion.tracking) = (0.0, Tracking::Lost);
    }
}

/// The methods of a builder with the fields `colliders` and `wind`.
macro_rules! worn_builder_methods {
    () => {
        /// The skeleton's colliders that it meets, by their numbers. Default: all.
        pub fn colliders(mut self, colliders: impl IntoIterator<Item = usize>) -> Self {
            self.colliders = Some(colliders.into_iter().collect());
            self
        }

        /// A wind that it alone feels, on top of the world's, in world space, in m/s. Default: zero.
        pub fn wind(mut self, velocity: impl Into<Vector>) -> Self {
            self.wind = velocity.into();
            self
        }
    };
}

/// The methods of an object with a `worn` field.
macro_rules! worn_methods {
    () => {
        /// The skeleton that wears it.
        pub fn skeleton(&self) -> $crate::SkeletonHandle {
            self.worn.skeleton
        }

        /// How much of the simulation shows, from 0 to 1. It moves towards [`blend`](Self::blend), or towards 0 while the
        /// object is culled, far away or over the budget.
        pub fn blend_weight(&self) -> f32 {
            self.worn.weight
        }

        /// Whether the latest step simulated it. If not, it just followed the animation.
        pub fn is_simulated(&self) -> bool {
            self.worn.weight > 0.0
        }

        /// The wind that it alone feels, in world space, in m/s.
        pub fn wind(&self) -> Vector {
            self.worn.wind
        }

        /// Sets a wind that it alone feels, on top of the world's, in world space, in m/s.
        pub fn set_wind(&mut self, velocity: impl Into<Vector>) -> Result<()> {
            self.worn.wind = $crate::base::check::vector("wind", velocity.into())?;
            Ok(())
        }

        /// Starts it afresh from the animated pose of the next step, wherever that is, and blends it in. Call this at a cut.
        pub fn reset_to_pose(&mut self) {
            self.worn.reset();
        }
    };
}

pub(crate) use {worn_builder_methods, worn_methods};
