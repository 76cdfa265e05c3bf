//! Soft bodies: a closed skin of edges around a liquid or a gas.

mod builder;
mod cusps;
mod gas;
mod lattice;
#[cfg(feature = "serde")]
mod save;
mod settings;
mod shape_matching;
mod step;
mod volume;

pub use builder::SoftShellBuilder;

use super::common;
use crate::base::{Label, Result, SoftBodySettings, label_getters};
use common::rapier::*;
use common::solver::xpbd::{
    BulkStep, Deformable, Drive, Layout, ParticleBody, ParticleContact, ParticleHit, drive_methods,
    particle_readings, pin_methods,
};
use common::world::{Anchor, check_pose};
use gas::Gas;
use lattice::Lattice;
use shape_matching::ShapeMatching;
use volume::Volume;

/// A soft body: an elastic skin that keeps its volume (its area in 2D).
#[derive(Clone, Debug)]
#[doc(alias = "SoftBody")]
pub struct SoftShell {
    pub(crate) label: Label,
    /// A particle's slot is its index.
    pub(crate) body: ParticleBody,
    pub(crate) layout: Layout<DIM>,
    lattice: Lattice,
    /// A ball needs none.
    shape_matching: Option<ShapeMatching>,
    pub(crate) settings: SoftBodySettings,
    /// The rate at which motion that is not rigid dies away, in 1/s.
    calming: f32,

    /// The pressure in effect, on its way to the one that is set.
    inflation: f32,
    /// The same for `gas_pressure`.
    filling: Option<f32>,
    rest_volume: f32,
    volume: f32,
    pub(crate) drive: Drive,
    latest: BulkStep,
    interior: Volume,
}

impl SoftShell {
    label_getters!();
    particle_readings!();
    pin_methods!();
    drive_methods!();

    /// The skin, as indices: triangles in 3D and edges in 2D, anticlockwise seen from outside.
    pub fn faces(&self) -> &[[u32; DIM]] {
        &self.body.faces
    }

    /// Its volume in m³, or its area in m² in 2D.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Its volume, as a share of its volume at the start.
    pub fn volume_ratio(&self) -> f32 {
        self.volume / self.rest_volume
    }

    /// The pressure of its gas over the atmosphere's, in Pa, if it has a [`gas_pressure`](Self::gas_pressure). It rises as the
    /// body is squeezed.
    pub fn inner_pressure(&self) -> Option<f32> {
        self.gas().map(|gas| gas.pressure(self.volume))
    }

    /// The energy that its deformation stores, in J.
    pub fn elastic_energy(&self) -> f32 {
        if self.is_faulted() {
            return 0.0;
        }
        let edges = self.body.particles.gathered_edge_energy(&self.lattice.edges, 0.0) as f32;
        let form = self.shape_matching.as_ref().map_or(0.0, |form| {
            let scale = libm::powf(self.inflation, 1.0 / DIM as f32);
            form.energy(&self.body.particles, scale) * self.settings.mass()
        });
        edges + form + self.gas().map_or(0.0, |gas| gas.energy(self.volume))
    }

    /// Moves it at once, with its pins on world points: each point `x` goes to `motion * x`. It keeps its shape and gains no
    /// speed.
    pub fn teleport(&mut self, motion: Pose) -> Result<()> {
        self.carry(check_pose("motion", motion)?);
        self.body.carry_pins(motion);
        Ok(())
    }

    fn gas(&self) -> Option<Gas> {
        self.filling
            .map(|excess| Gas::new(&self.settings, excess, self.inflation * self.rest_volume))
    }
}
