//! Ray casts and impulses on a particle body.

use super::body::ParticleBody;
use super::common::collision::weights_within;
use super::common::rapier::*;
use super::common::skin;
use crate::base::{Result, check};

/// Where a ray meets a cloth or a soft body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleHit {
    /// How far along the ray, in lengths of its direction.
    pub time_of_impact: f32,
    /// The unit normal there, on the side that the ray comes from.
    pub normal: Vector,
    /// The index of the nearest corner of the face that it meets.
    pub particle: usize,
}

impl ParticleBody {
    pub fn checked(&self, index: usize) -> Result<usize> {
        check::within("index", index, 0..=self.positions.len() - 1)
    }

    pub fn cast_ray(&self, ray: &Ray, max_time_of_impact: f32) -> Option<ParticleHit> {
        let hit = |face: &[u32; DIM]| {
            let corners = face.map(|corner| self.positions[corner as usize]);
            let normal = skin::area_vector(&corners).try_normalize()?;
            let time_of_impact = normal.dot(corners[0] - ray.origin) / normal.dot(ray.dir);
            if !(0.0..=max_time_of_impact).contains(&time_of_impact) {
                return None;
            }
            let weights = weights_within(corners, ray.point_at(time_of_impact))?;
            let nearest = (0..DIM).max_by(|&a, &b| weights[a].total_cmp(&weights[b]))?;
            let normal = normal * -normal.dot(ray.dir).signum();
            Some(ParticleHit { time_of_impact, normal, particle: face[nearest] as usize })
        };
        self.faces
            .iter()
            .filter_map(hit)
            .min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))
    }

    pub fn apply_impulse(&mut self, index: usize, impulse: Vector) -> Result<()> {
        let (slot, impulse) = (self.slot(self.checked(index)?), check::vector("impulse", impulse)?);
        let change = impulse * self.particles.inv_mass(slot);
        let velocity = Vector::from(self.particles.velocity(slot)) + change;
        self.particles.set_velocity(slot, velocity.into());
        self.speed = self.speed.max(velocity.length());
        Ok(())
    }
}
