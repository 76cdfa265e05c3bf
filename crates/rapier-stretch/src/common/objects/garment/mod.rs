//! Garments: cloth that is skinned to a skeleton.
//!
//! A [`Pattern`] is the mesh with its skin, and a [`Fabric`] the constraints that settings and paint make of it. Each step
//! skins the pattern, and lets a [`Drape`] simulate the particles about that pose. What shows is a blend of the two.

mod builder;
mod drape;
mod fabric;
mod guide;
mod layers;
mod outfit;
mod pattern;
#[cfg(feature = "serde")]
mod save;
mod scenery;
mod topology;
mod weights;

use std::sync::Arc;

pub use builder::GarmentBuilder;
pub(crate) use outfit::{Piece, step_outfit};
pub(crate) use pattern::{Pattern, Posed};

use super::common;
use crate::base::{
    ClothPreset, GarmentSettings, Label, Paint, Result, StateHasher, garment_setting_methods,
    label_getters,
};
use crate::numerics::particles::{Column, LaneWidth};
use common::animation::{Skeleton, Worn, worn_methods};
use common::rapier::*;
use drape::Drape;
use fabric::{Fabric, Paints};

/// A cloth that a [`Skeleton`] wears, such as a cape or a skirt. It follows its skin as far as its [paint](Paint) says, and
/// is kept out of the skeleton's colliders. It moves nothing else, and does not tear.
///
/// Draw it with a [`GarmentMesh`](super::common::GarmentMesh).
#[derive(Clone, Debug)]
pub struct Garment {
    pub(crate) label: Label,
    pub(crate) settings: GarmentSettings,
    pub(crate) worn: Worn,
    pub(crate) pattern: Arc<Pattern>,
    paints: Arc<Paints>,
    fabric: Arc<Fabric>,
    /// The skin in the latest step.
    posed: Posed,
    drape: Drape,
    /// From the skin to what shows, in local space.
    pub(crate) offsets: [Column; DIM],
    /// Where each particle shows in local space, at the start and at the end of the latest step.
    pub(crate) shown: [Vec<Vector>; 2],
    positions: Vec<Vector>,
}

impl Garment {
    label_getters!();
    worn_methods!();

    /// Where each vertex that it was built from is, in world space, in m.
    pub fn positions(&self) -> &[Vector] {
        &self.positions
    }

    /// Where the animation alone put each vertex in the latest step, in world space, in m.
    pub fn skinned_positions(&self) -> impl ExactSizeIterator<Item = Vector> {
        self.pattern.slots.iter().map(|&slot| {
            let offset = Vector::from_array(self.offsets.each_ref().map(|it| it[slot as usize]));
            self.worn.frame().pose.transform_point(self.shown[1][slot as usize] - offset)
        })
    }

    /// The vertices of each triangle, as it was built.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.pattern.design.triangles
    }

    /// The number of its particles. Vertices in one place share one.
    pub fn particles(&self) -> usize {
        self.pattern.topology.points.len()
    }

    /// The joint whose motion it feels as its wearer's.
    pub fn root(&self) -> usize {
        self.worn.mount.joint
    }

    /// The joints that move a vertex, with weights that sum to 1. It is empty for a vertex that the garment does not have.
    pub fn weights(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let design = &self.pattern.design;
        design
            .influences
            .get(vertex)
            .into_iter()
            .flatten()
            .map(|&(bone, weight)| (design.bones[bone as usize].0, weight))
    }

    /// The strain of its most stretched edge, leaving out those that are pinned at both ends.
    pub fn strain(&self) -> f32 {
        let (topology, shown) = (&self.pattern.topology, &self.shown[1]);
        let ends = topology.edges.iter().map(|edge| edge.ends.map(|end| end as usize));
        let free = ends.filter(|ends| ends.iter().any(|&end| self.fabric.inv_masses[end] > 0.0));
        free.map(|[a, b]| {
            shown[a].distance(shown[b]) / topology.points[a].distance(topology.points[b]) - 1.0
        })
        .fold(0.0, f32::max)
    }

    /// The value that each vertex was painted with, if any was.
    pub fn paint(&self, paint: Paint) -> Option<&[f32]> {
        self.paints.get(paint)
    }

    /// Gives each vertex a new value, from the next step on. This makes the constraints anew, so it is not for every frame.
    pub fn set_paint(&mut self, paint: Paint, values: impl IntoIterator<Item = f32>) -> Result<()> {
        let mut paints = Paints::clone(&self.paints);
        paints.set(paint, values.into_iter().collect());
        paints.check(self.positions.len())?;
        self.paints = Arc::new(paints);
        self.weave();
        Ok(())
    }

    /// It shows its skin.
    fn new(
        (label, settings): (Label, GarmentSettings),
        worn: Worn,
        pattern: Pattern,
        paints: Paints,
    ) -> Self {
        let fabric =
            Fabric::new(&pattern.topology, &paints.merged(&pattern), &settings, &worn.mount.cones);
        Self {
            label,
            settings,
            worn,
            posed: pattern.at_rest(),
            drape: Drape::new(&pattern, &fabric),
            offsets: Column::zeros_per_axis(pattern.topology.slots()),
            shown: [pattern.topology.points.clone(), pattern.topology.points.clone()],
            positions: vec![Vector::ZERO; pattern.slots.len()],
            pattern: Arc::new(pattern),
            paints: Arc::new(paints),
            fabric: Arc::new(fabric),
        }
    }

    fn weave(&mut self) {
        let paints = self.paints.merged(&self.pattern);
        self.fabric = Arc::new(Fabric::new(
            &self.pattern.topology,
            &paints,
            &self.settings,
            &self.worn.mount.cones,
        ));
        self.drape.take_on(&self.pattern, &self.fabric);
    }

    /// Blends what has been simulated with the skin.
    fn show(&mut self) {
        if self.worn.weight > 0.0 && !self.drape.offsets(self.worn.weight, &mut self.offsets) {
            self.worn.reset();
        }
        if self.worn.weight == 0.0 {
            self.offsets.iter_mut().for_each(|column| column.fill(0.0));
        }
        self.shown.swap(0, 1);
        self.posed.displace(&self.offsets, &mut self.shown[1]);
        self.place();
    }

    fn place(&mut self) {
        let (pose, shown) = (self.worn.frame().pose, &self.shown[1]);
        for (position, &slot) in self.positions.iter_mut().zip(&self.pattern.slots) {
            *position = pose.transform_point(shown[slot as usize]);
        }
    }

    fn skin(&mut self, skeleton: &Skeleton, lanes: LaneWidth) {
        self.pattern.pose(skeleton.stepped(), self.worn.frame(), &mut self.posed, lanes);
    }

    pub(crate) fn translate(&mut self, shift: Vector) {
        self.worn.motion.translate(shift);
        self.place();
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.floats(self.positions.iter().flat_map(Vector::to_array).chain([self.worn.weight]));
    }
}

/// Settings. A change takes effect in the next step. A bad value gives the error that the builder would, and changes
/// nothing.
impl Garment {
    garment_setting_methods!();

    fn settings(&self) -> GarmentSettings {
        self.settings
    }

    fn apply_settings(&mut self, new: GarmentSettings) {
        let old = std::mem::replace(&mut self.settings, new);
        if Fabric::material(&old) != Fabric::material(&new) {
            self.weave();
        }
    }
}
