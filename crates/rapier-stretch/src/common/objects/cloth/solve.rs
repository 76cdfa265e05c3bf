//! One pass over the constraints of a cloth.

use std::f32::consts::SQRT_2;

use super::common::rapier::*;
use super::fabric::Fabric;
use super::weave::{STAY, Weave};
use crate::base::ClothSettings;
use crate::numerics::particles::{Family, Particles, Pass, Tethers};

/// The most passes in a substep that go into the stretch limit.
const MAX_LIMIT_PASSES: usize = 256;
/// The limit is given up when this many passes gain nothing.
const PATIENCE: usize = 16;

impl Fabric {
    /// Solves a substep of `h` that ends `elapsed` seconds after the tethers last followed their pins. Elastic fibres have
    /// pulled already. A mesh with rigid threads returns the longest weft or warp that it has met.
    pub fn solve(
        &self,
        particles: &mut Particles<DIM>,
        settings: &ClothSettings,
        (tethers, elapsed): (&Tethers<DIM>, f32),
        h: f32,
    ) -> Option<f32> {
        let mut longest = None;
        particles.solve_hinges(&self.loose.hinges, elapsed, h);
        particles.solve_gathered_edges(&self.loose.slivers, h);
        if self.is_elastic() {
            self.solve_runs(particles, |weave| weave.bends.each_ref().map(Pass::Bends), h);
            particles.solve_tethers(tethers, elapsed);
        } else {
            self.solve_shear_and_bending(particles, h);
            for pass in 0..settings.iterations() {
                if let [weft, warp] = self.stays() {
                    let limit = self.spacing * STAY as f32;
                    self.solve_runs(
                        particles,
                        |_| [weft, warp].map(|edges| Pass::Limits { edges, limit }),
                        h,
                    );
                }
                particles.solve_stays(&self.mesh_stays);
                particles.solve_tethers(tethers, elapsed);
                let met = self.solve_threads(
                    particles,
                    if pass == 0 { self.stiffness.shear } else { 0.0 },
                    h,
                );
                longest = longest.or(self.weave.is_none().then_some(met));
            }
        }
        if let Some(ratio) = settings.stretch_limit() {
            self.limit_stretch(particles, ratio);
        }
        longest
    }

    /// The longest substep in s in which one pass gives the bending its stiffness. At the end of a thread, a bend has the
    /// mobility of 7 particles. A mesh's bends overlap more, and need twice the margin.
    pub fn bending_substep(&self) -> f32 {
        let (bend, twist) = (self.stiffness.bend, self.stiffness.twist);
        match self.weave {
            Some(_) => self.spacing * (self.cell_mass() / (3.5 * bend).max(4.0 * twist)).sqrt(),
            None => 1.0 / self.loose.hinge_frequency,
        }
    }

    pub fn stays(&self) -> &[Family<2>] {
        self.weave
            .as_ref()
            .filter(|_| !self.is_elastic())
            .and_then(|weave| weave.stays.as_ref())
            .map_or(&[], |stays| stays)
    }

    /// The length of the most stretched thread, as a share of its rest length. Threads between two pins
    /// count only if `with_pinned`.
    pub fn worst_stretch(&self, particles: &Particles<DIM>, with_pinned: bool) -> f32 {
        let woven = self.weave.iter().flat_map(|weave| &weave.threads);
        let woven =
            woven.map(|threads| particles.longest_edge(threads, with_pinned) / self.spacing);
        woven.fold(particles.longest_fibre(&self.loose.fibres, with_pinned), f32::max)
    }

    fn solve_shear_and_bending(&self, particles: &mut Particles<DIM>, h: f32) {
        let (rest, buckling) = (self.spacing * SQRT_2, particles.buckling);
        let diagonal = |edges| Pass::Edges { edges, rest, buckling };
        self.solve_runs(
            particles,
            |Weave { bends, diagonals, .. }| {
                [
                    Pass::Bends(&bends[0]),
                    Pass::Bends(&bends[1]),
                    diagonal(&diagonals[0]),
                    diagonal(&diagonals[1]),
                ]
            },
            h,
        );
    }

    /// The `shear` of loose triangles is solved with their threads. Returns the longest of those.
    fn solve_threads(&self, particles: &mut Particles<DIM>, shear: f32, h: f32) -> f32 {
        let buckling = particles.buckling;
        let pass = |edges| Pass::Edges { edges, rest: self.spacing, buckling };
        self.solve_runs(particles, |weave| weave.threads.each_ref().map(pass), h);
        particles.solve_fibres(&self.loose.fibres, shear, h)
    }

    /// Makes passes over the weave, if there is one.
    fn solve_runs<'a, const N: usize>(
        &'a self,
        particles: &mut Particles<DIM>,
        passes: impl FnOnce(&'a Weave) -> [Pass<'a>; N],
        h: f32,
    ) {
        if let Some(weave) = &self.weave {
            particles.solve_runs(&weave.grid, &passes(weave), h);
        }
    }

    /// Shortens edges until none is past the limit, or the pins leave no way to.
    fn limit_stretch(&self, particles: &mut Particles<DIM>, ratio: f32) {
        // Aiming at the limit itself would approach it from above for ever.
        let aim = 1.0 + 0.5 * (ratio - 1.0);
        let (mut best, mut best_pass) = (f32::INFINITY, 0);
        for pass in 0..MAX_LIMIT_PASSES {
            let excess = self.worst_stretch(particles, false) - ratio;
            if excess < 0.99 * best {
                (best, best_pass) = (excess, pass);
            }
            if excess <= 0.0 || pass - best_pass >= PATIENCE {
                break;
            }
            let pass = |edges| Pass::Limits { edges, limit: self.spacing * aim };
            self.solve_runs(particles, |weave| weave.threads.each_ref().map(pass), 1.0);
            particles.limit_fibres(&self.loose.fibres, aim);
        }
    }
}
