//! One contact between two surfaces.

use super::common::collision::closest_points::nearest_on_edges;
use super::common::rapier::*;
use super::common::skin;
use super::friction_anchor::FrictionAnchor;
use super::surfaces::Surfaces;

/// Two parts of one cloth never meet if they were built within this many times their resting distance.
const NEIGHBOURHOOD: f32 = 1.2;
/// Within this share of their resting distance, two parts graze: the pushes of other contacts make and
/// break theirs. They are then looked at in every substep, and keep their friction anchor.
pub(crate) const GRAZING: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PairKind {
    ParticleOnFace,
    EdgeOnEdge,
}

/// The particles of each of two parts. One that has fewer than a face repeats its last.
pub type Corners = [[u32; DIM]; 2];
/// The share of each corner in a point of each part.
pub type Weights = [[f32; DIM]; 2];
/// What a pair is known by. Pairs are listed in this order.
pub type PairKey = (PairKind, Corners);

/// A part of one member, and a part of the same or another.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePair {
    pub kind: PairKind,
    pub corners: Corners,
    /// How far apart they rest.
    pub distance: f32,
    /// From the second part to the first, as last found.
    pub normal: Vector,
    /// They cannot touch until the particles have strayed this far since they were listed.
    pub due: f32,
    /// While they touch or graze.
    pub friction_anchor: Option<FrictionAnchor>,
}

impl PairKind {
    /// From the second part's nearest point to the first's, and those points.
    pub fn separation(self, corners: Corners, points: &[Vector]) -> (Vector, Weights) {
        let at = |side: usize, corner: usize| points[corners[side][corner] as usize];
        let along = |share: f32| std::array::from_fn(|corner| [1.0 - share, share, 0.0][corner]);
        let weights = match self {
            Self::ParticleOnFace => {
                let face = std::array::from_fn(|corner| at(1, corner) - at(0, 0));
                [along(0.0), skin::nearest_on_face(face, Vector::ZERO)]
            }
            Self::EdgeOnEdge => {
                let other = [at(1, 0) - at(0, 0), at(1, 1) - at(0, 0)];
                nearest_on_edges(at(0, 1) - at(0, 0), other).map(along)
            }
        };
        (between(corners, weights, points), weights)
    }
}

impl SurfacePair {
    pub fn key(&self) -> PairKey {
        (self.kind, self.corners)
    }

    /// Whether they may touch, now that the particles have `strayed` so far.
    pub fn is_due(&self, strayed: f32) -> bool {
        self.due <= strayed + GRAZING * self.distance
    }

    /// The least room that they have at `points`, judged along the latest normal, which is cheap.
    pub fn clearance(&self, points: &[Vector]) -> f32 {
        let height =
            |side: usize, i: usize| points[self.corners[side][i] as usize].dot(self.normal);
        let (first, second) = (height(0, 0), height(0, 1));
        let highest =
            (1..DIM).map(|i| height(1, i)).fold(height(1, 0), |a, b| if a < b { b } else { a });
        (if first < second { first } else { second }) - highest - self.distance
    }

    /// Whether the two are so near as built that they would always touch.
    pub fn are_neighbours(&self, surfaces: &Surfaces) -> bool {
        let [ours, theirs] = self.corners.map(|part| surfaces.owners[part[0] as usize]);
        let built = || self.kind.separation(self.corners, &surfaces.rest).0;
        ours == theirs && built().length() <= NEIGHBOURHOOD * self.distance
    }

    /// The direction in which to push the first part, which is `apart` from the point of the second that
    /// has these `weights`.
    pub fn way_out(
        &self,
        apart: Vector,
        weights: [f32; DIM],
        points: &[Vector],
        surfaces: &Surfaces,
    ) -> Option<Vector> {
        let (normal, face) = (apart.try_normalize()?, self.corners[1]);
        let closed = self.kind == PairKind::ParticleOnFace && surfaces.member_of(face[0]).closed;
        if closed && skin::area_vector(&face.map(|i| points[i as usize])).dot(apart) < 0.0 {
            // It has slipped inside, and the way out is through the face that it is right behind.
            return (!weights.contains(&0.0)).then_some(-normal);
        }
        Some(normal)
    }
}

/// From the point of the second part to that of the first.
pub(crate) fn between(corners: Corners, weights: Weights, points: &[Vector]) -> Vector {
    let zero = points[corners[0][0] as usize];
    let term =
        |side: usize, i: usize| (points[corners[side][i] as usize] - zero) * weights[side][i];
    (0..DIM).fold(term(0, 1), |sum, i| sum - term(1, i))
}
