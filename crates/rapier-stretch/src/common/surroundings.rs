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
    pub atmosphere: &'a Atmosphere,
    pub scenery: Scenery<'a>,
}

impl<'a> Surroundings<'a> {
    /// The surroundings of an object at `point` in a Rapier world.
    pub fn at(
        point: Vector,
        (step, streaks): (&'a StepContext<'_>, &'a Streaks),
        atmosphere: &'a Atmosphere,
    ) -> Self {
        Self {
            dt: step.dt(),
            length_unit: step.world.length_unit(),
            gravity: step.gravity_at(point),
            atmosphere,
            scenery: Scenery::World(&step.world, streaks),
        }
    }
}
