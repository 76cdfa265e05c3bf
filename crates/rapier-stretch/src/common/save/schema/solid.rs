//! Solids.

use serde::{Deserialize, Serialize};

use super::{DIM, Drive, Label, Mesh, ParticleBody, Pin, Settings, Vector};
use crate::SoftSolidSetting;

#[derive(Serialize, Deserialize)]
pub struct Solid {
    pub label: Label,
    pub settings: Settings<SoftSolidSetting, SolidBasis>,
    /// Where the particles were as built. Those of the surface come first.
    pub rest: Vec<Vector>,
    pub cells: Vec<Cell>,
    pub swarm: ParticleBody,
    pub pins: Vec<(u32, Pin)>,
    pub drive: Drive,
    /// What is drawn. Its "particles" are the `embedded` points.
    pub mesh: Mesh,
    /// The corners of each point's cell, and its share of each.
    pub embedded: Vec<([u32; DIM + 1], [f32; DIM + 1])>,
    /// In s.
    pub since_yield: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Cell {
    pub corners: [u32; DIM + 1],
    /// Symmetric tensors in the cell's own frame: xx, xy, yy, xz, yz and zz.
    pub plastic_strain: [f32; 6],
    /// Memory: its strain in the latest substep, and the turn of that frame as a quaternion.
    pub strain: [f32; 6],
    pub rotation: [f32; 4],
}

#[derive(Serialize, Deserialize)]
pub struct SolidBasis {
    pub length_unit: f32,
    pub dimensions: u32,
    pub volume: f32,
    pub size: f32,
    pub stoutness: f32,
    pub can_fold: bool,
}
