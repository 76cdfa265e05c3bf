//! Limits on how far the particles stray from an animated pose.

use super::Cloth;
use super::common::rapier::*;
use crate::base::{Result, StretchError, check};
use crate::numerics::particles::Tethers;

/// All by the index of a particle as built, and in world space.
#[derive(Clone, Debug)]
pub(super) struct MaxDistances {
    /// The pose at the end of the latest step.
    pub from: Vec<Vector>,
    /// The pose for the end of the next step. It is empty until one is given.
    pub to: Vec<Vector>,
    pub distances: Vec<f32>,
    pub tethers: Tethers<DIM>,
}

impl MaxDistances {
    pub fn carry(&mut self, motion: Pose) {
        self.from.iter_mut().for_each(|point| *point = motion.transform_point(*point));
    }
}

impl Cloth {
    /// Keeps each particle within its distance of its point of `pose`, as a character's skinned mesh
    /// would place it. Both are in m, with one entry for each particle as built. An infinite distance
    /// leaves a particle free.
    ///
    /// Call it before each step: the pose is in world space, and is reached at the step's end. Where a
    /// limit and a collider disagree, the collider wins.
    pub fn set_pose_limits(&mut self, pose: &[Vector], distances: &[f32]) -> Result<()> {
        for (field, given) in [("pose", pose.len()), ("distances", distances.len())] {
            if given != self.built {
                let allowed = format!("one for each of the {} particles as built", self.built);
                return Err(StretchError::invalid(field, format_args!("{given} long"), allowed));
            }
        }
        for (&point, &distance) in pose.iter().zip(distances) {
            check::vector("pose", point)?;
            check::require(distance >= 0.0, "distances", distance, "zero or more")?;
        }
        let max_distances = self.max_distances.get_or_insert_with(|| MaxDistances {
            from: Vec::new(),
            to: Vec::new(),
            distances: Vec::new(),
            tethers: Tethers::new(&self.body.particles, []),
        });
        pose.clone_into(&mut max_distances.to);
        distances.clone_into(&mut max_distances.distances);
        Ok(())
    }

    /// Takes the [pose limits](Self::set_pose_limits) away.
    pub fn clear_pose_limits(&mut self) {
        self.max_distances = None;
    }

    /// Sets the limits moving towards the new pose. Returns the speed of the fastest.
    pub(super) fn aim_max_distances(&mut self, dt: f32) -> f32 {
        let Some(MaxDistances { from, to, distances, tethers }) = &mut self.max_distances else {
            return 0.0;
        };
        let [start, end] =
            [[&*from, &*to], [&*to, &*from]].map(|[a, b]| if a.is_empty() { b } else { a });
        let mut fastest = 0.0_f32;
        tethers.grow(self.body.particles.slots());
        for (index, &source) in self.fabric.sources.iter().enumerate() {
            let (slot, source) = (self.body.slot(index), source as usize);
            let free = self.body.particles.inv_mass(slot) > 0.0;
            let reach = if free { distances[source] } else { f32::INFINITY };
            let velocity = (end[source] - start[source]) / dt;
            tethers.lead(slot, (start[source] - self.body.origin).into(), velocity.into(), reach);
            fastest = fastest.max(velocity.length());
        }
        if !to.is_empty() {
            std::mem::swap(from, to);
            to.clear();
        }
        fastest
    }
}
