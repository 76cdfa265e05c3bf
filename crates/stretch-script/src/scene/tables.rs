//! The tables that describe a world. Keys are named as the Rust builder methods are.
//!
//! The keys of an object that are not listed here are its [`Settings`]. `conform` has refused all others.

use serde::Deserialize;

use super::Settings;

/// A vector, of a length that has yet to be checked.
pub type Coords = Vec<f32>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GravityTable {
    pub uniform: Option<Coords>,
    #[serde(default)]
    pub attractors: Vec<AttractorTable>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AttractorTable {
    pub center: Coords,
    pub radius: f32,
    pub surface_gravity: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodyTable {
    pub name: Option<String>,
    #[serde(default)]
    pub kind: BodyKind,
    pub position: Option<Coords>,
    pub rotation: Option<Angular>,
    pub velocity: Option<Coords>,
    pub angular_velocity: Option<Angular>,
    pub mass: Option<f32>,
    pub damping: Option<f32>,
    pub gravity_scale: Option<f32>,
    pub can_sleep: Option<bool>,
    pub shape: Option<ShapeTable>,
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    pub sensor: Option<bool>,
    pub collision_groups: Option<GroupsTable>,
    pub solver_groups: Option<GroupsTable>,
}

/// The defaults of a body's material.
impl BodyTable {
    /// In kg.
    pub const MASS: f32 = 1.0;
    pub const FRICTION: f32 = 0.5;
    pub const RESTITUTION: f32 = 0.0;
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    #[default]
    Dynamic,
    Fixed,
    Kinematic,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected an angle in 2D, or a vector (axis × angle) in 3D")]
pub enum Angular {
    Angle(f32),
    Vector(Coords),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ShapeTable {
    Ball(f32),
    Cuboid(Coords),
    Capsule(Coords),
    Cylinder(Coords),
    Cone(Coords),
    Halfspace(Coords),
    RoundCuboid { half_extents: Coords, radius: f32 },
    ConvexHull(Vec<Coords>),
    Polyline(Vec<Coords>),
    Trimesh { vertices: Vec<Coords>, triangles: Vec<Vec<u32>> },
    Heightfield { heights: Heights, scale: Coords },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a list of heights in 2D, or a list of such rows in 3D")]
pub enum Heights {
    Row(Vec<f32>),
    Grid(Vec<Vec<f32>>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JointTable {
    pub name: Option<String>,
    pub kind: JointKind,
    pub a: String,
    pub b: String,
    pub at: Option<Coords>,
    pub axis: Option<Coords>,
    pub break_force: Option<f32>,
    pub break_torque: Option<f32>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JointKind {
    Ball,
    Hinge,
    Fixed,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChainTable {
    pub name: Option<String>,
    pub from: Option<Coords>,
    pub to: Option<Coords>,
    pub segments: Option<usize>,
    pub through: Option<Vec<Coords>>,
    pub a: Option<String>,
    pub b: Option<String>,
    #[serde(default)]
    pub fix_from: bool,
    #[serde(default)]
    pub fix_to: bool,
    pub mass: Option<f32>,
    pub radius: Option<f32>,
    pub axis: Option<Coords>,
    pub limits: Option<Vec<f32>>,
    pub motor: Option<MotorTable>,
    pub collide_neighbours: Option<bool>,
    pub damping: Option<f32>,
    pub friction: Option<f32>,
    pub gravity_scale: Option<f32>,
    pub substeps: Option<usize>,
    pub break_force: Option<f32>,
    pub break_torque: Option<f32>,
    pub collision_groups: Option<GroupsTable>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MotorTable {
    pub hinge: usize,
    pub speed: f32,
    pub max_torque: f32,
}

#[derive(Clone, Debug, Deserialize)]
pub struct LinkTable {
    pub name: Option<String>,
    pub at: Option<f64>,
    pub a: Option<String>,
    pub b: Option<String>,
    pub anchor_a: Option<Coords>,
    pub anchor_b: Option<Coords>,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Clone, Debug, Deserialize)]
pub struct RopeTable {
    pub name: Option<String>,
    pub at: Option<f64>,
    pub from: Coords,
    pub to: Coords,
    #[serde(default)]
    pub via: Vec<Coords>,
    pub a: Option<String>,
    pub b: Option<String>,
    #[serde(default)]
    pub fix_from: bool,
    #[serde(default)]
    pub fix_to: bool,
    #[serde(default)]
    pub clamp_from: bool,
    #[serde(default)]
    pub clamp_to: bool,
    #[serde(default)]
    pub keep_shape: bool,
    pub rest_shape: Option<Vec<Coords>>,
    pub twist: Option<f32>,
    #[serde(flatten)]
    pub settings: Settings,
}

/// A `[[grip]]` or a `[[guide]]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GripTable {
    pub name: Option<String>,
    pub rope: String,
    pub at: Option<f64>,
    pub on: Option<String>,
    pub anchor: Option<Coords>,
    pub mass: Option<f32>,
    pub velocity: Option<Coords>,
    pub stands_for: Option<String>,
    pub distance: Option<f32>,
    pub reach: Option<f32>,
    pub friction: Option<f32>,
    pub brake: Option<f32>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ClothTable {
    pub name: Option<String>,
    pub at: Option<f64>,
    pub nu: Option<usize>,
    pub nv: Option<usize>,
    pub spacing: Option<f32>,
    pub tube: Option<bool>,
    pub mesh: Option<MeshTable>,
    pub grain: Option<Coords>,
    pub uvs: Option<Vec<Vec<f32>>>,
    pub origin: Option<Coords>,
    pub u: Option<Coords>,
    pub v: Option<Coords>,
    pub pinned: Option<PinsTable>,
    pub attach: Option<String>,
    #[serde(default)]
    pub pin_to: Vec<PinTable>,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "`pinned` must be \"top\", \"corners\" or a list of indices from 0 up"
)]
pub enum PinsTable {
    Named(PinsName),
    Indices(Vec<usize>),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PinsName {
    Top,
    Corners,
}

/// A `[[soft_body]]` or a `[[solid]]`.
#[derive(Clone, Debug, Deserialize)]
pub struct SoftBodyTable {
    pub name: Option<String>,
    pub at: Option<f64>,
    pub center: Option<Coords>,
    pub radius: Option<f32>,
    pub half_extents: Option<Coords>,
    pub mesh: Option<MeshTable>,
    /// Only a solid has them.
    pub cells: Option<CellsTable>,
    pub angular_velocity: Option<Angular>,
    pub velocity: Option<Coords>,
    #[serde(default)]
    pub pin_inside: Vec<RegionTable>,
    #[serde(default)]
    pub pin_to: Vec<PinTable>,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CellsTable {
    pub vertices: Vec<Coords>,
    pub corners: Vec<Vec<u32>>,
}

/// A shape whose particles are pinned.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RegionTable {
    pub shape: ShapeTable,
    pub position: Option<Coords>,
    pub rotation: Option<Angular>,
    pub on: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PinTable {
    pub index: usize,
    pub on: Option<String>,
    pub anchor: Option<Coords>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "`mesh` must be the path of an OBJ file, or a table with `vertices` and `faces`"
)]
pub enum MeshTable {
    File(String),
    Inline { vertices: Vec<Coords>, faces: Vec<Vec<u32>> },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GustsTable {
    pub strength: f32,
    pub period: f32,
    #[serde(default)]
    pub seed: u64,
}

/// Groups by their numbers, from 1 to 32. A list that is left out has them all.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupsTable {
    pub memberships: Option<Vec<u32>>,
    pub filter: Option<Vec<u32>>,
}
