//! How the particles of a garment are joined.

use std::collections::BTreeSet;

use super::common::rapier::*;
use super::common::skin;
use crate::numerics::particles::BLOCK;

/// Only so many neighbours of a particle are tried for its chords.
const RING: usize = 10;

/// Particles go by their slots.
#[derive(Debug)]
pub(crate) struct Topology {
    /// At rest, in local space.
    pub points: Vec<Vector>,
    /// Each faces away from the body.
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, the one across from each corner.
    pub neighbours: Vec<[Option<u32>; 3]>,
    pub edges: Vec<Edge>,
    /// For each particle, the square of the radius of the widest circle that a triangle at it needs around itself.
    pub squared_spans: Vec<f32>,
    /// For each particle, one over the number of triangles at it.
    pub fan_shares: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub ends: [u32; 2],
    /// The third corner of one triangle at it, and of another if there is one.
    pub apexes: (u32, Option<u32>),
}

/// An edge, a triangle at it, and the place of that triangle's third corner.
type Side = ([u32; 2], usize, usize);

impl Topology {
    /// `inside` has a point within the body for each particle.
    pub fn new(points: Vec<Vector>, mut triangles: Vec<[u32; 3]>, inside: &[Vector]) -> Self {
        // A mesh that is drawn from both sides may have each triangle twice.
        let mut seen = BTreeSet::new();
        triangles.retain(|&(mut corners)| {
            corners.sort_unstable();
            seen.insert(corners)
        });
        let mut fan_shares = vec![0.0_f32; points.len()];
        triangles.iter().flatten().for_each(|&corner| fan_shares[corner as usize] += 1.0);
        fan_shares.iter_mut().for_each(|count| *count = count.recip());
        let mut topology = Self {
            points,
            triangles,
            neighbours: Vec::new(),
            edges: Vec::new(),
            squared_spans: Vec::new(),
            fan_shares,
        };
        topology.join();
        topology.face_outwards(inside);
        topology.join();
        topology.squared_spans = squared_spans(&topology);
        topology
    }

    /// It ends in at least one empty slot.
    pub fn slots(&self) -> usize {
        (self.points.len() + 1).next_multiple_of(BLOCK)
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Vector; 3] {
        triangle.map(|corner| self.points[corner as usize])
    }

    pub fn area_of(&self, triangle: [u32; 3]) -> f32 {
        let [a, b, c] = self.corners(triangle);
        0.5 * a.distance(b) * (c - a).reject_from(b - a).length()
    }

    /// At rest. They are zero in 2D.
    pub fn normals(&self) -> Vec<Vector> {
        let mut sums = vec![Vector::ZERO; self.points.len()];
        for &triangle in &self.triangles {
            let normal = skin::area_vector(&self.corners(triangle));
            triangle.into_iter().for_each(|corner| sums[corner as usize] += normal);
        }
        sums.into_iter().map(Vector::normalize_or_zero).collect()
    }

    /// For each block, the four ends of the two chords that span most area round each of its particles.
    pub fn chords(&self) -> Vec<[[u32; BLOCK]; 4]> {
        let mut rings: Vec<_> = (0..self.points.len() as u32).map(|slot| vec![slot]).collect();
        for &Edge { ends: [a, b], .. } in &self.edges {
            rings[a as usize].push(b);
            rings[b as usize].push(a);
        }
        let mut blocks = vec![[[0; BLOCK]; 4]; self.slots() / BLOCK];
        let mut pairs = Vec::new();
        for (slot, ring) in rings.iter().enumerate() {
            let ring = &ring[..ring.len().min(RING)];
            pairs.clear();
            for (i, &a) in ring.iter().enumerate() {
                pairs.extend(
                    ring[..i]
                        .iter()
                        .map(|&b| ([a, b], self.points[b as usize] - self.points[a as usize])),
                );
            }
            let mut best = (0.0, [slot as u32; 4]);
            for (i, &([a, b], first)) in pairs.iter().enumerate() {
                for &([c, d], second) in &pairs[..i] {
                    let area = skin::area_vector(&[Vector::ZERO, first, second]).length_squared();
                    best = if area > best.0 { (area, [a, b, c, d]) } else { best };
                }
            }
            blocks[slot / BLOCK]
                .iter_mut()
                .zip(best.1)
                .for_each(|(ends, end)| ends[slot % BLOCK] = end);
        }
        blocks
    }

