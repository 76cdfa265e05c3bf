//! The air on a cloth.

use super::super::rapier::*;
use super::super::skin;
use super::super::surroundings::Surroundings;
use super::Cloth;
use super::fabric::Fabric;
use crate::particles::{Air, Particles};

/// The drag coefficient of a flag along the wind, on the area of one side. Its ripples make it
/// several times the skin friction of a flat plate.
const SKIN_DRAG: f32 = 0.06;

impl Cloth {
    /// Samples the wind at each particle, for this step.
    pub(super) fn feel_air(&mut self, around: &Surroundings<'_>) {
        let unit = around.length_unit;
        let per_drag = 0.5 * around.atmosphere.density / (unit * unit * unit) / self.fabric.density;
        if per_drag == 0.0 {
            self.air = None;
            return;
        }
        let air = self.air.get_or_insert_with(Air::default);
        air.grow(self.swarm.particles.slots());
        air.drag = per_drag * self.settings.drag_coefficient;
        air.lift = per_drag * self.settings.lift_coefficient;
        air.skin = per_drag * SKIN_DRAG.min(self.settings.drag_coefficient);
        for (index, &position) in self.swarm.positions().iter().enumerate() {
            let wind = around.atmosphere.wind_at(position);
            // In a wind exactly in its plane, a flat cloth would have no side to flutter to.
            let wind = wind + Vector::splat(1e-4 * wind.length());
            air.set_wind(self.swarm.slot(index), wind.into());
        }
    }
}

impl Fabric {
    /// Lets the air act for `h` seconds. `slots` has the slot of each particle.
    pub fn blow(&self, air: &mut Air<DIM>, particles: &mut Particles<DIM>, slots: &[u32], h: f32) {
        air.grow(particles.slots());
        if !self.loose.triangles.is_empty() {
            air.clear_normals();
        }
        for &triangle in &self.loose.triangles {
            let slots = self.triangles[triangle].map(|corner| slots[corner as usize] as usize);
            let normal = skin::area_vector(&slots.map(|slot| particles.position(slot).into()));
            slots.into_iter().for_each(|slot| air.add_normal(slot, normal.into()));
        }
        particles.apply_air(air, self.weave.as_ref().map(|weave| (&weave.grid, &weave.slopes)), h);
    }
}
