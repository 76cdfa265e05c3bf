//! Splitting particles, for a cut or a tear. Every triangle stays whole.

use super::Cloth;
use super::common::collision::Blade;
use super::common::rapier::*;
use crate::base::Result;
use crate::base::operations::WEAVING;

/// Each half of a split particle gets at least this share of its mass.
const LEAST_SHARE: f32 = 0.1;

impl Cloth {
    /// Cuts the cloth where it crosses `blade`: a triangle in 3D, or a segment in 2D, in world space, in
    /// m. The cut runs along the nearest edges. Returns how many it has opened, and sends no event.
    ///
    /// For a swung sword, cut with the triangle that its edge has swept.
    pub fn cut(&mut self, blade: [impl Into<Vector>; DIM]) -> Result<usize> {
        Ok(self.cut_with(&Blade::new(blade)?))
    }

    pub(crate) fn cut_with(&mut self, blade: &Blade) -> usize {
        if self.is_faulted() {
            return 0;
        }

        let at = |corner: u32| self.positions()[corner as usize];
        let height = |corner| blade.height(at(corner));
        let crosses = |ends: [u32; 2]| blade.crossing(ends.map(at)).is_some();
        let triangles = self.fabric.triangles.iter();
        let below: Vec<_> =
            triangles.clone().map(|t| t.map(height).iter().sum::<f32>() < 0.0).collect();
        let met = triangles.filter(|&&[a, b, c]| [[a, b], [b, c], [c, a]].into_iter().any(crosses));
        let mut corners: Vec<_> = met.flatten().copied().collect();
        corners.sort_unstable();
        corners.dedup();

        let (torn, count) = (self.fabric.torn, self.positions().len());
        for &corner in &corners {
            self.split(corner, |_, triangle| below[triangle]);
        }
        if self.positions().len() > count {
            self.part_corners(corners, count);
            self.tie_loose();
            self.refit();
            self.take_stock();
            self.body.sleep.wake();
        }
        self.fabric.torn - torn
    }

    /// After the last split of a step or a cut.
    pub(super) fn take_stock(&mut self) {
        (self.pieces, self.tethers) = (self.fabric.pieces(), None);
        self.body.particles.forget_bending();
    }

    /// Gives the triangles around a particle that `moves` picks a new particle of their own, unless that
    /// is all of them or none.
    pub(super) fn split(&mut self, old: u32, moves: impl Fn(&Self, usize) -> bool) -> bool {
        let (moved, kept): (Vec<_>, Vec<_>) =
            self.fan(old).into_iter().partition(|&t| moves(self, t));
        if moved.is_empty() || kept.is_empty() {
            return false;
        }
        let [left, right] = [&moved, &kept].map(|triangles| self.corners(triangles));
        self.fabric.torn += left.iter().filter(|corner| right.contains(corner)).count() - 1;

        let fabric = &mut self.fabric;
        let [part, rest] =
            [&moved, &kept].map(|all| all.iter().map(|&t| fabric.rest_area(t)).sum::<f32>());
        let share =
            (part / (part + rest + f32::MIN_POSITIVE)).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE);
        let new = self.body.split(old as usize, share) as u32;
        if let Some(air) = &mut self.air {
            air.copy(self.body.slot(old as usize), self.body.slot(new as usize));
        }
        if self.loading.couplings.is_some() {
            let (ballast, body) = (&mut self.loading.ballast, &self.body);
            ballast.grow(body.particles.slots());
            ballast.charge[body.slot(new as usize)] = ballast.charge[body.slot(old as usize)];
        }
        fabric.add_split(old as usize);
        for &triangle in &moved {
            let (before, after) = (
                fabric.triangles[triangle],
                fabric.triangles[triangle].map(|c| if c == old { new } else { c }),
            );
            fabric.triangles[triangle] = after;
            if fabric.weave.is_none() {
                fabric
                    .loose
                    .reconnect([before, after], |index| self.body.slot(index as usize) as u32);
            }
        }
        self.layout.split(&moved, old, new);
        true
    }

    /// Parts the triangles that now hang together by a corner only, among `touched` and the particles
    /// from `count` on.
    pub(super) fn part_corners(&mut self, mut touched: Vec<u32>, count: usize) {
        touched.extend(count as u32..self.positions().len() as u32);
        for corner in touched {
            loop {
                let joined = self.first_sector(corner, [None; 2]);
                if !self.split(corner, |_, triangle| joined.contains(&triangle)) {
                    break;
                }
            }
        }
    }

    /// Makes the loose constraints anew.
    pub(super) fn tie_loose(&mut self) {
        self.fabric.tie_loose(|index| self.body.slot(index as usize) as u32);
        self.body.account.charge(WEAVING * self.fabric.loose.triangles.len() as u64);
    }

    /// Makes the faces and the ballast fit the triangles.
    pub(super) fn refit(&mut self) {
        self.body.set_faces(self.fabric.faces());
        self.refit_loading();
    }

    /// The triangles around a particle.
    pub(super) fn fan(&self, corner: u32) -> Vec<usize> {
        let triangles = self.fabric.triangles.iter().enumerate();
        triangles
            .filter(|(_, triangle)| triangle.contains(&corner))
            .map(|(index, _)| index)
            .collect()
    }

    /// The triangles around a particle that edges join to the first of them, without those that lead to the `opened` ones.
    pub(super) fn first_sector(&self, corner: u32, opened: [Option<u32>; 2]) -> Vec<usize> {
        let mut rest = self.fan(corner);
        let mut sector: Vec<_> = rest.drain(..rest.len().min(1)).collect();
        let mut done = 0;
        while let Some(&from) = sector.get(done) {
            let triangles = &self.fabric.triangles;
            let shared = |other: &u32| {
                *other != corner
                    && !opened.contains(&Some(*other))
                    && triangles[from].contains(other)
            };
            sector.extend(rest.extract_if(.., |next| triangles[*next].iter().any(shared)));
            done += 1;
        }
        sector
    }

    pub(super) fn corners(&self, triangles: &[usize]) -> Vec<u32> {
        let mut corners: Vec<_> =
            triangles.iter().flat_map(|&t| self.fabric.triangles[t]).collect();
        corners.sort_unstable();
        corners.dedup();
        corners
    }

    pub(super) fn local(&self, index: u32) -> Vector {
        self.body.local(self.body.slot(index as usize))
    }
}
