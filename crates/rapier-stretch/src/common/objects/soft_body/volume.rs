//! The volume within a soft body's skin, kept by one constraint on all its particles (Müller et al. 2007).

use super::common::rapier::*;
use super::common::skin;
use super::common::skin::Packed;
use super::common::solver::xpbd::ParticleBody;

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
    pub fn measure(&mut self, body: &ParticleBody) -> f32 {
        let (count, pivot) = (body.slots.len(), Packed::from_array(body.particles.position(0)));
        self.points.clear();
        self.points.extend(body.particles.positions(0..count).map(|x| Packed::from(x) - pivot));
        self.gradients.clear();
        self.gradients.resize(count, Packed::ZERO);

        let (points, gradients) = (&self.points[..count], &mut self.gradients[..count]);
        for &face in &body.faces {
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
    pub fn solve(&mut self, body: &mut ParticleBody, target: f32) {
        self.press(body, |volume, give| (target - volume) / give);
    }

    /// Moves each particle along its gradient, by what `push` makes of the volume and of `Σ wⱼ·|∇ⱼV|²`. That is a pressure times
    /// the square of the substep.
    pub fn press(&mut self, body: &mut ParticleBody, push: impl FnOnce(f32, f32) -> f32) {
        let volume = self.measure(body);
        let terms = self.gradients.iter().zip(body.particles.inv_masses());
        let give = terms.map(|(&g, &w)| g * g * w).sum::<Packed>().element_sum();
        if give > 0.0 {
            let push = push(volume, give);
            body.particles.push_all(&self.gradients, |&g| (g * push).into());
        }
    }
}
