//! Ropes, and the bodies that they move.

use serde::{Deserialize, Serialize};

use super::{Anchor, DIM, Easing, Handle, Label, Point, Pose, Settings, SleepState, Vector};
use crate::RopeSetting;

#[derive(Serialize, Deserialize)]
pub struct Rope {
    pub label: Label,
    pub settings: Settings<RopeSetting, RopeBasis>,
    pub chain: Chain,
    /// The positions that the game reads.
    pub points: Vec<Vector>,
    pub yielded: bool,
    pub recoiling: [bool; 2],
    pub faulted: bool,
    pub slumber: SleepState,
    pub contacts: Contacts,
    /// Memory.
    pub footholds: Vec<RopeFrictionAnchor>,
    pub work: super::Account,
    pub unsettled: u32,
}

#[derive(Serialize, Deserialize)]
pub struct RopeBasis {
    pub length_unit: f32,
    pub length: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Chain {
    pub material: Material,
    pub detail: Detail,
    pub nodes: Vec<Node>,
    pub segments: Vec<Segment>,
    pub plastic: f64,
    /// Memory.
    pub previous_substep: Option<f64>,
    #[serde(default)]
    pub shift: Shift,
    #[serde(default)]
    pub surplus: Easing,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rod: Option<Box<Rod>>,
}

/// A unit quaternion's x, y, z and w, also in 2D.
pub type Frame = [f64; 4];

#[derive(Serialize, Deserialize)]
pub struct Rod {
    pub material: RodMaterial,
    /// Shares of the way along it, each with the sum of the turns at rest up to there.
    pub shape: Vec<(f64, [f64; 3])>,
    pub origin: f64,
    pub extent: f64,
    pub fullness: Option<f64>,
    pub sections: Vec<RodSection>,
    pub hinges: Vec<RodHinge>,
    pub respite: f64,
}

#[derive(Serialize, Deserialize)]
pub struct RodMaterial {
    pub twisting: f64,
    pub lag: f64,
    pub gyration: f64,
    pub radius: f64,
    pub taper: f64,
    pub yield_moment: Option<f64>,
    pub hardening: f64,
    pub break_moment: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct RodSection {
    pub frame: Frame,
    /// As for a node's motion.
    pub spin: [[f64; 1]; 3],
}

#[derive(Serialize, Deserialize)]
pub struct RodHinge {
    pub set: [f64; 3],
    pub strain_rate: [f64; 3],
    /// Memory.
    pub softening: f64,
    pub mean_moment: Point,
    pub previous: Frame,
}

#[derive(Serialize, Deserialize)]
pub struct Clamp {
    pub local: Frame,
    pub frame: Frame,
    pub turning: [f64; 3],
}

/// How the distances along a rope have changed since its ties last followed them.
#[derive(Serialize, Deserialize)]
pub struct Shift {
    pub scale: f64,
    pub offset: f64,
    pub clipped: bool,
}

impl Default for Shift {
    fn default() -> Self {
        Self { scale: 1.0, offset: 0.0, clipped: false }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Material {
    pub rigidity: f64,
    pub bending: f64,
    pub lag: f64,
    pub keeps_damping: bool,
    pub density: f64,
    pub drag: f64,
    pub windage: f64,
    pub rod: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Detail {
    pub spacing: f64,
    pub segments: u32,
    pub closest: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub position: Point,
    pub previous: Point,
    /// The velocity, and the mean velocity and acceleration over the latest substep.
    pub motion: [Point; 3],
    /// The same for the rope that runs through it.
    pub flow: [[f64; 1]; 3],
    pub role: Role,
    pub knotted: bool,
    /// Memory.
    pub touch: Option<NodeContact>,
}

#[derive(Serialize, Deserialize)]
pub struct Segment {
    pub built: f64,
    pub tension: f64,
    pub mean_tension: f64,
    pub strain: f64,
    pub strain_rate: f64,
}

#[derive(Serialize, Deserialize)]
pub enum Role {
    Loose,
    Seat,
    Held(Box<Hold>),
}

#[derive(Serialize, Deserialize)]
pub struct Hold {
    pub support: Support,
    pub passage: Passage,
    pub grip: Option<Grip>,
    pub gap: Point,
    pub pull: Point,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clamp: Option<Clamp>,
}

#[derive(Serialize, Deserialize)]
pub enum Support {
    Point { from: Point, to: Point },
    Mass { mass: f64, force: Point },
    Anchor(Anchor),
}

#[derive(Serialize, Deserialize)]
pub enum Passage {
    Knot,
    Winch(Winch),
    Grip(GripMode),
}

#[derive(Serialize, Deserialize)]
pub struct Winch {
    pub speed: f32,
    pub max_force: Option<f32>,
    pub min_length: Option<f32>,
    pub max_length: Option<f32>,
    pub ratchet: bool,
}

#[derive(Serialize, Deserialize)]
pub enum GripMode {
    Hold,
    Climb { speed: f32 },
    Slide { friction: f32, brake: f32 },
}

#[derive(Serialize, Deserialize)]
pub struct Grip {
    pub handle: Handle,
    pub label: Label,
    pub ignored: Option<Handle>,
}

#[derive(Serialize, Deserialize)]
pub struct NodeContact {
    pub collider: Handle,
    pub normal: Point,
    pub gap: f64,
    pub load: f64,
    pub friction: f64,
    pub velocity: Point,
}

#[derive(Serialize, Deserialize)]
pub struct Contacts {
    pub released: Vec<Handle>,
    pub surveyed: bool,
    pub tally: Vec<ContactSum>,
}

#[derive(Serialize, Deserialize)]
pub struct ContactSum {
    pub collider: Handle,
    pub force: Point,
    pub weight: f64,
    pub position: Point,
    pub normal: Point,
}

/// Where a segment holds on to a facet of a cloth or a soft body.
#[derive(Serialize, Deserialize)]
pub struct RopeFrictionAnchor {
    pub place: (Facet, u32),
    pub slip: Point,
}

#[derive(Serialize, Deserialize)]
pub struct Facet {
    pub count: u32,
    pub corners: [Particle; DIM],
}

#[derive(Serialize, Deserialize)]
pub struct Particle {
    /// The place of its object among those that were solved with the rope.
    pub member: u32,
    pub index: u32,
}

/// A body that ropes hold or touch.
#[derive(Serialize, Deserialize)]
pub struct SolverBody {
    pub body: Handle,
    pub local_center: Vector,
    pub center: Point,
    /// Its linear and angular motion, as for a node, if only ropes held it.
    pub flight: Option<[[Point; 3]; 2]>,
    pub record: Record,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub left_at: Option<Pose>,
    pub means: [SpatialVector64; 2],
    pub pull: SpatialVector64,
    pub engaged: bool,
    pub restless: bool,
    pub group_mass: f64,
    pub calm_for: f32,
    #[serde(default)]
    pub unwritten: SpatialVector64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SpatialVector64 {
    pub linear: Point,
    pub angular: Point,
}
