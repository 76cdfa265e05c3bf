//! Rays and blades against all objects at once.

use super::Stretch;
use super::common::collision::Blade;
use super::common::rapier::*;
use super::common::world::Anchor;
use super::view::StretchMut;
use crate::base::{Cuts, ObjectHandle, Result};

/// Where a ray meets an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectHit {
    /// The link, rope, cloth or soft body.
    pub object: ObjectHandle,
    /// How far along the ray, in lengths of its direction.
    pub time_of_impact: f32,
    /// In world space, in m.
    pub position: Vector,
    /// The unit normal there, on the side that the ray comes from.
    pub normal: Vector,
    /// The point of the rope, or the nearest particle, for tying something to. A link has none.
    pub anchor: Option<Anchor>,
}

/// Queries.
impl Stretch {
    /// The first link, rope, cloth or soft body that `ray` meets within `max_time_of_impact` lengths of its
    /// direction. Rapier's colliders do not stop the ray.
    ///
    /// Ropes and links count as `margin` metres thicker all round, since a thin one is hard to aim at. In 3D, a
    /// link can hardly be hit without one.
    pub fn cast_ray(&self, ray: &Ray, max_time_of_impact: f32, margin: f32) -> Option<ObjectHit> {
        let margin = margin.max(0.0);
        let hit = |object, time_of_impact, normal, anchor| ObjectHit {
            object,
            time_of_impact,
            position: ray.point_at(time_of_impact),
            normal,
            anchor,
        };
        let links = self.links().filter_map(|(handle, link)| {
            let it = link.cast_ray(ray, max_time_of_impact, margin)?;
            Some(hit(handle.into(), it.time_of_impact, it.normal, None))
        });
        let ropes = self.ropes().filter_map(|(handle, rope)| {
            let it = rope.cast_ray_within(ray, max_time_of_impact, margin)?;
            let anchor = Anchor::on_rope(handle, it.distance);
            Some(hit(handle.into(), it.time_of_impact, it.normal, Some(anchor)))
        });
        let others = self.state.objects.all_particle_bodies().filter_map(|(handle, body)| {
            let it = body.cast_ray(ray, max_time_of_impact)?;
            Some(hit(
                handle,
                it.time_of_impact,
                it.normal,
                Anchor::on_particle(handle, it.particle),
            ))
        });
        let hits = links.chain(ropes).chain(others);
        hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))
    }
}

/// Blades.
impl StretchMut<'_> {
    /// Cuts every link, rope and cloth that crosses `blade`: a triangle in 3D, or a segment in 2D, in world
    /// space, in m. It sends no events. Soft bodies cannot be cut, and neither can the last diameter of a
    /// rope's free end, so a blade that stays where it has cut does not cut again.
    ///
    /// For a swipe in 2D, cut with the line that the finger has drawn since the last frame. For a sword, cut with
    /// the triangle that its edge has swept.
    #[doc(alias = "slash", alias = "swipe")]
    pub fn cut(&mut self, blade: [impl Into<Vector>; DIM]) -> Result<Cuts> {
        let (blade, mut cuts) = (Blade::new(blade)?, Cuts::default());
        let links = self.links().filter(|(_, link)| blade.crossing(link.ends()).is_some());
        cuts.links = links.map(|(handle, _)| handle).collect();
        cuts.links.iter().try_for_each(|&link| self.remove(link))?;

        let ropes: Vec<_> =
            self.ropes().map(|(handle, rope)| (handle, rope.crossings_of(&blade))).collect();
        for (rope, distances) in ropes {
            // The handle stays with the piece at `from`, so the furthest cut comes first.
            for distance in distances.into_iter().rev() {
                if self.rope(rope)?.is_free_tip(distance) {
                    continue;
                }
                let range = self.rope(rope)?.cuttable();
                let distance = distance.max(*range.start()).min(*range.end());
                cuts.ropes.push((rope, self.cut_rope(rope, distance)?));
            }
        }

        for (handle, cloth) in self.state.objects.cloths.iter_mut() {
            let opened = cloth.cut_with(&blade);
            if opened > 0 {
                cuts.cloths.push((handle, opened));
            }
        }
        Ok(cuts)
    }
}
