//! The report that `stretch.info` gives.

/// The state of every object of a capability, in the order in which they are stepped.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Info {
    /// The links.
    pub links: Vec<TensionInfo>,
    /// The ropes.
    pub ropes: Vec<TensionInfo>,
    /// The cloths.
    pub cloths: Vec<ClothInfo>,
    /// The soft bodies.
    #[cfg_attr(feature = "serde-commands", serde(rename = "soft_bodies"))]
    pub soft_shells: Vec<SoftShellInfo>,
    /// The solids.
    #[cfg_attr(
        feature = "serde-commands",
        serde(rename = "solids", skip_serializing_if = "Vec::is_empty")
    )]
    pub soft_solids: Vec<SoftSolidInfo>,
    /// The garments.
    #[cfg_attr(feature = "serde-commands", serde(skip_serializing_if = "Vec::is_empty"))]
    pub garments: Vec<GarmentInfo>,
    /// The bone chains.
    #[cfg_attr(feature = "serde-commands", serde(skip_serializing_if = "Vec::is_empty"))]
    pub bone_chains: Vec<BoneChainInfo>,
    /// How the particle budget is spent.
    pub particles: ParticleCount,
    /// The number of SIMD lanes that cloth and soft bodies run on.
    pub lanes: usize,
}

/// The state of a link or a rope.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct TensionInfo {
    /// Its name.
    pub name: Option<String>,
    /// Its length now, in m.
    pub length: f32,
    /// The length at which it carries no force, in m.
    pub rest_length: f32,
    /// Its strain against the length as built.
    pub strain: f32,
    /// How much yielding has lengthened it, in m.
    pub plastic_set: f32,
    /// Its tension, in N. A rope's is taken at its `from` end.
    pub force: f32,
}

/// The state of a cloth.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ClothInfo {
    /// Its name.
    pub name: Option<String>,
    /// The number of its particles.
    pub particles: usize,
    /// Whether it fits in the particle budget.
    pub stepped: bool,
    /// The strain of its most stretched thread.
    pub strain: f32,
    /// The number of edges that tears and cuts have opened.
    pub torn: usize,
    /// The number of pieces that it is in.
    pub pieces: usize,
}

/// The state of a soft body.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SoftShellInfo {
    /// Its name.
    pub name: Option<String>,
    /// The number of its particles.
    pub particles: usize,
    /// Its volume (area in 2D), as a share of that at the start.
    pub volume_ratio: f32,
    /// The share of its `gas_pressure` that it gets. It is under 1 if it is too light to hold that.
    pub pressure_share: f32,
}

/// The state of a solid.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SoftSolidInfo {
    /// Its name.
    pub name: Option<String>,
    /// The number of its particles.
    pub particles: usize,
    /// The number of its cells.
    pub cells: usize,
    /// Its volume (area in 2D), as a share of that at the start.
    pub volume_ratio: f32,
    /// The strain of its most strained cell.
    pub strain: f32,
    /// The share of its `youngs_modulus` that it has. It is under 1 if it is too stiff for its cells.
    pub stiffness_share: f32,
    /// The same for its `viscosity`.
    pub viscosity_share: f32,
}

/// The state of a garment.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct GarmentInfo {
    /// Its name.
    pub name: Option<String>,
    /// The number of its particles.
    pub particles: usize,
    /// How much of the simulation shows, from 0 to 1.
    pub blend_weight: f32,
    /// The strain of its most stretched edge.
    pub strain: f32,
}

/// The state of a bone chain.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BoneChainInfo {
    /// Its name.
    pub name: Option<String>,
    /// The number of its joints.
    pub joints: usize,
    /// How much of the simulation shows, from 0 to 1.
    pub blend_weight: f32,
}

/// How the budget of cloth particles is spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde-commands", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ParticleCount {
    /// The most that may be stepped.
    pub budget: usize,
    /// The particles of all cloths and garments, as built.
    pub asked: usize,
    /// The particles of those that fit.
    pub stepped: usize,
}
