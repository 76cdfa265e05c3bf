//! One contact between two surfaces.

use super::common::collision::{ContactCache, ContactPoint, FrictionAnchor, PairKind, Weights};
use super::common::rapier::*;
use super::common::skin;
use super::members::Surfaces;

/// Two parts of one cloth never meet if they were built within this many times their resting distance.
const NEIGHBOURHOOD: f32 = 1.2;
/// Within this share of their resting distance, two parts graze: the pushes of other contacts make and
/// break theirs. They are then looked at in every substep, and keep their friction anchor.
pub(crate) const GRAZING: f32 = 0.02;

/// The particles of each of two parts. One that has fewer than a face repeats its last.
pub type Corners = [[u32; DIM]; 2];
/// What a pair is known by. Pairs are listed in this order.
pub type PairKey = (PairKind, Corners);
/// The friction anchors of a particle island from one list of pairs to the next. Each is measured from the pair's
/// second point. The first member keeps them, as they are part of its state.
pub type PairAnchors = ContactCache<PairKey, FrictionAnchor<Weights>>;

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
    /// Its particle was within the other member when it was listed, and this is the way out.
    pub is_sunken: bool,
    /// While they touch or graze.
    pub friction_anchor: Option<FrictionAnchor<Weights>>,
}

impl SurfacePair {
    pub fn key(&self) -> PairKey {
        (self.kind, self.corners)
    }

    #[inline]
    pub fn approach(&self, points: &[Vector]) -> ContactPoint<Weights> {
        self.kind.approach(|side, corner| points[self.corners[side][corner] as usize])
    }

    /// Whether they may touch, now that the particles have `strayed` so far.
    #[inline]
    pub fn is_due(&self, strayed: f32) -> bool {
        self.due <= strayed + GRAZING * self.distance
    }

    /// The least room that they have at `points`, judged along the latest normal, which is cheap.
    #[inline]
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
        ours == theirs && self.approach(&surfaces.rest).distance <= NEIGHBOURHOOD * self.distance
    }

    /// The direction in which to push the first part, given their `contact` at `points`.
    #[inline]
    pub fn way_out(
        &self,
        contact: &ContactPoint<Weights>,
        points: &[Vector],
        surfaces: &Surfaces,
    ) -> Option<Vector> {
        let normal = (contact.distance > 0.0).then_some(contact.normal)?;
        if !self.has_inside(surfaces) || self.outward(points).dot(normal) >= 0.0 {
            return Some(normal);
        }
        // It has slipped inside. Beyond the rim of this face, another may be the way out.
        (self.is_sunken || !contact.weights[1].contains(&0.0)).then_some(-normal)
    }

    /// Whether its second part is a face that has the inside of another member behind it. A particle of the same
    /// member may just as well be the far wall of a flat place.
    pub(super) fn has_inside(&self, surfaces: &Surfaces) -> bool {
        let [ours, theirs] = self.corners.map(|part| surfaces.member_of(part[0]));
        self.kind == PairKind::ParticleOnFace && theirs.has_inside() && ours.first != theirs.first
    }

    /// The area vector of its face.
    pub(super) fn outward(&self, points: &[Vector]) -> Vector {
        skin::area_vector(&self.corners[1].map(|it| points[it as usize]))
    }
}

/// From the point of the second part to that of the first.
#[inline]
pub(crate) fn between(corners: Corners, weights: Weights, points: &[Vector]) -> Vector {
    let zero = points[corners[0][0] as usize];
    let term =
        |side: usize, i: usize| (points[corners[side][i] as usize] - zero) * weights[side][i];
    (0..DIM).fold(term(0, 1), |sum, i| sum - term(1, i))
}
