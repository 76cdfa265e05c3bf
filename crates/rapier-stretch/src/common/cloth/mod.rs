//! Cloth: a grid of particles with stretch, shear and bending.

mod builder;
mod fabric;
mod forces;
mod pins;
mod reach;
mod solve;
mod step;

use std::collections::BTreeMap;

pub use builder::{ClothBuilder, Pins};

use super::rapier::*;
use super::swarm::{Swarm, swarm_getters};
use crate::check;
use crate::error::Result;
use crate::label::{Label, label_getters};
use crate::particles::Tethers;
use fabric::{Fabric, THREADS};
use pins::Pin;
use step::Substep;

/// A sheet of particles; in 2D, a net in the plane. A particle's index is row · `nu` + column.
#[derive(Clone, Debug)]
pub struct Cloth {
    pub(super) label: Label,
    pub(super) swarm: Swarm,
    settings: Settings,
    fabric: Fabric,
    pins: BTreeMap<usize, Pin>,
    /// Of the latest step.
    latest: Option<Substep>,
    /// `None` when a tear or a change of pins has outdated them.
    tethers: Option<Tethers<DIM>>,
    triangles: Vec<[u32; 3]>,
    pieces: usize,
    pub(super) stepped: bool,
}

#[derive(Clone, Copy, Debug)]
struct Settings {
    damping: f32,
    stretch_limit: Option<f32>,
    tear_strain: Option<f32>,
    substeps: Option<usize>,
    iterations: usize,
    priority: i32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            damping: 0.1,
            stretch_limit: None,
            tear_strain: None,
            substeps: None,
            iterations: 1,
            priority: 0,
        }
    }
}

impl Settings {
    fn checked(self) -> Result<Self> {
        check::non_negative("damping", self.damping)?;
        if let Some(ratio) = self.stretch_limit {
            let allowed = "a ratio from 1 to 1000, such as 1.05 for 5 %";
            check::require((1.0..=1e3).contains(&ratio), "stretch_limit", ratio, allowed)?;
        }
        check::positive_if_set("tear_strain", self.tear_strain)?;
        check::substeps(self.substeps)?;
        check::within("iterations", self.iterations, 1..=256)?;
        Ok(self)
    }
}

/// Readings.
impl Cloth {
    fn new(label: Label, settings: Settings, fabric: Fabric, swarm: Swarm) -> Self {
        Self {
            label,
            swarm,
            settings,
            triangles: fabric.triangles(),
            fabric,
            pins: BTreeMap::new(),
            latest: None,
            tethers: None,
            pieces: 1,
            stepped: true,
        }
    }

    label_getters!();
    swarm_getters!();

    /// The number of particles in a row.
    pub fn nu(&self) -> usize {
        self.fabric.grid.nu
    }

    /// The number of rows.
    pub fn nv(&self) -> usize {
        self.fabric.grid.nv
    }

    /// The triangles to draw, as indices. None spans a tear.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The warp and weft edges that have not torn, as indices.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let edges = self.fabric.live_edges(&self.fabric.threads, THREADS);
        edges.map(|edge| edge.map(|index| index as u32))
    }

    /// The strain of the most stretched warp or weft edge.
    pub fn strain(&self) -> f32 {
        if self.is_faulted() || self.pieces == self.positions().len() {
            return 0.0;
        }
        self.fabric.worst_stretch(&self.swarm.particles, true) - 1.0
    }

    /// The number of warp and weft edges that have torn.
    pub fn torn(&self) -> usize {
        self.fabric.torn
    }

    /// The number of pieces that it is in.
    pub fn pieces(&self) -> usize {
        self.pieces
    }

    /// Its claim on the particle budget.
    pub fn priority(&self) -> i32 {
        self.settings.priority
    }

    /// Whether it fits in the particle budget. One that does not stands still.
    pub fn is_stepped(&self) -> bool {
        self.stepped
    }
}
