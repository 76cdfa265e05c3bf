//! Pointing at a rope, slashing at it, and poking it.

use super::Rope;
use super::chain::Role;
use super::common::collision::{Blade, cast_on_segment};
use super::common::rapier::*;
use super::common::world::wide;
use super::hold::Support;
use crate::base::{Result, check};

/// Where a ray meets a rope.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RopeHit {
    /// How far along the ray, in lengths of its direction.
    pub time_of_impact: f32,
    /// The unit normal of the rope's surface there.
    pub normal: Vector,
    /// The unstretched rope between the `from` end and there, in m.
    pub distance: f32,
}

impl Rope {
    /// The first place where `ray` meets it, within `max_time_of_impact` lengths of its direction. The rope is
    /// as thick as its [`radius`](Self::radius).
    pub fn cast_ray(&self, ray: &Ray, max_time_of_impact: f32) -> Option<RopeHit> {
        self.cast_ray_within(ray, max_time_of_impact, 0.0)
    }

    /// The distances at which it crosses `blade`, in m of unstretched rope from its `from` end, in rising order.
    /// The blade is a triangle in 3D, or a segment in 2D, in world space, in m.
    pub fn crossings(&self, blade: [impl Into<Vector>; DIM]) -> Result<Vec<f32>> {
        Ok(self.crossings_of(&Blade::new(blade)?))
    }

    /// Gives the rope an `impulse` in N·s, at `distance` metres of unstretched rope from its `from` end. A node that
    /// is held passes its share on to what holds it.
    pub fn apply_impulse(&mut self, distance: f32, impulse: impl Into<Vector>) -> Result<()> {
        self.check_alive()?;
        let (segment, before) = self.chain.locate(self.check_distance(distance)?);
        let impulse = wide(check::vector("impulse", impulse.into())?);
        for (index, share) in [(segment, 1.0 - before), (segment + 1, before)] {
            // A sliding node stands for a place, and the impulse is for the rope there.
            if matches!(self.chain.nodes[index].role, Role::Sliding) {
                self.chain.loosen(index);
            }
            let node = &mut self.chain.nodes[index];
            let load = match node.hold().map(|hold| hold.support) {
                Some(Support::Mass { mass, .. }) => mass,
                _ => 0.0,
            };
            node.motion.kick(impulse * (share / (node.mass + load).max(f64::MIN_POSITIVE)));
        }
        self.chain.previous_substep = None;
        self.sleep.wake();
        Ok(())
    }

    /// [`cast_ray`](Self::cast_ray), as if it were `margin` thicker all round.
    pub(crate) fn cast_ray_within(
        &self,
        ray: &Ray,
        max_time_of_impact: f32,
        margin: f32,
    ) -> Option<RopeHit> {
        let hits = self.segments_with_distances().filter_map(|(ends, [from, to])| {
            let hit =
                cast_on_segment(ray, max_time_of_impact, ends, self.collision.radius + margin)?;
            Some(RopeHit {
                time_of_impact: hit.time_of_impact,
                normal: hit.normal,
                distance: from + (to - from) * hit.share,
            })
        });
        hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))
    }

    pub(crate) fn crossings_of(&self, blade: &Blade) -> Vec<f32> {
        let segments = self.segments_with_distances();
        segments
            .filter_map(|(ends, [from, to])| Some(from + (to - from) * blade.crossing(ends)?))
            .collect()
    }

    /// Whether `distance` is within one diameter of an end that nothing holds.
    pub(crate) fn is_free_tip(&self, distance: f32) -> bool {
        let ends = [(0, distance), (self.chain.last_node(), self.rest_length() - distance)];
        ends.into_iter().any(|(node, left)| {
            left < 2.0 * self.collision.radius && self.chain.nodes[node].hold().is_none()
        })
    }

    /// The ends of each segment, and how much rope lies before each. A rope that has faulted has none.
    fn segments_with_distances(&self) -> impl Iterator<Item = ([Vector; 2], [f32; 2])> {
        let distances = self.distances().zip(self.distances().skip(1)).map(<[f32; 2]>::from);
        self.points.array_windows().copied().zip(distances).take_while(|_| !self.faulted)
    }
}
