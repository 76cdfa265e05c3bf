//! The tables of skeletons, garments and bone chains.

use std::collections::BTreeMap;

use rapier_stretch::Paint;
use serde::Deserialize;

use super::{Angular, Coords, MeshTable, Settings};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkeletonTable {
    pub name: Option<String>,
    pub at: Option<f64>,
    pub model: Option<String>,
    pub joints: Option<Vec<SkeletonJointTable>>,
    pub scale: Option<f32>,
    pub position: Option<Coords>,
    pub rotation: Option<Angular>,
    pub velocity: Option<Coords>,
    pub angular_velocity: Option<Angular>,
    pub clip: Option<String>,
    pub looped: Option<bool>,
    #[serde(default)]
    pub hide: Vec<String>,
    #[serde(default)]
    pub colliders: Vec<BoneColliderTable>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkeletonJointTable {
    pub name: String,
    pub parent: Option<String>,
    pub position: Coords,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoneColliderTable {
    pub from: String,
    pub to: Option<String>,
    pub radius: f32,
    pub to_radius: Option<f32>,
    pub offset: Option<Coords>,
    pub to_offset: Option<Coords>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct GarmentTable {
    pub name: Option<String>,
    pub at: Option<f64>,
    pub skeleton: String,
    pub mesh: MeshTable,
    pub render_mesh: Option<MeshTable>,
    pub scale: Option<f32>,
    pub translation: Option<Coords>,
    pub on_joint: Option<String>,
    pub weights_from: Option<String>,
    pub root: Option<String>,
    pub pins: Option<Vec<usize>>,
    pub pin_above: Option<f32>,
    #[serde(default)]
    pub paint: BTreeMap<String, PaintTable>,
    pub colliders: Option<Vec<usize>>,
    pub wind: Option<Coords>,
    #[serde(flatten)]
    pub settings: Settings,
}

/// A value for each vertex.
#[derive(Clone, Debug, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a paint must be a number, a list, a table with `from`, `to` and `values`, or one with `attribute` and `values`"
)]
pub enum PaintTable {
    Same(f32),
    Each(Vec<f32>),
    Gradient { from: Coords, to: Coords, values: [f32; 2] },
    Attribute { attribute: String, values: Option<[f32; 2]> },
}

impl GarmentTable {
    pub fn paints(&self) -> impl Iterator<Item = (Paint, &PaintTable)> {
        Paint::ALL.iter().filter_map(|&paint| Some((paint, self.paint.get(paint.name())?)))
    }
}

#[derive(Clone, Debug, Deserialize)]
pub struct BoneChainTable {
    pub name: Option<String>,
    pub at: Option<f64>,
    pub skeleton: String,
    pub root: String,
    pub colliders: Option<Vec<usize>>,
    pub wind: Option<Coords>,
    #[serde(flatten)]
    pub settings: Settings,
}
