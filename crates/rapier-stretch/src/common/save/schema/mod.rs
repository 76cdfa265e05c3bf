//! The newest format of saves, which is 2. **Format 1 is released, and shares every type that is not in
//! [`v1`], so no field's name, type or meaning may change.**
//!
//! It holds what each object is made of and how it moves, by the indices that users see. Constraints, slots
//! and caches are made anew on loading. Every number is finite. The little that the solvers remember from
//! step to step is here too, since a loaded game must go on bit for bit.
//!
//! What is marked *memory* may be ignored by a later solver, and the rest must be honoured. Loading checks a
//! save by the running release's rules, so no setting's range may narrow, and a grid must keep its triangles.
//!
//! A field that older saves lack needs `#[serde(default)]`. The first change after a release needs a new
//! format number, so that the release refuses the new saves. For a change that defaults cannot cover, keep the
//! old type as [`v1`] does, and convert it in `migrate`. Either way, add a fixture in `tests/saves`.

mod character;
mod link;
mod rope;
mod sheet;
mod solid;
pub mod v1;

use serde::{Deserialize, Serialize};

pub use character::*;
pub use link::*;
pub use rope::*;
pub use sheet::*;
pub use solid::*;

use super::common::rapier::{ANG_DIM, DIM};
use super::common::space::RotationParts;
use crate::SettingValue;

pub type Vector = [f32; DIM];
pub type Point = [f64; DIM];
/// An index and a generation, of ours or of Rapier's.
pub type Handle = [u32; 2];

/// The whole of a save. `dim` is read first, since the rest depends on it.
#[derive(Serialize, Deserialize)]
pub struct File {
    pub dim: usize,
    pub world: Census,
    /// The share of a step that `advance` owes.
    pub owed: f64,
    pub capabilities: Vec<Section>,
}

/// What the Rapier world had in it.
#[derive(Serialize, Deserialize)]
pub struct Census {
    /// With the bits of their positions.
    pub bodies: Vec<(Handle, [u32; DIM])>,
    pub colliders: Vec<Handle>,
    pub joints: Vec<Handle>,
}

#[derive(Serialize, Deserialize)]
pub struct Section {
    pub name: String,
    pub enabled: bool,
    #[serde(with = "serde_bytes")]
    pub state: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Stretch {
    pub step: u64,
    pub links: Vec<Slot<Link>>,
    pub ropes: Vec<Slot<Rope>>,
    /// The rope that each is on.
    pub grips: Vec<Slot<Handle>>,
    pub cloths: Vec<Slot<Cloth>>,
    pub soft_bodies: Vec<Slot<SoftBody>>,
    pub solids: Vec<Slot<Solid>>,
    pub characters: Characters,
    /// Memory.
    pub carriers: Vec<SolverBody>,
    pub ground: Ground,
    pub atmosphere: Atmosphere,
    pub particle_budget: u64,
    /// The cloths, the oldest first.
    pub queue: Vec<Handle>,
    pub effort: f32,
    pub work_limit: Option<u64>,
    pub max_rapier_substeps: u32,
    pub paused: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Slot<T> {
    pub generation: u32,
    pub item: Option<T>,
}

#[derive(Serialize, Deserialize)]
pub struct Atmosphere {
    pub wind: Vector,
    pub gusts: Option<Gusts>,
    /// The wind came from a function of the game's.
    pub function: bool,
    pub density: f32,
    pub time: f64,
    /// Where the origin is, in the frame that the wind was set in.
    #[serde(default)]
    pub origin: Point,
}

#[derive(Serialize, Deserialize)]
pub struct Gusts {
    pub strength: f32,
    pub period: f32,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Gravity {
    pub uniform: Vector,
    pub function: bool,
    pub attractors: Vec<Attractor>,
    pub changed: bool,
    /// Where the origin is, in the frame of the function.
    #[serde(default)]
    pub origin: Vector,
}

#[derive(Serialize, Deserialize)]
pub struct Attractor {
    pub center: Vector,
    pub radius: f32,
    pub surface_gravity: f32,
}

#[derive(Serialize, Deserialize)]
pub struct JointStrength {
    pub step: u64,
    pub joints: Vec<Watched>,
}

#[derive(Serialize, Deserialize)]
pub struct Watched {
    pub breakable: Breakable,
    pub load: JointLoad,
    pub steady: JointLoad,
}

#[derive(Serialize, Deserialize)]
pub struct Breakable {
    pub joint: Handle,
    pub name: Option<String>,
    pub break_force: Option<f32>,
    pub break_torque: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct JointLoad {
    pub force: f32,
    pub torque: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Label {
    pub name: Option<String>,
    pub user_data: u128,
}

/// The settings that an object has been given, and the facts that the defaults of the others depend on.
///
/// A setting and its value are written as in a command, so a new setting needs no change here.
#[derive(Serialize, Deserialize)]
pub struct Settings<Setting, Basis> {
    pub given: Vec<(Setting, SettingValue)>,
    pub basis: Basis,
}

#[derive(Serialize, Deserialize)]
pub enum Anchor {
    World(Vector),
    Body { body: Handle, local: Vector },
    Rope { rope: Handle, distance: f32 },
    Cloth { cloth: Handle, index: u32 },
    SoftShell { shell: Handle, index: u32 },
    SoftSolid { solid: Handle, index: u32 },
}

#[derive(Serialize, Deserialize)]
pub struct Groups {
    pub memberships: u32,
    pub filter: u32,
    /// One side's consent is enough.
    pub either: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Pose {
    pub translation: Vector,
    pub rotation: RotationParts,
}

#[derive(Serialize, Deserialize)]
pub struct Bounds {
    pub mins: Vector,
    pub maxs: Vector,
}

/// Memory: an object may always be woken.
#[derive(Serialize, Deserialize)]
pub struct SleepState {
    pub calm_for: f32,
    pub resting_at: Vec<Vector>,
    pub watch: Option<Watch>,
    pub bodies: Vec<Handle>,
    /// How many objects it was last stepped with: by contact, and by ties.
    pub company: [u32; 2],
}

/// If a later release takes fingerprints in another way, the object just wakes.
#[derive(Serialize, Deserialize)]
pub struct Watch {
    pub bed: WakeRegion,
    pub fingerprint: u64,
}

#[derive(Serialize, Deserialize)]
pub struct WakeRegion {
    pub bounds: Bounds,
    pub groups: Groups,
    #[serde(default)]
    pub solver_groups: Option<Groups>,
}

/// Memory: the work that an object expects, in operations, and the substeps that the limit has cut it to.
#[derive(Default, Serialize, Deserialize)]
pub struct Account {
    pub expected: u64,
    pub contacts: u64,
    pub rationed: u32,
}

/// A gap that is being closed, and its rate.
#[derive(Default, Serialize, Deserialize)]
pub struct Easing {
    pub gap: Point,
    pub rate: Point,
}
