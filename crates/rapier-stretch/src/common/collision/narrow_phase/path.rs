//! The straight path of a particle against a solid that stands still.

use super::common::collision::{ContactPoint, Solid, convex_parts};
use super::common::rapier::*;

/// A path goes right through if the normals at its two ends have a dot product under this.
const OPPOSED: f32 = -0.5;

impl Solid {
    /// Where a path goes in, as a share of the way, if it ends inside or comes out on the far side. One that only
    /// cuts a corner does not count, since the particle will have gone round that. Nor does one through a one-sided
    /// face.
    pub fn entry_of_path(&self, [from, to]: [Vector; 2]) -> Option<(f32, ContactPoint)> {
        let [from, to] = [from, to].map(|it| self.pose.inverse_transform_point(it));
        // Asked as a whole, a heightfield can give a hit that is beyond the ends of the ray.
        let cast = |from: Vector, to: Vector| {
            let (ray, mut first) = (Ray::new(from, to - from), None::<RayIntersection>);
            convex_parts::visit_all(&*self.shape, &Aabb::from_points([from, to]), &mut |part| {
                let within = first.map_or(1.0, |it| it.time_of_impact);
                let is_solid = part.front.is_none();
                first = part
                    .shape
                    .cast_ray_and_get_normal(&part.pose, &ray, within, true)
                    .filter(|_| is_solid)
                    .or(first);
            });
            first
        };
        let entry =
            cast(from, to).filter(|it| it.time_of_impact > 0.0 && it.normal.is_normalized())?;
        let exit = cast(to, from)?;
        (exit.time_of_impact == 0.0 || exit.normal.dot(entry.normal) < OPPOSED).then(|| {
            (entry.time_of_impact, ContactPoint::new(self.pose.rotation * entry.normal, 0.0))
        })
    }
}
