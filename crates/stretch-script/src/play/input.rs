//! What passes between a player and a world.

use rapier_stretch::{Cost, Profile, SettingValue};

use super::{Figure, Stroke, Vec3};
use crate::error::Result;
use crate::scene::{BodyTable, File};
use crate::sim::Simulation;

/// Something that a player does.
#[derive(Clone, Debug)]
pub enum Input {
    /// Takes hold of the named thing at a point, in m, if it can be moved.
    Grab(String, Vec3),
    /// Leads what is held towards a point, in m.
    Drag(Vec3),
    /// Lets go of what is held, which keeps its speed.
    Drop,
    /// Cuts every link, rope and cloth that the stroke crosses.
    Cut(Stroke),
    /// Makes the named thing the climber if it is a dynamic body or a grip, or puts the winch on it
    /// if it is a rope.
    Steer(String),
    /// Sets the climber's speed up its rope, in m/s. Zero gives its grip back the mode that it had.
    Climb(f32),
    /// Sets the acceleration with which the climber pumps, in m/s².
    Swing(Vec3),
    /// The climber lets go of its rope, or else catches the nearest one.
    ToggleGrip,
    /// Sets the speed at which the winch pays out, in m/s.
    Reel(f32),
    /// Replaces the wind.
    Wind(Breeze),
    /// Switches the named capability on or off.
    Enable(&'static str, bool),
}

/// A wind that is the same everywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Breeze {
    /// Its mean, in m/s.
    pub velocity: Vec3,
    /// The strength of its gusts, as a share of its speed.
    pub gusts: f32,
}

/// The state of a world and of its controls.
#[derive(Clone, Debug)]
pub struct Status {
    /// Whether the scene is 2D.
    pub flat: bool,
    /// The scene's units of length in a metre.
    pub length_unit: f32,
    /// The world's gravity, in m/s².
    pub gravity: Vec3,
    /// The wind. Its `gusts` are the file's or the player's, and do not follow timed commands.
    pub breeze: Breeze,
    /// Each capability, and whether it is on.
    pub capabilities: Vec<(&'static str, bool)>,
    /// What the `stretch` capability's latest step cost.
    pub profile: Profile,
    /// The point that is being dragged.
    pub held: Option<Vec3>,
    /// The body or grip that is steered.
    pub climber: Option<String>,
    /// The rope that is reeled.
    pub winch: Option<String>,
}

/// A world of either dimension, in a player's hands.
pub(crate) trait Playground {
    fn sim(&self) -> &dyn Simulation;

    fn sim_mut(&mut self) -> &mut dyn Simulation;

    /// Takes from the file that the world was built from its gusts, a climber and a winch.
    fn adopt(&mut self, file: &File) -> Result<()>;

    fn input(&mut self, input: Input) -> Result<()>;

    /// Changes a setting of the named link, rope, cloth or soft body, if that is in the world.
    fn retune(&mut self, name: &str, key: &str, value: SettingValue) -> Result<()>;

    /// The value in effect of a setting of the named object, if that is in the world.
    fn setting(&self, name: &str, key: &str) -> Option<SettingValue>;

    /// Gives a body the material of its table.
    fn retune_body(&mut self, table: &BodyTable) -> Result<()>;

    /// Applies the inputs that last.
    fn before_step(&mut self) -> Result<()>;

    fn status(&self) -> Status;

    /// What each object with a name cost in the latest step.
    fn costs(&self) -> Vec<(&str, Cost)>;

    fn figures(&self) -> Vec<Figure>;

    /// The strain at each point of a link, a rope or a cloth.
    fn strains(&self, name: &str) -> Option<Vec<f32>>;
}
