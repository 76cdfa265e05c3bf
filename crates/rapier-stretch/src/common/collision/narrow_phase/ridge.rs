//! Threads and faces against the sharp edges and corners of a collider.
//!
//! Particles alone would let a thread cut across such an edge. The particle beyond it then lies on the side face,
//! and friction locks it there. So threads are tested against *ridges*, and faces against *peaks*. In 2D a ridge
//! is a corner, and there are no peaks.
//!
//! A ridge is a wedge with an inside, so a thread that has sunk into it knows the way out.

use super::common::collision::ContactPoint;
use super::common::rapier::*;
use super::common::skin;
use super::facets::nearest_on_edges;

/// The cosine by which a direction may miss a face and still count as along it.
pub(super) const GRAZING: f32 = 1e-3;
/// A peak pushes only within the angle of this cosine from where it points.
const FACING: f32 = 0.3;

/// A convex edge between two faces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ridge {
    pub ends: [Vector; 2],
    /// The unit vector along it. It is zero in 2D.
    pub(super) along: Vector,
    /// Of each face: the outward normal, and the direction from the ridge into it.
    pub(super) normals: [Vector; 2],
    pub(super) inwards: [Vector; 2],
    /// The radius of a round shape's border.
    pub rounding: f32,
}

/// A corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Peak {
    pub point: Vector,
    pub(super) outward: Vector,
    pub rounding: f32,
}

impl Ridge {
    #[inline]
    pub fn transformed(&self, pose: &Pose) -> Self {
        let turned = |[a, b]: [Vector; 2]| [pose.rotation * a, pose.rotation * b];
        Self {
            ends: [pose * self.ends[0], pose * self.ends[1]],
            along: pose.rotation * self.along,
            normals: turned(self.normals),
            inwards: turned(self.inwards),
            ..*self
        }
    }

    /// The distance from `point` to the edge itself.
    #[inline]
    pub fn distance(&self, point: Vector) -> f32 {
        point.distance(self.nearest(point)) - self.rounding
    }

    /// Whether that is under `reach`.
    #[inline]
    pub fn is_within(&self, point: Vector, reach: f32) -> bool {
        point.distance_squared(self.nearest(point))
            < (reach + self.rounding) * (reach + self.rounding)
    }

    /// Whether a part of a thread is level with a part of it, give or take some `room`.
    #[inline]
    pub fn is_abreast(&self, [a, b]: [Vector; 2], room: f32) -> bool {
        let (a, b) = (self.along.dot(a - self.ends[0]), self.along.dot(b - self.ends[0]));
        a.max(b) >= -room && a.min(b) <= self.length() + room
    }

    /// Whether `point` is level with a part of it, and not beyond an end.
    #[inline]
    pub fn is_beside(&self, point: Vector) -> bool {
        (0.0..=self.length()).contains(&self.along.dot(point - self.ends[0]))
    }

    /// A point on each of its faces, `depth` in from the place that is nearest to `point`.
    pub fn flanks(&self, point: Vector, depth: f32) -> [Vector; 2] {
        let nearest = self.nearest(point);
        [0, 1].map(|side| nearest + self.inwards[side] * depth + self.normals[side] * self.rounding)
    }

    #[inline]
    fn nearest(&self, point: Vector) -> Vector {
        self.ends[0] + self.along * self.along.dot(point - self.ends[0]).clamp(0.0, self.length())
    }

    /// Whether a plane with this `normal` can rest on it, leaning into a face by no more than the cosine `leaning`.
    #[inline]
    pub fn supports(&self, normal: Vector, leaning: f32) -> bool {
        self.inwards.iter().all(|inward| inward.dot(normal) < leaning)
    }

    #[inline]
    fn length(&self) -> f32 {
        self.along.dot(self.ends[1] - self.ends[0])
    }

    #[inline]
    fn across(&self, vector: Vector) -> Vector {
        vector - self.along * self.along.dot(vector)
    }

    /// A particle against the endless wedge.
    #[inline]
    pub fn approach_point(&self, point: Vector) -> ContactPoint {
        let arm = self.across(point - self.ends[0]);
        let beyond = self.inwards.iter().all(|inward| inward.dot(arm) < 0.0);
        let nearer = self.normals[usize::from(self.normals[1].dot(arm) > self.normals[0].dot(arm))];
        let normal = if beyond { arm.normalize_or(nearer) } else { nearer };
        ContactPoint::new(normal, normal.dot(arm) - self.rounding)
    }

