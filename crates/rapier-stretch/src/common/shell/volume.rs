//! The volume within a soft body's skin.

use super::super::rapier::*;
use super::super::skin::{self, Packed};
use super::super::swarm::Swarm;

/// Scratch space. Faces reach for their corners at random, so each corner is kept in one piece.
#[derive(Clone, Debug, Default)]
pub(super) struct Volume {
    /// Relative to the first particle.
    points: Vec<Packed>,
    gradients: Vec<Packed>,
}

impl Volume {
    /// Finds the gradient `∇ᵢV` at each particle, and returns the volume. By Euler's theorem:
    ///
    /// ```text
    /// V = Σ xᵢ·∇ᵢV / DIM
    /// ```
    pub fn measure(&mut self, swarm: &Swarm) -> f32 {
        let (count, pivot) = (swarm.slots.len(), Packed::from_array(swarm.particles.position(0)));
        self.points.clear();
        self.points.extend(swarm.particles.positions(0..count).map(|x| Packed::from(x) - pivot));
        self.gradients.clear();
        self.gradients.resize(count, Packed::ZERO);

        let (points, gradients) = (&self.points[..count], &mut self.gradients[..count]);
        for &face in &swarm.faces {
            let gradient = skin::volume_gradient(face.map(|corner| points[corner as usize]));
            face.into_iter().for_each(|corner| gradients[corner as usize] += gradient);
        }
        let terms = points.iter().zip(gradients).map(|(&x, gradient)| x * *gradient);
        terms.sum::<Packed>().element_sum() / DIM as f32
    }

    /// Restores the volume to `target`, moving each particle along its gradient.
    ///
    /// ```text
    /// xᵢ ← xᵢ + wᵢ·∇ᵢV · (target − V) / Σ wⱼ·|∇ⱼV|²
    /// ```
    pub fn solve(&mut self, swarm: &mut Swarm, target: f32) {
        let error = target - self.measure(swarm);
        let terms = self.gradients.iter().zip(swarm.particles.inv_masses());
        let weight = terms.map(|(&g, &w)| g * g * w).sum::<Packed>().element_sum();
        if weight > 0.0 {
            swarm.particles.push_all(&self.gradients, |&g| (g * (error / weight)).into());
        }
    }
}
