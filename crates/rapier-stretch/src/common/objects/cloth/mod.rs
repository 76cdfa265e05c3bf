//! Cloth: a sheet of particles with stretch, shear and bending.

mod air;
mod bending;
mod builder;
mod energy;
mod fabric;
mod forces;
mod grain;
mod idling;
mod load;
mod loading;
mod loose;
mod material;
mod max_distances;
mod pattern;
mod pins;
#[cfg(feature = "serde")]
mod save;
mod settings;
mod solve;
mod split;
mod stays;
mod step;
mod strands;
mod strength;
mod substeps;
mod tear;
mod tethers;
mod unfolding;
mod weave;

pub use builder::{ClothBuilder, Pins};

use super::common;
use crate::base::{ClothSettings, Label, Result, label_getters};
use crate::numerics::particles::{Air, Tethers};
use common::rapier::*;
use common::solver::xpbd::{Layout, ParticleBody, ParticleContact, ParticleHit, particle_readings};
use fabric::Fabric;
use load::LoadMemory;
use loading::Loading;
use max_distances::MaxDistances;
use step::Progress;
use strength::{NodalStrains, RUNNING};

/// A sheet of particles; in 2D, a net in the plane.
///
/// In a grid, a particle's index is row · `nu` + column. A tear or a cut adds particles after those that
/// it was built with.
#[derive(Clone, Debug)]
pub struct Cloth {
    pub(crate) label: Label,
    pub(crate) body: ParticleBody,
    pub(crate) settings: ClothSettings,
    fabric: Fabric,
    /// Of the latest step.
    latest: Progress,
    /// `None` when a tear has outdated them. A change of pins does so too.
    tethers: Option<Tethers<DIM>>,
    max_distances: Option<MaxDistances>,
    /// How far the edges of a folded 2D net have gone limp, from 0 to 1.
    limpness: f32,
    load_memory: LoadMemory,
    loading: Loading,
    /// The time since it last tore, in s, for as long as that matters.
    since_tear: f32,
    /// How long it has been safe from tearing, in s, for as long as that matters.
    calm_for: f32,
    nodal_strains: NodalStrains,
    /// Whether it has said that it is softer than it is set to be.
    has_warned: bool,
    /// `None` in a vacuum.
    air: Option<Air<DIM>>,
    pub(crate) layout: Layout<3>,
    /// The number of particles as built.
    built: usize,
    pieces: usize,
    pub(crate) stepped: bool,
    pub(crate) frozen: bool,
}

/// Readings.
impl Cloth {
    fn new(
        label: Label,
        settings: ClothSettings,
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
            limpness: 0.0,
            load_memory: LoadMemory::default(),
            loading: Loading::default(),
            since_tear: RUNNING,
            calm_for: idling::RESPITE,
            nodal_strains: NodalStrains::default(),
            has_warned: false,
            air: None,
            built: fabric.rest.len(),
            pieces: fabric.pieces(),
            fabric,
            latest: Progress::default(),
            tethers: None,
            stepped: true,
            frozen: false,
        }
    }

    label_getters!();
    particle_readings!();

    /// The number of particles in a row of a grid or a tube. A mesh is one row. Like [`nv`](Self::nv) and
    /// [`spacing`](Self::spacing), it is read-only, since it decides which particles there are.
    pub fn nu(&self) -> usize {
        self.fabric.columns
    }

    /// The number of rows.
    pub fn nv(&self) -> usize {
        self.built / self.nu()
    }

    /// The distance between two neighbours of a grid at rest, or the length of a typical edge of a mesh, in m.
    pub fn spacing(&self) -> f32 {
        self.fabric.spacing
    }

    /// The triangles, as indices of particles. None spans a tear.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.fabric.triangles
    }

    /// The edges, as indices of particles: a grid's along its rows and columns, or all those of a mesh.
    /// One that a tear runs along is there twice.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.fabric.edges()
    }

    /// The strain of the most stretched thread. In a mesh it is measured along the grain, and not along the edges.
    pub fn strain(&self) -> f32 {
        if self.is_faulted() {
            return 0.0;
        }
        self.fabric.worst_stretch(&self.body.particles, true) - 1.0
    }

    /// For each particle, the strain of its most stretched thread, or 0 if all are slack. It is for colouring a cloth.
    pub fn particle_strains(&self) -> Vec<f32> {
        let mut strains = vec![0.0_f32; self.body.slots.len()];
        for thread in self.fabric.threads().take_while(|_| !self.is_faulted()) {
            let strain = self.strain_of(&thread);
            thread
                .corners
                .iter()
                .for_each(|&it| strains[it as usize] = strains[it as usize].max(strain));
        }
        strains
    }

    /// The number of edges that tears and cuts have opened.
    pub fn torn(&self) -> usize {
        self.fabric.torn
    }

    /// The number of pieces that it is in.
    pub fn pieces(&self) -> usize {
        self.pieces
    }

    /// Whether it fits in the particle budget and is not frozen. Otherwise it stands still.
    pub fn is_stepped(&self) -> bool {
        self.stepped
    }
}
