//! The bending of a mesh, and of the parts of a grid that its runs do not cover.
//!
//! A grid resists curvature along its weft and along its warp. A mesh measures the same two at each particle, in the weak
//! form that also gives the cotangent Laplacian (Wardetzky et al. 2007). With `aᵢ` and `u` as in a triangle's fibres:
//!
//! ```text
//! κ_weft = −Σ area·aᵢ·u / (the particle's area)        E = ½·(B·κ_weft² + B·κ_warp² + 2·twist·κ_twist²)·area
//! ```
//!
//! On the vertices of a grid this is the grid's own stencil, whichever way the diagonals run. It needs a smooth ring of
//! neighbours. A hem bends along itself alone. Creases and corners fall back on a hinge at each edge (Grinspun et al. 2003).

use super::common::solver::xpbd::{bend_at_rest, hinge};
use super::fabric::Fabric;
use super::grain::grain_of;
use super::loose::SPARE;
use super::material::{WARP, WEFT};
use crate::numerics::particles::{Bend, FAN, FAN_ROWS, Hinges};

/// An angle at rest from which an edge is a crease, and a turn of a hem is a corner, in rad.
const SHARP: f32 = 0.6;
/// The share of the bends that are quicker than the substeps allow for.
const OUTLIERS: f32 = 0.1;

/// A side of a triangle, and the corner opposite.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side {
    pub ends: [u32; 2],
    pub triangle: usize,
    pub apex: u32,
}

type Hinge = ([u32; 4], Bend<4>);
/// Its first particle fills the places that it does not need.
type Fan = ([u32; FAN], [Bend<FAN>; FAN_ROWS]);

/// What lies around one particle of a mesh.
#[derive(Clone, Default)]
struct Ring {
    triangles: Vec<usize>,
    /// Its neighbours along a hem.
    hem: Vec<u32>,
    is_creased: bool,
    /// A third of that of its triangles.
    area: f32,
}

impl Fabric {
    /// The bends of the loose triangles, whose `sides` are sorted by their ends. Also returns the frequency that few of
    /// them exceed, in rad/s.
    pub fn bending(&self, sides: &[Side], slot: impl Fn(u32) -> u32) -> (Hinges, f32) {
        let edges = || sides.chunk_by(|a, b| a.ends == b.ends);
        let is_woven = |same: &[Side]| {
            let holds = self.weave.as_ref().is_some_and(|weave| weave.holds(same[0].ends));
            holds && self.rest_length(same[0].ends) < 1.2 * self.spacing
        };
        let wings = edges().filter(|same| !is_woven(same)).flat_map(|same| same.windows(2));
        let mut hinges: Vec<_> =
            wings.filter_map(|it| self.hinge(it[0].ends, [it[0].apex, it[1].apex])).collect();
        let (mut fans, mut areas) = (Vec::new(), Vec::new());
        if self.weave.is_none() {
            let rings = self.rings(edges(), &hinges);
            let mut is_covered = vec![false; rings.len()];
            let mut alongside = Vec::new();
            for (particle, ring) in (0..).zip(&rings).filter(|(_, ring)| !ring.is_creased) {
                let (fan, hem) = (self.fan(particle, ring), self.hem_bend(particle, ring));
                is_covered[particle as usize] = fan.is_some() || hem.is_some();
                fans.extend(fan);
                alongside.extend(hem);
            }
            // Each end of an edge answers for half of it.
            hinges.retain_mut(|(corners, bend)| {
                let bare = corners[..2].iter().filter(|&&end| !is_covered[end as usize]).count();
                bend.compliance *= 2.0 / bare as f32;
                bare > 0
            });
            hinges.append(&mut alongside);
            areas.extend(rings.iter().map(|ring| ring.area));
        }
        hinges.extend(self.twists());
        fans.sort_by_key(|fan| slot(fan.0[0]));

        let least = 0.25 * self.spacing * self.spacing;
        let mass = |corner: u32| {
            self.density * areas.get(corner as usize).map_or(4.0 * least, |it| it.max(least))
        };
        let of_hinges = hinges.iter().map(|(corners, bend)| bend.frequency(corners.map(mass)));
        let of_fans = fans
            .iter()
            .flat_map(|(corners, bends)| bends.map(|it| it.frequency(corners.map(mass))));
        let mut frequencies: Vec<_> = of_hinges.chain(of_fans).filter(|&it| it > 0.0).collect();
        frequencies.sort_unstable_by(|a, b| b.total_cmp(a));
        let exceeded_by = |share: f32| {
            frequencies.get((share * frequencies.len() as f32) as usize).copied().unwrap_or(0.0)
        };
        let hinges = hinges.iter().map(|&(corners, bend)| (slots_of(corners, &slot), bend));
        let fans = fans.iter().map(|&(corners, bends)| (slots_of(corners, &slot), bends));
        (Hinges::new(hinges, fans, exceeded_by(0.5), SPARE), exceeded_by(OUTLIERS))
    }

