//! A scene's world, running. `common/` is mounted once for each dimension, behind one trait.

mod dim2;
mod dim3;

use rapier_stretch::Info;

use crate::error::{Fault, Result};
use crate::play::Playground;
use crate::replay::Figure;
use crate::report::TimedEvent;
use crate::scene::{Action, File, if_set};

pub(crate) trait Simulation {
    /// Takes the step that ends at `tick` and `time`, and adds its events.
    fn step(&mut self, tick: usize, time: f64, events: &mut Vec<TimedEvent>) -> Result<()>;

    /// Carries out a command, and returns its answer if it has one.
    fn apply(&mut self, action: &Action) -> Result<Option<Info>>;

    /// Every path that can be probed, but for those of pieces that are yet to come off.
    fn quantities(&self) -> Vec<String>;

    /// Reads `"<name>.<quantity>"`. It is NaN for an object that is not there.
    fn probe(&self, path: &str) -> Result<f32>;

    /// Checks that `name` is something that can have the `event`.
    fn check_emitter(&self, name: &str, event: &str) -> Result<()>;

    fn info(&self) -> Result<Info>;

    /// A hash of the bits of every position and velocity.
    fn hash(&self) -> Result<u64>;

    /// Everything that there is to see.
    fn draw(&self) -> Vec<Figure>;

    /// Hands the world over to a player.
    fn into_playground(self: Box<Self>) -> Result<Box<dyn Playground>>;
}

pub(crate) fn build(file: &File, dt: f32) -> Result<Box<dyn Simulation>> {
    let flat = if_set(&file.dim, |&dim| match dim {
        2 | 3 => Ok(dim == 2),
        _ => Err(Fault::invalid("dim", dim, "2 or 3")),
    })?;
    Ok(match flat {
        Some(true) => Box::new(dim2::Sim::build(file, dt)?),
        _ => Box::new(dim3::Sim::build(file, dt)?),
    })
}
