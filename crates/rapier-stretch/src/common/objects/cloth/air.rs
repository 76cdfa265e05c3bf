//! The air on a cloth.

use super::Cloth;
use super::common::rapier::*;
use super::common::skin;
use super::common::world::{Atmosphere, Environment};
use super::fabric::Fabric;
use crate::numerics::particles::{Air, Particles};

/// The drag coefficient of a flag along the wind, on the area of one side. Its ripples make it
/// several times the skin friction of a flat plate.
const SKIN_DRAG: f32 = 0.06;
/// The number of triangles that the load of the wind is judged by.
const SAMPLES: usize = 32;
/// The normals are found again after this long, in s. Cloth flutters many times more slowly.
const NORMAL_LIFE: f32 = 1.0 / 250.0;

impl Cloth {
    /// About the mean acceleration, in m/s², with which the wind presses on the cloth while pins hold it.
    pub(super) fn wind_load(&self, environment: &Environment) -> f32 {
        let Some(air) = self.air.as_ref().filter(|_| !self.body.pins.is_empty()) else {
            return 0.0;
        };
        let triangles = self.triangles().iter().step_by(self.triangles().len().div_ceil(SAMPLES));
        let loads = triangles.map(|triangle| {
            let corners = triangle.map(|corner| self.positions()[corner as usize]);
            let wind = environment.atmosphere.wind_at(corners[0]) - self.latest.drift;
            wind.length() * wind.dot(skin::area_vector(&corners).normalize_or_zero()).abs()
        });
        air.drag / loads.len() as f32 * loads.sum::<f32>()
    }

    /// Samples the wind at each particle, for this step.
    pub(crate) fn feel_air(&mut self, atmosphere: &Atmosphere, unit: f32) {
        let per_drag = 0.5 * atmosphere.density / (unit * unit * unit) / self.fabric.density;
        if per_drag == 0.0 {
            self.air = None;
            return;
        }
        let air = self.air.get_or_insert_with(Air::default);
        air.grow(self.body.particles.slots());
        air.drag = per_drag * self.settings.drag_coefficient();
        air.lift = per_drag * self.settings.lift_coefficient();
        air.skin = per_drag * SKIN_DRAG.min(self.settings.drag_coefficient());
        air.fresh_for = 0.0;
        // In a wind exactly in its plane, a flat cloth would have no side to flutter to.
        let skewed = |wind: Vector| (wind + Vector::splat(1e-4 * wind.length())).into();
        if atmosphere.is_uniform() {
            return air.set_wind_everywhere(skewed(atmosphere.steady_wind()));
        }
        for (index, &position) in self.body.positions().iter().enumerate() {
            air.set_wind(self.body.slot(index), skewed(atmosphere.wind_at(position)));
        }
    }
}

impl Fabric {
    /// Lets the air act for `h` seconds. `slots` has the slot of each particle.
    pub fn blow(&self, air: &mut Air<DIM>, particles: &mut Particles<DIM>, slots: &[u32], h: f32) {
        air.grow(particles.slots());
        if air.fresh_for <= 0.0 {
            self.find_normals(air, particles, slots);
            air.fresh_for = NORMAL_LIFE;
        }
        air.fresh_for -= h;
        particles.apply_air(air, h);
    }

    fn find_normals(&self, air: &mut Air<DIM>, particles: &Particles<DIM>, slots: &[u32]) {
        air.clear_normals();
        for &triangle in &self.loose.triangles {
            let slots = self.triangles[triangle].map(|corner| slots[corner as usize] as usize);
            let normal = skin::area_vector(&slots.map(|slot| particles.position(slot).into()));
            slots.into_iter().for_each(|slot| air.add_normal(slot, normal.into()));
        }
        if let Some(weave) = &self.weave {
            particles.add_grid_normals(air, &weave.grid, &weave.slopes);
        }
    }
}
