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

/// What all objects in a Rapier world have in common during one step.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub step: &'a StepContext<'a>,
    pub streaks: &'a Streaks,
    pub atmosphere: &'a Atmosphere,
    pub effort: f32,
}

/// The same but for the world, which is changed between the objects' steps.
#[derive(Clone, Copy)]
pub(crate) struct Weather<'a> {
    pub streaks: &'a Streaks,
    pub atmosphere: &'a Atmosphere,
    pub effort: f32,
}

impl<'a> Weather<'a> {
    pub fn during(self, step: &'a StepContext<'_>) -> Conditions<'a> {
        Conditions { step, streaks: self.streaks, atmosphere: self.atmosphere, effort: self.effort }
    }
}

impl<'a> Conditions<'a> {
    /// The surroundings of an object at `point`.
    pub fn at(&self, point: Vector) -> Surroundings<'a> {
        Surroundings {
            dt: self.step.dt(),
            length_unit: self.step.world.length_unit(),
            gravity: self.step.gravity_at(point),
            effort: self.effort,
            atmosphere: self.atmosphere,
            scenery: Scenery::World(&self.step.world, self.streaks),
        }
    }
}