    /// A thread that runs across the edge, from outside one face to outside the other. That is judged by
    /// where its ends were `before`, when they were clear of the faces.
    #[inline]
    pub fn approach_thread(
        &self,
        [a, b]: [Vector; 2],
        before: impl Fn() -> [Vector; 2],
    ) -> Option<ContactPoint<[f32; 2]>> {
        let (start, span) = (a - self.ends[0], self.across(b - a));
        let share = -start.dot(span) / span.length_squared();
        if !(0.0..=1.0).contains(&share) {
            return None;
        }
        let (arm, outward) = (start + (b - a) * share, self.normals[0] + self.normals[1]);
        let normal = outward.reject_from(span).try_normalize()?;
        if !self.supports(normal, GRAZING) || !self.is_beside(self.ends[0] + arm) {
            return None;
        }
        // The end that the thread rises to, seen from the first face, must be outside that face.
        let (ends, first) =
            (before(), usize::from(self.normals[0].dot(span) > self.normals[1].dot(span)));
        let outside = |side: usize| self.normals[side].dot(ends[first ^ side] - self.ends[0]) > 0.0;
        (outside(0) && outside(1)).then(|| ContactPoint {
            weights: [1.0 - share, share],
            normal,
            distance: normal.dot(arm) - self.rounding,
        })
    }

    /// How far the ends of a thread must move before it can lie across the edge, within `clearance` of it.
    #[inline]
    pub fn room_of_thread(&self, [a, b]: [Vector; 2], clearance: f32) -> f32 {
        let (start, span) = (self.across(a - self.ends[0]), self.across(b - a));
        let (length, foot) = (span.length(), -start.dot(span) / span.length_squared());
        let arm = start + span * foot.clamp(0.0, 1.0);
        let (distance, is_outside) =
            (arm.length(), self.normals[0].dot(arm).max(self.normals[1].dot(arm)) > 0.0);
        // The foot also moves as the thread turns, and the more so the further it is from the thread.
        let beyond = (-foot).max(foot - 1.0) * length * length / (length + 2.0 * distance);
        beyond.max(if is_outside { distance - self.rounding - clearance } else { 0.0 })
    }

    /// How far a point must move before another face, or the edge itself, is nearest to it.
    #[inline]
    pub fn room_over_face(&self, point: Vector) -> f32 {
        let arm = point - self.ends[0];
        let over = self.inwards[0].dot(arm).max(self.inwards[1].dot(arm));
        over.min(0.5 * (self.normals[0] - self.normals[1]).dot(arm).abs())
    }

    /// The distance between the edge itself and a thread.
    #[inline]
    pub fn distance_to_thread(&self, [a, b]: [Vector; 2]) -> f32 {
        let [share, _] = nearest_on_edges(b - a, [self.ends[0] - a, self.ends[1] - a]);
        self.distance(a.lerp(b, share))
    }
}

impl Peak {
    pub fn transformed(&self, pose: &Pose) -> Self {
        Self { point: pose * self.point, outward: pose.rotation * self.outward, ..*self }
    }

    pub fn approach_point(&self, point: Vector) -> ContactPoint {
        let (normal, distance) = (point - self.point).normalize_and_length();
        ContactPoint::new(normal, distance - self.rounding)
    }

    /// The distance to a face, and its contact if it lies over the peak or beside it, and is no more than `deepest` below
    /// its tip.
    #[inline]
    pub fn approach_face(
        &self,
        corners: [Vector; DIM],
        deepest: f32,
    ) -> (f32, Option<ContactPoint<[f32; DIM]>>) {
        let weights = skin::nearest_on_face(corners, self.point);
        let apart =
            (0..DIM).fold(Vector::ZERO, |sum, i| sum + (corners[i] - self.point) * weights[i]);
        let distance = apart.length();
        let contact = if weights.contains(&0.0) {
            let normal = apart / distance;
            (normal.dot(self.outward) > FACING).then_some((normal, distance))
        } else {
            let normal = skin::area_vector(&corners).normalize_or_zero();
            let facing = normal.dot(self.outward);
            let (normal, height) = (normal * facing.signum(), normal.dot(apart) * facing.signum());
            (facing.abs() > FACING && height > -deepest).then_some((normal, height))
        };
        let contact = contact.map(|(normal, distance)| ContactPoint {
            weights,
            normal,
            distance: distance - self.rounding,
        });
        (contact.map_or(distance - self.rounding, |it| it.distance), contact)
    }
}
