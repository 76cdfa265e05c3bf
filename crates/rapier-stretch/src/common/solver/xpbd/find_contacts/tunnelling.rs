//! Fetching back the particles that have got to the wrong side of a wall.
//!
//! A particle gets planes only from the solids that its speed could take it to. One that is squeezed out of a crush, or
//! whipped round, may go further. It would stay behind a wall or in the seam between two, and hold the rest there for
//! good.

use super::common::collision::Solid;
use super::common::rapier::*;
use super::common::solver::xpbd::body::ParticleBody;

/// An edge is checked if it is this many times as long as a typical one. A wall is, unless it is too thick for an edge
/// of the second length to reach through.
const SUSPECT_LENGTHS: [f32; 2] = [1.5, 8.0];
/// No particle has outrun anything if the fastest goes less than this share of an edge in a step.
const CALM: f32 = 0.5;

impl ParticleBody {
    /// Puts a particle that went far in the latest step back where it met a fixed solid, if it did.
    pub(super) fn undo_tunnelling(&mut self, solids: &[Solid], dt: f32) {
        let walls = solids.iter().filter(|it| it.is_fixed());
        if self.speed * dt < CALM * self.spacing || walls.clone().next().is_none() {
            return;
        }
        for index in 0..self.positions.len() {
            let (from, to) = (self.previous[index], self.positions[index]);
            if from.distance_squared(to) > self.spacing * self.spacing {
                self.stop_at_walls(index, [from, to].map(|it| it - self.origin), walls.clone());
            }
        }
    }

    /// Where an edge runs right through a fixed solid, fetches the end on whose side there are fewer particles. Its
    /// neighbours follow in the next steps.
    pub(super) fn undo_piercings(&mut self, solids: &[Solid]) {
        let [shortest, longest] = SUSPECT_LENGTHS.map(|it| it * self.spacing);
        let is_thin =
            |it: &Solid| !it.shape.is_convex() || 2.0 * it.shape.ccd_thickness() < longest;
        for wall in solids.iter().filter(|it| it.is_fixed() && is_thin(it)) {
            self.measure_skeleton();
            let skeleton = std::mem::take(&mut self.contacts.skeleton);
            let near =
                skeleton.within(wall.bounds().add_half_extents(Vector::splat(skeleton.longest)));
            for first in near.take_while(|_| skeleton.longest > shortest) {
                for second in skeleton.edges.of(first as u32).iter().map(|&it| it as usize) {
                    let ends = [first, second].map(|it| self.local(self.slot(it)));
                    if ends[0].distance(ends[1]) > shortest
                        && let Some((_, entry)) = wall.entry_of_path(ends)
                    {
                        let middle = ends[0].midpoint(ends[1]);
                        let with_first = skeleton
                            .points
                            .iter()
                            .filter(|&&it| entry.normal.dot(it - middle) > 0.0);
                        match 2 * with_first.count() >= skeleton.points.len() {
                            true => self.stop_at_walls(second, ends, [wall].into_iter()),
                            false => {
                                self.stop_at_walls(first, [ends[1], ends[0]], [wall].into_iter())
                            }
                        }
                    }
                }
            }
            self.contacts.skeleton = skeleton;
        }
    }

    /// Puts a free particle on the first of the `walls` that a `path` goes into, if there is one.
    fn stop_at_walls<'a>(
        &mut self,
        index: usize,
        path: [Vector; 2],
        walls: impl Iterator<Item = &'a Solid>,
    ) {
        let entries = walls.filter_map(|wall| {
            let (share, contact) = wall.entry_of_path(path)?;
            let place = path[0].lerp(path[1], share) + contact.normal * wall.clearance;
            self.contacts.filter.accepts(wall, self.origin + place, &contact).then_some((
                share,
                place,
                contact.normal,
            ))
        });
        let (first, slot) = (entries.min_by(|a, b| a.0.total_cmp(&b.0)), self.slot(index));
        if let Some((_, place, normal)) = first.filter(|_| !self.is_pinned(slot)) {
            let velocity = Vector::from(self.particles.velocity(slot));
            self.particles.set_position(slot, place.into());
            self.particles.set_velocity(slot, velocity.reject_from_normalized(normal).into());
            self.positions[index] = self.origin + place;
        }
    }
}
