//! One contact between two surfaces.

use super::super::contact::nearest_on_edges;
use super::super::rapier::*;
use super::super::skin;
use super::Tick;
use super::friction::Foothold;
use super::motion::Motion;
use super::survey::Survey;

/// Two parts of one cloth never meet if they were built within this many times their resting distance.
const NEIGHBOURHOOD: f32 = 1.2;
/// Within this share of their resting distance, two parts graze: the pushes of other contacts make and
/// break theirs. They are then looked at in every substep, and keep their foothold.
const GRAZING: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    ParticleOnFace,
    EdgeOnEdge,
}

/// The particles of each of two parts. One that has fewer than a face repeats its last.
pub type Corners = [[u32; DIM]; 2];
/// The share of each corner in a point of each part.
pub type Weights = [[f32; DIM]; 2];
/// What a pair is known by. Pairs are listed in this order.
pub type Key = (Kind, Corners);

/// A part of one member, and a part of the same or another.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub kind: Kind,
    pub corners: Corners,
    /// How far apart they rest.
    pub distance: f32,
    /// From the second part to the first, as last found.
    pub normal: Vector,
    /// They cannot touch until the particles have strayed this far since they were listed.
    pub due: f32,
    /// While they touch or graze.
    pub foothold: Option<Foothold>,
}

impl Kind {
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

impl Pair {
    pub fn key(&self) -> Key {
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

    /// The law of a contact with a solid, shared among all the corners.
    ///
    /// ```text
    /// depth = distance − n·apart        push = (n·depth − slip·min(1, μ·depth/|slip|)) / Σ weight²·w
    /// ```
    pub fn solve(&mut self, motion: &mut Motion, survey: &Survey, tick: &Tick) {
        let (corners, foothold) = (self.corners, self.foothold.take());
        let (apart, weights) = self.kind.separation(corners, &motion.start);
        let Some(normal) = self.way_out(apart, weights[1], &motion.start, survey) else { return };
        self.normal = normal;

        // An overlap is worked off over a step, so that it does not shoot the two apart.
        let wanted = self.distance.min(apart.dot(normal) + self.distance * tick.h / tick.dt);
        let now = between(corners, weights, &motion.now);
        let depth = wanted - now.dot(normal);
        if depth <= 0.0 {
            self.foothold = foothold.filter(|_| -depth < GRAZING * self.distance);
            return;
        }
        if foothold.is_none() && self.are_neighbours(survey) {
            self.due = f32::INFINITY;
            return;
        }

        let slipped = foothold
            .map_or(Vector::ZERO, |it| between(corners, it.weights, &motion.start) - it.apart);
        let slip = (slipped + now - apart).reject_from_normalized(normal);
        let held = slip.clamp_length_max(survey.friction(corners[0][0], corners[1][0]) * depth);
        self.foothold = Some(Foothold { weights, apart: now - held });
        self.push(normal * depth - held, weights, motion, &survey.inv_masses);
    }

    /// Whether the two are so near as built that they would always touch.
    fn are_neighbours(&self, survey: &Survey) -> bool {
        let [ours, theirs] = self.corners.map(|part| survey.owners[part[0] as usize]);
        let built = || self.kind.separation(self.corners, &survey.rest).0;
        ours == theirs && built().length() <= NEIGHBOURHOOD * self.distance
    }

    /// The direction in which to push the first part, which is `apart` from the point of the second that
    /// has these `weights`.
    fn way_out(
        &self,
        apart: Vector,
        weights: [f32; DIM],
        points: &[Vector],
        survey: &Survey,
    ) -> Option<Vector> {
        let (normal, face) = (apart.try_normalize()?, self.corners[1]);
        let closed = self.kind == Kind::ParticleOnFace && survey.member_of(face[0]).closed;
        if closed && skin::area_vector(&face.map(|i| points[i as usize])).dot(apart) < 0.0 {
            // It has slipped inside, and the way out is through the face that it is right behind.
            return (!weights.contains(&0.0)).then_some(-normal);
        }
        Some(normal)
    }

    /// Moves the two points against each other by `change`, and keeps their momentum.
    fn push(&self, change: Vector, weights: Weights, motion: &mut Motion, inv_masses: &[f32]) {
        let shares = self.corners.as_flattened().iter().zip(weights.as_flattened());
        let mobility: f32 =
            shares.map(|(&i, weight)| inv_masses[i as usize] * weight * weight).sum();
        if mobility > 0.0 {
            let push = change / mobility;
            for (side, push) in [push, -push].into_iter().enumerate() {
                for (&i, &weight) in self.corners[side].iter().zip(&weights[side]) {
                    if weight != 0.0 {
                        motion.shift(i as usize, push * (weight * inv_masses[i as usize]));
                    }
                }
            }
        }
    }
}

/// From the point of the second part to that of the first.
fn between(corners: Corners, weights: Weights, points: &[Vector]) -> Vector {
    let zero = points[corners[0][0] as usize];
    let term =
        |side: usize, i: usize| (points[corners[side][i] as usize] - zero) * weights[side][i];
    (0..DIM).fold(term(0, 1), |sum, i| sum - term(1, i))
}
