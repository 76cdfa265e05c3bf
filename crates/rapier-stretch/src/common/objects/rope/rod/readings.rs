//! What can be read of a rod.

use super::Rod;
use super::common::objects::rope::Rope;
use super::common::rapier::*;
use super::common::world::narrow_angular;
use super::embedding::rotation_of;
use crate::base::{Result, StateHasher, girth};
use crate::numerics::rotation;

/// Its frames and its moments. A plain rope has none.
impl Rope {
    /// Whether it has frames. A clamp, a rest shape, a twist or any setting that is for rods gives it them, for good.
    pub fn has_frames(&self) -> bool {
        self.chain.rod.is_some()
    }

    /// The frame at each node, in world space. Its x axis points along the rod, and its y axis turns with the twist.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Rotation> {
        self.of_hinges(|rod, node| rotation_of(&self.chain.frame_at(rod, node)))
    }

    /// Its [frames](Self::frames), the share `alpha` of the way from the previous step to the latest.
    pub fn interpolated_frames(&self, alpha: f32) -> impl ExactSizeIterator<Item = Rotation> {
        self.of_hinges(move |rod, node| {
            let (previous, latest) = (&rod.hinges[node].previous, self.chain.frame_at(rod, node));
            rotation_of(&rotation::blended(previous, &latest, alpha.into()))
        })
    }

    /// At each node, the moment of the rod after it on the rod before it, in world space, in N·m. Its part along the
    /// rod is the torque, and the rest bends. Damping is included.
    pub fn moments(&self) -> impl ExactSizeIterator<Item = AngVector> {
        self.of_hinges(|rod, node| narrow_angular(rod.hinges[node].mean_moment))
    }

    /// The moment of the rod on the clamps at its `from` and `to` ends, about those ends, in N·m.
    pub fn end_moments(&self) -> [AngVector; 2] {
        [(0, 1.0), (self.chain.last_node(), -1.0)].map(|(end, sign)| {
            let rod = self.chain.rod.as_ref().filter(|_| self.chain.clamp(end).is_some());
            rod.map(|rod| narrow_angular(rod.hinges[end].mean_moment * sign)).unwrap_or_default()
        })
    }

    /// How far it is twisted from its shape at rest, from end to end, in radians. It is positive for a right-handed
    /// twist, and zero in 2D.
    pub fn twist(&self) -> f32 {
        self.of_hinges(|rod, node| self.chain.hinge_strain(rod, node).x).sum::<f64>() as f32
    }

    /// The sum of the angles by which yielding has bent or twisted it, in radians.
    pub fn plastic_bend(&self) -> f32 {
        self.of_hinges(|rod, node| rod.hinges[node].set.norm()).sum::<f64>() as f32
    }

    /// Its `radius` with the `taper`, at `distance` metres of unstretched rope from its `from` end, in m.
    pub fn radius_at(&self, distance: f32) -> Result<f32> {
        self.check_distance(distance).map(|_| self.tapered_radius(distance))
    }

    /// The same with no check.
    pub(crate) fn tapered_radius(&self, distance: f32) -> f32 {
        let built = f64::from(distance) / (1.0 + self.chain.plastic);
        let girth = |rod: &Rod| girth(rod.material.taper, rod.share_at(built)) as f32;
        self.collision.radius * self.chain.rod.as_deref().map_or(1.0, girth)
    }

    /// The energy of a rod's bending and twisting, in J.
    pub(crate) fn hinge_energy(&self) -> f64 {
        let energies = self.of_hinges(|rod, node| {
            let strain = self.chain.hinge_strain(rod, node);
            0.5 * rod
                .stiffness(node, self.chain.material.bending)
                .component_mul(&strain)
                .dot(&strain)
        });
        energies.sum()
    }

    /// The energy of a rod's spin about its own length, in J.
    pub(crate) fn spin_energy(&self) -> f64 {
        let sections = self.chain.rod.iter().flat_map(|rod| &rod.sections);
        sections.map(|section| 0.5 * section.inertia * section.spin.velocity.norm_squared()).sum()
    }

    /// Adds what a rod has beyond a rope to the state hash.
    pub(crate) fn hash_frames(&self, hasher: &mut StateHasher) {
        let Some(rod) = &self.chain.rod else { return };
        for section in &rod.sections {
            let parts = section.frame.coords.iter().chain(&section.spin.velocity);
            hasher.floats(parts.map(|&part| part as f32));
        }
        hasher.floats(rod.hinges.iter().flat_map(|hinge| &hinge.set).map(|&part| part as f32));
    }

    fn of_hinges<T: Default>(
        &self,
        read: impl Fn(&Rod, usize) -> T,
    ) -> impl ExactSizeIterator<Item = T> {
        let rod = self.chain.rod.as_deref().filter(|_| !self.faulted);
        let count = rod.map_or(0, |rod| rod.hinges.len());
        (0..count).map(move |node| rod.map(|rod| read(rod, node)).unwrap_or_default())
    }
}
