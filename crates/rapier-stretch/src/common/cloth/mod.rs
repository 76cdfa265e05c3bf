//! Cloth: a grid of particles with stretch, shear and bending.

mod builder;
mod fabric;
mod reach;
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

/// A sheet of particles; in 2D, a net in the plane. A particle's index is row · `nu` + column.
#[derive(Clone, Debug)]
pub struct Cloth {
    pub(super) label: Label,
    pub(super) swarm: Swarm,
    settings: Settings,
    fabric: Fabric,
    /// Where each pinned particle is to be at the end of the next step, in world space.
    pins: BTreeMap<usize, Vector>,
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
        self.longest_thread(true) / self.fabric.spacing - 1.0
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

    fn longest_thread(&self, with_pinned: bool) -> f32 {
        let [weft, warp] = &self.fabric.threads;
        let longest = |threads| self.swarm.particles.longest_edge(threads, with_pinned);
        longest(weft).max(longest(warp))
    }
}

/// Pins.
impl Cloth {
    /// The indices of the pinned particles, in order.
    pub fn pins(&self) -> impl ExactSizeIterator<Item = usize> {
        self.pins.keys().copied()
    }

    /// Holds a particle where it is, unless it is pinned already.
    pub fn pin(&mut self, index: usize) -> Result<()> {
        let slot = self.slot(index)?;
        if !self.pins.contains_key(&index) {
            self.pins.insert(index, self.positions()[index]);
            self.swarm.particles.set_inv_mass(slot, 0.0);
            self.tethers = None;
        }
        Ok(())
    }

    /// Lets a particle go with the velocity that its pin had, if it is pinned.
    #[doc(alias = "unpin")]
    pub fn release(&mut self, index: usize) -> Result<()> {
        let slot = self.slot(index)?;
        if self.pins.remove(&index).is_some() {
            self.swarm.particles.set_inv_mass(slot, 1.0 / self.fabric.mass_at(index));
            self.tethers = None;
        }
        Ok(())
    }

    /// Moves a pin to `position`, in m, in a straight line during the next step. A particle that is
    /// not pinned yet becomes so.
    pub fn move_pin(&mut self, index: usize, position: impl Into<Vector>) -> Result<()> {
        let position = check::vector("position", position.into())?;
        self.pin(index)?;
        self.pins.insert(index, position);
        Ok(())
    }

    fn slot(&self, index: usize) -> Result<usize> {
        let index = check::within("index", index, 0..=self.positions().len() - 1)?;
        Ok(self.swarm.slot(index))
    }
}
