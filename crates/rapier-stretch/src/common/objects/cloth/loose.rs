//! The constraints of triangles that are not in a grid.

use super::bending::Side;
use super::fabric::Fabric;
use super::grain::grain_of;
use super::weave::Weave;
use crate::numerics::particles::{Edges, Fibres, Grain, Hinges};

/// The slot that every cloth leaves empty.
pub(super) const SPARE: u32 = 0;

#[derive(Clone, Debug, Default)]
pub(super) struct Loose {
    /// The triangles that these constraints stand for.
    pub triangles: Vec<usize>,
    /// The corners and the grain of each that is no sliver.
    pub grains: Vec<([u32; 3], Grain)>,
    pub fibres: Fibres,
    /// The sides of the others, which are rigid.
    pub slivers: Edges,
    /// The ends of each edge but a grid's diagonals, as indices.
    pub pairs: Vec<[u32; 2]>,
    pub hinges: Hinges,
    /// At which few of the hinges swing faster, in rad/s.
    pub hinge_frequency: f32,
}

impl Loose {
    /// Moves the fibres of a triangle from its corners `before` a split to those `after` it.
    pub fn reconnect(&mut self, [before, after]: [[u32; 3]; 2], slot: impl Fn(u32) -> u32) {
        self.grains.iter_mut().filter(|it| it.0 == before).for_each(|it| it.0 = after);
        self.fibres.reconnect(before.map(&slot), after.map(&slot));
    }
}

impl Fabric {
    /// Makes the loose constraints anew. `slot` gives a particle's slot.
    pub fn tie_loose(&mut self, slot: impl Fn(u32) -> u32) {
        let triangles = std::mem::take(&mut self.loose.triangles);
        let (mut grains, mut slivers, mut sides) = (Vec::new(), Vec::new(), Vec::new());
        for &triangle in &triangles {
            let corners @ [a, b, c] = self.triangles[triangle];
            let grain = self.grain(triangle);
            grains.extend(grain.map(|grain| (corners, grain)));
            for [a, b, apex] in [[a, b, c], [b, c, a], [c, a, b]] {
                let ends = [a.min(b), a.max(b)];
                sides.push(Side { ends, triangle, apex });
                slivers.extend(
                    grain.is_none().then(|| (ends.map(&slot), self.rest_length(ends), 0.0)),
                );
            }
        }
        // In the order of their slots, so that a pass runs through memory from end to end.
        sides.sort_by_cached_key(|side| (side.ends.map(&slot).into_iter().min(), *side));
        grains.sort_by_cached_key(|(corners, _)| corners.map(&slot).into_iter().min());

        let is_loose = |&ends: &[u32; 2]| {
            let is_thread =
                |weave: &Weave| !weave.holds(ends) && self.rest_length(ends) < 1.2 * self.spacing;
            self.weave.as_ref().is_none_or(is_thread)
        };
        let pairs = sides
            .chunk_by(|a, b| a.ends == b.ends)
            .map(|same| same[0].ends)
            .filter(is_loose)
            .collect();
        let (hinges, hinge_frequency) = self.bending(&sides, &slot);
        self.loose = Loose {
            triangles,
            fibres: Fibres::new(
                grains.iter().map(|&(corners, it)| (corners.map(&slot), it)),
                SPARE,
            ),
            grains,
            slivers: Edges::new(slivers, SPARE),
            pairs,
            hinges,
            hinge_frequency,
        };
    }

    /// That of a triangle, without the threads that the weave still holds.
    pub fn grain(&self, triangle: usize) -> Option<Grain> {
        let corners = self.triangles[triangle];
        let mut grain = grain_of(corners.map(|it| self.rest[it as usize]), self.warp(triangle))?;
        if let Some(weave) = &self.weave {
            grain.bears = grain.weights.map(|weights| {
                let is_end = |corner: &usize| weights[*corner].abs() * self.spacing > 0.5;
                !(0..3).filter(is_end).all(|end| weave.holds([corners[end]; 2]))
            });
        }
        Some(grain)
    }
}
