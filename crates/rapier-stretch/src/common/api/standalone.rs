//! A cloth or soft body with no Rapier world.

use std::ops::{Deref, DerefMut};

use super::common::collision::{ColliderSource, Obstacle};
use super::common::objects::cloth::{Cloth, ClothBuilder};
use super::common::objects::soft_body::{SoftShell, SoftShellBuilder};
use super::common::rapier::*;
use super::common::solver::xpbd::{Deformable, ParticleIsland};
use super::common::world::{Environment, StretchEvent, Wind, check_pose};
use crate::base::{
    Arena, DEFAULT_WORK_LIMIT, Events, ObstacleHandle, Result, StretchError, SubstepCount, check,
};
use crate::numerics::particles::LaneWidth;

/// A [`Cloth`] or [`SoftShell`] that steps alone, against its own list of posed Parry shapes.
///
/// It dereferences to the object.
#[derive(Clone, Debug)]
pub struct Standalone<T> {
    object: T,
    environment: Environment,
    obstacles: Arena<Obstacle>,
    work_limit: Option<u64>,
    island: ParticleIsland,
    events: Events<Vector>,
}

/// What differs between the two kinds of `Standalone`: how to build one, and where its particle body is.
macro_rules! standalone {
    ($object:ident, $builder:ident, $build:expr) => {
        impl $builder {
            /// Builds it to be stepped alone, under `gravity` in m/s².
            pub fn standalone(self, gravity: impl Into<Vector>) -> Result<Standalone<$object>> {
                self.standalone_scaled(gravity, 1.0)
            }

            /// [`standalone`](Self::standalone), where a metre is `length_unit` units long.
            pub fn standalone_scaled(
                self,
                gravity: impl Into<Vector>,
                length_unit: f32,
            ) -> Result<Standalone<$object>> {
                let gravity = check::vector("gravity", gravity.into())?;
                let length_unit = check::length_unit(length_unit)?;
                Ok(Standalone {
                    object: $build(self, gravity, length_unit)?,
                    environment: Environment {
                        gravity,
                        length_unit,
                        effort: 1.0,
                        ..Environment::default()
                    },
                    obstacles: Arena::default(),
                    work_limit: Some(DEFAULT_WORK_LIMIT),
                    island: ParticleIsland::default(),
                    events: Events::default(),
                })
            }
        }

        impl Standalone<$object> {
            /// Advances by `dt` seconds. Zero does nothing.
            pub fn step(&mut self, dt: f32) -> Result<()> {
                self.step_as(dt, |object| object)
            }

            /// Sets the SIMD width, which changes the speed and never the result.
            pub fn set_lane_width(&mut self, width: LaneWidth) {
                self.object.body.particles.lanes = width;
            }
        }
    };
}

standalone!(Cloth, ClothBuilder, |builder: ClothBuilder, gravity, unit| builder
    .build(gravity, unit, None));
standalone!(SoftShell, SoftShellBuilder, |builder: SoftShellBuilder, _, unit| builder
    .build(unit, None));

impl Standalone<Cloth> {
    /// Sets the wind: a velocity in m/s, or a [`Wind`]. Default: none.
    pub fn set_wind(&mut self, wind: impl Into<Wind>) -> Result<()> {
        self.environment.atmosphere.set_wind(wind.into())
    }

    /// Sets the air's density, in kg/m³ whatever the unit of length. Default: 1.2.
    pub fn set_air_density(&mut self, density: f32) -> Result<()> {
        self.environment.atmosphere.set_density(density)
    }
}

impl<T> Standalone<T> {
    /// Sets gravity, in m/s².
    pub fn set_gravity(&mut self, gravity: impl Into<Vector>) -> Result<()> {
        self.environment.gravity = check::vector("gravity", gravity.into())?;
        Ok(())
    }

    /// Sets its own limit on work, as [`Stretch::set_work_limit`](super::Stretch::set_work_limit) does for a world.
    pub fn set_work_limit(&mut self, operations: Option<u64>) {
        self.work_limit = operations;
    }

    /// Adds a shape to collide with. Its `friction` is averaged with the object's.
    pub fn add_obstacle(
        &mut self,
        shape: SharedShape,
        pose: Pose,
        friction: f32,
    ) -> Result<ObstacleHandle> {
        let (pose, friction) =
            (check_pose("pose", pose)?, check::non_negative("friction", friction)?);
        Ok(ObstacleHandle(self.obstacles.insert(Obstacle {
            shape,
            friction,
            pose,
            previous: pose,
        })))
    }

    /// Moves a shape to `pose` during the next step, pushing and dragging what it touches.
    pub fn move_obstacle(&mut self, obstacle: ObstacleHandle, pose: Pose) -> Result<()> {
        let pose = check_pose("pose", pose)?;
        self.obstacles.get_mut(obstacle.0).ok_or_else(|| removed(obstacle))?.pose = pose;
        Ok(())
    }

    /// Removes a shape.
    pub fn remove_obstacle(&mut self, obstacle: ObstacleHandle) -> Result<()> {
        self.obstacles.remove(obstacle.0).map(drop).ok_or_else(|| removed(obstacle))
    }

    /// Removes all the shapes.
    pub fn clear_obstacles(&mut self) {
        self.obstacles.retain(|_, _| false);
    }

    /// The events of the latest step.
    pub fn events(&self) -> &[StretchEvent] {
        self.events.latest()
    }

    fn step_as(&mut self, dt: f32, deformable: fn(&mut T) -> &mut dyn Deformable) -> Result<()> {
        if check::time_step(dt)? == 0.0 {
            self.events.clear();
            return Ok(());
        }
        self.events.begin_step();
        self.environment.dt = dt;
        let object = deformable(&mut self.object);
        if !object.body().faulted {
            object.prepare(&self.environment, ColliderSource::Own(&self.obstacles));
            let mut workload = object.workload();
            workload.substeps = SubstepCount::new(
                workload.substeps.base,
                object.allowed_substeps(workload.substeps.wanted, dt),
            );
            self.island.step(
                &mut [object],
                dt,
                &mut workload.ration(self.work_limit),
                |_, event| self.events.push(None, event),
            );
        }
        self.environment.atmosphere.time += f64::from(dt);
        for (_, obstacle) in self.obstacles.iter_mut() {
            obstacle.previous = obstacle.pose;
        }
        Ok(())
    }
}

fn removed(obstacle: ObstacleHandle) -> StretchError {
    StretchError::invalid("obstacle", obstacle.0, "one that has been added, and not removed")
}

impl<T> Deref for Standalone<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T> DerefMut for Standalone<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.object
    }
}
