//! Laying [stays](super::weave::STAY) through a mesh.
//!
//! A mesh's threads do not run from particle to particle. So each is traced from a particle through the triangles, and its
//! stay ends where it crosses an edge. A step along a fibre changes a point's shares of the corners by the fibre's weights.

use super::common::collision::AdjacencyLists;
use super::common::rapier::*;
use super::fabric::Fabric;
use super::loose::SPARE;
use super::material::{WARP, WEFT};
use super::weave::STAY;
use crate::numerics::particles::{Grain, Stays};

/// Stays pay for themselves once the number of threads across a mesh, over their length in m, is this large. With fewer, it
/// takes few substeps anyway.
const WORTHWHILE: f32 = 2500.0;
/// A thread that ends sooner still gets a stay if it is this many edges long.
const SHORTEST: f32 = 2.0;
/// A share of a corner that is under this counts as none.
const NONE: f32 = 1e-3;
/// A thread ends where it would turn by more than the angle with this cosine.
const STRAIGHT: f32 = 0.7;
/// It also ends after so many triangles.
const MOST_TRIANGLES: usize = 32;

/// A point of an edge on a thread, and the way in which the thread goes on.
#[derive(Clone, Copy)]
struct Place {
    edge: [u32; 2],
    share: f32,
    heading: Vector,
}

struct Tracer<'a> {
    fabric: &'a Fabric,
    grains: Vec<Option<Grain>>,
    /// The triangles around each particle.
    fans: AdjacencyLists,
}

impl Fabric {
    /// Those of a mesh that is whole and fine, and whose threads are rigid or may idle. `slot` gives a particle's slot.
    pub fn lay_stays(&self, slot: impl Fn(u32) -> u32) -> Stays {
        let is_whole = self.sources.iter().zip(0..).all(|(&source, index)| source == index);
        let is_fine = self.span * self.stiffness.length_unit >= WORTHWHILE * self.spacing;
        if self.weave.is_some() || !is_whole || !is_fine || !self.stiffness.has_stays() {
            return Stays::default();
        }
        let mut fans = AdjacencyLists::default();
        fans.fill(
            self.rest.len(),
            self.triangles
                .iter()
                .zip(0..)
                .flat_map(|(corners, it)| corners.map(|corner| [corner, it])),
        );
        let tracer = Tracer {
            fabric: self,
            grains: (0..self.triangles.len()).map(|it| self.grain(it)).collect(),
            fans,
        };
        let mut particles = Vec::from_iter(0..self.rest.len() as u32);
        particles.sort_unstable_by_key(|&it| slot(it));
        let starts =
            [WEFT, WARP].into_iter().flat_map(|way| particles.iter().map(move |&it| (it, way)));
        let stays = starts.filter_map(|(particle, way)| {
            let (Place { edge: [a, b], share, .. }, reach) = tracer.trace(particle, way)?;
            Some(([slot(particle), slot(a), slot(b)], share, reach))
        });
        Stays::new(stays, SPARE)
    }
}

impl Tracer<'_> {
    /// Where the stay of a `particle` ends, and how long it is.
    fn trace(&self, particle: u32, way: usize) -> Option<(Place, f32)> {
        let heading =
            self.fans.of(particle).iter().find_map(|&it| self.direction(it as usize, way))?;
        let (mut place, mut length) = (Place { edge: [particle; 2], share: 0.0, heading }, 0.0);
        for _ in 0..MOST_TRIANGLES {
            let crossings = self
                .fans
                .of(place.edge[0])
                .iter()
                .filter_map(|&it| self.cross(it as usize, way, place));
            let Some((next, stride)) = crossings.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            (place, length) = (next, length + stride);
            if length >= (STAY as f32 - 0.5) * self.fabric.spacing {
                break;
            }
        }
        (length >= SHORTEST * self.fabric.spacing && !place.edge.contains(&particle))
            .then_some((place, length))
    }

    /// That of a triangle's weft or warp, at rest.
    fn direction(&self, triangle: usize, way: usize) -> Option<Vector> {
        Some(self.fabric.direction_of(triangle, self.grains[triangle]?.weights[way]))
    }

    /// Where a thread that enters a `triangle` at a `place` leaves it again, and how far it runs within.
    fn cross(&self, triangle: usize, way: usize, place: Place) -> Option<(Place, f32)> {
        let (corners, direction) =
            (self.fabric.triangles[triangle], self.direction(triangle, way)?);
        let share_of = |corner| {
            f32::from(corner == place.edge[0]) * (1.0 - place.share)
                + f32::from(corner == place.edge[1]) * place.share
        };
        let (shares, agreement) = (corners.map(share_of), direction.dot(place.heading));
        let rates = self.grains[triangle]?.weights[way].map(|it| it * agreement.signum());
        let leaving = (0..3).filter(|&corner| rates[corner] * self.fabric.spacing < -NONE);
        let (exit, stride) = leaving
            .map(|corner| (corner, -shares[corner] / rates[corner]))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        if agreement.abs() < STRAIGHT || stride <= 0.0 || shares.iter().sum::<f32>() < 1.0 - NONE {
            return None;
        }
        let mut ends = [1, 2]
            .map(|it| (exit + it) % 3)
            .map(|it| (corners[it], shares[it] + rates[it] * stride));
        ends.sort_by(|a, b| b.1.total_cmp(&a.1));
        let share = if ends[1].1 < NONE { 0.0 } else { ends[1].1 };
        Some((
            Place { edge: ends.map(|it| it.0), share, heading: direction * agreement.signum() },
            stride,
        ))
    }
}
