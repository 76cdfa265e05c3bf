//! Cloth and soft bodies.

use serde::{Deserialize, Serialize};

use super::{
    ANG_DIM, Anchor, Bounds, DIM, Easing, Handle, Label, Pose, RotationParts, Settings, SleepState,
    Vector,
};
use crate::{ClothSetting, SoftShellSetting};

#[derive(Serialize, Deserialize)]
pub struct Cloth {
    pub label: Label,
    pub settings: Settings<ClothSetting, ClothBasis>,
    pub density: f32,
    /// `nu` and `nv`, unless it is a mesh.
    pub grid: Option<[u32; 2]>,
    /// Of a mesh: the particles in a row, and the warp of each triangle. With no warps, it has the default grain.
    pub columns: u32,
    pub warps: Vec<Vector>,
    /// Where the particles were as built.
    pub rest: Vec<Vector>,
    /// For each later particle, the one as built that it has split from.
    pub splits: Vec<u32>,
    pub torn: u32,
    pub mesh: Mesh,
    pub swarm: ParticleBody,
    pub pins: Vec<(u32, Pin)>,
    pub leash: Option<MaxDistances>,
    /// Of the latest step, for the forces on the pins.
    pub substep: f32,
    pub gravity: Vector,
    pub drift: Vector,
    pub common: Vector,
    /// How far the edges of a folded 2D net have gone limp, from 0 to 1.
    pub limpness: f32,
    pub frozen: bool,
    /// In s.
    pub since_tear: f32,
    /// Memory: how long it has been safe from tearing, in s, and whether it is solved as rigid for that.
    pub calm_for: f32,
    pub idles: bool,
    pub load: LoadMemory,
    /// Its ballast. With a ceiling, each particle has a charge.
    pub ceiling: f32,
    pub toe: f32,
    pub charges: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct ClothBasis {
    pub length_unit: f32,
    pub area: f32,
}

/// In kg, kg and J.
#[derive(Default, Serialize, Deserialize)]
pub struct LoadMemory {
    pub expected: f32,
    pub felt: f32,
    pub blow: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Pin {
    pub anchor: Anchor,
    pub target: Vector,
    pub left_at: Pose,
    pub pull: Option<Vector>,
    pub gap: Vector,
    #[serde(default)]
    pub easing: Easing,
}

/// Pose limits.
#[derive(Serialize, Deserialize)]
pub struct MaxDistances {
    pub from: Vec<Vector>,
    pub to: Vec<Vector>,
    /// None for a particle that is free.
    pub distances: Vec<Option<f32>>,
}

#[derive(Serialize, Deserialize)]
pub struct SoftBody {
    pub label: Label,
    /// Where the particles were as built.
    pub rest: Vec<Vector>,
    pub mesh: Mesh,
    pub swarm: ParticleBody,
    pub settings: Settings<SoftShellSetting, SoftBodyBasis>,
    pub edge_stiffness: f32,
    pub form: Option<ShapeMatching>,
    pub calming: f32,

    pub inflation: f32,
    /// The pressure of its gas so far.
    pub filling: Option<f32>,
    pub rest_volume: f32,
    pub volume: f32,
    pub pins: Vec<(u32, Pin)>,
    pub drive: Drive,
}

/// In N and N·m.
#[derive(Default, Serialize, Deserialize)]
pub struct Drive {
    pub force: Vector,
    pub torque: [f32; ANG_DIM],
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub collider: Handle,
    pub index: u32,
    pub normal: Vector,
}

#[derive(Serialize, Deserialize)]
pub struct SoftBodyBasis {
    pub length_unit: f32,
    pub radius: f32,
    pub is_mesh: bool,
}

/// The pull back to the form that it was built in.
#[derive(Serialize, Deserialize)]
pub struct ShapeMatching {
    pub frequency: f32,
    pub rotation: RotationParts,
}

/// What the game draws. The solver's faces follow from it.
#[derive(Serialize, Deserialize)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    /// The corners of one face after another.
    pub faces: Vec<u32>,
    /// For each face, whether it is wound clockwise. It may be empty.
    pub turned: Vec<bool>,
}

/// Its particle, the vertex as built that it is a copy of, its texture coordinates, and whether it is on a
/// crease.
pub type Vertex = (u32, u32, [f32; 2], bool);

/// The particles of a cloth or a soft body. Its five lists are by index.
#[derive(Serialize, Deserialize)]
pub struct ParticleBody {
    pub origin: Vector,
    /// Relative to `origin`, as `bounds` is.
    pub offsets: Vec<Vector>,
    pub velocities: Vec<Vector>,
    pub masses: Vec<f32>,
    /// What the game reads, now and a step earlier.
    pub positions: Vec<Vector>,
    pub previous: Vec<Vector>,
    pub bounds: Bounds,
    pub speed: f32,

    pub spacing: f32,

    pub faulted: bool,
    pub slumber: SleepState,
    /// Of the latest step, which a sleeping object goes on reporting.
    pub contacts: Vec<ParticleContact>,
    /// The rest is memory. This is how many particles lay on a solid.
    pub resting: u32,
    /// The force of the bodies on it, in N.
    pub burden: f32,
    /// The acceleration that ties gave a particle: as substeps are sized for, and latest.
    pub tugs: [f32; 2],
    /// The mass of the ropes and the bodies that it was solved with, in kg.
    pub tied_mass: f32,
    pub bodies: Vec<Handle>,
    /// Memory.
    pub pressed: Vec<Pressed>,
    pub entries: Vec<Entry>,
    /// The steps since the latest search for crossings, which found none.
    pub clear_for: u32,
    pub work: super::Account,
    pub footholds: Vec<(Pair, FrictionAnchor)>,
}

#[derive(Serialize, Deserialize)]
pub struct ParticleContact {
    pub collider: Handle,
    pub particle: u32,
    pub position: Vector,
    pub normal: Vector,
    pub force: Vector,
}

/// Two parts that touch, each by its particles.
pub type Pair = (PairKind, [[u32; DIM]; 2]);

#[derive(Serialize, Deserialize)]
pub enum PairKind {
    ParticleOnFace,
    EdgeOnEdge,
}

#[derive(Serialize, Deserialize)]
pub struct FrictionAnchor {
    pub weights: [[f32; DIM]; 2],
    pub apart: Vector,
}

#[derive(Serialize, Deserialize)]
pub struct Pressed {
    pub collider: Handle,
    pub slots: [u32; DIM],
    pub depth: f32,
    pub slip: Vector,
}
