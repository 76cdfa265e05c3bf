//! Cloth: a sheet of particles with stretch, shear and bending.

mod air;
mod builder;
mod fabric;
mod forces;
mod geodesic;
mod loose;
mod max_distances;
mod pattern;
mod pins;
#[cfg(feature = "serde")]
mod save;
mod solve;
mod split;
mod step;
mod strength;
mod tethers;
mod weave;

use std::collections::BTreeMap;

pub use builder::{ClothBuilder, Pins};

use super::common;
use crate::base::{Label, Result, check, check_effort, label_getters};
use crate::numerics::particles::{Air, Tethers};
use common::rapier::*;
use common::solver::xpbd::{Layout, ParticleBody, ParticleHit, particle_readings};
use fabric::Fabric;
use max_distances::MaxDistances;
use pins::Pin;
use step::Progress;

/// A sheet of particles; in 2D, a net in the plane.
///
/// In a grid, a particle's index is row · `nu` + column. A tear or a cut adds particles after those that
/// it was built with.
#[derive(Clone, Debug)]
pub struct Cloth {
    pub(crate) label: Label,
    pub(crate) body: ParticleBody,
    settings: Settings,
    fabric: Fabric,
    pins: BTreeMap<usize, Pin>,
    /// Of the latest step.
    latest: Progress,
    /// `None` when a tear or a change of pins has outdated them.
    tethers: Option<Tethers<DIM>>,
    max_distances: Option<MaxDistances>,
    /// `None` in a vacuum.
    air: Option<Air<DIM>>,
    pub(crate) layout: Layout<3>,
    /// The number of particles as built.
    built: usize,
    pieces: usize,
    pub(crate) stepped: bool,
}

#[derive(Clone, Copy, Debug)]
struct Settings {
    damping: f32,
    drag_coefficient: f32,
    lift_coefficient: f32,
    stretch_limit: Option<f32>,
    tear_strain: Option<f32>,
    tear_force: Option<f32>,
    self_collision: bool,
    substeps: Option<usize>,
    iterations: usize,
    priority: i32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            damping: 0.1,
            drag_coefficient: 1.2,
            lift_coefficient: 1.2,
            stretch_limit: None,
            tear_strain: None,
            tear_force: None,
            self_collision: false,
            substeps: None,
            iterations: 1,
            priority: 0,
        }
    }
}

impl Settings {
    fn can_tear(&self) -> bool {
        self.tear_strain.is_some() || self.tear_force.is_some()
    }

    fn checked(self) -> Result<Self> {
        check::non_negative("damping", self.damping)?;
        check::within("drag_coefficient", self.drag_coefficient, 0.0..=100.0)?;
        check::within("lift_coefficient", self.lift_coefficient, 0.0..=100.0)?;
        if let Some(ratio) = self.stretch_limit {
            let allowed = "a ratio from 1 to 1000, such as 1.05 for 5 %";
            check::require((1.0..=1e3).contains(&ratio), "stretch_limit", ratio, allowed)?;
        }
        check::positive_if_set("tear_strain", self.tear_strain)?;
        check::positive_if_set("tear_force", self.tear_force)?;
        check::substeps(self.substeps)?;
        check::within("iterations", self.iterations, 1..=256)?;
        Ok(self)
    }
}

/// Readings.
impl Cloth {
    fn new(
        label: Label,
        settings: Settings,
        fabric: Fabric,
        body: ParticleBody,
        layout: Layout<3>,
    ) -> Self {
        Self {
            label,
            body,
            settings,
            layout,
            max_distances: None,
            air: None,
            built: fabric.rest.len(),
            pieces: fabric.pieces(),
            fabric,
            pins: BTreeMap::new(),
            latest: Progress::default(),
            tethers: None,
            stepped: true,
        }
    }

    label_getters!();
    particle_readings!();

    /// The number of particles in a row of a grid. A mesh is one row.
    pub fn nu(&self) -> usize {
        self.fabric.weave.as_ref().map_or(self.built, |weave| weave.grid.nu)
    }

    /// The number of rows.
    pub fn nv(&self) -> usize {
        self.built / self.nu()
    }

    /// The triangles, as indices of particles. None spans a tear.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.fabric.triangles
    }

    /// The threads, as indices of particles: a grid's warp and weft edges, or all the edges of a mesh.
    /// One that a tear runs along is there twice.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.fabric.threads()
    }

    /// The strain of the most stretched thread.
    pub fn strain(&self) -> f32 {
        if self.is_faulted() {
            return 0.0;
        }
        self.fabric.worst_stretch(&self.body.particles, true) - 1.0
    }

    /// The number of edges that tears and cuts have opened.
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
