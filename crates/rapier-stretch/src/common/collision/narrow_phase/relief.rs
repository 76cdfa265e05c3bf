//! Finding the ridges and the peaks of a shape.

use super::common::collision::convex_parts::{self, Part};
use super::common::rapier::*;
use super::common::{rims, space};
use super::ridge::{GRAZING, Peak, Ridge};

/// An edge is blunt if a thread across it would sink by less than this share of the thickness.
const TOLERATED_SINKING: f32 = 0.25;
/// The ends of two rims are in one place if they round to the same multiple of this share of a thread.
const WELD: f32 = 1e-3;
/// Ridges meet in a peak if their directions from it add up to a vector of this length.
const POINTED: f32 = 0.7;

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

    fn add_rims(&mut self, part: &Part<'_>, bounds: &Aabb, grain: Grain) {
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
