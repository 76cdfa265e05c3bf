//! Keeping the skin of a 2D soft body from folding flat on itself.
//!
//! A ring of springs has no stiffness in bending. Where other bodies squeeze it, it would crumple into a zigzag, and
//! that is where loops begin. So the two neighbours of a particle stay some way apart, which acts only at a sharp
//! cusp.

use super::common::rapier::*;
use crate::numerics::particles::Particles;

/// The share of their distance as built that the two keep.
const LEAST: f32 = 0.4;
/// The share of what they lack that is made up in a substep.
const FIRMNESS: f32 = 0.5;

/// Each pair of neighbours, with that least distance.
#[derive(Clone, Debug, Default)]
pub(super) struct Cusps(Vec<([usize; 2], f32)>);

impl Cusps {
    /// There are none in 3D, where a triangle cannot fold.
    pub fn new(rest: &[Vector], faces: &[[u32; DIM]]) -> Self {
        if DIM > 2 {
            return Self::default();
        }
        let mut next = vec![0; rest.len()];
        faces.iter().for_each(|face| next[face[0] as usize] = face[1] as usize);
        let pairs = faces.iter().map(|face| [face[0] as usize, next[face[1] as usize]]);
        Self(pairs.map(|[a, b]| ([a, b], LEAST * rest[a].distance(rest[b]))).collect())
    }

    /// A deflated body has a `scale` under 1, and may fold more sharply.
    pub fn solve(&self, particles: &mut Particles<DIM>, scale: f32) {
        for &([a, b], least) in &self.0 {
            let (apart, least) = (
                Vector::from(particles.position(a)) - Vector::from(particles.position(b)),
                least * scale,
            );
            let mobility = particles.inv_mass(a) + particles.inv_mass(b);
            if apart.length_squared() < least * least {
                let push =
                    apart.normalize_or_zero() * (FIRMNESS * (least - apart.length()) / mobility);
                particles.push(a, push.into());
                particles.push(b, (-push).into());
            }
        }
    }
}
