//! The energy that a cloth stores.

use super::Cloth;
use super::common::rapier::*;
use super::strands::Strand;
use super::weave::STAY;

impl Cloth {
    /// The energy of its stretch, shear and bending, in J. For threads with no `stretch_stiffness` it is an
    /// estimate, from how far the solver lets them give.
    pub fn elastic_energy(&self) -> f32 {
        if self.is_faulted() { 0.0 } else { self.energy_at(self.latest.h) + self.ballast_energy() }
    }

    /// The same, with substeps of `h`.
    pub(super) fn energy_at(&self, h: f32) -> f32 {
        let (fabric, particles) = (&self.fabric, &self.body.particles);
        let moduli = fabric.stiffness.moduli();
        let of_strand = |strand: Strand| {
            let (share, h) =
                if fabric.is_elastic() { (self.reached(&strand), 0.0) } else { (1.0, h) };
            let compliance = 1.0 / (moduli[strand.way] * share * strand.area);
            particles.stretch_energy(self.stencil(&strand), strand.rest(), compliance, h)
        };
        let mut energy = fabric.strands().map(of_strand).sum::<f64>()
            + particles.gathered_edge_energy(&fabric.loose.slivers, h)
            + particles.hinge_energy(&fabric.loose.hinges, h);
        for bends in fabric.weave.iter().flat_map(|weave| &weave.bends) {
            energy += particles.bend_energy(bends, h);
        }
        for stays in fabric.stays() {
            energy += particles.limit_energy(stays, fabric.spacing * STAY as f32, h);
        }
        if !fabric.is_elastic() {
            energy += particles.stay_energy(&fabric.mesh_stays, h);
        }
        let tethers = match self
            .tethers
            .as_ref()
            .filter(|_| !self.body.is_repinned)
            .or(self.latest.tethers.as_ref())
        {
            Some(tethers) => particles.tether_energy(tethers, h),
            None => particles.tether_energy(&self.tie_tethers(), h),
        };
        (energy + tethers) as f32
    }

    /// The kinetic energy of its ballast, which the threads may hand back.
    fn ballast_energy(&self) -> f32 {
        let particles = &self.body.particles;
        let energy = |&slot: &u32| {
            let velocity = Vector::from(particles.velocity(slot as usize)) - self.latest.common;
            0.5 * particles.ballast(slot as usize) * velocity.length_squared()
        };
        self.body.slots.iter().take_while(|_| self.loading.ceiling > 0.0).map(energy).sum()
    }
}
