//! One pass over the constraints of a cloth.

use std::f32::consts::SQRT_2;

use super::common::rapier::*;
use super::fabric::Fabric;
use super::weave::{STAY, Weave};
use crate::base::ClothSettings;
use crate::numerics::particles::{Family, Particles, Pass, Tethers};

/// The share of its error that a rigid thread corrects in a pass, if it can tear. Corrected in full, an
/// overdrawn thread has all its stretch in the edges that are solved first, and tears far too soon.
const TEARABLE_FIRMNESS: f32 = 0.25;
/// The most passes in a substep that go into the stretch limit.
const MAX_LIMIT_PASSES: usize = 256;
/// The limit is given up when this many passes gain nothing.
const PATIENCE: usize = 16;

impl Fabric {
    /// Solves a substep of `h` that ends `elapsed` seconds after the tethers last followed their pins.
    pub fn solve(
        &self,
        particles: &mut Particles<DIM>,
        settings: &ClothSettings,
        (tethers, elapsed): (&Tethers<DIM>, f32),
        h: f32,
    ) {
        self.solve_shear_and_bending(particles, elapsed, h);
        for _ in 0..self.passes(settings) {
            if let [weft, warp] = self.stays(settings) {
                let limit = self.spacing * STAY as f32;
                self.solve_runs(
                    particles,
                    |_| [weft, warp].map(|edges| Pass::Limits { edges, limit }),
                    h,
                );
            }
            particles.solve_tethers(tethers, elapsed);
            self.solve_threads(particles, self.firmness(settings), h);
        }
        if let Some(ratio) = settings.stretch_limit() {
            self.limit_stretch(particles, ratio);
        }
    }

    /// Over the threads, in a substep. A second one over compliant threads would double their stiffness.
    pub fn passes(&self, settings: &ClothSettings) -> usize {
        if self.stiffness.stretch.is_none() { settings.iterations() } else { 1 }
    }

    pub fn firmness(&self, settings: &ClothSettings) -> f32 {
        if settings.can_tear() && self.stiffness.stretch.is_none() {
            TEARABLE_FIRMNESS
        } else {
            1.0
        }
    }

    /// A cloth that can tear has none: they would carry the load that should tear it.
    pub fn stays(&self, settings: &ClothSettings) -> &[Family<2>] {
        let stays = self.weave.as_ref().and_then(|weave| weave.stays.as_ref());
        stays.filter(|_| !settings.can_tear()).map_or(&[], |stays| stays)
    }

    /// The length of the most stretched thread, as a share of its rest length. Threads between two pins
    /// count only if `with_pinned`.
    pub fn worst_stretch(&self, particles: &Particles<DIM>, with_pinned: bool) -> f32 {
        let woven = self.weave.iter().flat_map(|weave| &weave.threads);
        let woven =
            woven.map(|threads| particles.longest_edge(threads, with_pinned) / self.spacing);
        woven.fold(particles.worst_gathered_edge(&self.loose.threads, with_pinned), f32::max)
    }

    fn solve_shear_and_bending(&self, particles: &mut Particles<DIM>, elapsed: f32, h: f32) {
        particles.solve_hinges(&self.loose.hinges, elapsed, h);
        particles.solve_gathered_edges(&self.loose.diagonals, 1.0, h);
        let (rest, buckling) = (self.spacing * SQRT_2, particles.buckling);
        let diagonal = |edges| Pass::Edges { edges, rest, firmness: 1.0, buckling };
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

    fn solve_threads(&self, particles: &mut Particles<DIM>, firmness: f32, h: f32) {
        let buckling = particles.buckling;
        let pass = |edges| Pass::Edges { edges, rest: self.spacing, firmness, buckling };
        self.solve_runs(particles, |weave| weave.threads.each_ref().map(pass), h);
        particles.solve_gathered_edges(&self.loose.threads, firmness, h);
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
            particles.limit_gathered_edges(&self.loose.threads, aim);
        }
    }
}
