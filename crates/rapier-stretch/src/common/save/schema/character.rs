//! Skeletons, garments and bone chains. *Local space* is that of a [`Mount`].

use serde::{Deserialize, Serialize};

use super::{DIM, Handle, Label, Settings, Slot, Vector};
use crate::{BoneChainSetting, GarmentSetting, Paint};

#[derive(Default, Serialize, Deserialize)]
pub struct Characters {
    pub skeletons: Vec<Slot<Skeleton>>,
    pub garments: Vec<Slot<Garment>>,
    pub bone_chains: Vec<Slot<BoneChain>>,
    pub viewpoint: Option<Vector>,
}

/// A matrix by its columns, and a translation.
pub type JointPose = ([Vector; DIM], Vector);
/// A velocity and a spin.
pub type Pace = (Vector, [f32; DIM * (DIM - 1) / 2]);

#[derive(Serialize, Deserialize)]
pub struct Skeleton {
    pub label: Label,
    pub parents: Vec<Option<u32>>,
    pub rest: Vec<JointPose>,
    pub colliders: Vec<BoneCollider>,
    /// The latest pose that was given, and the one that steps have reached. They are `lead` seconds apart.
    pub given: Vec<JointPose>,
    pub stepped: Vec<JointPose>,
    pub lead: f32,
    /// Memory, from here on.
    pub dt: f32,
    pub has_skipped: bool,
}

#[derive(Serialize, Deserialize)]
pub struct BoneCollider {
    pub joints: [u32; 2],
    pub offsets: [Vector; 2],
    pub radii: [f32; 2],
}

#[derive(Serialize, Deserialize)]
pub struct Worn {
    pub skeleton: Handle,
    pub mount: Mount,
    /// From local space to the world, at the start and at the end of the latest step.
    pub frames: [JointPose; 2],
    /// Memory: in that step, as it was felt and as it was.
    pub pace: Pace,
    pub seen: Pace,
    pub tracking: Tracking,
    pub wind: Vector,
    pub weight: f32,
    pub is_wanted: bool,
}

/// Local space has its origin at `joint`, and `axes` takes it to that joint's frame.
#[derive(Serialize, Deserialize)]
pub struct Mount {
    pub joint: u32,
    pub axes: [Vector; DIM],
    pub colliders: Vec<[Ball; 2]>,
    /// The same in the bind pose.
    pub cones: Vec<Cone>,
}

/// In the frame of its joint.
#[derive(Serialize, Deserialize)]
pub struct Ball {
    pub joint: u32,
    pub center: Vector,
    pub radius: f32,
}

/// In local space.
#[derive(Serialize, Deserialize)]
pub struct Cone {
    pub centers: [Vector; 2],
    pub radii: [f32; 2],
}

#[derive(Serialize, Deserialize)]
pub enum Tracking {
    Lost,
    Found,
    Steady,
}

#[derive(Serialize, Deserialize)]
pub struct Garment {
    pub label: Label,
    pub settings: Settings<GarmentSetting, GarmentBasis>,
    pub worn: Worn,
    pub design: Design,
    pub paints: Vec<(Paint, Vec<f32>)>,
    /// For each vertex, in local space.
    pub shown: Vec<Vector>,
    /// Present while it is simulated.
    pub drape: Option<Drape>,
}

#[derive(Serialize, Deserialize)]
pub struct GarmentBasis {
    pub length_unit: f32,
    pub area: f32,
    pub spacing: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Design {
    /// In local space.
    pub vertices: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex, places in `bones` with their weights.
    pub influences: Vec<Vec<(u32, f32)>>,
    /// Joints, each with the map from local space to its frame in the bind pose.
    pub bones: Vec<(u32, JointPose)>,
    /// From the space that the game gave the vertices in.
    pub to_local: JointPose,
}

/// In local space.
#[derive(Serialize, Deserialize)]
pub struct Drape {
    /// For each vertex: its position and its velocity, and its point and its normal in the pose that it is simulated about.
    pub vertices: Vec<[Vector; 4]>,
    /// Memory, from here on.
    pub cones: Vec<Cone>,
    pub growth: f32,
    pub glide_left: f32,
    pub speed: f32,
}

#[derive(Serialize, Deserialize)]
pub struct BoneChain {
    pub label: Label,
    pub settings: Settings<BoneChainSetting, BoneChainBasis>,
    pub worn: Worn,
    /// Each comes after its parent.
    pub bones: Vec<Bone>,
    /// For each bone in local space: its joint and its tail as animated, its tail and that one's velocity as simulated, and its
    /// tail as it shows.
    pub swings: Vec<[Vector; 5]>,
    /// Memory.
    pub cones: Vec<Cone>,
    /// In world space, of each bone's joint and of the first one's parent.
    pub poses: Vec<JointPose>,
    pub base: JointPose,
}

#[derive(Serialize, Deserialize)]
pub struct BoneChainBasis {
    pub length_unit: f32,
    pub length: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Bone {
    pub joint: u32,
    /// A place among the bones, and the share that this one has in that one's tail.
    pub parent: Option<u32>,
    pub share: f32,
    /// The tail of a bone with no child, in its joint's frame.
    pub tip: Option<Vector>,
    /// Memory, from here on.
    pub leverage: f32,
    pub rest_tail: Vector,
    pub squared_span: f32,
}