    fn rings<'a>(&self, edges: impl Iterator<Item = &'a [Side]>, hinges: &[Hinge]) -> Vec<Ring> {
        let mut rings = vec![Ring::default(); self.rest.len()];
        for (triangle, corners) in self.triangles.iter().enumerate() {
            let area = self.rest_area(triangle) / 3.0;
            for &corner in corners {
                rings[corner as usize].triangles.push(triangle);
                rings[corner as usize].area += area;
            }
        }
        for same in edges {
            let [a, b] = same[0].ends;
            for (end, other) in [(a, b), (b, a)] {
                rings[end as usize].hem.extend((same.len() == 1).then_some(other));
                rings[end as usize].is_creased |= same.len() > 2;
            }
        }
        for (corners, _) in hinges.iter().filter(|(_, bend)| bend.rest > SHARP) {
            corners[..2].iter().for_each(|&end| rings[end as usize].is_creased = true);
        }
        rings
    }

    /// The curvatures at a particle within a mesh, each times its area. All its triangles take the grain of the first, so
    /// that a flat sheet has none even where its grain turns.
    fn fan(&self, particle: u32, ring: &Ring) -> Option<Fan> {
        let rest = |corners: [u32; 3]| corners.map(|it| self.rest[it as usize]);
        let first = *ring.triangles.first().filter(|_| ring.hem.is_empty())?;
        let warp = self.direction_of(first, self.grain(first)?.weights[WARP]);

        let (mut corners, mut count, mut rows) = ([particle; FAN], 1, [[0.0; FAN]; FAN_ROWS]);
        for triangle in ring.triangles.iter().map(|&it| self.triangles[it]) {
            let grain = grain_of(rest(triangle), warp)?;
            let (own, [a, b]) = (
                triangle.iter().position(|&it| it == particle)?,
                [WEFT, WARP].map(|way| grain.weights[way]),
            );
            for (corner, &index) in triangle.iter().enumerate() {
                let place = corners[..count].iter().position(|&it| it == index).unwrap_or(count);
                (*corners.get_mut(place)?, count) = (index, count.max(place + 1));
                rows[0][place] += grain.area * a[own] * a[corner];
                rows[1][place] += grain.area * b[own] * b[corner];
                rows[2][place] += 0.5 * grain.area * (a[own] * b[corner] + b[own] * a[corner]);
            }
        }
        let stiffnesses = [self.stiffness.bend, self.stiffness.bend, 2.0 * self.stiffness.twist];
        Some((
            corners,
            std::array::from_fn(|row| self.bend(corners, rows[row], ring.area / stiffnesses[row])),
        ))
    }

    /// The turn of a hem at a particle that is no corner.
    fn hem_bend(&self, particle: u32, ring: &Ring) -> Option<Hinge> {
        let [before, after] = ring.hem[..].try_into().ok()?;
        let [p, q] = [before, after].map(|other| self.rest_length([particle, other]));
        let (corners, length) = ([particle, before, after, particle], 0.5 * (p + q));
        let compliance = length * length / (self.stiffness.bend * ring.area);
        let bend = self.bend(corners, [-1.0 / p - 1.0 / q, 1.0 / p, 1.0 / q, 0.0], compliance);
        (bend.rest < SHARP).then_some((corners, bend))
    }

    /// The twist of each whole cell of a grid.
    fn twists(&self) -> impl Iterator<Item = Hinge> {
        let compliance = self.spacing * self.spacing / (2.0 * self.stiffness.twist);
        let cells = self
            .weave
            .iter()
            .filter(move |_| compliance.is_finite())
            .flat_map(|it| it.whole_cells());
        cells.map(move |corners| {
            (corners, Bend { weights: [1.0, -1.0, -1.0, 1.0], rest: 0.0, compliance })
        })
    }

    /// The hinge along an edge, between the triangles that reach to the `apexes`.
    fn hinge(&self, ends: [u32; 2], apexes: [u32; 2]) -> Option<Hinge> {
        let corners = [ends[0], ends[1], apexes[0], apexes[1]];
        let points = corners.map(|corner| self.rest[corner as usize]);
        let bend = hinge(points, self.stiffness.bend).filter(|_| apexes[0] != apexes[1])?;
        Some((corners, bend))
    }

    fn bend<const K: usize>(
        &self,
        corners: [u32; K],
        weights: [f32; K],
        compliance: f32,
    ) -> Bend<K> {
        bend_at_rest(corners.map(|it| self.rest[it as usize]), weights, compliance)
    }
}

/// A place that repeats the first corner is not in use.
fn slots_of<const K: usize>(corners: [u32; K], slot: impl Fn(u32) -> u32) -> [u32; K] {
    std::array::from_fn(
        |i| if i > 0 && corners[i] == corners[0] { SPARE } else { slot(corners[i]) },
    )
}
