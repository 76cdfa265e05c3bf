//! The sharp edges and corners of a collider.
//!
//! Particles alone would let a thread cut across such an edge. The particle beyond it then lies on the side face,
//! and friction locks it there. So threads are tested against *ridges*, and faces against *peaks*. In 2D a ridge
//! is a corner, and there are no peaks.
//!
//! A ridge is a wedge with an inside, so a thread that has sunk into it knows the way out.

use super::closest_points::nearest_on_edges;
use super::common::rapier::*;
use super::common::{rims, skin, space};
use super::convex_parts::{self, ConvexPart};

/// An edge is blunt if a thread across it would sink by less than this share of the thickness.
const TOLERATED_SINKING: f32 = 0.25;
/// The ends of two rims are in one place if they round to the same multiple of this share of a thread.
const WELD: f32 = 1e-3;
/// The cosine by which a direction may miss a face and still count as along it.
const GRAZING: f32 = 1e-3;
/// A peak pushes only within the angle of this cosine from where it points.
const FACING: f32 = 0.3;
/// Ridges meet in a peak if their directions from it add up to a vector of this length.
const POINTED: f32 = 0.7;

/// A convex edge between two faces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ridge {
    pub ends: [Vector; 2],
    /// The unit vector along it. It is zero in 2D.
    along: Vector,
    /// Of each face: the outward normal, and the direction from the ridge into it.
    normals: [Vector; 2],
    inwards: [Vector; 2],
    /// The radius of a round shape's border.
    pub rounding: f32,
}

/// A corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Peak {
    pub point: Vector,
    outward: Vector,
    pub rounding: f32,
}

/// Where a ridge or a peak is nearest to a point among `N` particles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach<const N: usize> {
    pub weights: [f32; N],
    /// The way out of the solid.
    pub normal: Vector,
    /// From the solid's surface. It is negative inside.
    pub distance: f32,
}

impl Ridge {
    pub fn transformed(&self, pose: &Pose) -> Self {
        let turned = |it: Vector| pose.rotation * it;
        Self {
            ends: self.ends.map(|it| pose * it),
            along: turned(self.along),
            normals: self.normals.map(turned),
            inwards: self.inwards.map(turned),
            ..*self
        }
    }

    /// The distance from `point` to the edge itself.
    pub fn distance(&self, point: Vector) -> f32 {
        let along = self.along.dot(point - self.ends[0]).clamp(0.0, self.length());
        point.distance(self.ends[0] + self.along * along) - self.rounding
    }

    /// Whether `point` is level with a part of it, and not beyond an end.
    pub fn is_beside(&self, point: Vector) -> bool {
        (0.0..=self.length()).contains(&self.along.dot(point - self.ends[0]))
    }

    /// Whether a plane with this `normal` can rest on it, leaning into a face by no more than the cosine `leaning`.
    pub fn supports(&self, normal: Vector, leaning: f32) -> bool {
        self.inwards.iter().all(|inward| inward.dot(normal) < leaning)
    }

    fn length(&self) -> f32 {
        self.along.dot(self.ends[1] - self.ends[0])
    }

    fn across(&self, vector: Vector) -> Vector {
        vector - self.along * self.along.dot(vector)
    }

    /// A particle against the endless wedge.
    pub fn approach_point(&self, point: Vector) -> Approach<1> {
        let arm = self.across(point - self.ends[0]);
        let beyond = self.inwards.iter().all(|inward| inward.dot(arm) < 0.0);
        let nearer = self.normals[usize::from(self.normals[1].dot(arm) > self.normals[0].dot(arm))];
        let normal = if beyond { arm.normalize_or(nearer) } else { nearer };
        Approach { weights: [1.0], normal, distance: normal.dot(arm) - self.rounding }
    }

