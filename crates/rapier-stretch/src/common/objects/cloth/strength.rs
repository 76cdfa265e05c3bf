//! When a thread tears: past a strain, or under a load.

use super::Cloth;
use super::common::rapier::*;
use crate::numerics::particles::Pull;

/// No thread pulls harder than this many times what its extension alone would tell.
const STEEPEST: f32 = 1.25;

/// A thread that is past a limit.
pub(super) struct Overload {
    pub ends: [u32; 2],
    pub strain: f32,
    /// In N.
    pub tension: f32,
    /// As a multiple of the limit.
    severity: f32,
}

impl Cloth {
    /// The threads that should tear after a substep, the worst first.
    pub(super) fn overloads(&mut self) -> Vec<Overload> {
        if !self.is_overdrawn() && !self.may_be_overloaded() {
            return Vec::new();
        }
        let most_strain = self.settings.tear_strain().unwrap_or(f32::INFINITY);
        let most_tension =
            self.settings.tear_force().unwrap_or(f32::INFINITY) * self.fabric.spacing;
        let judge = |ends: [u32; 2]| {
            let (rest, length) = (self.fabric.rest_length(ends), self.length_of(ends));
            let tension = self.pull(rest).tension(length, self.inv_mass_of(ends));
            let strain = length / rest - 1.0;
            let severity = (strain / most_strain).max(tension / most_tension);
            (severity > 1.0 && strain.is_finite()).then_some(Overload {
                ends,
                strain,
                tension,
                severity,
            })
        };
        let mut overloads: Vec<_> = self.fabric.threads().filter_map(judge).collect();
        overloads.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        overloads
    }

    fn is_overdrawn(&self) -> bool {
        let stretch = || self.fabric.worst_stretch(&self.body.particles, true);
        self.settings.tear_strain().is_some_and(|strain| stretch() > 1.0 + strain)
    }

    /// Exact for the weave. The loose threads are screened by their strain.
    fn may_be_overloaded(&mut self) -> bool {
        let Some(force) = self.settings.tear_force() else { return false };
        let (most, pull) = (force * self.fabric.spacing, self.pull(self.fabric.spacing));
        let safe_strain = self.latest.safe_strain.unwrap_or_else(|| self.safe_strain(most));
        self.latest.safe_strain = Some(safe_strain);

        let particles = &self.body.particles;
        let mut woven = self.fabric.weave.iter().flat_map(|weave| &weave.threads);
        woven.any(|threads| particles.largest_tension(threads, pull) > most)
            || particles.worst_gathered_edge(&self.fabric.loose.threads, true) > 1.0 + safe_strain
    }

    /// The strain below which no loose thread pulls with `tension`.
    fn safe_strain(&self, tension: f32) -> f32 {
        let gives = self.fabric.loose.pairs.iter().map(|&ends| {
            let rest = self.fabric.rest_length(ends);
            self.pull(rest).give(self.inv_mass_of(ends)) / rest
        });
        gives.filter(|&give| give > 0.0).fold(f32::INFINITY, f32::min) * tension / STEEPEST
    }

    /// The law of a thread that stands for a strip one spacing wide.
    fn pull(&self, rest: f32) -> Pull {
        let (fabric, h) = (&self.fabric, self.latest.h);
        let firmness = fabric.firmness(&self.settings) * fabric.passes(&self.settings) as f32;
        let compliance = fabric.stiffness.stretch.map_or(0.0, |k| rest / (k * fabric.spacing));
        Pull { rest, compliance, inertial: h * h / firmness }
    }

    fn length_of(&self, ends: [u32; 2]) -> f32 {
        let [a, b]: [Vector; 2] = ends.map(|end| self.body.local(self.body.slot(end as usize)));
        a.distance(b)
    }

    fn inv_mass_of(&self, ends: [u32; 2]) -> f32 {
        ends.iter().map(|&end| self.body.particles.inv_mass(self.body.slot(end as usize))).sum()
    }
}