    /// Finds the edges and the neighbours.
    fn join(&mut self) {
        let sides = self.triangles.iter().enumerate().flat_map(|(index, triangle)| {
            [0, 1, 2].map(|apex| {
                let (a, b) = (triangle[(apex + 1) % 3], triangle[(apex + 2) % 3]);
                ([a.min(b), a.max(b)], index, apex)
            })
        });
        let mut sides: Vec<Side> = sides.collect();
        sides.sort_unstable();
        (self.neighbours, self.edges) = (vec![[None; 3]; self.triangles.len()], Vec::new());
        for sides in sides.chunk_by(|a, b| a.0 == b.0) {
            let apex = |&(_, triangle, apex): &Side| self.triangles[triangle][apex];
            self.edges
                .push(Edge { ends: sides[0].0, apexes: (apex(&sides[0]), sides.get(1).map(apex)) });
            if let [(_, a, apex_a), (_, b, apex_b)] = *sides {
                (self.neighbours[a][apex_a], self.neighbours[b][apex_b]) =
                    (Some(b as u32), Some(a as u32));
            }
        }
    }

    /// Winds the triangles of each piece alike, and so that most of the piece faces away from `inside`.
    fn face_outwards(&mut self, inside: &[Vector]) {
        let mut is_turned = vec![None; self.triangles.len()];
        for first in 0..self.triangles.len() {
            if is_turned[first].is_some() {
                continue;
            }
            is_turned[first] = Some(false);
            let (mut piece, mut done, mut outwardness) = (vec![first], 0, 0.0);
            while let Some(&index) = piece.get(done) {
                done += 1;
                let (triangle, turned) = (self.triangles[index], is_turned[index] == Some(true));
                let away: Vector =
                    triangle.iter().map(|&it| self.points[it as usize] - inside[it as usize]).sum();
                outwardness += skin::area_vector(&self.corners(triangle)).dot(if turned {
                    -away
                } else {
                    away
                });
                for (apex, next) in self.neighbours[index].into_iter().enumerate() {
                    let Some(next) =
                        next.map(|it| it as usize).filter(|&it| is_turned[it].is_none())
                    else {
                        continue;
                    };
                    let (side, other) = (
                        [triangle[(apex + 1) % 3], triangle[(apex + 2) % 3]],
                        self.triangles[next],
                    );
                    let runs_alike = (0..3).any(|i| [other[i], other[(i + 1) % 3]] == side);
                    is_turned[next] = Some(turned != runs_alike);
                    piece.push(next);
                }
            }
            for index in piece.into_iter().filter(|&it| is_turned[it] != Some(outwardness < 0.0)) {
                self.triangles[index].swap(1, 2);
            }
        }
    }
}

fn squared_spans(topology: &Topology) -> Vec<f32> {
    let mut spans = vec![0.0_f32; topology.points.len()];
    for &triangle in &topology.triangles {
        let [a, b, c] = topology.corners(triangle);
        let [p, q, r] = [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)];
        let (longest, area) = (p.max(q).max(r), topology.area_of(triangle));
        // The circumcircle of an acute triangle, and otherwise the circle on its longest side.
        let squared =
            if 2.0 * longest < p + q + r { p / area * q / area * r / 16.0 } else { 0.25 * longest };
        triangle
            .into_iter()
            .for_each(|it| spans[it as usize] = spans[it as usize].max(squared.min(longest / 3.0)));
    }
    spans
}