    /// A thread that runs across the edge, from outside one face to outside the other. That is judged by
    /// where its ends were `before`, when they were clear of the faces.
    #[inline]
    pub fn approach_thread(
        &self,
        [a, b]: [Vector; 2],
        before: impl Fn() -> [Vector; 2],
    ) -> Option<Approach<2>> {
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
        (outside(0) && outside(1)).then(|| Approach {
            weights: [1.0 - share, share],
            normal,
            distance: normal.dot(arm) - self.rounding,
        })
    }

    /// The distance between the edge itself and a thread.
    pub fn distance_to_thread(&self, [a, b]: [Vector; 2]) -> f32 {
        let [share, _] = nearest_on_edges(b - a, self.ends.map(|end| end - a));
        self.distance(a.lerp(b, share))
    }
}

impl Peak {
    pub fn transformed(&self, pose: &Pose) -> Self {
        Self { point: pose * self.point, outward: pose.rotation * self.outward, ..*self }
    }

    /// A face that lies over it or beside it, and is no more than `deepest` below its tip.
    pub fn approach_face(&self, corners: [Vector; DIM], deepest: f32) -> Option<Approach<DIM>> {
        let normal = skin::area_vector(&corners).try_normalize()?;
        let facing = normal.dot(self.outward);
        let normal = normal * facing.signum();
        let height = normal.dot(corners[0] - self.point);
        let weights = skin::nearest_on_face(corners, self.point);
        if weights.contains(&0.0) {
            let apart: Vector = corners
                .iter()
                .zip(weights)
                .map(|(&corner, share)| (corner - self.point) * share)
                .sum();
            let (normal, distance) = apart.normalize_and_length();
            return (normal.dot(self.outward) > FACING).then_some(Approach {
                weights,
                normal,
                distance: distance - self.rounding,
            });
        }
        (facing.abs() > FACING && height > -deepest).then_some(Approach {
            weights,
            normal,
            distance: height - self.rounding,
        })
    }
}

/// One side of one face.
#[derive(Clone, Copy, Debug)]
struct Rim {
    /// Its ends, rounded and in order.
    key: [[i64; DIM]; 2],
    ends: [Vector; 2],
    inward: Vector,
    normal: Vector,
    rounding: f32,
    /// Its face is solid only from the side of its normal.
    one_sided: bool,
}

/// The ridges and the peaks of one shape within a region, in the shape's frame. It is scratch space.
#[derive(Clone, Debug, Default)]
pub(crate) struct Relief {
    pub ridges: Vec<Ridge>,
    pub peaks: Vec<Peak>,
    rims: Vec<Rim>,
    /// Each end of each ridge: its rounded place, the ridge, and which end it is.
    tips: Vec<([i64; DIM], usize, usize)>,
}

/// How fine the cloth is that a relief is for: the length of its threads, and its thickness.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grain {
    pub spacing: f32,
    pub thickness: f32,
}

impl Grain {
    /// The offset keeps round coordinates away from the places where the rounding changes.
    fn key(&self, point: Vector) -> [i64; DIM] {
        point.to_array().map(|x| (x / (WELD * self.spacing) + 0.382).floor() as i64)
    }

    fn sinking(&self) -> f32 {
        TOLERATED_SINKING * self.thickness
    }
}

impl Relief {
    /// Finds those of `shape` that meet `bounds`. The faces of a mesh, a compound or voxels are joined up first,
    /// so a seam in a flat floor is no ridge.
    pub fn find(&mut self, shape: &dyn Shape, bounds: &Aabb, grain: Grain) {
        self.ridges.clear();
        self.peaks.clear();
        self.rims.clear();
        convex_parts::visit_all(shape, bounds, &mut |part| self.add_rims(&part, bounds, grain));
        self.rims.sort_unstable_by_key(|rim| rim.key);
        for rims in self.rims.chunk_by(|a, b| a.key == b.key) {
            match rims {
                [rim] => self.ridges.extend(rim.open_ridges()),
                _ => self.ridges.extend(Rim::outer_ridge(rims).filter(|it| {
                    // A thread across a bend of θ sinks by a quarter of its length times θ.
                    it.normals[0].distance(it.normals[1]) * 0.25 * grain.spacing > grain.sinking()
                })),
            }
        }
        if DIM > 2 {
            self.find_peaks(bounds, grain);
        }
    }

