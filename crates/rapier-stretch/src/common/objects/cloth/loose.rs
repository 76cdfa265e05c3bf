//! The constraints of triangles that are not in a grid.

use super::common::rapier::*;
use super::fabric::Fabric;
use crate::numerics::particles::{Edges, Hinges};

/// The slot that every cloth leaves empty.
const SPARE: u32 = 0;
/// A triangle is too flat to bend if it is lower than this share of its base.
const SLIVER: f32 = 1e-2;

#[derive(Clone, Debug, Default)]
pub(super) struct Loose {
    /// The triangles that these constraints stand for.
    pub triangles: Vec<usize>,
    pub threads: Edges,
    /// The ends of each thread, as indices.
    pub pairs: Vec<[u32; 2]>,
    pub diagonals: Edges,
    pub hinges: Hinges,
}

/// A side of a triangle, and the corner opposite.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    ends: [u32; 2],
    triangle: usize,
    apex: u32,
}

struct Hinge {
    corners: [u32; 4],
    weights: [f32; 4],
    /// At rest.
    angle: f32,
    compliance: f32,
    /// At which it would swing its own triangles, in rad/s.
    frequency: f32,
}

fn typical_frequency(hinges: &[Hinge]) -> f32 {
    let mut all: Vec<_> = hinges.iter().map(|hinge| hinge.frequency).collect();
    all.sort_unstable_by(f32::total_cmp);
    all.get(all.len() / 2).copied().unwrap_or(0.0)
}

impl Fabric {
    /// Makes the loose constraints anew. `slot` gives a particle's slot.
    ///
    /// ```text
    /// thread: k = stretch·(area of its triangles)/length²        diagonal: k = shear, for each triangle
    /// ```
    pub fn tie_loose(&mut self, slot: impl Fn(u32) -> u32) {
        let triangles = std::mem::take(&mut self.loose.triangles);
        let mut sides = Vec::with_capacity(3 * triangles.len());
        for &triangle in &triangles {
            let [a, b, c] = self.triangles[triangle];
            for [a, b, apex] in [[a, b, c], [b, c, a], [c, a, b]] {
                sides.push(Side { ends: [a.min(b), a.max(b)], triangle, apex });
            }
        }
        // In the order of their slots, so that a pass runs through memory from end to end.
        sides.sort_by_cached_key(|side| (side.ends.map(&slot).into_iter().min(), *side));

        let (mut threads, mut diagonals, mut hinges) = (Vec::new(), Vec::new(), Vec::new());
        for sides in sides.chunk_by(|a, b| a.ends == b.ends) {
            let (ends, length) = (sides[0].ends, self.rest_length(sides[0].ends));
            if self.weave.is_some() && length > 1.2 * self.spacing {
                let stiffness = self.stiffness.shear.abs() * sides.len() as f32;
                diagonals.push((ends.map(&slot), length, 1.0 / stiffness));
            } else if self.weave.as_ref().is_some_and(|weave| weave.holds(ends)) {
                continue;
            } else {
                let area: f32 = sides.iter().map(|side| self.rest_area(side.triangle)).sum();
                let width = (area / (length * length)).max(SLIVER);
                threads.push((
                    ends,
                    length,
                    self.stiffness.stretch.map_or(0.0, |k| 1.0 / (k * width)),
                ));
            }
            let wings = sides.windows(2).map(|pair| [ends[0], ends[1], pair[0].apex, pair[1].apex]);
            hinges.extend(wings.filter(|it| it[2] != it[3]).filter_map(|it| self.hinge(it)));
        }
        self.loose = Loose {
            triangles,
            pairs: threads.iter().map(|thread| thread.0).collect(),
            threads: Edges::new(threads.iter().map(|&(ends, l, c)| (ends.map(&slot), l, c)), SPARE),
            diagonals: Edges::new(diagonals, SPARE),
            hinges: Hinges::new(
                hinges
                    .iter()
                    .map(|it| (it.corners.map(&slot), it.weights, it.angle, it.compliance)),
                typical_frequency(&hinges),
                SPARE,
            ),
        };
    }

    /// The hinge from `a` to `b`, between the triangles that reach to `c` and `d`. Each of those is
    /// `height` away from its `foot` on the hinge.
    ///
    /// ```text
    /// bend = Σ (apex − foot) / height        k = bend stiffness · length / mean height
    /// frequency² = k · Σ weight² / the mass of the two triangles
    /// ```
    fn hinge(&self, corners: [u32; 4]) -> Option<Hinge> {
        let [a, b, c, d] = corners.map(|corner| self.rest[corner as usize]);
        let (along, length) = (b - a).normalize_and_length();
        let (mut weights, mut bend, mut heights) = ([0.0; 4], Vector::ZERO, 0.0);
        for (corner, apex) in [(2, c), (3, d)] {
            let (out, height) = (apex - a).reject_from_normalized(along).normalize_and_length();
            if height < SLIVER * length {
                return None;
            }
            let foot = (apex - a).dot(along) / length;
            weights[0] -= (1.0 - foot) / height;
            weights[1] -= foot / height;
            weights[corner] = 1.0 / height;
            (bend, heights) = (bend + out, heights + height);
        }
        let compliance = 0.5 * heights / (self.stiffness.bend.abs() * length);
        let mobility =
            weights.iter().map(|k| k * k).sum::<f32>() / (0.5 * self.density * length * heights);
        let frequency = (mobility / compliance).sqrt();
        Some(Hinge { corners, weights, angle: bend.length(), compliance, frequency })
    }
}
