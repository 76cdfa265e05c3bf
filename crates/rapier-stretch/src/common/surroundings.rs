//! What ropes, cloth and soft bodies know of the world around them during one step.

use super::contact::{Scenery, Streaks};
use super::host::StepContext;
use super::rapier::Vector;
use crate::check;
use crate::error::Result;

/// The air that cloth moves in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Atmosphere {
    pub wind: Vector,
    /// In kg/m³, whatever the world's unit of length.
    pub density: f32,
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self { wind: Vector::ZERO, density: 1.2 }
    }
}

impl Atmosphere {
    pub fn set_wind(&mut self, velocity: Vector) -> Result<()> {
        self.wind = check::vector("wind", velocity)?;
        Ok(())
    }

    pub fn set_density(&mut self, density: f32) -> Result<()> {
        self.density = check::non_negative("air_density", density)?;
        Ok(())
    }
}

pub(crate) struct Surroundings<'a> {
    pub dt: f32,
    pub length_unit: f32,
    /// At the object.
    pub gravity: Vector,
    pub atmosphere: Atmosphere,
    pub scenery: Scenery<'a>,
}

impl<'a> Surroundings<'a> {
    /// The surroundings of an object at `point` in a Rapier world.
    pub fn at(point: Vector, (step, streaks): (&'a StepContext<'_>, &'a Streaks), atmosphere: Atmosphere) -> Self {
        Self {
            dt: step.dt(),
            length_unit: step.world.length_unit(),
            gravity: step.gravity_at(point),
            atmosphere,
            scenery: Scenery::World(&step.world, streaks),
        }
    }
}
