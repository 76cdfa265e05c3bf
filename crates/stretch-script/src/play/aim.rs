//! Pointing and slashing, with rays from the eye.

use rapier_stretch::dim3::rapier::parry::query::RayCast;
use rapier_stretch::dim3::rapier::parry::shape::Triangle;

use super::{Figure, Kind, Ray, Vec3};

/// The first figure along a ray of unit direction, and the point of the ray where it is met.
///
/// A line or a grip is met if the ray passes within `slack` of it, in m.
pub fn pick<'a>(figures: &'a [Figure], ray: &Ray, slack: f32) -> Option<(&'a Figure, Vec3)> {
    let hits = figures.iter().filter_map(|figure| Some((figure, depth(figure, ray, slack)?)));
    // Of things at one depth, such as a rope on the floor or anything in 2D, the later kind wins.
    let rank = |&(figure, depth): &(&Figure, f32)| depth - 0.25 * slack * figure.kind as u8 as f32;
    let (figure, depth) = hits.min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
    Some((figure, ray.point_at(depth)))
}

fn depth(figure: &Figure, ray: &Ray, slack: f32) -> Option<f32> {
    let faces = figure.triangles.iter().filter_map(|&face| {
        Triangle::from(figure.corners(face)).cast_local_ray(ray, f32::MAX, false)
    });
    let dot = (figure.kind == Kind::Grip).then_some([0, 0]);
    let lines = (figure.lines.iter().copied().chain(dot))
        .filter_map(|line| depth_beside(figure.corners(line), ray, figure.radius + slack));
    faces.chain(lines).min_by(f32::total_cmp)
}

/// How far along the ray it passes a segment, if it does so within `reach`.
fn depth_beside(ends: [Vec3; 2], ray: &Ray, reach: f32) -> Option<f32> {
    let [a, b] = ends.map(|end| (end - ray.origin).reject_from_normalized(ray.dir));
    let share = (a.dot(a - b) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    let depth = (ends[0].lerp(ends[1], share) - ray.origin).dot(ray.dir);
    (a.lerp(b, share).length() <= reach && depth > 0.0).then_some(depth)
}

/// A straight line on the screen: the sheet between two rays that share an origin or a direction.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// Through where it starts, with a unit direction.
    pub from: Ray,
    /// Through where it ends, with a unit direction.
    pub to: Ray,
}

impl Stroke {
    /// The sheet's normal, unless the two rays are one.
    pub(crate) fn normal(&self) -> Option<Vec3> {
        let sweep = (self.to.origin - self.from.origin) + (self.to.dir - self.from.dir);
        (sweep != Vec3::ZERO).then(|| self.from.dir.cross(sweep).try_normalize())?
    }

    /// The sheet as far as `depth`: the eye, and then the two ends.
    pub(crate) fn blade(&self, depth: f32) -> [Vec3; 3] {
        [self.from.origin, self.from.point_at(depth), self.to.point_at(depth)]
    }
}
