//! Solids: elastic bodies that are filled with finite elements.

mod builder;
mod cage;
mod embedding;
mod fill;
mod material;
#[cfg(feature = "serde")]
mod save;
mod spectrum;
mod step;

pub use builder::SoftSolidBuilder;

use super::common;
use crate::base::{Label, Result, SolidSettings, label_getters, solid_setting_methods};
use crate::numerics::particles::Cells;
use cage::{Cage, Cell, Shape};
use common::rapier::*;
use common::solver::xpbd::{
    Deformable, Drive, ParticleBody, ParticleContact, ParticleHit, drive_methods,
    particle_readings, pin_methods,
};
use common::world::{Anchor, check_pose};
use embedding::Embedding;
use material::properties;
use spectrum::Spectrum;
use step::Progress;

/// An elastic solid, which bends, bulges and dents. It is filled with *cells*: tetrahedra, or in 2D triangles.
///
/// Its particles are the corners of the cells, and those on its surface come first. Draw it with a
/// [`SoftSolidMesh`](super::common::SoftSolidMesh), which has the surface that it was built from.
#[derive(Clone, Debug)]
#[doc(alias = "Solid")]
pub struct SoftSolid {
    pub(crate) label: Label,
    /// A particle's slot is its index.
    pub(crate) body: ParticleBody,
    pub(crate) layout: Embedding,
    pub(crate) settings: SolidSettings,
    pub(crate) drive: Drive,
    cage: Cage,
    elements: Cells<DIM>,
    spectrum: Spectrum,
    /// How long no cell has yielded for, in s.
    since_yield: f32,
    latest: Progress,
    has_warned: bool,
}

impl SoftSolid {
    label_getters!();
    particle_readings!();
    pin_methods!();
    drive_methods!();

    /// The particles at the corners of each cell.
    pub fn cells(&self) -> &[[u32; DIM + 1]] {
        &self.cage.cells
    }

    /// The surface of the cells, which is what collides: triangles in 3D and edges in 2D, anticlockwise seen from outside.
    pub fn faces(&self) -> &[[u32; DIM]] {
        &self.body.faces
    }

    /// The volume of its cells in m³, or their area in m² in 2D.
    pub fn volume(&self) -> f32 {
        self.volumes(self.positions()).map(f64::from).sum::<f64>() as f32
    }

    /// That, as a share of what it was at the start.
    pub fn volume_ratio(&self) -> f32 {
        self.volume() / self.volumes(&self.cage.rest).map(f64::from).sum::<f64>() as f32
    }

    /// How many cells are inside out. Only a crush or a hard blow does that, and they turn back when it ends.
    pub fn inverted_cells(&self) -> usize {
        self.volumes(self.positions()).filter(|&volume| volume <= 0.0).count()
    }

    /// The strain of its most strained cell, dents included: the root of the sum of the squares of the principal strains.
    pub fn strain(&self) -> f32 {
        self.greatest(|[strain, _]| strain).0
    }

    /// The same for the strain that yielding has left. It is zero if there is no dent.
    pub fn plastic_strain(&self) -> f32 {
        self.greatest(|[_, plastic]| plastic).0
    }

    /// The energy that its deformation stores, in J.
    pub fn elastic_energy(&self) -> f32 {
        if self.is_faulted() {
            0.0
        } else {
            self.elements.energy(&self.material().at_rest()) as f32
        }
    }

    /// Moves it at once, with its pins on world points: each point `x` goes to `motion * x`. It keeps its shape and gains no
    /// speed.
    pub fn teleport(&mut self, motion: Pose) -> Result<()> {
        self.carry(check_pose("motion", motion)?);
        self.body.carry_pins(motion);
        Ok(())
    }

    fn new(
        label: Label,
        settings: SolidSettings,
        (cage, shapes): (Cage, &[Shape]),
        body: ParticleBody,
        layout: Embedding,
    ) -> Self {
        let described = cage.cells.iter().zip(shapes).map(|(cell, shape)| {
            (
                &cell[..],
                std::array::from_fn(|k| shape.gradients[k + 1].to_array()),
                shape.stiff_volume(),
            )
        });
        Self {
            elements: Cells::new(&described.collect::<Vec<_>>()),
            spectrum: Spectrum::of(&cage, shapes),
            body: ParticleBody { inner: cage.rest.len() - cage.outer, is_repinned: true, ..body },
            label,
            layout,
            settings,
            cage,
            drive: Drive::default(),
            since_yield: step::YIELD_PAUSE,
            latest: Progress::default(),
            has_warned: false,
        }
    }

    /// Keeps its default `damping` in step with its pins. A bar that is held at one end swings far more slowly than a free one.
    fn measure_reach(&mut self) {
        if std::mem::take(&mut self.body.is_repinned) {
            let (middle, basis) =
                (self.cage.middle(self.body.pins.keys().copied()), &mut self.settings.basis);
            basis.stoutness = self.cage.stoutness(&self.body.faces, basis.volume, middle);
        }
    }

    fn volumes(&self, points: &[Vector]) -> impl Iterator<Item = f32> {
        self.cells().iter().map(|cell: &Cell| Shape::volume(cell.map(|it| points[it as usize])))
    }

    /// The most that `measure` makes of the sizes of any cell's two strains, and that cell.
    fn greatest(&self, measure: fn([f32; 2]) -> f32) -> (f32, usize) {
        let all =
            (0..self.cells().len()).map(|cell| (measure(self.elements.memory(cell).sizes()), cell));
        all.filter(|it| it.0.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }
}

/// Settings. A change takes effect in the next step, and wakes the solid. A bad value gives the error that the builder would,
/// and changes nothing.
impl SoftSolid {
    solid_setting_methods!();

    fn settings(&self) -> SolidSettings {
        self.settings
    }

    fn apply_settings(&mut self, new: SolidSettings) {
        let old = std::mem::replace(&mut self.settings, new);
        self.body.scale_masses(new.density() / old.density());
        self.body.set_properties(properties(&new));
    }
}
