//! The elastic energy of constraints, for readings. A step never needs it.
//!
//! ```text
//! E = ½·C² / (compliance + h²·Σ wᵢ·|∇ᵢC|²)
//! ```
//!
//! The second term is what one pass in a substep of `h` gives way by. A rigid thread stores energy in that, as a
//! spring would.

use crate::numerics::particles::Particles;
use crate::numerics::particles::grid::{DEAD, Family};

impl<const D: usize> Particles<D> {
    /// Of the edges of a grid that are `rest` long. With `slack`, one that is shorter has none.
    pub fn edge_energy(&self, edges: &Family<2>, (rest, slack): (f32, bool), h: f32) -> f64 {
        let energy = |([a, b], compliance): ([usize; 2], f32)| {
            let excess = self.length_of([(a, -1.0), (b, 1.0)]) - rest;
            let excess = if slack { excess.max(0.0) } else { self.unbuckled(excess, rest) };
            self.energy_of(excess, [(a, 1.0), (b, 1.0)], compliance, h)
        };
        live(edges).map(energy).sum()
    }

    pub fn bend_energy(&self, bends: &Family<3>, h: f32) -> f64 {
        let energy = |([a, b, c], compliance): ([usize; 3], f32)| {
            let stencil = [(a, 1.0), (b, -2.0), (c, 1.0)];
            self.energy_of(self.length_of(stencil), stencil, compliance, h)
        };
        live(bends).map(energy).sum()
    }

    /// The `excess` length at which an edge that cannot buckle would hold as much energy. A buckled one pushes
    /// steadily.
    pub(super) fn unbuckled(&self, excess: f32, rest: f32) -> f32 {
        let most = self.buckling * rest;
        if excess < -most { (most * (-2.0 * excess - most)).sqrt() } else { excess }
    }

    /// `|Σ weight·x|`, for weights that add up to zero.
    pub(super) fn length_of<const K: usize>(&self, stencil: [(usize, f32); K]) -> f32 {
        let part = |axis: usize| {
            let x = &self.position[axis];
            stencil.iter().map(|&(slot, weight)| (x[slot] - x[stencil[0].0]) * weight).sum::<f32>()
        };
        (0..D).map(part).map(|x| x * x).sum::<f32>().sqrt()
    }

    /// Of one constraint that is off by `error`.
    pub(super) fn energy_of<const K: usize>(
        &self,
        error: f32,
        stencil: [(usize, f32); K],
        compliance: f32,
        h: f32,
    ) -> f64 {
        let mobility: f32 =
            stencil.iter().map(|&(slot, weight)| weight * weight * self.inv_mass[slot]).sum();
        let give = f64::from(compliance) + f64::from(mobility * h * h);
        if give > 0.0 { 0.5 * f64::from(error * error) / give } else { 0.0 }
    }
}

/// The slots and the compliance of each constraint of a family that is in use.
fn live<const K: usize>(family: &Family<K>) -> impl Iterator<Item = ([usize; K], f32)> {
    let all =
        family.runs.iter().flat_map(|run| (0..run.len).map(|i| run.starts.map(|start| start + i)));
    all.map(|slots| (slots, family.compliance[slots[0]]))
        .filter(|&(_, compliance)| compliance < DEAD)
}