    fn add_rims(&mut self, part: &ConvexPart<'_>, bounds: &Aabb, grain: Grain) {
        let (core, rounding) = space::core_of(part.shape).unwrap_or((part.shape, 0.0));
        // A border that is so round is no edge to a thread.
        if grain.spacing * grain.spacing < 8.0 * rounding * grain.sinking() {
            return;
        }
        let bounds = bounds.add_half_extents(Vector::splat(rounding));
        rims::visit(core, 0.4 * grain.sinking(), &mut |ends, inward, normal| {
            let mut ends = ends.map(|end| part.pose * end);
            if !Aabb::from_points(ends).intersects(&bounds) || inward == Vector::ZERO {
                return;
            }
            ends.sort_by_key(|&end| grain.key(end));
            let [inward, normal] = [inward, normal].map(|it| part.pose.rotation * it);
            let normal = part.front.map_or(normal, |front| front.normal);
            self.rims.push(Rim {
                key: ends.map(|end| grain.key(end)),
                ends,
                inward,
                normal,
                rounding,
                one_sided: part.front.is_some(),
            });
        });
        self.peaks.extend(
            rims::apex(core)
                .map(|(point, outward)| Peak { point, outward, rounding }.transformed(&part.pose)),
        );
    }

    fn find_peaks(&mut self, bounds: &Aabb, grain: Grain) {
        self.tips.clear();
        for (index, ridge) in self.ridges.iter().enumerate() {
            let inside = (0..2).filter(|&end| bounds.contains_local_point(ridge.ends[end]));
            self.tips.extend(inside.map(|end| (grain.key(ridge.ends[end]), index, end)));
        }
        self.tips.sort_unstable();
        for tips in self.tips.chunk_by(|a, b| a.0 == b.0).filter(|tips| tips.len() > 2) {
            let away =
                |&(_, ridge, end): &(_, usize, usize)| self.ridges[ridge].along * [-1.0, 1.0][end];
            let (outward, length) = tips.iter().map(away).sum::<Vector>().normalize_and_length();
            let ridge = &self.ridges[tips[0].1];
            self.peaks.extend((length > POINTED).then_some(Peak {
                point: ridge.ends[tips[0].2],
                outward,
                rounding: ridge.rounding,
            }));
        }
    }
}

impl Rim {
    fn ridge(&self, normals: [Vector; 2], inwards: [Vector; 2]) -> Ridge {
        Ridge {
            ends: self.ends,
            along: (self.ends[1] - self.ends[0]).normalize_or_zero(),
            normals,
            inwards,
            rounding: self.rounding,
        }
    }

    /// The edge of a sheet, as that of a slab with no thickness.
    fn open_ridges(&self) -> impl Iterator<Item = Ridge> {
        let sides =
            [self.normal, -self.normal].into_iter().take(if self.one_sided { 1 } else { 2 });
        sides.map(|up| self.ridge([up, -self.inward], [self.inward, -up]))
    }

    /// The wedge that holds all the faces on one edge, if they leave more than half a turn free.
    fn outer_ridge(rims: &[Self]) -> Option<Ridge> {
        let mut pairs =
            rims.iter().enumerate().flat_map(|(i, a)| rims[..i].iter().map(move |b| [a, b]));
        pairs.find_map(|[a, b]| {
            let outward = |own: &Self, other: &Self| {
                let normal = -other.inward.reject_from_normalized(own.inward);
                let faces_front = !own.one_sided || normal.dot(own.normal) > 0.0;
                (normal.length() > GRAZING && faces_front).then(|| normal.normalize())
            };
            let normals = [outward(a, b)?, outward(b, a)?];
            let holds = |rim: &Self| normals.iter().all(|normal| normal.dot(rim.inward) < GRAZING);
            rims.iter().all(holds).then(|| a.ridge(normals, [a.inward, b.inward]))
        })
    }
}
