//! What ropes, cloth and soft bodies know of the world around them during one step.

use super::contact::{Scenery, Streaks};
use super::host::StepContext;
use super::rapier::Vector;
use super::wind::Atmosphere;

pub(crate) struct Surroundings<'a> {
    pub dt: f32,
    pub length_unit: f32,
    /// At the object.
    pub gravity: Vector,
    /// A factor on its substeps.
    pub effort: f32,
    pub atmosphere: &'a Atmosphere,
    pub scenery: Scenery<'a>,
}

/// What all objects have in common during one step, but for the world, which is changed between them.
#[derive(Clone, Copy)]
pub(crate) struct Weather<'a> {
    pub streaks: &'a Streaks,
    pub atmosphere: &'a Atmosphere,
    pub effort: f32,
}

/// The weather, with the world as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub step: &'a StepContext<'a>,
    pub weather: Weather<'a>,
}

impl<'a> Weather<'a> {
    pub fn during(self, step: &'a StepContext<'_>) -> Conditions<'a> {
        Conditions { step, weather: self }
    }
}

impl<'a> Conditions<'a> {
    /// The surroundings of an object at `point`.
    pub fn at(&self, point: Vector) -> Surroundings<'a> {
        Surroundings {
            dt: self.step.dt(),
            length_unit: self.step.world.length_unit(),
            gravity: self.step.gravity_at(point),
            effort: self.weather.effort,
            atmosphere: self.weather.atmosphere,
            scenery: Scenery::World(&self.step.world, self.weather.streaks),
        }
    }
}
