//! The energy that a cloth stores.

use std::f32::consts::SQRT_2;

use super::Cloth;
use super::weave::{STAY, Weave};

impl Cloth {
    /// The energy of its stretch, shear and bending, in J. For threads with no `stretch_stiffness` it is an
    /// estimate, from how far the solver lets them give.
    pub fn elastic_energy(&self) -> f32 {
        if self.is_faulted() { 0.0 } else { self.energy_at(self.latest.h) }
    }

    /// The same, with substeps of `h`.
    pub(super) fn energy_at(&self, h: f32) -> f32 {
        let (fabric, particles) = (&self.fabric, &self.body.particles);
        let for_threads = h / fabric.firmness(&self.settings).sqrt();
        let mut energy = particles.gathered_edge_energy(&fabric.loose.threads, for_threads)
            + particles.gathered_edge_energy(&fabric.loose.diagonals, h)
            + particles.hinge_energy(&fabric.loose.hinges, h);
        if let Some(Weave { threads, diagonals, bends, .. }) = &fabric.weave {
            for way in 0..2 {
                energy +=
                    particles.edge_energy(&threads[way], (fabric.spacing, false), for_threads)
                        + particles.edge_energy(
                            &diagonals[way],
                            (fabric.spacing * SQRT_2, false),
                            h,
                        )
                        + particles.bend_energy(&bends[way], h);
            }
        }
        for stays in fabric.stays(&self.settings) {
            energy += particles.edge_energy(stays, (fabric.spacing * STAY as f32, true), h);
        }
        let tethers = match self.tethers.as_ref().or(self.latest.tethers.as_ref()) {
            Some(tethers) => particles.tether_energy(tethers, h),
            None => particles.tether_energy(&self.tie_tethers(), h),
        };
        (energy + tethers) as f32
    }
}
