//! The edges that pass through faces.

use super::adjacency::AdjacencyLists;
use super::common::rapier::*;
use super::common::skin;
use super::members::Surfaces;
use crate::base::Meter;

/// A point is on a face if no corner has a share further below zero than this.
const RIM: f32 = 1e-5;

/// The operations that one crossing adds to a step. Most are found twice.
pub(super) const UNTANGLING: u64 = 3000;

/// An edge that passes through a face, by the numbers of the particles and of the face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Crossing {
    pub edge: [u32; 2],
    pub face: u32,
}

/// Where the edge from `a` to `b` passes through a face: the share of the way, and the share of each corner.
pub(crate) fn crossing_point(
    [a, b]: [Vector; 2],
    corners: [Vector; DIM],
) -> Option<(f32, [f32; DIM])> {
    let normal = skin::area_vector(&corners);
    let [from, to] = [a, b].map(|end| normal.dot(end - corners[0]));
    // An edge that lies in the plane of a face has heights that are only rounding.
    let is_steep =
        (from - to) * (from - to) > 1e-8 * normal.length_squared() * a.distance_squared(b);
    let share = (from * to < 0.0 && is_steep).then(|| from / (from - to))?;
    // A corner's share is that of the face which is left if the corner is moved to the point.
    let (point, mut weights) = (a.lerp(b, share), [0.0; DIM]);
    for (corner, weight) in weights.iter_mut().enumerate() {
        let mut rest = corners;
        rest[corner] = point;
        *weight = Some(skin::area_vector(&rest).dot(normal) / normal.length_squared())
            .filter(|&it| it >= -RIM)?;
    }
    Some((share, weights))
}

/// Scratch space for finding them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crossings {
    /// In order.
    pub all: Vec<Crossing>,
    /// For each face: its plane, and the latest particle that it was tested against.
    planes: Vec<(Vector, f32, u32)>,
    ends: Vec<u32>,
}

impl Crossings {
    /// Finds those that untangling can undo: between outlines in 2D, and in 3D all but those between soft bodies. An
    /// end of such an edge is `near` a corner of the face. It stops at as many as the `meter` can afford to untangle.
    pub(super) fn find(
        &mut self,
        surfaces: &Surfaces,
        points: &[Vector],
        near: &AdjacencyLists,
        meter: &mut Meter,
    ) {
        let Surfaces { faces, faces_around, .. } = surfaces;
        self.planes.clear();
        self.planes.extend(faces.iter().map(|face| {
            let corners = face.map(|corner| points[corner as usize]);
            let normal = skin::area_vector(&corners);
            (normal, normal.dot(corners[0]), u32::MAX)
        }));
        for start in (0..points.len() as u32).filter(|&it| !near.of(it).is_empty()) {
            if meter.shortage(UNTANGLING * self.all.len() as u64).is_some() {
                break;
            }
            self.ends.clear();
            for corner in surfaces.neighbours(start) {
                if !self.ends.contains(&corner) {
                    self.ends.push(corner);
                }
            }
            let may_tangle = |&&other: &&u32| {
                let [ours, theirs] = [start, other].map(|it| surfaces.member_of(it));
                (match DIM {
                    2 => ours.has_inside() && theirs.has_inside(),
                    _ => ours.first == theirs.first || !ours.has_inside() || !theirs.has_inside(),
                }) && surfaces.gap(start, other).is_some()
            };
            for &face in
                near.of(start).iter().filter(may_tangle).flat_map(|&other| faces_around.of(other))
            {
                let (normal, offset, visitor) = &mut self.planes[face as usize];
                if std::mem::replace(visitor, start) == start {
                    continue;
                }
                let (corners, above) =
                    (faces[face as usize], |it: u32| normal.dot(points[it as usize]) > *offset);
                let side = above(start);
                for &end in self.ends.iter().filter(|&&end| above(end) != side) {
                    let (edge, at) =
                        ([start.min(end), start.max(end)], |it: u32| points[it as usize]);
                    if !edge.iter().any(|it| corners.contains(it))
                        && crossing_point(edge.map(at), corners.map(at)).is_some()
                    {
                        self.all.push(Crossing { edge, face });
                    }
                }
            }
        }
        self.all.sort_unstable();
        self.all.dedup();
    }
}
