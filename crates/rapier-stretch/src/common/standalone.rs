//! A cloth or soft body with no Rapier world.

use std::ops::{Deref, DerefMut};

use super::contact::{Obstacle, Scenery, check_pose};
use super::crowd::{Crowd, Deformable};
use super::rapier::*;
use super::surroundings::Surroundings;
use super::wind::{Atmosphere, Wind};
use super::{Cloth, ClothBuilder, SoftShell, SoftShellBuilder, StretchEvent};
use crate::arena::Arena;
use crate::error::{Result, StretchError};
use crate::event::Events;
use crate::{LaneWidth, ObstacleHandle, check};

/// A [`Cloth`] or [`SoftShell`] that steps alone, against its own list of posed Parry shapes.
///
/// It dereferences to the object.
#[derive(Clone, Debug)]
pub struct Standalone<T> {
    object: T,
    gravity: Vector,
    length_unit: f32,
    atmosphere: Atmosphere,
    obstacles: Arena<Obstacle>,
    crowd: Crowd,
    events: Events<Vector>,
}

/// What differs between the two kinds of `Standalone`: how to build one, and where its swarm is.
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
                    gravity,
                    length_unit,
                    atmosphere: Atmosphere::default(),
                    obstacles: Arena::default(),
                    crowd: Crowd::default(),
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
                self.object.swarm.particles.lanes = width;
            }
        }
    };
}

standalone!(Cloth, ClothBuilder, |builder: ClothBuilder, gravity, unit| builder
    .build(gravity, unit, None));
standalone!(SoftShell, SoftShellBuilder, |builder: SoftShellBuilder, _, unit| builder.build(unit));

impl Standalone<Cloth> {
    /// Sets the wind: a velocity in m/s, or a [`Wind`]. Default: none.
    pub fn set_wind(&mut self, wind: impl Into<Wind>) -> Result<()> {
        self.atmosphere.set_wind(wind.into())
    }

    /// Sets the air's density, in kg/m³ whatever the unit of length. Default: 1.2.
    pub fn set_air_density(&mut self, density: f32) -> Result<()> {
        self.atmosphere.set_density(density)
    }
}

impl<T> Standalone<T> {
    /// Sets gravity, in m/s².
    pub fn set_gravity(&mut self, gravity: impl Into<Vector>) -> Result<()> {
        self.gravity = check::vector("gravity", gravity.into())?;
        Ok(())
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
        let around = |_| Surroundings {
            dt,
            length_unit: self.length_unit,
            gravity: self.gravity,
            effort: 1.0,
            atmosphere: &self.atmosphere,
            scenery: Scenery::Own(&self.obstacles),
        };
        let object = deformable(&mut self.object);
        if !object.swarm().faulted {
            self.crowd.step(&mut [object], dt, around, |_, event| self.events.push(None, event));
        }
        self.atmosphere.time += f64::from(dt);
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
